package lootworks.example;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import lootworks.client.Game;
import lootworks.client.Lootworks;
import lootworks.client.Options;
import lootworks.v1.GiveKeys;
import lootworks.v1.Handover;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The relocated jar, with only the role "server", on the broker of tests/integration/secured. */
@Timeout(300)
class SecurityIT {
    private static final String SECRET = "open-sesame-7391";
    private static final String SECURED = "tests/integration/secured";
    private static final String ISSUER = "tests/integration/issuer.py";
    private static final List<Process> SERVERS = new ArrayList<>();

    @TempDir static Path folder;
    private static int firstPort;

    private enum Port {
        PLAIN(0),
        CONTROLLER(1),
        TLS(2),
        MUTUAL(3),
        SASL(4),
        ISSUER(5);

        private final int offset;

        Port(int offset) {
            this.offset = offset;
        }

        String number() {
            return String.valueOf(firstPort + offset);
        }

        String address() {
            return "127.0.0.1:" + number();
        }
    }

    /** A program that sees none of the settings of the other tests' cluster. */
    private static ProcessBuilder program(String... words) {
        ProcessBuilder program = new ProcessBuilder(words).directory(Cli.ROOT.toFile());
        program.environment().keySet().removeIf(name -> name.startsWith("LOOTWORKS_"));
        program.environment().put("LOOTWORKS_LOCAL_DIR", file("stack"));
        program.environment().put("LOOTWORKS_BROKERS", Port.PLAIN.address());
        program.environment().put("LOOTWORKS_TOPICS_PARTITIONS", "1");
        program.environment()
                .merge("PATH", Cli.ROOT + "/build/bin", (rest, bin) -> bin + ":" + rest);
        return program;
    }

    private static String shell(String script) {
        return Cli.output(program("bash", "-euo", "pipefail", "-c", script));
    }

    private static String file(String name) {
        return folder.resolve(name).toString();
    }

    /** Starts a program, and returns its output once that has this text. */
    private static String startUntil(String text, ProcessBuilder program) throws Exception {
        Path log = Files.createTempFile(folder, "program", ".log");
        Process process = program.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        SERVERS.add(process);
        while (true) {
            boolean ran = process.isAlive();
            String output = Files.readString(log);
            if (output.contains(text)) {
                return output;
            }
            assertTrue(ran, output);
            Thread.sleep(50);
        }
    }

    @BeforeAll
    @Timeout(600)
    static void startServers() throws Exception {
        String ports =
                shell("source deploy/lib/common.sh; source deploy/lib/process.sh; free_ports 6");
        firstPort = Integer.parseInt(ports.strip());
        Files.writeString(folder.resolve("secret"), SECRET + "\n");
        Files.writeString(folder.resolve("wrong-secret"), "not-" + SECRET);
        Stream<String> listeners = Stream.of(Port.values()).limit(5).map(Port::number);
        Stream<String> serve = Stream.of(SECURED, "serve", folder.toString(), SECRET);
        startUntil(
                "Kafka Server started",
                program(Stream.concat(serve, listeners).toArray(String[]::new)));
        startUntil(
                "ready",
                program(
                        "python3",
                        "-B",
                        ISSUER,
                        "serve",
                        folder.toString(),
                        SECRET,
                        "http",
                        Port.ISSUER.number()));
        Files.writeString(
                folder.resolve("token"),
                Cli.output(program("python3", "-B", ISSUER, "token", folder.toString(), "server")));
        Cli.output(
                program(
                        "openssl",
                        "pkcs12",
                        "-export",
                        "-in",
                        file("client.pem"),
                        "-inkey",
                        file("client.key"),
                        "-passin",
                        "pass:" + SECRET,
                        "-passout",
                        "pass:" + SECRET,
                        "-out",
                        file("client.p12")));
        shell(
                "deploy/local up --port auto --bin build/bin --workers mailbox,crates --brokers $LOOTWORKS_BROKERS");
        shell(SECURED + " grant server=server server=CN=client");
    }

    @AfterAll
    static void stopServers() throws InterruptedException {
        try {
            shell("deploy/local down --wipe");
        } finally {
            for (Process server : SERVERS) {
                server.destroyForcibly().waitFor();
            }
        }
    }

    /** The broker, and then settings as NAME=VALUE. */
    private static List<String> settingsFor(String way) {
        String password = "sasl.password.file=" + file("secret");
        String sasl = Port.SASL.address();
        return switch (way) {
            case "TLS" -> List.of(Port.TLS.address());
            case "mutual TLS" ->
                    List.of(
                            Port.MUTUAL.address(),
                            "ssl.keystore.type=PKCS12",
                            "ssl.keystore.location=" + file("client.p12"),
                            "ssl.keystore.password.file=" + file("secret"));
            case "OAuth" ->
                    List.of(
                            sasl,
                            "sasl.mechanism=OAUTHBEARER",
                            "sasl.oauthbearer.token.endpoint.url=http://" + Port.ISSUER.address(),
                            "sasl.oauthbearer.client.credentials.client.id=server",
                            "sasl.oauthbearer.client.credentials.client.secret.file="
                                    + file("secret"));
            case "token file" ->
                    List.of(
                            sasl,
                            "sasl.mechanism=OAUTHBEARER",
                            "sasl.oauthbearer.token.file=" + file("token"));
            case "other authority" ->
                    List.of(Port.TLS.address(), "ssl.truststore.location=" + file("other-ca.pem"));
            case "other name" -> List.of("localhost:" + Port.TLS.number());
            case "wrong password" ->
                    List.of(
                            sasl,
                            "sasl.mechanism=SCRAM-SHA-512",
                            "sasl.username=server",
                            "sasl.password.file=" + file("wrong-secret"));
            default -> List.of(sasl, "sasl.mechanism=" + way, "sasl.username=server", password);
        };
    }

    /** Runs a game server in a JVM of its own, which logs everything, until it says this. */
    private static String runUntil(String text, String way) throws Exception {
        Path modules = Cli.ROOT.resolve("clients/java/example/target");
        ProcessBuilder server =
                Cli.java(
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=debug",
                        "-cp",
                        modules + "/example-server.jar:" + modules + "/test-classes",
                        Server.class.getName(),
                        file("journal-" + way),
                        file("ca.pem"));
        server.command().addAll(settingsFor(way));
        String output = startUntil(text, server);
        SERVERS.remove(SERVERS.size() - 1).destroyForcibly().waitFor();
        assertFalse(output.contains(SECRET), "The log has the password.");
        assertFalse(output.contains("eyJhbGci"), "The log has a token.");
        return output;
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLS", "mutual TLS", "PLAIN", "SCRAM-SHA-512", "OAuth", "token file"})
    void aServerIsAnsweredAndLogsNoSecret(String way) throws Exception {
        String output = runUntil("Applied: ", way);
        assertTrue(output.contains("Applied: true"), output);
        assertFalse(output.contains("AuthorizationException"), output);
    }

    @ParameterizedTest
    @CsvSource({
        "other authority, unable to find valid certification path",
        "other name, No name matching localhost",
        "wrong password, invalid credentials"
    })
    void aServerThatCannotConnectSafelyLogsWhy(String way, String reason) throws Exception {
        assertFalse(runUntil(reason, way).contains("Applied: true"));
    }

    /**
     * Gives a player a key. Its arguments are its journal, its authority, a broker and settings.
     */
    static final class Server implements Game {
        public static void main(String[] arguments) throws IOException {
            Options options =
                    new Options(arguments[2], "s-" + UUID.randomUUID(), Path.of(arguments[0]))
                            .timeout(Duration.ofMinutes(2))
                            .kafka("ssl.truststore.type", "PEM")
                            .kafka("ssl.truststore.location", arguments[1]);
            for (int i = 3; i < arguments.length; i++) {
                String[] setting = arguments[i].split("=", 2);
                options.kafka(setting[0], setting[1]);
            }
            GiveKeys key = GiveKeys.newBuilder().setCrate("vote").setAmount(1).build();
            Lootworks client = Lootworks.open(options, new Server());
            boolean applied =
                    client.crates().giveKeys(UUID.randomUUID(), key, null).join().applied();
            System.out.println("Applied: " + applied);
        }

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
