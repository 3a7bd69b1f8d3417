package lootworks.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import lootworks.client.Worker;

/** The lootworks command, which finds the cluster through the environment. */
final class Cli {
    static final Path ROOT = Path.of(System.getProperty("repository.root")).normalize();
    private static final Pattern SNAKE = Pattern.compile("_([a-z])(?=[a-z_]*\":)");

    private Cli() {}

    static JsonObject json(String... arguments) {
        List<String> words = new ArrayList<>(List.of(arguments));
        words.add("--json");
        // Verbs name fields as the .proto files do, and `tail` as Protobuf's JSON does.
        String json =
                SNAKE.matcher(run(words))
                        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
        return JsonParser.parseString(json).getAsJsonObject();
    }

    static List<JsonObject> audit(Worker worker, UUID subject) {
        return run(List.of(
                        "tail",
                        worker.id(),
                        "audit",
                        "--all",
                        "--no-follow",
                        "--subject",
                        subject.toString()))
                .lines()
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .toList();
    }

    /** Protobuf's JSON leaves an empty list out, and an empty text. */
    static List<JsonObject> list(JsonObject parent, String key) {
        JsonArray array = parent.has(key) ? parent.getAsJsonArray(key) : new JsonArray();
        return array.asList().stream().map(JsonElement::getAsJsonObject).toList();
    }

    static String text(JsonObject parent, String key) {
        return parent.has(key) ? parent.get(key).getAsString() : "";
    }

    private static String run(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        words.add(0, ROOT.resolve("build/bin/lootworks").toString());
        return output(new ProcessBuilder(words));
    }

    /** Runs a program, which must succeed. */
    static String output(ProcessBuilder program) {
        try {
            Path errors = Files.createTempFile("lootworks-errors", ".txt");
            try {
                Process process = program.redirectError(errors.toFile()).start();
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                int status = process.waitFor();
                assertEquals(
                        0, status, program.command() + "\n" + output + Files.readString(errors));
                return output;
            } finally {
                Files.delete(errors);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Starts a command line for a small JVM. */
    static ProcessBuilder java(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> words =
                new ArrayList<>(
                        List.of(
                                java,
                                "-Xmx128m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:-UsePerfData"));
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words);
    }
}
