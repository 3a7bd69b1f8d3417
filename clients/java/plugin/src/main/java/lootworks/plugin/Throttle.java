package lootworks.plugin;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import lootworks.plugin.platform.GamePlayer;

/** Limits how fast each player's clicks and commands may reach the cluster. */
public final class Throttle {
    static final int BURST = 20;
    private static final long COST_MS = 125;

    private final LongSupplier clock;

    /** When each player's allowance will be whole again. */
    private final Map<UUID, Long> restedAtMs = new ConcurrentHashMap<>();

    Throttle(LongSupplier clock) {
        this.clock = clock;
    }

    /** Counts one action. Returns false past a burst of 20, or eight a second from then on. */
    public boolean allows(GamePlayer player) {
        long nowMs = clock.getAsLong();
        long next = Math.max(nowMs, restedAtMs.getOrDefault(player.id(), nowMs)) + COST_MS;
        if (next - nowMs > BURST * COST_MS) {
            return false;
        }
        restedAtMs.put(player.id(), next);
        return true;
    }

    void forget(GamePlayer player) {
        restedAtMs.remove(player.id());
    }
}
