package lootworks.client;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.slf4j.LoggerFactory;

/**
 * The partitions in which workers answer this server's fast reads. A cluster may lack these topics
 * or deny them to this server, and an answer may be lost. So trouble here never holds up results:
 * reads are then answered with the results.
 */
final class AnswerTopics {
    private record Source(Worker worker, Uuid topicId) {}

    private final Options options;
    private final Map<TopicPartition, Source> sources = new HashMap<>();
    private final Set<String> denied = new HashSet<>();

    /** The workers whose answers the consumer is reading. Any thread may read this. */
    private volatile Set<Worker> ready = Set.of();

    AnswerTopics(Options options) {
        this.options = options;
    }

    String topicOf(Worker worker) {
        return options.prefix + "." + worker.id() + ".answers";
    }

    Set<TopicPartition> partitions() {
        return sources.keySet();
    }

    /** Returns null if the partition is not one of these. */
    Worker workerOf(TopicPartition partition) {
        Source source = sources.get(partition);
        return source == null ? null : source.worker;
    }

    boolean isRead(Worker worker) {
        return ready.contains(worker);
    }

    /** Takes the brokers' descriptions, and returns the partitions to read from their end. */
    Set<TopicPartition> update(Map<String, KafkaFuture<TopicDescription>> descriptions)
            throws InterruptedException {
        Map<TopicPartition, Source> before = Map.copyOf(sources);
        sources.clear();
        for (Worker worker : Worker.values()) {
            try {
                TopicDescription topic = descriptions.get(topicOf(worker)).get();
                int partition = Partitions.of(options.serverId, topic.partitions().size());
                sources.put(
                        new TopicPartition(topic.name(), partition),
                        new Source(worker, topic.topicId()));
            } catch (ExecutionException e) {
                LoggerFactory.getLogger(AnswerTopics.class)
                        .debug("Cannot read {}.", topicOf(worker), e);
            }
        }
        sources.keySet().removeIf(partition -> denied.contains(partition.topic()));
        Set<TopicPartition> added = new HashSet<>(sources.keySet());
        added.removeIf(partition -> sources.get(partition).equals(before.get(partition)));
        if (!sources.equals(before)) {
            ready = Set.of();
        }
        return added;
    }

    /** Gives up those of these topics that are answer topics. Returns false if none is. */
    boolean deny(Set<String> topics) {
        denied.addAll(topics);
        ready = Set.of();
        return sources.keySet().removeIf(partition -> topics.contains(partition.topic()));
    }

    /** Notes which partitions the consumer has found its place in. It does not wait. */
    void notePositions(Consumer<?, ?> consumer) {
        if (ready.size() == sources.size()) {
            return;
        }
        Set<Worker> placed = EnumSet.noneOf(Worker.class);
        sources.forEach(
                (partition, source) -> {
                    if (consumer.currentLag(partition).isPresent()) {
                        placed.add(source.worker);
                    }
                });
        ready = placed;
    }
}
