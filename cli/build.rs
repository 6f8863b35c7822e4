//! Links `galley` for a fixed address on Linux, and with a larger stack on Windows.
//!
//! Olive and scripts start `galley solve` anew for each problem, and most problems take a few
//! milliseconds. A program that can be loaded anywhere first has to mend 46,000 pointers in its own
//! tables, which takes a third of that start. The servers run for long, and are linked as usual.

fn main() {
    let is = |name, wanted| std::env::var(name).is_ok_and(|value| value == wanted);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // `convert` reads records on the main thread, which gets 8 MiB elsewhere, and here 1 or 2.
    if is("CARGO_CFG_TARGET_OS", "windows") {
        let flag = if is("CARGO_CFG_TARGET_ENV", "msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
    println!("cargo::rerun-if-changed=build.rs");
}
