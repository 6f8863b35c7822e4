#!/usr/bin/env bash
# Builds the archives that users download, and their checksums, into target/downloads.
#
#     release/build.sh [PLATFORM...]
#
# Without a platform it builds those that Linux can build, with the tools of release/tools.sh.
# It keeps to bash 3.2, which is the one that macOS has.
set -euo pipefail
cd "$(dirname "$0")/.."

built=${CARGO_TARGET_DIR:-$PWD/target}
mkdir -p "$built/downloads"
downloads=$(cd "$built/downloads" && pwd)
version=$(cargo metadata --format-version 1 --no-deps | jq -r '.packages[] | select(.name == "galley").version')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export CARGO_PROFILE_RELEASE_STRIP=symbols
export CC_x86_64_unknown_linux_musl=x86_64-linux-musl-gcc
export CC_aarch64_unknown_linux_musl=aarch64-linux-musl-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_LINKER=aarch64-linux-gnu-gcc
# The memory limit of a worker's child counts all that is writable, used or not. By default mimalloc
# makes a gibibyte writable at once, and leaves a freed hash table so. With these settings it takes
# memory as it is needed, and returns each block of more than 1024 KiB.
export MIMALLOC_DEFINES=MI_DEFAULT_ARENA_EAGER_COMMIT=0,MI_DEFAULT_ARENA_MAX_OBJECT_SIZE=1024
# Otherwise the tar of macOS adds a hidden file beside each real one.
export COPYFILE_DISABLE=1

# Sets Rust's name for the platform, Popeye's file name there, and the notice of its C runtime.
describe() {
    local musl=/usr/share/doc/musl/copyright mingw=/usr/share/doc/mingw-w64-common/copyright
    case $1 in
        windows-x86_64) target=x86_64-pc-windows-gnu popeye=pywin64 runtime=$mingw ;;
        linux-x86_64) target=x86_64-unknown-linux-musl popeye=py runtime=$musl ;;
        linux-arm64) target=aarch64-unknown-linux-musl popeye=py runtime=$musl ;;
        macos-arm64) target=aarch64-apple-darwin popeye=pymacArm64 runtime= ;;
        macos-x86_64) target=x86_64-apple-darwin popeye=pymacIntel64 runtime= ;;
        *) echo "$1 is none of windows-x86_64, linux-x86_64, linux-arm64, macos-arm64 and macos-x86_64" >&2 && exit 2 ;;
    esac
    suffix='' features=''
    case $1 in
        windows-*) suffix=.exe ;;
        linux-*) features=galley-plumbing/mimalloc ;;
    esac
}

pack() {
    local platform=$1 name=galley-$version-$1 program
    local folder=$scratch/$name
    # A crate with settings of its own in Cargo.toml does not inherit the profile's `strip`.
    cargo build --release --locked --target "$target" --features "$features" \
        --config 'profile.release.package.galley-coordinator.strip="symbols"'

    mkdir -p "$folder/licences"
    for program in galley galley-coordinator galley-worker; do
        cp "$built/$target/release/$program$suffix" "$folder"
    done
    # The stand-in is the whole program, since some editors want it moved into a folder of theirs.
    # tar stores a file with two names once. The file dialog of macOS might give the other name.
    case $platform in
        linux-*) ln "$folder/galley" "$folder/$popeye" ;;
        *) cp "$folder/galley$suffix" "$folder/$popeye$suffix" ;;
    esac
    cp -R examples "$folder"
    sed "s/@VERSION@/$version/g; s/@POPEYE@/$popeye$suffix/g" release/README.txt >"$folder/README.txt"
    cp LICENSE-APACHE "$folder/licences/galley-apache.txt"
    cp LICENSE-MIT "$folder/licences/galley-mit.txt"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$folder/licences/rust.html"
    [[ ! $runtime ]] || cp "$runtime" "$folder/licences/c-runtime.txt"
    release/notices.sh "$target" "$features" >"$folder/licences/libraries.txt"

    rm -f "$downloads/$name".*
    case $platform in
        windows-*) (cd "$scratch" && zip -q -r -9 -X "$downloads/$name.zip" "$name") ;;
        *) tar -cf - -C "$scratch" "$name" | gzip -9 >"$downloads/$name.tar.gz" ;;
    esac
}

(($#)) || set -- windows-x86_64 linux-x86_64 linux-arm64
for platform; do
    describe "$platform"
    pack "$platform"
done
cd "$downloads"
shasum -a 256 "galley-$version"-* | tee SHA256SUMS
