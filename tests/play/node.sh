# Node and the tests' packages. Needs deploy/lib/common.sh and minestom.sh.
# shellcheck shell=bash disable=SC2154

# Node runs TypeScript as it is from 22.18 on.
node_is_new_enough() {
    node -e 'process.exit(process.features.typescript ? 0 : 1)' 2>/dev/null
}

# node_install [FOLDER]: Node, and the packages that the folder locks, by default the bots'.
# shellcheck disable=SC2120
node_install() {
    local folder=${1:-$root/tests/play}
    if ! node_is_new_enough; then
        PATH=$cache/node-22/bin:$PATH
        node_is_new_enough || conda_install "$cache/node-22" 'nodejs>=22.18,<23'
        hash -r
    fi
    if ! cmp --silent "$folder/package-lock.json" "$folder/node_modules/.installed"; then
        npm --prefix "$folder" ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
        cp "$folder/package-lock.json" "$folder/node_modules/.installed"
    fi
}
