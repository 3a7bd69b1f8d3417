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
import java.util.function.Predicate;
import lootworks.v1.SaveEvidence;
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
        open.computeIfAbsent(exchange.stay.player, unused -> new LinkedHashSet<>()).add(exchange);
    }

    void written(Entry entry) {
        Exchange exchange = unwritten.remove(entry);
        if (exchange != null && exchange.stay.isRooted()) {
            start(exchange);
        }
    }

    /** Starts what has waited for the first save of a player who had no evidence. */
    void rooted(Stay stay) {
        for (Exchange exchange : of(stay.player)) {
            if (!unwritten.containsKey(exchange.entry)) {
                start(exchange);
            }
        }
    }

    private void start(Exchange exchange) {
        if (!game.forPlayer(exchange.stay.player, plugin -> move(exchange, plugin))) {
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
            long change = game.lasts(exchange.stay) ? moveAndNote(exchange, plugin) : 0;
            next =
                    change != 0
                            ? () -> moved(exchange, change)
                            : () -> end(exchange, Exchange::unmoved);
        } catch (RuntimeException e) {
            LOG.error(
                    "The plugin failed to move goods of {}, so they are a case.",
                    exchange.stay.player,
                    e);
        } finally {
            engine.execute(next);
        }
    }

    /** Returns the count of changes that a save must have to cover it, or 0 if nothing moved. */
    private long moveAndNote(Exchange exchange, Game plugin) {
        Stay stay = exchange.stay;
        if (!stay.keepsEvidence()) {
            return exchange.move(plugin) ? changes.incrementAndGet() : 0;
        }
        stay.beginMove(plugin, exchange.mark(), exchange instanceof StakeExchange);
        boolean moved = exchange.move(plugin);
        if (!game.lasts(stay)) {
            throw new IllegalStateException("The player left while the goods moved.");
        }
        return stay.endMove(plugin, exchange.mark(), moved);
    }

    private void moved(Exchange exchange, long change) {
        exchange.change = change;
        askUntilSaved(exchange, 0);
    }

    private void askUntilSaved(Exchange exchange, long waitedMs) {
        if (!isOpen(exchange)) {
            return;
        }
        if (game.lasts(exchange.stay)) {
            wantSave(exchange.stay.player);
            long waitMs = Timers.backOff(waitedMs);
            timers.after(waitMs, () -> askUntilSaved(exchange, waitMs));
        } else {
            awaitLastSave(exchange);
        }
    }

    /** With evidence there is little to wait for, since the next join can settle it too. */
    private void awaitLastSave(Exchange exchange) {
        timers.after(
                exchange.stay.keepsEvidence() ? Timers.FIRST_RETRY_MS : lastSaveWaitMs,
                () -> end(exchange, Exchange::unsaved));
    }

    void wantSave(UUID player) {
        wantSaves.add(player);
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

    /** Takes the word of a game that keeps no evidence. */
    void reported(UUID player, long mark) {
        saved(player, stay -> !stay.keepsEvidence(), mark);
    }

    void proved(UUID player, SaveEvidence saved) {
        saved(player, stay -> stay.id().equals(saved.getVisitId()), saved.getChanges());
    }

    private void saved(UUID player, Predicate<Stay> isOf, long covered) {
        for (Exchange exchange : of(player)) {
            if (isOf.test(exchange.stay) && exchange.change != 0 && exchange.change <= covered) {
                exchange.entry.answered = () -> exchange.stay.forget(exchange.mark());
                end(exchange, Exchange::saved);
            }
        }
    }

    /** What was just loaded may lack an unsaved change, so no later save can vouch for that. */
    void loaded(UUID player) {
        for (Exchange exchange : of(player)) {
            if (exchange.change != 0) {
                end(exchange, Exchange::unsaved);
            } else {
                callOff(exchange);
            }
        }
    }

    /** A region's executor may never run what it holds for a player who has left. */
    void quit(UUID player) {
        for (Exchange exchange : of(player)) {
            callOff(exchange);
            awaitLastSave(exchange);
        }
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
        Set<Exchange> players = open.get(exchange.stay.player);
        players.remove(exchange);
        if (players.isEmpty()) {
            open.remove(exchange.stay.player);
        }
        ending.accept(exchange);
    }

    private boolean isOpen(Exchange exchange) {
        return open.getOrDefault(exchange.stay.player, Set.of()).contains(exchange);
    }

    private List<Exchange> of(UUID player) {
        return List.copyOf(open.getOrDefault(player, Set.of()));
    }
}
