# redis-server on loopback. Needs process.sh.
# shellcheck shell=bash disable=SC2154

# redis_start NAME PORT [OPTION...]: it keeps nothing on disk, since Kafka is the record.
redis_start() {
    local name=$1 port=$2
    shift 2
    mkdir -p "$state/$name"
    process_start "$name" redis-server --bind 127.0.0.1 --port "$port" --dir "$state/$name" \
        --save '' --appendonly no "$@"
    process_await "$name" 30 redis_answers "$port"
}

redis_answers() {
    [[ $(redis-cli -h 127.0.0.1 -p "$1" ping 2>/dev/null) == PONG ]]
}
