# The workers as local processes. Needs process.sh, and $bin for the folder of binaries.
# shellcheck shell=bash disable=SC2154,SC2034

all_workers=(mailbox enchant workshop crates boss fragments skills)

# The file is made once, and only its owner can read it.
dice_secret_create() {
    [[ -s $state/dice ]] ||
        (umask 077 && echo "1 $(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')" >"$state/dice")
}

# worker_start NAME WORKER HTTP_PORT: the rest of its settings come from the environment.
worker_start() {
    process_start "$1" env "LOOTWORKS_INSTANCE=$1" "LOOTWORKS_HTTP_LISTEN=127.0.0.1:$3" \
        "$bin/lootworks-$2"
}

# worker_is_ready HTTP_PORT
worker_is_ready() {
    local status
    status=$({ exec 3<>"/dev/tcp/127.0.0.1/$1" && printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 &&
        read -r -t 5 _ code _ <&3 && echo "$code"; } 2>/dev/null)
    [[ $status == 200 ]]
}

# desk_start PORT: its metrics are on the next port.
desk_start() {
    process_start desk env "LOOTWORKS_DESK_LISTEN=127.0.0.1:$1" \
        "LOOTWORKS_HTTP_LISTEN=127.0.0.1:$(($1 + 1))" "$bin/lootworks-desk"
}
