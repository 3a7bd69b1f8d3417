package lootworks.client;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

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
     * inventory is final: on join, or when an inventory-sync plugin has finished loading it.
     *
     * @param name recorded, so that shops and commands can use it; may be null
     */
    public void playerLoaded(UUID player, String name) {
        engine.execute(() -> engine.loaded(player, name));
        engine.game.arrived(player);
        engine.cache.loaded(player);
    }

    /**
     * Marks the tick in which a player's data is captured for a save. Call it on the player's
     * executor, and {@link Save#done} once that data is durable.
     */
    public Save playerSaving(UUID player) {
        long mark = engine.exchanges.mark();
        return () -> engine.execute(() -> engine.exchanges.saved(player, mark));
    }

    /**
     * Releases a player, and refunds a crate opening that was not revealed. No goods move after
     * this. Call it on the player's executor, and then report the last save as any other.
     */
    public void playerQuit(UUID player) {
        engine.game.left(player);
        engine.cache.forget(player);
        engine.execute(() -> engine.quit(player));
    }

    /** Sends this tick's world events now. Without it they wait for up to 75 ms. */
    public void endOfTick() {
        engine.execute(engine.batches::flush);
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
        engine.game.players().forEach(this::playerQuit);
        engine.fights.leaveAll();
        endOfTick();
        engine.intake.close();
        return pump.stop(patience);
    }
}
