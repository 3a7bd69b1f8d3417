package lootworks.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import lootworks.v1.Header;

/** How a server reaches the cluster. {@link Lootworks#open} takes a copy. */
public final class Options {
    private static final Duration DEFAULT_LEASE = Duration.ofMinutes(2);

    final String brokers;
    final String serverId;
    final Path journal;
    final Map<String, String> kafka = new HashMap<>();
    String prefix = "lootworks";
    String realm = "";
    long leaseMs = DEFAULT_LEASE.toMillis();
    long timeoutMs = 10_000;
    long cacheAgeMs = 5_000;
    long blockWindowMs = 4_000;
    int queueLimit = 65_536;

    /**
     * Starts from the defaults.
     *
     * @param brokers such as "kafka-1:9092,kafka-2:9092"
     * @param serverId unique in the network, and the same after a restart
     * @param journal a file of this server's own, on a disk that outlives the process
     */
    public Options(String brokers, String serverId, Path journal) {
        require(!brokers.isBlank(), "Name at least one broker, as host:port.");
        require(
                Limits.isLabel(serverId, 100) && !serverId.matches("|\\*|\\$.*"),
                "A server's id is 1 to 100 bytes with no control character. It is not \"*\", and"
                        + " does not start with \"$\".");
        this.brokers = brokers;
        this.serverId = serverId;
        this.journal = Objects.requireNonNull(journal, "journal");
    }

    /** Sets the cluster's prefix of topics. */
    public Options prefix(String value) {
        require(value.matches("[\\w.-]+"), "A prefix has only letters, digits and \"-_.\".");
        prefix = value;
        return this;
    }

    /** Names the servers that share this one's inventories. */
    public Options realm(String value) {
        require(
                Limits.isLabel(value, Limits.HEADER_TEXT_BYTES),
                "A realm is at most 200 bytes with no control character.");
        realm = value;
        return this;
    }

    /** Sets how long this server may take to give a delivery, save the player and confirm. */
    public Options lease(Duration value) {
        leaseMs = millis(value, Duration.ofSeconds(5), "A lease is from 5 seconds to an hour.");
        return this;
    }

    /** Sets when a query fails, and when a request counts as slow. */
    public Options timeout(Duration value) {
        timeoutMs = millis(value, Duration.ofMillis(50), "A time-out is from 50 ms to an hour.");
        return this;
    }

    /** Sets the age at which reading a cached balance asks for it again. */
    public Options cacheAge(Duration value) {
        cacheAgeMs = millis(value, Duration.ofMillis(50), "A cache age is from 50 ms to an hour.");
        return this;
    }

    /**
     * Sets how long the blocks of a player who keeps mining are counted before they are sent. A
     * longer window saves Kafka's disk, and a crash of the server loses up to one window's blocks.
     */
    public Options blockWindow(Duration value) {
        require(
                value.compareTo(Duration.ofMillis(50)) >= 0
                        && value.compareTo(Duration.ofSeconds(10)) <= 0,
                "A block window is from 50 ms to 10 seconds.");
        blockWindowMs = value.toMillis();
        return this;
    }

    /** Sets how many commands may wait. World events are dropped from half of it on. */
    public Options queueLimit(int value) {
        require(value >= 2, "The queue's limit is at least 2.");
        queueLimit = value;
        return this;
    }

    /**
     * Passes a setting, such as one for TLS or SASL, to Kafka's producer and consumer. To read a
     * secret one from a file, add {@code .file} to its name.
     */
    public Options kafka(String name, String value) {
        require(
                !KafkaSettings.isFixed(name),
                "The client depends on its own value of " + name + ", so it cannot be set.");
        kafka.put(name, Objects.requireNonNull(value, name));
        return this;
    }

    Options copy() {
        Options copy = new Options(brokers, serverId, journal);
        copy.kafka.putAll(kafka);
        copy.prefix = prefix;
        copy.realm = realm;
        copy.leaseMs = leaseMs;
        copy.timeoutMs = timeoutMs;
        copy.cacheAgeMs = cacheAgeMs;
        copy.blockWindowMs = blockWindowMs;
        copy.queueLimit = queueLimit;
        return copy;
    }

    /** Starts the header of a command from this server. */
    Header.Builder header(String subject) {
        return Header.newBuilder()
                .setSubject(subject)
                .setServerId(serverId)
                .setReplyTo(serverId)
                .setRealm(realm);
    }

    private static long millis(Duration value, Duration least, String rule) {
        require(value.compareTo(least) >= 0 && value.compareTo(Duration.ofHours(1)) <= 0, rule);
        return value.toMillis();
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
