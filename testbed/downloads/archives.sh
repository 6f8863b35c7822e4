#!/usr/bin/env bash
# Tries the archives of release/build.sh as their users would: those for Windows under Wine, and
# those for Arm under QEMU. Arguments name the parts to run, of those in the last lines.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
source "$root/testbed/downloads/wine.sh"

downloads=$built/downloads
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$scratch"' EXIT

fail() {
    tail -v -n 15 ./*.log >&2 || true
    echo "FAILED: $*" >&2
    exit 1
}

# Repeats a command until it succeeds. The limit only turns a hang into a failure.
await() {
    local limit=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < limit)) || fail "gave up waiting for: $*"
        sleep 0.2
    done
}

# Runs a command, which must exit with the status that comes first.
expect() {
    local status=0
    "${@:2}" >last.log 2>&1 </dev/null || status=$?
    ((status == $1)) || fail "status $status instead of $1: ${*:2}"
}

logged() { (($(grep -c "$2" run.log) >= $1)); }

# Unpacks a platform's newest archive into a new folder with an awkward name, and enters that.
unpack() {
    local archive folder
    archive=$(grep -o "galley-[^ ]*-$1\..*" "$downloads/SHA256SUMS") || fail "there is no archive for $1"
    folder=$(mktemp -d -p "$scratch" "Мои задачи XXXX")
    case $archive in
        *.zip) unzip -q "$downloads/$archive" -d "$folder" ;;
        *) tar -xzf "$downloads/$archive" -C "$folder" ;;
    esac
    cd "$folder"/galley-*
    cp "$root/cli/tests/galley/middling.inp" .
    echo "BeginProblem InitialGameArray Stipulation #20 EndProblem" >endless.inp
}

# Checks the examples with a command, and prints what must not differ between the platforms.
report_of() {
    expect 1 "$@" verify examples middling.inp --state state --time-limit none --report report.jsonl
    jq -c 'del(.units, .seconds)' report.jsonl
}

answers_as_popeye() {
    expect 0 "$@" -maxmem 512M examples/morphy.inp
    grep -qF '1.Ra1-a6 !' last.log || fail "$* does not solve"
}

contents() {
    local platform file
    (cd "$downloads" && sha256sum --check --quiet SHA256SUMS)
    for platform in windows-x86_64 linux-x86_64 linux-arm64; do
        unpack $platform
        for file in README.txt examples/sampler.olv licences/{galley-mit,c-runtime,libraries}.txt; do
            [[ -s $file ]] || fail "$platform lacks $file"
        done
        [[ ! $(find . -type l) ]] || fail "$platform has a link"
        for file in galley* py*; do
            case $platform in
                linux-*) file -b "$file" | grep -qE 'static(ally|-pie) linked' || fail "$file is not static" ;;
                # A library of the compiler's has such a name, and is missing on a user's machine.
                *) [[ $(x86_64-w64-mingw32-objdump -p "$file") != *"DLL Name: lib"* ]] || fail "$file needs a library" ;;
            esac
        done
    done
}

same_reports() {
    unpack linux-x86_64
    answers_as_popeye ./py
    report_of ./galley >"$scratch/native"

    unpack windows-x86_64
    report_of wine ./galley.exe >"$scratch/windows"
    diff "$scratch/native" "$scratch/windows" || fail "the report of Windows differs"

    unpack linux-arm64
    answers_as_popeye qemu-aarch64 ./py
    report_of emulated ./galley >"$scratch/arm"
    diff "$scratch/native" "$scratch/arm" || fail "the report of Arm differs"
}

# A worker starts itself again as a child, so the system must know to hand Arm programs to QEMU.
# It is told so in a namespace of this command's own, which needs Linux 6.7.
emulated() {
    unshare --map-root-user --mount bash -es "$@" <<'END'
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
echo ":arm:M:18:\xb7\x00::$(command -v qemu-aarch64):" >/proc/sys/fs/binfmt_misc/register
exec "$@"
END
}

# The child's limit counts all memory that its allocator has made writable, whether used or not.
memory_limit() {
    unpack linux-x86_64
    MIMALLOC_VERBOSE=1 expect 0 ./galley --version
    grep -q "arena_max_object_size': 1024 " last.log || fail "mimalloc lacks the settings of release/build.sh"
    # Many short work units make the hash tables grow, and be freed, many times.
    grep -h -m 4 BeginProblem "$root/testbed/problems/cluster.inp" | cat - endless.inp >hard.inp
    SLURM_MEM_PER_NODE=200 ./galley verify hard.inp --state state --threads 2 --time-limit 4s --unit-budget 200ms >last.log 2>&1 ||
        (($? != 2)) || fail "the run failed"
    ! grep -q "out of memory\|an item failed" last.log || fail "the search did not keep within its memory"
}

windows_stand_in() {
    unpack windows-x86_64
    answers_as_popeye wine ./pywin64.exe
    # Some editors want it in a folder of their own.
    mkdir editor && mv pywin64.exe editor/pywinArm64.exe && rm galley*
    answers_as_popeye wine ./editor/pywinArm64.exe
}

windows_patterns() {
    unpack windows-x86_64
    cp examples/sampler.olv one.olv && cp examples/sampler.olv Задачи.OLV
    # Wine would pass the pattern on in quotes if it were an argument of its own.
    expect 1 wine cmd /c 'galley.exe verify *.olv --state state --report report.jsonl'
    [[ $(jq -r .file report.jsonl | sort -u | xargs) == "one.olv Задачи.OLV" ]] || fail "*.olv is not expanded"
}

windows_kill() {
    unpack windows-x86_64
    local check=(wine ./galley.exe verify examples/sampler.olv endless.inp --state state)
    "${check[@]}" --unit-budget 50ms --time-limit none --log galley=debug >run.log 2>&1 </dev/null &
    await logged 30 "work unit finished"
    kill -9 $!
    wait $! 2>/dev/null || true
    # With so low a limit it searches no more, and shows what was kept.
    expect 1 "${check[@]}" --time-limit 1us --report report.jsonl
    grep -q "8 from stored results" last.log || fail "the verdicts were lost"
    jq -se 'last.units > 1' report.jsonl >/dev/null || fail "the long search was lost"
    [[ ! -e state/local-2 ]] || fail "the store stayed locked"
}

windows_closing() {
    local event line='galley.exe verify endless.inp --state state --report report.jsonl'
    # These are Ctrl-C, Ctrl-Break, the closing of the window, log-off and shutdown.
    for event in 0 1 2 5 6; do
        unpack windows-x86_64
        x86_64-w64-mingw32-gcc -o console.exe "$root/testbed/downloads/console.c"
        # No work unit ends by itself, so whatever is kept was saved on the event.
        wine ./console.exe $event "$line --unit-budget 1day --time-limit none --log galley=debug" >run.log 2>&1 </dev/null &
        await logged 2 "work unit begun"
        touch now
        expect 130 wait $!
        ! grep -q "an item failed" run.log || fail "event $event killed the child process"
        expect 3 wine cmd /c "$line --time-limit 1us"
        jq -e '.units >= 1' report.jsonl >/dev/null || fail "event $event lost the search"
    done
}

has_searched() { curl -fsS "$1/api/jobs/1/progress" | jq -e .search.coverage.complete_up_to; }

# The app is started as Explorer starts it: by its whole path, without arguments, and with a console.
windows_app() {
    unpack windows-x86_64
    # Wine hands an address to this program, which stands in for the browser.
    # shellcheck disable=SC2016 # The script expands it.
    mkdir bin && printf '#!/bin/sh\necho "$1" >"%s/opened"\n' "$PWD" >bin/xdg-open && chmod +x bin/xdg-open
    rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/Local/galley
    PATH=$PWD/bin:$PATH script -qec "wine '$PWD/galley.exe'" /dev/null >run.log 2>&1 < <(sleep 600) &
    await test -s opened
    local url first=$!
    url=$(sed 's|/problem.*||' opened)
    ask() { curl -fsS -H 'Galley-Request: 1' "$url$1" "${@:2}"; }
    ask /problem | grep -q editor.js || fail "the app serves no editor"
    ask /api/jobs -F file=@examples/sampler.olv -F file=@endless.inp >/dev/null
    await has_searched "$url"

    # The app is the only child of `script`.
    pkill -9 -P $first
    wait $first || true
    wine ./galley.exe app --no-browser --http "${url#http://}" >run.log 2>&1 </dev/null &
    await has_searched "$url"
    ask /api/jobs/1/cancel -X POST >/dev/null
    await ask /jobs/1/report.jsonl -o app.jsonl
    ask /api/quit -X POST >/dev/null
    expect 0 wait $!

    expect 1 wine ./galley.exe verify examples/sampler.olv --state state --report report.jsonl
    local essence='[.record, .verdict, .twins]'
    diff <(jq -c "$essence" report.jsonl) <(head -n -1 app.jsonl | jq -c "$essence") || fail "the app's verdicts differ"
    jq -se 'last | .verdict == "incomplete" and .units > 1' app.jsonl >/dev/null || fail "the long search was lost"
}

(($#)) || set -- contents same_reports memory_limit windows_stand_in windows_patterns windows_kill windows_closing windows_app
for part; do
    "$part"
    echo "ok: $part"
done
