package lootworks.example;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import lootworks.client.Game;
import lootworks.client.Lootworks;
import lootworks.client.Options;
import lootworks.client.Reply;
import lootworks.client.Worker;
import lootworks.v1.EnchantAnnouncement;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.Good;
import lootworks.v1.Handover;

/** A game server with a tick loop and inventories, and no world. It does what a plugin must. */
final class Server implements Game {
    private static final long TICK_MS = 50;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String HELP =
            "Type: stop, or a name and one of join, quit, show, play, rest, "
                    + String.join(", ", Actions.NAMES);

    private final Queue<Runnable> nextTick = new ConcurrentLinkedQueue<>();
    private final Map<UUID, Player> players = new HashMap<>();
    private final Saves saves;
    private final Lootworks lootworks;
    private final Actions actions;
    private boolean stopping;

    Server(Options options, Saves saves) throws IOException {
        this.saves = saves;
        lootworks = Lootworks.open(options, this);
        actions = new Actions(lootworks, executor());
        lootworks.connected().thenRun(() -> System.out.println("Connected. " + HELP));
    }

    @Override
    public Executor executor() {
        return nextTick::add;
    }

    @Override
    public void give(UUID id, Handover handover) {
        Player player = players.get(id);
        player.give(handover);
        player.say("gets " + handover.getGoodsCount() + " goods for " + handover.getReason());
    }

    @Override
    public void saveWanted(UUID id) {
        saves.save(players.get(id), evidence -> lootworks.playerSaved(id, evidence));
    }

    @Override
    public void storeEvidence(UUID id, byte[] evidence) {
        players.get(id).evidence = evidence;
    }

    /** This game's money is in the save, and its commands and triggers only print a line. */
    @Override
    public boolean savedWithPlayer(Good good) {
        return true;
    }

    @Override
    public void notice(Reply<?> notice) {
        notice.find(EnchantAnnouncement.class)
                .ifPresent(news -> System.out.println(news.getText()));
        notice.find(FragmentsEarned.class)
                .ifPresent(
                        earned ->
                                tell(
                                        notice.header().getSubject(),
                                        "mine: earns " + earned.getThousandths() + " thousandths"));
    }

    @Override
    public void slow(Worker worker, String subject) {
        tell(subject, "must wait for the cluster, and has lost nothing");
    }

    private void tell(String subject, String text) {
        players.values().stream()
                .filter(player -> player.id.toString().equals(subject))
                .forEach(player -> player.say(text));
    }

    /** Takes a line of the console, from any thread. */
    void type(String line) {
        nextTick.add(() -> obey(line.trim().split(" +")));
    }

    /** Ticks until it is told to stop. Returns whether all was settled. */
    boolean run() throws InterruptedException {
        while (!stopping) {
            for (int due = nextTick.size(); due > 0; due--) {
                nextTick.remove().run();
            }
            players.values().forEach(actions::tick);
            lootworks.endOfTick();
            Thread.sleep(TICK_MS);
        }
        List.copyOf(players.values()).forEach(this::quit);
        boolean saved = saves.close(PATIENCE);
        return lootworks.close(PATIENCE) && saved;
    }

    private void obey(String[] words) {
        Player player = players.get(new Player(words[0]).id);
        if (words.length != 2) {
            stopping |= words[0].equals("stop");
            System.out.println(stopping ? "Stopping." : HELP);
        } else if (player != null) {
            obey(player, words[1]);
        } else if (words[1].equals("join")) {
            saves.load(words[0], loaded -> nextTick.add(() -> arrive(loaded)));
        } else {
            System.out.println(words[0] + " is not here.");
        }
    }

    private void obey(Player player, String verb) {
        switch (verb) {
            case "join" -> player.say("is here already");
            case "quit" -> quit(player);
            case "show" -> show(player);
            case "play", "rest" -> player.playing = verb.equals("play");
            default -> {
                if (!actions.perform(player, verb)) {
                    System.out.println(HELP);
                }
            }
        }
    }

    private void arrive(Player player) {
        if (players.putIfAbsent(player.id, player) == null) {
            lootworks.playerLoaded(player.id, player.name, player.evidence);
            player.say("has joined");
        }
    }

    private void quit(Player player) {
        actions.leaveFight(player);
        lootworks.playerQuit(player.id);
        players.remove(player.id);
        player.left = true;
        saves.save(
                player,
                evidence -> {
                    lootworks.playerSaved(player.id, evidence);
                    player.say("has left");
                });
    }

    private void show(Player player) {
        player.items.forEach(
                item -> player.say("has " + item.getAmount() + " " + item.getMaterial()));
        player.say("has " + player.xp + " XP points");
        for (String name : List.of("coins", "fragments", "crate_keys:vote")) {
            player.say(
                    "has "
                            + lootworks.cache().placeholder(player.id, name).orElse("?")
                            + " "
                            + name);
        }
    }
}
