# Background processes by name, under the folder $state: run/NAME.pid and log/NAME.log.
#
# A pid file also holds the process's start time, so that an id that the system has given to
# another process since is never signalled.
# shellcheck shell=bash disable=SC2154

# start_time PID: prints nothing if the process is gone or a zombie.
start_time() {
    local stat fields
    { stat=$(<"/proc/$1/stat"); } 2>/dev/null || return 0
    read -ra fields <<<"${stat##*) }"
    [[ ${fields[0]:-Z} == Z ]] || echo "${fields[19]}"
}

# process_id NAME: fails unless the process that we started still runs.
process_id() {
    local pid started
    [[ -f $state/run/$1.pid ]] && read -r pid started <"$state/run/$1.pid" &&
        [[ -n $started && $(start_time "$pid") == "$started" ]] && echo "$pid"
}

process_runs() {
    process_id "$1" >/dev/null
}

process_is_gone() {
    ! process_runs "$1"
}

# process_start NAME COMMAND...: in a session of its own, so that it outlives the terminal.
process_start() {
    local name=$1
    shift
    mkdir -p "$state/run" "$state/log"
    setsid "$@" </dev/null >>"$state/log/$name.log" 2>&1 &
    echo "$! $(start_time $!)" >"$state/run/$name.pid"
    disown $!
}

# process_signal NAME SIGNAL
process_signal() {
    local pid
    pid=$(process_id "$1") || return 0
    kill -s "$2" "$pid" 2>/dev/null || true
}

process_kill() {
    process_signal "$1" KILL
    wait_until 30 process_is_gone "$1" || die "$1 survived SIGKILL"
    rm -f "$state/run/$1.pid"
}

# process_stop NAME...: asks them all, and kills what has not ended after 20 seconds.
process_stop() {
    local name deadline=$((SECONDS + 20))
    for name in "$@"; do
        process_signal "$name" TERM
        process_signal "$name" CONT
    done
    for name in "$@"; do
        wait_until $((deadline - SECONDS)) process_is_gone "$name" ||
            say "$name did not stop when asked, and was killed"
        process_kill "$name"
    done
}

# process_names [PATTERN]: those with a pid file.
process_names() {
    local file
    for file in "$state"/run/${1:-*}.pid; do
        [[ ! -f $file ]] || basename "$file" .pid
    done
}

# process_await NAME SECONDS PROBE...: dies, showing the log, if the process ends or is too slow.
process_await() {
    local name=$1 seconds=$2 deadline=$((SECONDS + $2)) trouble
    shift 2
    until "$@"; do
        if process_is_gone "$name"; then
            trouble="ended while starting"
        elif ((SECONDS >= deadline)); then
            trouble="was not ready after $seconds s"
        else
            sleep 0.1
            continue
        fi
        tail -n 15 "$state/log/$name.log" >&2
        die "$name $trouble. Its log is $state/log/$name.log"
    done
}

# wait_until SECONDS PROBE...
wait_until() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.05
    done
}

port_is_open() {
    (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

# free_ports COUNT: prints the first of so many unused ports in a row, below the ephemeral range.
free_ports() {
    local first port
    for _ in {1..100}; do
        first=$((20000 + RANDOM % 120 * 100))
        for ((port = first; port < first + $1; port++)); do
            ! port_is_open "$port" || continue 2
        done
        echo "$first"
        return
    done
    die "found no $1 free ports in a row between 20000 and 32000"
}
