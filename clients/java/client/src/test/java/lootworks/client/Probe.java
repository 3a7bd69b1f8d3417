package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Asks the C code, through tests/java/probe.c. */
final class Probe {
    static final Path ROOT = Path.of(System.getProperty("repository.root")).normalize();

    private final List<String> questions = new ArrayList<>();

    void ask(String verb, Object argument, byte[] input) {
        questions.add(verb + " " + argument + " " + HexFormat.of().formatHex(input));
    }

    /** Returns one answer for each question so far. */
    List<String> answers() throws IOException, InterruptedException {
        Path input = Files.write(Files.createTempFile("lootworks-probe", ".txt"), questions);
        try {
            Process probe =
                    new ProcessBuilder(ROOT.resolve("build/suites/java_probe").toString())
                            .redirectInput(input.toFile())
                            .redirectErrorStream(true)
                            .start();
            List<String> answers = probe.inputReader(UTF_8).lines().toList();
            assertEquals(0, probe.waitFor());
            assertEquals(questions.size(), answers.size());
            return answers;
        } finally {
            Files.delete(input);
        }
    }

    static byte[] bytes(String answer) {
        assertFalse(answer.startsWith("!"), answer);
        return HexFormat.of().parseHex(answer);
    }
}
