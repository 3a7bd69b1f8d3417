package lootworks.plugin.bosses;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;

/** Where each player was a moment ago. Only the player's own scheduler may ask the player. */
final class Onlookers {
    /** A player who {@code fights} is alive and not in Creative. */
    record Onlooker(GamePlayer player, Place place, boolean fights) {}

    private static final int PERIOD_TICKS = 10;

    private final LootworksPlugin plugin;
    private final Map<UUID, Onlooker> seen = new ConcurrentHashMap<>();

    Onlookers(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    void watch(GamePlayer player) {
        note(player);
        player.scheduler().repeat(PERIOD_TICKS, () -> note(player));
    }

    private boolean note(GamePlayer player) {
        boolean here = plugin.isHere(player);
        if (here) {
            seen.put(
                    player.id(),
                    new Onlooker(player, player.place(), !player.isDead() && !player.isCreative()));
        }
        return here;
    }

    void forget(GamePlayer player) {
        seen.remove(player.id());
    }

    List<Onlooker> near(Place place, double radius) {
        return seen.values().stream()
                // Most players are far away, and this rules them out at a fraction of the cost.
                .filter(
                        onlooker ->
                                Math.abs(onlooker.place.x() - place.x()) <= radius
                                        && Math.abs(onlooker.place.z() - place.z()) <= radius)
                .filter(onlooker -> onlooker.place.distance(place) <= radius)
                .toList();
    }

    List<Onlooker> fightersNear(Place place, double radius) {
        return near(place, radius).stream().filter(Onlooker::fights).toList();
    }
}
