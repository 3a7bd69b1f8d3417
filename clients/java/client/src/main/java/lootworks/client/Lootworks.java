package lootworks.client;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.SaveEvidence;

/**
 * A game server's connection to the cluster. Any thread may call it, and only {@link #open} and
 * {@link #close} wait. docs/java.md says what the plugin must do.
 */
public final class Lootworks extends Sender {
    /**
     * How the client is doing.
     *
     * @param waiting the commands that are not yet sent or answered
     * @param droppedEvents the world events that it turned away, since it opened
     * @param problem what keeps it from Kafka or from its journal, as far as it knows
     */
    public record Status(int waiting, long droppedEvents, Optional<String> problem) {}

    private final Pump pump;

    Lootworks(Engine engine, Storage storage) {
        super(engine, "");
        pump = new Pump(engine, storage);
    }

    /**
     * Reads the journal and takes up what it holds. It connects in the background, so a server can
     * start while Kafka is away.
     *
     * @throws IOException if the journal is in use, damaged, another server's or not writable
     * @throws IllegalArgumentException if Kafka's client would refuse one of its settings
     */
    public static Lootworks open(Options given, Game game) throws IOException {
        Options options = given.copy();
        Transport transport = new KafkaTransport(options);
        Storage storage = JournalFile.open(options.journal);
        try {
            Lootworks client =
                    new Lootworks(
                            new Engine(options, game, Time.SYSTEM, transport, storage), storage);
            client.pump.start();
            return client;
        } catch (IOException e) {
            storage.close();
            throw new IOException(options.journal + ": " + e.getMessage(), e);
        }
    }

    /** Completes when the client has first reached the cluster. Commands need not wait for it. */
    public CompletableFuture<Void> connected() {
        return engine.connected.copy();
    }

    /**
     * Claims a player, and starts to give what is owed. Call it on the player's executor once the
     * inventory is final: on join, or when an inventory-sync plugin has finished loading it. It
     * calls {@link Game#storeEvidence} before it returns.
     *
     * @param name recorded, so that shops and commands can use it; may be null
     * @param evidence from the data that was loaded; null or empty if that has none
     */
    public void playerLoaded(UUID player, String name, byte[] evidence) {
        Stay replaced = engine.game.stayOf(player);
        begin(
                new Stay(player, engine.intake.newId(), evidence, replaced, engine.time::random),
                name);
    }

    /**
     * Does the same for a game that keeps no evidence. It reports saves through {@link
     * #playerSaving}, and what a crash leaves in doubt becomes a case.
     */
    public void playerLoaded(UUID player, String name) {
        begin(new Stay(player, engine.intake.newId()), name);
    }

    private void begin(Stay stay, String name) {
        engine.game.arrived(stay);
        engine.execute(() -> engine.loaded(stay, name));
        engine.cache.loaded(stay.player);
    }

    /**
     * Proves a save, from any thread. A save that failed or was skipped has older evidence, which
     * proves nothing new, so the client asks again.
     *
     * @param evidence read back from where the save was written, and never from the live player
     */
    public void playerSaved(UUID player, byte[] evidence) {
        SaveEvidence saved = Stay.parse(evidence);
        engine.execute(() -> engine.saved(player, saved));
    }

    /**
     * Marks the tick in which the data of a player who has no evidence is captured for a save. Call
     * it on the player's executor, and {@link Save#done} once that data is durable.
     */
    public Save playerSaving(UUID player) {
        long mark = engine.exchanges.mark();
        return () -> engine.execute(() -> engine.exchanges.reported(player, mark));
    }

    /**
     * Releases a player, and refunds a crate opening that was not revealed. No goods move after
     * this. Call it on the player's executor, and then report the last save as any other.
     */
    public void playerQuit(UUID player) {
        try {
            engine.game.left(player);
        } finally {
            release(player);
        }
    }

    private void release(UUID player) {
        engine.game.abandon(player);
        engine.cache.forget(player);
        engine.execute(() -> engine.quit(player));
    }

    /**
     * Sends this tick's world events now. Without it they wait for up to 75 ms. The blocks of a
     * player who keeps mining wait for {@link Options#blockWindow}.
     */
    public void endOfTick() {
        engine.execute(engine.batches::endOfTick);
    }

    /** Returns what can be read within a tick. */
    public Cache cache() {
        return engine.cache;
    }

    public Status status() {
        return new Status(
                engine.capacity.count(),
                engine.intake.droppedEvents(),
                pump.problem().or(engine.journal::problem).or(engine.transport::problem));
    }

    /**
     * Releases everyone, waits until all is answered or patience ends, and stops. Quit and save
     * every player first. It needs nothing from the executors, so the game's thread may call it.
     *
     * @return false if something is left for the next start
     */
    public boolean close(Duration patience) {
        engine.challenges.stop();
        engine.game.players().forEach(this::release);
        engine.fights.leaveAll();
        engine.intake.close();
        return pump.stop(patience);
    }
}
