//! Links `galley` for a fixed address on Linux.
//!
//! Olive and scripts start `galley solve` anew for each problem, and most problems take a few
//! milliseconds. A program that can be loaded anywhere first has to mend 46,000 pointers in its own
//! tables, which takes a third of that start. The servers run for long, and are linked as usual.

fn main() {
    let is = |name, wanted| std::env::var(name).is_ok_and(|value| value == wanted);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
