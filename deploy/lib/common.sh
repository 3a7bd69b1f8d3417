# What every script shares: the repository's root, the cache, messages and timing.
# shellcheck shell=bash disable=SC2034

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${LW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/lootworks}
cores=$(getconf _NPROCESSORS_ONLN)

# Prints the folder of the installed programs if these scripts were installed with them, and nothing
# in a checkout.
installed_bin() {
    [[ -f $root/CMakeLists.txt ]] || realpath -- "$root/../../bin"
}

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "error: $*"
    exit 1
}

# Prints the comment that opens the running script.
print_help() {
    sed -n '2,/^[^#]*$/s/^# \{0,1\}//p' "$0"
}

usage_error() {
    say "error: $*"
    say "See $0 --help."
    exit 2
}

# duration SECONDS
duration() {
    printf '%d:%02d' $(($1 / 60)) $(($1 % 60))
}

# timed TITLE COMMAND...
timed() {
    local title=$1 started=$SECONDS
    shift
    say "== $title"
    "$@"
    say "== $title took $(duration $((SECONDS - started)))"
}
