#!/usr/bin/env bash
# Installs what release/build.sh needs besides Rust. Needs Debian on x86-64, and root.
set -euo pipefail

# The headers of musl for Arm come only in the package of that architecture.
dpkg --add-architecture arm64
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    gcc-mingw-w64-x86-64-win32 gcc-aarch64-linux-gnu musl-dev musl-dev:arm64 jq perl zip
rustup target add x86_64-pc-windows-gnu x86_64-unknown-linux-musl aarch64-unknown-linux-musl
