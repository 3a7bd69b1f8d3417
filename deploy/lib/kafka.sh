# Apache Kafka in KRaft mode on loopback, run from its Maven artifacts. Needs process.sh.
# shellcheck shell=bash disable=SC2154

kafka_pom=$root/deploy/kafka/pom.xml
kafka_version=${LW_KAFKA_VERSION:-$(sed -n 's|.*<kafka.version>\(.*\)</.*|\1|p' "$kafka_pom")}
kafka_jars=$cache/kafka-$kafka_version

# A small heap and the quick compiler alone suit a broker that shares a few cores with its clients.
read -ra kafka_jvm_flags <<<"${LW_KAFKA_JVM_FLAGS:--Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1}"
kafka_java=(java "${kafka_jvm_flags[@]}" -XX:-UsePerfData
    -cp "$kafka_jars/*${LW_KAFKA_CLASSPATH:+:$LW_KAFKA_CLASSPATH}"
    -Dorg.slf4j.simpleLogger.defaultLogLevel=warn
    -Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info
    -Dorg.slf4j.simpleLogger.showDateTime=true
    -Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS)

# The folder appears whole or not at all, so a download that was cut short is never used.
kafka_fetch() {
    local partial
    [[ ! -d $kafka_jars ]] || return 0
    say "Fetching Apache Kafka with Maven into $kafka_jars"
    mkdir -p "$cache"
    partial=$(mktemp -d "$kafka_jars.XXXXXX")
    if ! mvn --quiet --batch-mode --file "$kafka_pom" -DoutputDirectory="$partial" \
        -Dkafka.version="$kafka_version" \
        org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies >&2; then
        rm -rf "$partial"
        die "Maven could not fetch Kafka. Check the network, or the mirror in ~/.m2/settings.xml"
    fi
    mv -T "$partial" "$kafka_jars" 2>/dev/null || rm -rf "$partial"
}

# kafka_configure NODE NODES FIRST_PORT [SETTING...]
# Node N, from 1, is the process kafka-N. Clients reach it on FIRST_PORT + 2 (N - 1), and the other
# controllers on the next port. A SETTING overrides ours.
kafka_configure() {
    local node=$1 nodes=$2 first=$3 voters='' peer
    local port=$((first + 2 * (node - 1))) in_sync=$((nodes / 2 + 1))
    shift 3
    for ((peer = 1; peer <= nodes; peer++)); do
        voters+=${voters:+,}$peer@127.0.0.1:$((first + 2 * peer - 1))
    done
    mkdir -p "$state/kafka-$node"
    printf '%s\n' \
        process.roles=broker,controller \
        "node.id=$node" \
        "controller.quorum.voters=$voters" \
        controller.listener.names=CONTROLLER \
        "listeners=PLAINTEXT://127.0.0.1:$port,CONTROLLER://127.0.0.1:$((port + 1))" \
        "advertised.listeners=PLAINTEXT://127.0.0.1:$port" \
        "log.dirs=$state/kafka-$node/data" \
        auto.create.topics.enable=false \
        "default.replication.factor=$nodes" \
        "min.insync.replicas=$in_sync" \
        "offsets.topic.replication.factor=$nodes" \
        offsets.topic.num.partitions=4 \
        "transaction.state.log.replication.factor=$nodes" \
        "transaction.state.log.min.isr=$in_sync" \
        transaction.state.log.num.partitions=4 \
        transaction.abort.timed.out.transaction.cleanup.interval.ms=1000 \
        group.initial.rebalance.delay.ms=0 \
        group.min.session.timeout.ms=1000 \
        log.cleaner.dedupe.buffer.size=16777216 \
        log.index.size.max.bytes=1048576 \
        num.network.threads=2 \
        num.io.threads=4 \
        "$@" >"$state/kafka-$node/server.properties"
}

# kafka_format NODE [STORAGE TOOL FLAG...]: does nothing after the first time.
kafka_format() {
    local name=kafka-$1
    local properties=$state/$name/server.properties
    [[ -f $state/cluster-id ]] ||
        { printf LW && head -c 15 /dev/urandom | base64 | tr '+/' '_-' | sed 's/.$/A/'; } \
            >"$state/cluster-id"
    if [[ ! -f $state/$name/data/meta.properties ]]; then
        "${kafka_java[@]}" kafka.tools.StorageTool format --cluster-id "$(<"$state/cluster-id")" \
            --config "$properties" "${@:2}" >"$state/$name/format.log" 2>&1 ||
            die "Kafka could not format its storage: $(<"$state/$name/format.log")"
    fi
}

# kafka_start NODE: follow it with kafka_await.
kafka_start() {
    local name=kafka-$1
    kafka_format "$1"
    [[ ! -f $state/log/$name.log ]] || mv "$state/log/$name.log" "$state/log/$name.log.old"
    process_start "$name" "${kafka_java[@]}" kafka.Kafka "$state/$name/server.properties"
}

kafka_await() {
    process_await "kafka-$1" 180 grep -qs 'Kafka Server started' "$state/log/kafka-$1.log"
}
