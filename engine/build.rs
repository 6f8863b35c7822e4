//! Fingerprints the engine's source, so that any change to rules or search retires stored
//! solutions without anyone having to remember a version number. It also switches on
//! `test_assert!` in the builds that are made for finding faults.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut hasher = blake3::Hasher::new();
    digest(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(self_checks)");
    let is_development = env::var("PROFILE").is_ok_and(|profile| profile == "debug");
    if is_development || env::var_os("CARGO_CFG_FUZZING").is_some() {
        println!("cargo::rustc-cfg=self_checks");
    }
    println!("cargo::rustc-env=ENGINE_FINGERPRINT={}", &hasher.finalize().to_hex()[..12]);
    Ok(())
}

fn digest(folder: &Path, hasher: &mut blake3::Hasher) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() {
            digest(&path, hasher)?;
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            // A checkout with Windows line ends is the same engine.
            hasher.update(fs::read_to_string(path)?.replace('\r', "").as_bytes());
        }
    }
    Ok(())
}
