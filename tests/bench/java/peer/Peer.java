import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.Stores;

/**
 * What a team would write on Kafka Streams in place of the fragments or the crates worker. It reads
 * the same commands, and writes the same results and audit events. One JVM can run several variants
 * in turn, so that each is tried on compiled code.
 */
public final class Peer {
    static final String HEADS = "heads";
    static final String RECEIPTS = "receipts";
    static final String RESULTS = "results";
    static final String AUDIT = "audit";

    /** A standby that is up to date still lags by the last transaction's markers. */
    private static final long CAUGHT_UP_LAG = 10;

    private volatile KafkaStreams streams;

    private Peer() {}

    public static void main(String[] arguments) {
        Peer peer = new Peer();
        Runtime.getRuntime().addShutdownHook(new Thread(peer::close));
        Console.serve(job -> {
            switch (job.name()) {
                case "open" -> peer.open(job);
                case "await" -> peer.awaitTasks(job.number("standbys"));
                default -> throw new IllegalArgumentException("There is no job " + job.name());
            }
            return Map.of();
        });
    }

    private void open(Console.Job job) {
        close();
        String name = job.text("prefix") + "." + job.text("worker");
        streams = new KafkaStreams(topology(job, name), properties(job, name));
        streams.setUncaughtExceptionHandler(failure -> {
            Console.die(failure);
            return null;
        });
        streams.start();
    }

    private void close() {
        if (streams != null) {
            streams.close(Duration.ofSeconds(60));
        }
    }

    /** Waits until it serves, and has this many standby tasks that are all up to date. */
    private void awaitTasks(int standbys) throws InterruptedException {
        while (streams.state() != KafkaStreams.State.RUNNING || !hasCaughtUp(standbys)) {
            Thread.sleep(100);
        }
    }

    private boolean hasCaughtUp(int standbys) {
        var threads = streams.metadataForLocalThreads();
        return threads.stream().allMatch(thread -> !thread.activeTasks().isEmpty())
                && threads.stream().mapToInt(thread -> thread.standbyTasks().size()).sum() == standbys
                && (standbys == 0
                        || streams.allLocalStorePartitionLags().values().stream()
                                .flatMap(partitions -> partitions.values().stream())
                                .allMatch(lag -> lag.offsetLag() <= CAUGHT_UP_LAG));
    }

    private static Topology topology(Console.Job job, String name) {
        String worker = job.text("worker");
        String version = job.text("config_version");
        var bytes = Serdes.ByteArray();
        Topology topology = new Topology();
        topology.addSource("commands", bytes.deserializer(), bytes.deserializer(), name + ".commands");
        if (worker.equals("fragments")) {
            byte[] secret = job.text("dice_secret").getBytes(StandardCharsets.UTF_8);
            topology.addProcessor("rule", () -> new BlockBreaks(version, new Dice(secret, worker)), "commands");
        } else {
            topology.addProcessor("rule", () -> new KeyGrants(version), "commands");
            addStore(topology, RECEIPTS, job.text("store"));
        }
        addStore(topology, HEADS, job.text("store"));
        topology.addSink(RESULTS, name + ".results", bytes.serializer(), bytes.serializer(), "rule");
        topology.addSink(AUDIT, name + ".audit", bytes.serializer(), bytes.serializer(), "rule");
        return topology;
    }

    /** Both kinds have a changelog. Only RocksDB is slow enough to gain from the record cache. */
    private static void addStore(Topology topology, String name, String kind) {
        boolean inMemory = kind.equals("memory");
        var store = Stores.keyValueStoreBuilder(
                inMemory ? Stores.inMemoryKeyValueStore(name) : Stores.persistentKeyValueStore(name),
                Serdes.ByteArray(),
                Serdes.ByteArray());
        topology.addStateStore(inMemory ? store : store.withCachingEnabled(), "rule");
    }

    private static Properties properties(Console.Job job, String name) {
        int commitMs = job.number("commit_ms");
        Properties properties = new Properties();
        properties.put(StreamsConfig.APPLICATION_ID_CONFIG, name);
        properties.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, job.text("brokers"));
        properties.put(StreamsConfig.STATE_DIR_CONFIG, job.text("state_dir"));
        properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        properties.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, job.number("threads"));
        properties.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, commitMs);
        // A poll that outlasts the interval would put the commit off.
        properties.put(StreamsConfig.POLL_MS_CONFIG, Math.min(commitMs, 100));
        properties.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 64L << 20);

        properties.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), job.text("compression"));
        properties.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), job.number("batch_bytes"));
        // The workers' own values, from lib/kafka/tuning.c.
        properties.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 100);
        properties.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 1);

        properties.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 10_000);
        // Only an instance that has a partner gets standby tasks.
        properties.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
        // An instance that joins gets its share at once, not at a probing rebalance minutes later.
        properties.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, Long.MAX_VALUE);
        // Like a worker, it leaves its group when it stops, and hears of a rebalance as soon.
        properties.put(StreamsConfig.mainConsumerPrefix("internal.leave.group.on.close"), true);
        properties.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 500);
        return properties;
    }
}
