package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
import org.apache.kafka.common.TopicPartition;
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

    private void create(Admin admin, String name) throws ExecutionException, InterruptedException {
        NewTopic topic = new NewTopic(name, Optional.of(1), Optional.empty());
        admin.createTopics(List.of(topic)).all().get();
    }

    private String topicOf(Worker worker) {
        return options.prefix + "." + worker.id() + ".results";
    }

    private void publish(String topic, String... values)
            throws ExecutionException, InterruptedException {
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(
                        settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (String value : values) {
                producer.send(
                                new ProducerRecord<>(
                                        topic, "a".getBytes(UTF_8), value.getBytes(UTF_8)))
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
                ResultReader reader =
                        new ResultReader(
                                options, new KafkaSettings(options), new AnswerTopics(options))) {
            create(admin, topicOf(Worker.MAILBOX));
            publish(topicOf(Worker.MAILBOX), "before the start");
            reader.connect();
            assertFalse(reader.workers().contains(Worker.CRATES));
            publish(topicOf(Worker.MAILBOX), "1", "2");
            assertEquals(List.of("1", "2"), readUntil(reader, "2"));

            admin.deleteTopics(List.of(topicOf(Worker.MAILBOX))).all().get();
            create(admin, topicOf(Worker.MAILBOX));
            create(admin, topicOf(Worker.CRATES));
            publish(topicOf(Worker.MAILBOX), "new");
            assertEquals(List.of("gap", "new"), readUntil(reader, "new"));

            while (!reader.workers().contains(Worker.CRATES)) {
                reader.poll();
            }
            publish(topicOf(Worker.CRATES), "late");
            assertEquals(List.of("late"), readUntil(reader, "late"));
        }
    }

    @Test
    void aLogThatEndsTooEarlyIsWaitedForAndNotReadAgain() throws Exception {
        String topic = topicOf(Worker.MAILBOX);
        try (Admin admin = Admin.create(settings);
                ResultReader reader =
                        new ResultReader(
                                options, new KafkaSettings(options), new AnswerTopics(options))) {
            create(admin, topic);
            publish(topic, "0");
            reader.connect();

            // As if it had read up to 3 from a leader, and now asked one that is out of date.
            reader.consumer.seek(new TopicPartition(topic, 0), 3);
            while (reader.problem().isEmpty()) {
                assertNull(reader.poll());
            }
            assertTrue(reader.problem().get().contains("ends before offset 3"));

            publish(topic, "1", "2", "3");
            assertEquals(List.of("3"), readUntil(reader, "3"));
            assertEquals(Optional.empty(), reader.problem());
        }
    }

    @Test
    void answersAreReadOnlyWhileTheirTopicExistsAndResultsThroughout() throws Exception {
        AnswerTopics answers = new AnswerTopics(options);
        String answerTopic = answers.topicOf(Worker.MAILBOX);
        try (Admin admin = Admin.create(settings);
                ResultReader reader =
                        new ResultReader(options, new KafkaSettings(options), answers)) {
            create(admin, topicOf(Worker.MAILBOX));
            publish(topicOf(Worker.MAILBOX), "before the start");
            reader.connect();
            assertFalse(answers.isRead(Worker.MAILBOX));

            create(admin, answerTopic);
            while (!answers.isRead(Worker.MAILBOX)) {
                reader.poll();
            }
            publish(answerTopic, "answer");
            assertEquals(List.of("answer"), readUntil(reader, "answer"));

            admin.deleteTopics(List.of(answerTopic)).all().get();
            while (answers.isRead(Worker.MAILBOX)) {
                reader.poll();
            }
            publish(topicOf(Worker.MAILBOX), "result");
            assertEquals(List.of("result"), readUntil(reader, "result"));
        }
    }
}
