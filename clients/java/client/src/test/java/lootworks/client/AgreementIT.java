package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import lootworks.v1.AuditEvent;
import lootworks.v1.DeadLetter;
import lootworks.v1.JournalFrame;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java and C agree on partitions, on JSON and on the journal's format. */
class AgreementIT {
    private static final int KEYS = 10_000;
    private static final int MESSAGES_PER_TYPE = 250;

    private final Probe probe = new Probe();
    private final Random random = new Random(1);

    private String key(int number) {
        return switch (number % 5) {
            case 0 -> "$p" + random.nextInt(80);
            case 1 ->
                    "$p"
                            + List.of("", "0", "-", "+", "99999", "٣", "x").get(random.nextInt(7))
                            + (random.nextBoolean() ? random.nextInt(100) : "");
            case 2 -> text();
            default -> new UUID(random.nextLong(), random.nextLong()).toString();
        };
    }

    private String text() {
        int[] points = random.ints(random.nextInt(20), 1, 0x900).toArray();
        return new String(points, 0, points.length);
    }

    @Test
    void tenThousandKeysHaveTheSamePartitions() throws Exception {
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < KEYS; i++) {
            String key = key(i);
            int count = 1 + random.nextInt(64);
            int partition = Partitions.of(key, count);
            if (!key.startsWith("$p")) {
                assertEquals(
                        BuiltInPartitioner.partitionForKey(key.getBytes(UTF_8), count), partition);
            }
            expected.add(Integer.toString(partition));
            probe.ask("partition", count, key.getBytes(UTF_8));
        }
        assertEquals(expected, probe.answers());
    }

    private static List<Message> samples() {
        List<Descriptor> types =
                new ArrayList<>(List.of(AuditEvent.getDescriptor(), DeadLetter.getDescriptor()));
        for (Worker worker : Worker.values()) {
            types.add(worker.command.getDescriptorForType());
            types.add(worker.result.getDescriptorForType());
        }
        RandomMessages maker = new RandomMessages();
        Set<FieldDescriptor> fields = new HashSet<>();
        List<Message> messages = new ArrayList<>();
        for (Descriptor type : types) {
            RandomMessages.collectFields(type, fields);
            for (int i = 0; i < MESSAGES_PER_TYPE || !maker.covered.containsAll(fields); i++) {
                messages.add(maker.make(type));
            }
        }
        return messages;
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "json-in-full"})
    void protobufJavaReadsOurJson(String form) throws Exception {
        List<Message> messages = samples();
        messages.forEach(
                message ->
                        probe.ask(
                                form,
                                message.getDescriptorForType().getName(),
                                message.toByteArray()));
        Iterator<String> answers = probe.answers().iterator();
        for (Message message : messages) {
            String json = answers.next();
            Message.Builder read = message.newBuilderForType();
            JsonFormat.parser().merge(json, read);
            assertEquals(message, read.build(), json);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void weReadProtobufJavasJson(boolean inFull) throws Exception {
        JsonFormat.Printer printer =
                inFull
                        ? JsonFormat.printer()
                                .alwaysPrintFieldsWithNoPresence()
                                .preservingProtoFieldNames()
                                .printingEnumsAsInts()
                        : JsonFormat.printer();
        List<Message> messages = samples();
        for (Message message : messages) {
            probe.ask(
                    "parse",
                    message.getDescriptorForType().getName(),
                    printer.print(message).getBytes(UTF_8));
        }
        Iterator<String> answers = probe.answers().iterator();
        for (Message message : messages) {
            assertEquals(
                    message, message.getParserForType().parseFrom(Probe.bytes(answers.next())));
        }
    }

    @Test
    void bothClientsReadAJournalAlikeWhereverItIsCutOrDamaged() throws Exception {
        JournalFrame first = JournalTest.frame(1);
        byte[] file =
                JournalTest.join(
                        Frames.begin(first),
                        Frames.next(JournalTest.frame(2)),
                        Frames.next(JournalTest.frame(3)));
        probe.ask("begin", "-", first.toByteArray());
        List<byte[]> files = new ArrayList<>();
        for (int at = 0; at < file.length; at++) {
            byte[] damaged = file.clone();
            damaged[at] ^= 1;
            files.addAll(List.of(damaged, Arrays.copyOf(file, at + 1)));
        }
        files.forEach(variant -> probe.ask("fold", "-", variant));

        Iterator<String> answers = probe.answers().iterator();
        assertArrayEquals(Frames.begin(first), Probe.bytes(answers.next()));
        for (byte[] variant : files) {
            String answer = answers.next();
            if (answer.startsWith("!")) {
                assertEquals(
                        answer.substring(1),
                        assertThrows(IOException.class, () -> Frames.fold(variant)).getMessage());
            } else {
                assertEquals(JournalFrame.parseFrom(Probe.bytes(answer)), Frames.fold(variant));
            }
        }
    }
}
