package lootworks.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import lootworks.client.Game;
import lootworks.client.Lootworks;
import lootworks.client.Options;
import lootworks.v1.Handover;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The relocated jar, as docs/java.md has a plugin's author use it. */
@Timeout(300)
class JarIT {
    private static final Path SERVER_JAR =
            Cli.ROOT.resolve("clients/java/example/target/example-server.jar");
    private static final Pattern SNIPPET = Pattern.compile("(?ms)^```java\n(.*?)^```");
    private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?class (\\w+)");

    @TempDir Path folder;

    @Test
    void everyClassIsOursRelocatedOrTheServersLogging() throws IOException {
        try (JarFile jar = new JarFile(SERVER_JAR.toFile())) {
            assertEquals(
                    List.of(),
                    jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.endsWith(".class"))
                            .filter(
                                    name ->
                                            !name.startsWith("lootworks/")
                                                    && !name.startsWith("org/slf4j/"))
                            .toList());
        }
    }

    @Test
    void theManualsSnippetsCompileAndTheFirstOpensACrate() throws IOException {
        List<String> sources = new ArrayList<>();
        Matcher snippets = SNIPPET.matcher(Files.readString(Cli.ROOT.resolve("docs/java.md")));
        while (snippets.find()) {
            Matcher name = CLASS.matcher(snippets.group(1));
            assertTrue(name.find(), "A snippet is not a whole class: " + snippets.group(1));
            sources.add(
                    Files.writeString(folder.resolve(name.group(1) + ".java"), snippets.group(1))
                            .toString());
        }
        String[] arguments =
                Stream.concat(Stream.of("-Werror", "-cp", SERVER_JAR.toString()), sources.stream())
                        .toArray(String[]::new);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));

        String output =
                Cli.output(
                        Cli.java("-cp", SERVER_JAR + File.pathSeparator + folder, "FirstCrate")
                                .directory(folder.toFile()));
        assertTrue(output.contains("Won "), output);
    }

    /** Kafka loads the login module before it connects, so a connection shows that it found it. */
    @ParameterizedTest
    @ValueSource(strings = {"PLAIN plain.PlainLoginModule", "SCRAM-SHA-512 scram.ScramLoginModule"})
    void aLoginModuleKeepsItsUsualName(String mechanismAndModule) throws IOException {
        String[] words = mechanismAndModule.split(" ", 2);
        try (ServerSocket broker =
                new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            broker.setSoTimeout((int) TimeUnit.MINUTES.toMillis(2));
            Options options =
                    new Options(
                                    "127.0.0.1:" + broker.getLocalPort(),
                                    "s",
                                    folder.resolve("journal"))
                            .kafka("security.protocol", "SASL_PLAINTEXT")
                            .kafka("sasl.mechanism", words[0])
                            .kafka(
                                    "sasl.jaas.config",
                                    "org.apache.kafka.common.security."
                                            + words[1]
                                            + " required username=\"u\" password=\"p\";");
            Lootworks client = Lootworks.open(options, new EmptyGame());
            try (Socket connection = broker.accept()) {
                assertNotEquals(-1, connection.getInputStream().read());
            } finally {
                client.close(Duration.ZERO);
            }
        }
    }

    private static final class EmptyGame implements Game {
        @Override
        public Executor executor() {
            return Runnable::run;
        }

        @Override
        public void give(UUID player, Handover handover) {}

        @Override
        public void saveWanted(UUID player) {}
    }
}
