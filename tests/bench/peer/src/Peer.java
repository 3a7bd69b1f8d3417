import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.Stores;

/**
 * What a team would write on Kafka Streams in place of the fragments or the crates worker. It reads
 * the same commands, and writes the same results and audit events.
 */
public final class Peer {
    static final String HEADS = "heads";
    static final String RECEIPTS = "receipts";
    static final String RESULTS = "results";
    static final String AUDIT = "audit";

    private Peer() {}

    public static void main(String[] arguments) {
        String worker = setting("worker");
        String name = setting("prefix") + "." + worker;
        KafkaStreams streams = new KafkaStreams(topology(worker, name), properties(name));
        streams.setStateListener((state, before) -> {
            System.err.println("Peer is " + state);
            if (state == KafkaStreams.State.ERROR) {
                Runtime.getRuntime().halt(1);
            }
        });
        KafkaStreams.CloseOptions leaving =
                new KafkaStreams.CloseOptions().leaveGroup(true).timeout(Duration.ofSeconds(30));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> streams.close(leaving)));
        streams.start();
    }

    private static String setting(String name) {
        String value = System.getProperty("peer." + name);
        if (value == null) {
            throw new IllegalArgumentException("The peer needs -Dpeer." + name + "=VALUE");
        }
        return value;
    }

    private static Topology topology(String worker, String name) {
        String version = setting("config-version");
        var bytes = Serdes.ByteArray();
        Topology topology = new Topology();
        topology.addSource("commands", bytes.deserializer(), bytes.deserializer(), name + ".commands");
        if (worker.equals("fragments")) {
            byte[] secret = setting("dice-secret").getBytes(StandardCharsets.UTF_8);
            topology.addProcessor("rule", () -> new BlockBreaks(version, new Dice(secret, worker)), "commands");
        } else {
            topology.addProcessor("rule", () -> new KeyGrants(version), "commands");
            addStore(topology, RECEIPTS);
        }
        addStore(topology, HEADS);
        topology.addSink(RESULTS, name + ".results", bytes.serializer(), bytes.serializer(), "rule");
        topology.addSink(AUDIT, name + ".audit", bytes.serializer(), bytes.serializer(), "rule");
        return topology;
    }

    /** RocksDB with a changelog, behind the record cache, as the DSL would make it. */
    private static void addStore(Topology topology, String name) {
        var store = Stores.keyValueStoreBuilder(
                Stores.persistentKeyValueStore(name), Serdes.ByteArray(), Serdes.ByteArray());
        topology.addStateStore(store.withCachingEnabled(), "rule");
    }

    private static Properties properties(String name) {
        int commitMs = Integer.parseInt(setting("commit-ms"));
        Properties properties = new Properties();
        properties.put(StreamsConfig.APPLICATION_ID_CONFIG, name);
        properties.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, setting("brokers"));
        properties.put(StreamsConfig.STATE_DIR_CONFIG, setting("state-dir"));
        properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        properties.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, commitMs);
        // A poll that outlasts the interval would put the commit off.
        properties.put(StreamsConfig.POLL_MS_CONFIG, Math.min(commitMs, 100));
        properties.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 64L << 20);
        properties.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 200_000);
        // As the workers do, for a transaction that meets the last one's markers.
        properties.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 1);
        properties.put(StreamsConfig.restoreConsumerPrefix("max.poll.records"), 10_000);
        return properties;
    }
}
