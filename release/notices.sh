#!/usr/bin/env bash
# Prints the licences of the crates that are linked into the programs, which ask to be passed on.
#
#     release/notices.sh TARGET FEATURES
set -euo pipefail
cd "$(dirname "$0")/.."

linked=$(cargo tree --locked --target "$1" --features "$2" --edges normal,no-proc-macro --prefix none --format '{p}')
echo "Galley's programs contain the following libraries."
# Galley's own crates have no source.
cargo metadata --locked --format-version 1 --filter-platform "$1" --features "$2" |
    jq -r --arg linked "$linked" '
        ($linked | split("\n") | map(rtrimstr(" (*)"))) as $linked
        | .packages[] | select(.source and ("\(.name) v\(.version)" | IN($linked[])))
        | [.name, .version, .license, .manifest_path, .repository, (.authors | join(", "))] | join("|")' |
    while IFS='|' read -r name version licence manifest repository authors; do
        if [[ ! $licence || ($licence == *GPL* && $licence != *" OR "*) ]]; then
            echo "$name may not be part of Galley: its licence is ${licence:-not stated}" >&2
            exit 1
        fi
        printf '\n======== %s %s\nLicence: %s\n' "$name" "$version" "$licence"
        [[ ! $repository ]] || echo "Source code: $repository"
        [[ ! $authors ]] || echo "Authors: $authors"
        # C code that a crate brings along has its licence in a folder further down.
        cd "$(dirname "$manifest")"
        find . -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copyright*' \) ! -name '*.rs' |
            sort | while read -r file; do
            printf '\n---- %s\n\n' "${file#./}"
            cat "$file"
        done
    done
