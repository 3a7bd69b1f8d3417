package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the partitions that hold this server's results and answers, and the results for all
 * servers. It never goes back in a topic on a broker's word about its end. Only a new topic id
 * makes it start again.
 */
final class ResultReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ResultReader.class);
    private static final String ALL_SERVERS = "*";
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final long LOOK_AGAIN_MS = 5_000;

    private final Options options;
    private final KafkaSettings settings;
    private final AnswerTopics answerTopics;
    private final Map<TopicPartition, Worker> sources = new HashMap<>();
    private final Map<Worker, Integer> partitionCounts = new EnumMap<>(Worker.class);

    /** Old ones too, since a broker that is cut off may go on naming them. */
    private final Set<Uuid> topicIds = new HashSet<>();

    KafkaConsumer<byte[], byte[]> consumer;
    private Admin admin;

    /** The brokers' answers about the topics, while they are on their way. */
    private Map<String, KafkaFuture<TopicDescription>> descriptions = Map.of();

    private final List<Transport.Result> gaps = new ArrayList<>();
    private long askAtMs;
    private String problem;

    ResultReader(Options options, KafkaSettings settings, AnswerTopics answerTopics) {
        this.answerTopics = answerTopics;
        this.options = options;
        this.settings = settings;
    }

    /** A network may run without some workers, but not without the mailbox. */
    void connect() throws InterruptedException {
        if (consumer == null) {
            consumer = new KafkaConsumer<>(settings.consumer);
        }
        if (admin == null) {
            admin = Admin.create(settings.admin);
        }
        ask();
        follow();
        if (!partitionCounts.containsKey(Worker.MAILBOX)) {
            throw new KafkaException(
                    "The topic "
                            + topicOf(Worker.MAILBOX)
                            + " does not exist. Check the prefix, or run 'lootworks topics create'.");
        }
    }

    private String topicOf(Worker worker) {
        return options.prefix + "." + worker.id() + ".results";
    }

    private void ask() {
        List<String> topics =
                Stream.of(Worker.values())
                        .flatMap(worker -> Stream.of(topicOf(worker), answerTopics.topicOf(worker)))
                        .toList();
        descriptions = admin.describeTopics(topics).topicNameValues();
    }

    private void follow() throws InterruptedException {
        Map<String, KafkaFuture<TopicDescription>> taken = descriptions;
        descriptions = Map.of();
        askAtMs = Time.SYSTEM.elapsedMs() + LOOK_AGAIN_MS;
        consumer.resume(consumer.paused());
        problem = null;
        for (Worker worker : Worker.values()) {
            try {
                follow(worker, taken.get(topicOf(worker)).get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw new KafkaException(e.getCause());
                }
            }
        }
        Set<TopicPartition> added = answerTopics.update(taken);
        assign();
        // With no partitions, seekToEnd would move all of them.
        if (!added.isEmpty()) {
            consumer.seekToEnd(added);
        }
    }

    private void assign() {
        Set<TopicPartition> all = new HashSet<>(sources.keySet());
        all.addAll(answerTopics.partitions());
        if (!all.equals(consumer.assignment())) {
            consumer.assign(all);
        }
    }

    /** Takes up a topic that is new to this reader, that was made again, or that has grown. */
    private void follow(Worker worker, TopicDescription topic) {
        int count = topic.partitions().size();
        Integer before = partitionCounts.get(worker);
        boolean isAnother = before != null && !topicIds.contains(topic.topicId());
        if (before != null && !isAnother && count <= before) {
            return;
        }
        Set<TopicPartition> added = new HashSet<>();
        added.add(new TopicPartition(topic.name(), Partitions.of(options.serverId, count)));
        if (worker != Worker.MAILBOX) {
            added.add(new TopicPartition(topic.name(), Partitions.of(ALL_SERVERS, count)));
        }
        Map<TopicPartition, Long> starts = new HashMap<>();
        if (isAnother) {
            LOG.warn("{} was made again, so it is read from its start.", topic.name());
            sources.values().removeIf(worker::equals);
            added.forEach(partition -> starts.put(partition, 0L));
        } else {
            added.removeAll(sources.keySet());
            starts.putAll(consumer.endOffsets(added));
        }
        added.forEach(partition -> sources.put(partition, worker));
        assign();
        starts.forEach(consumer::seek);
        if (before != null) {
            gaps.add(Transport.Result.gap(worker));
        }
        partitionCounts.put(worker, count);
        topicIds.add(topic.topicId());
    }

    Set<Worker> workers() {
        return Set.copyOf(partitionCounts.keySet());
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Returns null if nothing came. */
    List<Transport.Result> poll() throws InterruptedException {
        if (descriptions.isEmpty() && Time.SYSTEM.elapsedMs() >= askAtMs) {
            ask();
        } else if (!descriptions.isEmpty()
                && descriptions.values().stream().allMatch(KafkaFuture::isDone)) {
            follow();
        }
        ConsumerRecords<byte[], byte[]> records;
        try {
            answerTopics.notePositions(consumer);
            records = consumer.poll(POLL);
        } catch (TopicAuthorizationException e) {
            if (!answerTopics.deny(e.unauthorizedTopics())) {
                throw e;
            }
            LOG.warn("Reads are slower than they could be: {}", e.getMessage());
            assign();
            return null;
        } catch (OffsetOutOfRangeException e) {
            e.offsetOutOfRangePartitions().forEach(this::lostItsPlace);
            return null;
        }
        List<Transport.Result> results = new ArrayList<>(gaps);
        gaps.clear();
        for (TopicPartition partition : records.partitions()) {
            Worker worker = sources.getOrDefault(partition, answerTopics.workerOf(partition));
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (isOurs(worker, record)) {
                    results.add(new Transport.Result(worker, ByteString.copyFrom(record.value())));
                }
            }
        }
        return results.isEmpty() ? null : results;
    }

    private boolean isOurs(Worker worker, ConsumerRecord<byte[], byte[]> record) {
        if (record.key() == null || record.value() == null) {
            return false;
        }
        String key = new String(record.key(), UTF_8);
        return key.equals(options.serverId)
                || (key.equals(ALL_SERVERS) && worker != Worker.MAILBOX);
    }

    /** A log that ends too early is a new topic's or a stale leader's, and only its id can tell. */
    private void lostItsPlace(TopicPartition partition, long offset) {
        if (answerTopics.workerOf(partition) != null) {
            consumer.seekToEnd(Set.of(partition));
            return;
        }
        long oldest = consumer.beginningOffsets(Set.of(partition)).get(partition);
        consumer.seek(partition, Math.max(offset, oldest));
        if (offset < oldest) {
            gaps.add(Transport.Result.gap(sources.get(partition)));
            LOG.warn(
                    "{} has dropped offset {}, so reading goes on at {}.",
                    partition,
                    offset,
                    oldest);
            return;
        }
        consumer.pause(Set.of(partition));
        problem =
                "A broker says that "
                        + partition
                        + " ends before offset "
                        + offset
                        + ", which was read. The client waits. If Kafka has lost records, restart"
                        + " this server.";
        LOG.warn("{}", problem);
    }

    @Override
    public void close() {
        // The interrupt that ended the reading would cut the closing short.
        Thread.interrupted();
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
