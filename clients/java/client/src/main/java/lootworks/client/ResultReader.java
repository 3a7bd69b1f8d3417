package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the partitions that hold this server's results, and those for all servers. */
final class ResultReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ResultReader.class);
    private static final String ALL_SERVERS = "*";
    private static final Duration POLL = Duration.ofSeconds(1);

    private final Options options;
    private final KafkaSettings settings;
    private final Map<TopicPartition, Worker> sources = new HashMap<>();
    private KafkaConsumer<byte[], byte[]> consumer;
    private TopicPartition mailbox;
    private long mailboxOffset;

    ResultReader(Options options, KafkaSettings settings) {
        this.options = options;
        this.settings = settings;
    }

    /** Goes on in the mailbox's results from the position, and in all others from their end. */
    Transport.Position connect(Transport.Position from) {
        if (consumer == null) {
            consumer = new KafkaConsumer<>(settings.consumer);
        }
        sources.clear();
        for (Worker worker : Worker.values()) {
            plan(worker);
        }
        consumer.assign(sources.keySet());
        Map<TopicPartition, Long> starts = new HashMap<>(consumer.endOffsets(sources.keySet()));
        if (from.offset() >= 0 && from.partition() == mailbox.partition()) {
            starts.put(mailbox, from.offset());
        }
        starts.forEach(consumer::seek);
        mailboxOffset = starts.get(mailbox);
        return position();
    }

    /** A network may run without some workers, but not without the mailbox. */
    private void plan(Worker worker) {
        String topic = options.prefix + "." + worker.id() + ".results";
        int count = consumer.partitionsFor(topic).size();
        if (count == 0 && worker == Worker.MAILBOX) {
            throw new KafkaException(
                    "The topic "
                            + topic
                            + " does not exist. Check the prefix, or run 'lootworks topics create'.");
        }
        if (count == 0) {
            return;
        }
        TopicPartition ours = new TopicPartition(topic, Partitions.of(options.serverId, count));
        sources.put(ours, worker);
        if (worker == Worker.MAILBOX) {
            mailbox = ours;
        } else {
            sources.put(new TopicPartition(topic, Partitions.of(ALL_SERVERS, count)), worker);
        }
    }

    Set<Worker> workers() {
        return Set.copyOf(sources.values());
    }

    /** Returns null if nothing came. */
    Transport.Arrival poll() {
        ConsumerRecords<byte[], byte[]> records;
        try {
            records = consumer.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            e.offsetOutOfRangePartitions().forEach(this::moveIntoRange);
            return new Transport.Arrival(List.of(), position());
        }
        List<Transport.Result> results = new ArrayList<>();
        for (TopicPartition partition : records.partitions()) {
            Worker worker = sources.get(partition);
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (isOurs(worker, record)) {
                    results.add(new Transport.Result(worker, ByteString.copyFrom(record.value())));
                }
                if (partition.equals(mailbox)) {
                    mailboxOffset = record.offset() + 1;
                }
            }
        }
        return records.isEmpty() ? null : new Transport.Arrival(results, position());
    }

    private boolean isOurs(Worker worker, ConsumerRecord<byte[], byte[]> record) {
        if (record.key() == null || record.value() == null) {
            return false;
        }
        String key = new String(record.key(), UTF_8);
        return key.equals(options.serverId)
                || (key.equals(ALL_SERVERS) && worker != Worker.MAILBOX);
    }

    /** Never goes back over what was read, since a hand-over that is read twice is given twice. */
    private void moveIntoRange(TopicPartition partition, long offset) {
        long oldest = consumer.beginningOffsets(Set.of(partition)).get(partition);
        long next =
                offset < oldest ? oldest : consumer.endOffsets(Set.of(partition)).get(partition);
        LOG.warn("{} has no offset {}, so reading goes on at {}.", partition, offset, next);
        consumer.seek(partition, next);
        if (partition.equals(mailbox)) {
            mailboxOffset = next;
        }
    }

    private Transport.Position position() {
        return new Transport.Position(mailbox.partition(), mailboxOffset);
    }

    @Override
    public void close() {
        // The interrupt that ended the reading would cut the closing short.
        Thread.interrupted();
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
