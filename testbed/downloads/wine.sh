# shellcheck shell=bash disable=SC2154 # The caller sets root.
# Makes `wine` ready to run Rust programs, in a Windows of its own under the target folder.

built=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
# Without these two libraries, Wine does not offer to download .NET and a browser.
export WINEPREFIX=$built/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8

library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -e $library ]]; then
    mkdir -p "$WINEPREFIX"
    wine wineboot --init >/dev/null 2>&1
    [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" "$root/testbed/downloads/random.c"
fi
