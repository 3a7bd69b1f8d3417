package lootworks.client;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Executor;
import lootworks.v1.Handover;
import lootworks.v1.Item;
import lootworks.v1.ReleaseServer;

/** A server on the Java client that obeys the verbs of tests/java/scenario.c as its servers do. */
final class ScenarioServer implements Game, Time, Transport {
    private static final UUID PLAYER = UUID.fromString("00000000-0000-4000-8000-000000000001");
    private static final Item SWORD =
            Item.newBuilder().setMaterial("DIAMOND_SWORD").setAmount(1).build();

    /** What a save holds. */
    record Pockets(int swords, int gives, ByteString evidence) {
        static final Pockets EMPTY = new Pockets(0, 0, ByteString.EMPTY);
    }

    /** What the servers of one scenario share. */
    interface World {
        String ask(String line);

        long nowMs();

        Pockets load();

        void store(Pockets save);
    }

    private final World world;
    private final Rig disk = new Rig();
    private final Queue<Runnable> gameTasks = new ArrayDeque<>();
    private byte[] backup = new byte[0];
    private Lootworks client;
    private String id;
    private Pockets live = Pockets.EMPTY;
    private boolean keepsEvidence;
    private boolean wantsSave;
    private boolean losesCommands;
    private boolean cannotGive;
    private boolean mayRead;
    private int stacks;
    private int sent;
    private String offset;

    ScenarioServer(World world) {
        this.world = world;
    }

    String obey(String verb, String word) {
        boolean yes = Boolean.parseBoolean(word);
        switch (verb) {
            case "start" -> open(word);
            case "join" -> join(yes);
            case "quit" -> client.playerQuit(PLAYER);
            case "stake" -> stake();
            case "save" -> save(word);
            case "back-up" -> backup = disk.file.clone();
            case "restore" -> disk.file = backup.clone();
            case "lose" -> losesCommands = yes;
            case "fail" -> cannotGive = yes;
            case "poll" -> poll();
            default -> {
                return String.format(
                        "swords=%d gives=%d stacks=%d marks=%d wants=%b sent=%d",
                        live.swords,
                        live.gives,
                        stacks,
                        Stay.parse(live.evidence.toByteArray()).getMarksCount(),
                        wantsSave,
                        sent);
            }
        }
        return "";
    }

    private void open(String serverId) {
        id = serverId;
        gameTasks.clear();
        wantsSave = false;
        losesCommands = false;
        sent = 0;
        Options options =
                new Options("unused:1", id, Path.of("unused"))
                        .realm("survival")
                        .lease(Duration.ofSeconds(10));
        try {
            client = new Lootworks(new Engine(options, this, this, this, disk), disk);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        client.engine.start(() -> {});
    }

    private void join(boolean withEvidence) {
        keepsEvidence = withEvidence;
        live = world.load();
        if (withEvidence) {
            client.playerLoaded(PLAYER, "Steve", live.evidence.toByteArray());
        } else {
            client.playerLoaded(PLAYER, "Steve");
        }
    }

    /** Until the first save the C client refuses a stake, and this one holds it back. */
    private void stake() {
        if (client.engine.game.stayOf(PLAYER).isRooted()) {
            client.workshop().repair(PLAYER, Offer.ofItems(List.of(SWORD), this::take));
        }
    }

    private boolean take(String requestId) {
        live = new Pockets(live.swords - 1, live.gives, live.evidence);
        return true;
    }

    private void save(String how) {
        wantsSave = false;
        if (!how.equals("failed")) {
            world.store(live);
        }
        if (how.equals("reported") && !keepsEvidence) {
            client.playerSaving(PLAYER).done();
        } else if (!how.equals("unreported")) {
            client.playerSaved(PLAYER, world.load().evidence.toByteArray());
        }
    }

    /** As one poll of the C client, it reads once and then does all that follows from that. */
    private void poll() {
        mayRead = true;
        for (int i = 0; i < 4; i++) {
            client.engine.step();
            while (!gameTasks.isEmpty()) {
                gameTasks.remove().run();
            }
        }
    }

    @Override
    public Executor executor() {
        return gameTasks::add;
    }

    @Override
    public void give(UUID player, Handover handover) {
        if (cannotGive) {
            throw new IllegalStateException("This failure is part of a test.");
        }
        int swords = handover.getGoodsList().stream().mapToInt(g -> g.getItem().getAmount()).sum();
        live = new Pockets(live.swords + swords, live.gives + 1, live.evidence);
        stacks = handover.getGoodsCount();
    }

    @Override
    public void saveWanted(UUID player) {
        wantsSave = true;
    }

    @Override
    public void storeEvidence(UUID player, byte[] evidence) {
        live = new Pockets(live.swords, live.gives, ByteString.copyFrom(evidence));
    }

    @Override
    public long wallMs() {
        return world.nowMs();
    }

    @Override
    public long elapsedMs() {
        return world.nowMs();
    }

    @Override
    public void start(Runnable wake) {
        offset = world.ask("read " + Integer.MAX_VALUE);
    }

    @Override
    public List<Result> receive() {
        if (!mayRead) {
            return null;
        }
        mayRead = false;
        List<String> words = List.of(world.ask("read " + offset).split(" ", -1));
        offset = words.get(0);
        List<Result> results = new ArrayList<>();
        for (String word : words.subList(1, words.size())) {
            String[] parts = word.split(",", -1);
            if (parts[1].equals(id)) {
                results.add(
                        new Result(
                                Worker.named(parts[0]).orElseThrow(),
                                ByteString.fromHex(parts[2])));
            }
        }
        return results;
    }

    @Override
    public boolean send(Packet packet) {
        // With the C client the game sends this itself, so it is no part of the comparison.
        if (packet.body() instanceof ReleaseServer) {
            return true;
        }
        sent++;
        if (!losesCommands) {
            String hex = HexFormat.of().formatHex(packet.envelope().toByteArray());
            world.ask("send " + packet.worker().id() + " " + hex);
        }
        return true;
    }

    @Override
    public boolean lacks(Worker worker) {
        return worker != Worker.MAILBOX && worker != Worker.WORKSHOP;
    }

    @Override
    public Optional<String> problem() {
        return Optional.empty();
    }

    @Override
    public void close(Duration patience) {}
}
