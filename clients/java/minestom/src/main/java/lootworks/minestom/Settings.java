package lootworks.minestom;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the command line says.
 *
 * @param servers the port of each server of the network, by its id
 * @param folder holds the players, and a folder for each server
 */
record Settings(
        String id,
        SortedMap<String, Integer> servers,
        Path folder,
        String brokers,
        String prefix,
        boolean everyoneIsStaff) {
    static final String USAGE =
            """
            usage: java -jar lootworks-minestom.jar --id ID --servers ID=PORT,... --dir DIR
                       [--brokers LIST] [--prefix NAME] [--staff everyone|nobody]""";

    private static final List<String> FLAGS =
            List.of("--id", "--servers", "--dir", "--brokers", "--prefix", "--staff");

    /** Throws {@link IllegalArgumentException} with a sentence for the user. */
    static Settings parse(String... arguments) {
        Map<String, String> flags =
                new HashMap<>(
                        Map.of(
                                "--brokers",
                                "127.0.0.1:19092",
                                "--prefix",
                                "lootworks",
                                "--staff",
                                "nobody"));
        for (int i = 0; i < arguments.length; i += 2) {
            require(FLAGS.contains(arguments[i]), "There is no flag '" + arguments[i] + "'.");
            require(i + 1 < arguments.length, arguments[i] + " needs a value.");
            flags.put(arguments[i], arguments[i + 1]);
        }
        FLAGS.forEach(flag -> require(flags.containsKey(flag), flag + " is missing."));
        SortedMap<String, Integer> servers = servers(flags.get("--servers"));
        String id = flags.get("--id");
        String staff = flags.get("--staff");
        require(servers.containsKey(id), "--servers has no port for '" + id + "'.");
        require(
                staff.equals("everyone") || staff.equals("nobody"),
                "--staff is everyone or nobody.");
        return new Settings(
                id,
                servers,
                Path.of(flags.get("--dir")),
                flags.get("--brokers"),
                flags.get("--prefix"),
                staff.equals("everyone"));
    }

    private static SortedMap<String, Integer> servers(String list) {
        SortedMap<String, Integer> servers = new TreeMap<>();
        for (String server : list.split(",", -1)) {
            require(server.matches("[a-z0-9_-]+=[0-9]{1,5}"), "'" + server + "' is not ID=PORT.");
            String[] parts = server.split("=", 2);
            int port = Integer.parseInt(parts[1]);
            require(port >= 1 && port <= 65535, "There is no port " + port + ".");
            servers.put(parts[0], port);
        }
        return servers;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    /** Nobody has to prove their name here, so the servers listen on loopback and nowhere else. */
    InetSocketAddress address(String server) {
        return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), servers.get(server));
    }

    Path players() {
        return folder.resolve("players");
    }

    /** Returns where this server keeps its journal and the plugin's files. */
    Path home() {
        return folder.resolve("servers").resolve(id);
    }
}
