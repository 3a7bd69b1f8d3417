package lootworks.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * One player hops between two example servers in mid-action. Each is killed at random moments, and
 * the player comes back from the last save. The property "kills" says how often.
 */
class KillIT {
    private static final int KILLS = Integer.getInteger("kills", 5);

    /** What a server says when the player has succeeded at each action. */
    private static final List<String> SUCCESSES =
            List.of(
                    "mine: earns",
                    "crate: wins",
                    "enchant: ends",
                    "repair: mends",
                    "scrap: makes",
                    "skill: reaches",
                    "boss: slays");

    private final Random random = new Random();
    private final String name = "Hopper" + random.nextInt(1_000_000_000);
    private final UUID player = new Player(name).id;
    private int hops;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path data;

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void nothingIsLostOrDoubledAndNoOperatorIsNeeded() throws Exception {
        try (RunningServer a = new RunningServer(name + "-a", data);
                RunningServer b = new RunningServer(name + "-b", data)) {
            playEverything(a);
            RunningServer here = a;
            for (int kill = 0; kill < KILLS; kill++) {
                here = hopUntilCrash(here, here.equals(a) ? b : a, kill % 2 == 0 ? a : b);
            }
            leave(here);
            a.stop();
            b.stop();
            assertEquals(
                    List.of(),
                    Stream.of(a, b)
                            .flatMap(server -> server.lines().stream())
                            .filter(line -> line.contains("Exception"))
                            .toList());
        }
        Books books = collectWhatIsOwed();
        books.assertMatch(new Saves(data).read(name));

        assertEquals(List.of(), Cli.list(Cli.json("cases", "list", player.toString()), "cases"));
        assertEquals(0, Cli.json("verify").getAsJsonArray("violations").size());
        System.out.printf(
                "%d kills, %d hops, %d stakes, %d deliveries, %d doubts settled by the save.%n",
                KILLS, hops, books.stakes.size(), books.deliveries.size(), books.doubtsSettled);
    }

    private void playEverything(RunningServer server) throws Exception {
        enter(server);
        for (String success : SUCCESSES) {
            server.await(0, success);
        }
    }

    /** Returns the server that the player is on afterwards. */
    private RunningServer hopUntilCrash(
            RunningServer start, RunningServer other, RunningServer victim) throws Exception {
        RunningServer here = start;
        RunningServer there = other;
        // Mostly the victim has the player. Otherwise it still settles what the player left.
        boolean hasPlayer = random.nextInt(4) > 0;
        do {
            playABit(here);
            leave(here);
            enter(there);
            there = here;
            here = here.equals(start) ? other : start;
            hops++;
        } while (here.equals(victim) != hasPlayer);

        if (!hasPlayer) {
            victim.crash();
            return here;
        }
        playABit(here);
        if (random.nextInt(3) == 0) {
            here.type(name + " quit");
            Thread.sleep(random.nextInt(100));
        }
        victim.crash();
        enter(there);
        return there;
    }

    /** The sleep awaits nothing: it picks a random moment in a game that is under way. */
    private void playABit(RunningServer server) throws InterruptedException {
        server.await(server.place(), name + " gets ");
        Thread.sleep(random.nextBoolean() ? random.nextInt(100) : random.nextInt(1500));
    }

    private void enter(RunningServer server) throws Exception {
        server.await(server.type(name + " join"), name + " has joined");
        server.type(name + " play");
    }

    private void leave(RunningServer server) throws Exception {
        server.await(server.type(name + " quit"), name + " has left");
    }

    /** A challenge that a kill left open may time out at any moment, so one visit may not do. */
    private Books collectWhatIsOwed() throws Exception {
        for (int visits = 0; ; visits++) {
            try (RunningServer server = new RunningServer(name + "-a", data)) {
                server.await(server.type(name + " join"), name + " has joined");
                for (int looks = 0; !nothingWaits(); looks++) {
                    assertTrue(looks < 100, "The mailbox does not empty.");
                    Thread.sleep(200);
                }
                server.stop();
            }
            Books books = new Books(player);
            if (books.owed.isEmpty()) {
                return books;
            }
            assertTrue(visits < 3, "Never delivered: " + books.owed);
        }
    }

    private boolean nothingWaits() {
        String id = player.toString();
        return Cli.list(Cli.json("cases", "list", id, "--awaiting-saves"), "cases").isEmpty()
                && Cli.list(Cli.json("mailbox", "list", id), "deliveries").isEmpty();
    }
}
