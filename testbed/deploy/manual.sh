#!/usr/bin/env bash
# Runs the shell commands of the manual, or of the pages named, each section in a new folder.
source "$(dirname "$0")/common.sh"

declare -A elsewhere=(
    ["docs/deploy.md Installing"]="install.sh runs it"
    ["docs/deploy.md Slurm"]="slurm.sh runs it"
    ["docs/deploy.md Kubernetes"]="kubernetes.sh runs it"
    ["docs/deploy.md systemd"]="services.sh runs it"
    ["docs/deploy.md Containers"]="it needs a container engine"
    ["docs/downloads.md Building the archives"]="it installs compilers, and builds everything three times"
    ["docs/performance.md Beside other solvers"]="it needs Popeye"
    ["docs/performance.md Thousands of cores"]="it takes hours"
)

# The examples hold unsound problems and a study, for which `galley` exits with 1 or 3.
cat >prelude.sh <<'END'
trap 'status=$?; [[ $status == [13] && $BASH_COMMAND == "galley "* ]] || exit $status' ERR
# A server must last until it is stopped, which takes it a moment to be ready for.
stop_servers() {
    trap - ERR
    sleep 1
    for job in %3 %2 %1; do
        ((servers >= ${job#%})) || continue
        kill "$job" && wait "$job" || exit 2
    done
}
trap stop_servers EXIT
END

pages=("$@")
(($#)) || mapfile -t pages < <(cd "$root" && ls docs/*.md)
for page in "${pages[@]}"; do
    while read -r heading; do
        commands=$(documented "$page" "$heading") || continue
        echo "$page, $heading${elsewhere["$page $heading"]+: skipped, since }${elsewhere["$page $heading"]-}"
        [[ ${elsewhere["$page $heading"]-} ]] && continue
        folder=$(mktemp -d -p "$scratch")
        cp -r examples "$folder"
        (cd "$folder" && servers=$(grep -cE '&( +#.*)?$' <<<"$commands" || true) timeout 120 bash -c "$(<../prelude.sh)"$'\n'"$commands"$'\ntrue') \
            </dev/null >section.log 2>&1 || fail "$page, $heading"
    done < <(sed -n 's/^#\+ //p' "$root/$page")
done
