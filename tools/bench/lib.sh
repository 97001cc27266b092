# shellcheck shell=bash
# Shared by the scripts in this directory.
set -euo pipefail
bench_directory=$(dirname "$(realpath "$0")")
root=$(realpath "$bench_directory/../..")
BUILD=$(cd "$root" && realpath -m "${BUILD:-build}")

report_error() {
    echo "bench: $*" >&2
    exit 1
}

print_usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0" | grep -v '^shellcheck'
}

# query_results FILTER [JQ_OPTION]...: the input is the array of the results in `files`.
query_results() {
    local results
    # shellcheck disable=SC2154 # set by the caller
    results=$("$root/tools/rcceplot/read-results" bench "${files[@]}") || exit
    jq -L "$bench_directory" -L "$root/tools/rcceplot" --slurp "${@:2}" "$1" <<<"$results"
}

# Sets `baseline` and `files` from the arguments [-baseline FILE] FILE...
parse_baseline_arguments() {
    baseline=$bench_directory/baseline.json
    [[ ${1-} != -baseline || $# -lt 2 ]] || { baseline=$2 && shift 2; }
    [[ $# != 0 && $1 != -?* ]] || { print_usage >&2 && exit 1; }
    files=("$@")
}

check_baseline() {
    jq -e 'type == "object" and all(type == "number")' -- "$baseline" &>/dev/null ||
        report_error "$baseline: not a baseline; tools/bench/save-baseline writes one"
}
