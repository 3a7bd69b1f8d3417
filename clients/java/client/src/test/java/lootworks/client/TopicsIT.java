package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The reader of results on a real Kafka, while its topics come and go. */
@Timeout(120)
class TopicsIT {
    private final Options options =
            new Options(System.getenv("LOOTWORKS_BROKERS"), "a", Path.of("unused"))
                    .prefix("topics-" + UUID.randomUUID());
    private final Map<String, Object> settings = Map.of("bootstrap.servers", options.brokers);

    private void create(Admin admin, Worker worker)
            throws ExecutionException, InterruptedException {
        NewTopic topic = new NewTopic(topicOf(worker), Optional.of(1), Optional.empty());
        admin.createTopics(List.of(topic)).all().get();
    }

    private String topicOf(Worker worker) {
        return options.prefix + "." + worker.id() + ".results";
    }

    private void publish(Worker worker, String... values)
            throws ExecutionException, InterruptedException {
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(
                        settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (String value : values) {
                producer.send(
                                new ProducerRecord<>(
                                        topicOf(worker),
                                        "a".getBytes(UTF_8),
                                        value.getBytes(UTF_8)))
                        .get();
            }
        }
    }

    private static List<String> readUntil(ResultReader reader, String last)
            throws InterruptedException {
        List<String> read = new ArrayList<>();
        while (!read.contains(last)) {
            for (Transport.Result result : Optional.ofNullable(reader.poll()).orElse(List.of())) {
                read.add(result.isGap() ? "gap" : result.value().toStringUtf8());
            }
        }
        return read;
    }

    @Test
    void aTopicThatComesLateIsFoundAndOneThatIsMadeAgainIsReadFromItsStart() throws Exception {
        try (Admin admin = Admin.create(settings);
                ResultReader reader = new ResultReader(options, new KafkaSettings(options))) {
            create(admin, Worker.MAILBOX);
            publish(Worker.MAILBOX, "before the start");
            reader.connect();
            assertFalse(reader.workers().contains(Worker.CRATES));
            publish(Worker.MAILBOX, "1", "2");
            assertEquals(List.of("1", "2"), readUntil(reader, "2"));

            admin.deleteTopics(List.of(topicOf(Worker.MAILBOX))).all().get();
            create(admin, Worker.MAILBOX);
            create(admin, Worker.CRATES);
            publish(Worker.MAILBOX, "new");
            assertEquals(List.of("gap", "new"), readUntil(reader, "new"));

            while (!reader.workers().contains(Worker.CRATES)) {
                reader.poll();
            }
            publish(Worker.CRATES, "late");
            assertEquals(List.of("late"), readUntil(reader, "late"));
        }
    }
}
