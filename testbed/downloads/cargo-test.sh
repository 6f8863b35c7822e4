#!/usr/bin/env bash
# Builds the Rust tests for Windows, and runs them under Wine. Its arguments go to `cargo test`.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
source "$root/testbed/downloads/wine.sh"

cd "$root"
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
cargo test --locked --workspace --no-fail-fast --target x86_64-pc-windows-gnu "$@"
