package lootworks.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Map;
import lootworks.client.Options;

/** Starts the example server, and passes it the lines that are typed. */
public final class Main {
    private static final String USAGE =
            """
            Usage: java -jar example-server.jar SERVER_ID DATA_FOLDER

            Servers that share the folder share their players. LOOTWORKS_BROKERS and
            LOOTWORKS_PREFIX name the cluster, which by default is that of deploy/local.""";

    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length != 2) {
            System.err.println(USAGE);
            System.exit(2);
        }
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        try {
            Path data = Path.of(arguments[1]);
            Map<String, String> settings = System.getenv();
            String brokers = settings.getOrDefault("LOOTWORKS_BROKERS", "127.0.0.1:19092");
            Options options =
                    new Options(brokers, arguments[0], data.resolve(arguments[0] + ".journal"))
                            .prefix(settings.getOrDefault("LOOTWORKS_PREFIX", "lootworks"));
            Server server = new Server(options, new Saves(data));
            Thread console = new Thread(() -> readConsole(server), "console");
            console.setDaemon(true);
            console.start();
            System.exit(server.run() ? 0 : 1);
        } catch (IOException | IllegalArgumentException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void readConsole(Server server) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(server::type);
        server.type("stop");
    }
}
