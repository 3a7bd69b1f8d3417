package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Plays the same random scenarios on the C client and on the Java client, each against the real
 * mailbox and workshop. After every step both must have caused the same audit events, sent as many
 * commands, and left the same inventory and receipts. The property "scenarios" says how many.
 */
class ScenarioIT {
    private static final int SCENARIOS = Integer.getInteger("scenarios", 100);
    private static final int STEPS = 60;
    private static final int POLLS = 8;

    /** A scenario is a list of steps, and a step a list of lines for tests/java/scenario.c. */
    private static final class Author {
        final List<List<String>> steps = new ArrayList<>();
        final Random random;
        final boolean keepsEvidence;
        final List<String> ids;

        /** The server that has the player, or -1. */
        int host = -1;

        Author(int seed) {
            random = new Random(seed);
            keepsEvidence = random.nextInt(4) > 0;
            ids = List.of("a", random.nextInt(5) == 0 ? "a" : "b");
            add("start 0 " + ids.get(0), "start 1 " + ids.get(1));
            while (steps.size() < STEPS) {
                if (host >= 0 && random.nextInt(3) > 0) {
                    play();
                } else {
                    happen(random.nextInt(2));
                }
            }
        }

        void add(String... lines) {
            steps.add(List.of(lines));
        }

        String any(String... choices) {
            return choices[random.nextInt(choices.length)];
        }

        String save() {
            return "save " + host + " " + any("reported", "reported", "unreported", "failed");
        }

        void play() {
            switch (random.nextInt(11)) {
                case 0, 1 -> add("stake " + host);
                case 2, 3 -> add("owe " + any("sword", "sword", "stack", "money", "anywhere"));
                case 4 -> {
                    add(any("owe sword", "advance 1"), "quit " + host, save());
                    host = -1;
                }
                case 5 -> add("join " + host + " " + keepsEvidence);
                case 6 -> backUpInMidRequest();
                default -> add(save());
            }
        }

        /** The backup has a request that is then answered, and may be acknowledged. */
        void backUpInMidRequest() {
            add("stake " + host);
            add(save(), "poll " + host, "back-up " + host);
            add("advance 3100");
            add("advance " + any("1", "3100"));
        }

        void happen(int server) {
            String start = "start " + server + " " + ids.get(server);
            switch (random.nextInt(10)) {
                case 0 -> add("back-up " + server);
                case 1, 2 -> {
                    add(random.nextBoolean() ? "restore " + server : "poll " + server, start);
                    host = host == server ? -1 : host;
                }
                case 3 -> add("lose " + server + " " + (random.nextInt(3) == 0));
                case 4 -> add("fail " + server + " " + (random.nextInt(4) == 0));
                case 5, 6 -> {
                    for (int waits = random.nextInt(5); waits >= 0; waits--) {
                        add("advance " + any("1", "1100", "3100"));
                    }
                }
                default -> {
                    add(host < 0 ? "join " + server + " " + keepsEvidence : "owe sword");
                    host = host < 0 ? server : host;
                }
            }
        }
    }

    private static final class Stage implements ScenarioServer.World {
        final PrintWriter in;
        final BufferedReader out;
        List<ScenarioServer> javaServers;
        ScenarioServer.Pockets save;
        long nowMs;

        Stage(Process process) {
            in = new PrintWriter(process.outputWriter(UTF_8), true);
            out = process.inputReader(UTF_8);
        }

        /** Returns one line for each step. */
        List<String> play(List<List<String>> steps, boolean onJava) {
            nowMs = Long.parseLong(ask("reset"));
            save = ScenarioServer.Pockets.EMPTY;
            javaServers =
                    onJava ? List.of(new ScenarioServer(this), new ScenarioServer(this)) : null;
            List<String> transcript = new ArrayList<>();
            for (List<String> step : steps) {
                step.forEach(this::run);
                for (int poll = 0; poll < 2 * POLLS; poll++) {
                    run("poll " + poll % 2);
                    ask("decide");
                }
                transcript.add(
                        step + " " + ask("report") + " " + run("show 0") + " | " + run("show 1"));
            }
            return transcript;
        }

        String run(String line) {
            String[] words = (line + " ").split(" ", -1);
            if (words[0].equals("advance")) {
                nowMs += Long.parseLong(words[1]);
            } else if (javaServers != null && !words[0].equals("owe")) {
                return javaServers.get(Integer.parseInt(words[1])).obey(words[0], words[2]);
            }
            return ask(line);
        }

        @Override
        public String ask(String line) {
            in.println(line);
            try {
                return Objects.requireNonNull(out.readLine(), "The C program ended at: " + line);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public long nowMs() {
            return nowMs;
        }

        @Override
        public ScenarioServer.Pockets load() {
            return save;
        }

        @Override
        public void store(ScenarioServer.Pockets saved) {
            save = saved;
        }
    }

    @Test
    void bothClientsDoTheSame() throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder(Probe.ROOT.resolve("build/suites/java_scenario").toString())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
        StringBuilder all = new StringBuilder();
        try {
            Stage stage = new Stage(process);
            for (int seed = 0; seed < SCENARIOS; seed++) {
                List<List<String>> steps = new Author(seed).steps;
                List<String> inC = stage.play(steps, false);
                List<String> inJava = stage.play(steps, true);
                for (int i = 0; i < steps.size(); i++) {
                    String before = String.join("\n", inC.subList(0, i));
                    assertEquals(inC.get(i), inJava.get(i), "Seed " + seed + ":\n" + before + "\n");
                }
                inC.forEach(all::append);
            }
        } finally {
            process.getOutputStream().close();
            process.waitFor();
        }
        for (String seen :
                List.of(
                        " moved",
                        "not_moved",
                        "CALLED_OFF",
                        "ACKNOWLEDGED",
                        "OUTSIDE_SAVE",
                        "CANNOT_GIVE",
                        "LEASE_ENDED",
                        "STAKE_SAVE_UNKNOWN",
                        "release_delivery",
                        "stacks=3")) {
            assertTrue(all.indexOf(seen) >= 0, "No scenario had " + seen);
        }
    }
}
