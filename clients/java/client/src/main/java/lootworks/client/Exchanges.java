package lootworks.client;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each {@link Exchange} through the journal, the game's thread and the player's save. */
final class Exchanges {
    private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);

    private final GameThreads game;
    private final Executor engine;
    private final Timers timers;
    private final long lastSaveWaitMs;

    private final AtomicLong changes = new AtomicLong();
    private final Map<Entry, Exchange> unwritten = new HashMap<>();
    private final Map<UUID, Set<Exchange>> open = new HashMap<>();
    private final Set<UUID> wantSaves = new LinkedHashSet<>();

    Exchanges(GameThreads game, Executor engine, Timers timers, long lastSaveWaitMs) {
        this.game = game;
        this.engine = engine;
        this.timers = timers;
        this.lastSaveWaitMs = lastSaveWaitMs;
    }

    /** Stands for all goods that have moved so far. Any thread may ask. */
    long mark() {
        return changes.get();
    }

    void add(Exchange exchange) {
        unwritten.put(exchange.entry, exchange);
        open.computeIfAbsent(exchange.player, unused -> new LinkedHashSet<>()).add(exchange);
    }

    void written(Entry entry) {
        Exchange exchange = unwritten.remove(entry);
        if (exchange != null
                && !game.forPlayer(exchange.player, plugin -> move(exchange, plugin))) {
            callOff(exchange);
        }
    }

    /** Runs on the player's executor, and touches no state of the engine's. */
    private void move(Exchange exchange, Game plugin) {
        if (!exchange.decided.compareAndSet(false, true)) {
            return;
        }
        Runnable next = () -> end(exchange, Exchange::failed);
        try {
            if (game.isHere(exchange.player) && exchange.move(plugin)) {
                long change = changes.incrementAndGet();
                next = () -> moved(exchange, change);
            } else {
                next = () -> end(exchange, Exchange::unmoved);
            }
        } catch (RuntimeException e) {
            LOG.error(
                    "The plugin failed to move goods of {}, so they are a case.",
                    exchange.player,
                    e);
        } finally {
            engine.execute(next);
        }
    }

    private void moved(Exchange exchange, long change) {
        exchange.change = change;
        askUntilSaved(exchange, 0);
    }

    private void askUntilSaved(Exchange exchange, long waitedMs) {
        if (!isOpen(exchange)) {
            return;
        }
        if (game.isHere(exchange.player)) {
            wantSaves.add(exchange.player);
            long waitMs = Timers.backOff(waitedMs);
            timers.after(waitMs, () -> askUntilSaved(exchange, waitMs));
        } else {
            timers.after(lastSaveWaitMs, () -> end(exchange, Exchange::unsaved));
        }
    }

    /** Asks once for each player, however many exchanges wait. */
    void askForSaves() {
        for (UUID player : wantSaves) {
            game.forPlayer(
                    player,
                    plugin -> {
                        if (game.isHere(player)) {
                            plugin.saveWanted(player);
                        }
                    });
        }
        wantSaves.clear();
    }

    void saved(UUID player, long mark) {
        for (Exchange exchange : of(player)) {
            if (exchange.change != 0 && exchange.change <= mark) {
                end(exchange, Exchange::saved);
            }
        }
    }

    /** What was just loaded may lack an unsaved change, so no later save can vouch for that. */
    void loaded(UUID player) {
        for (Exchange exchange : of(player)) {
            if (exchange.change != 0) {
                end(exchange, Exchange::unsaved);
            }
        }
    }

    /** A region's executor may never run what it holds for a player who has left. */
    void quit(UUID player) {
        of(player).forEach(this::callOff);
    }

    /** Makes sure that no goods move from now on. */
    void stop() {
        List.copyOf(open.keySet()).forEach(this::quit);
    }

    private void callOff(Exchange exchange) {
        if (exchange.decided.compareAndSet(false, true)) {
            end(exchange, Exchange::unmoved);
        }
    }

    private void end(Exchange exchange, Consumer<Exchange> ending) {
        if (!isOpen(exchange)) {
            return;
        }
        unwritten.remove(exchange.entry);
        Set<Exchange> players = open.get(exchange.player);
        players.remove(exchange);
        if (players.isEmpty()) {
            open.remove(exchange.player);
        }
        ending.accept(exchange);
    }

    private boolean isOpen(Exchange exchange) {
        return open.getOrDefault(exchange.player, Set.of()).contains(exchange);
    }

    private List<Exchange> of(UUID player) {
        return List.copyOf(open.getOrDefault(player, Set.of()));
    }
}
