package lootworks.plugin.crates;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CratePermissions;
import lootworks.v1.CrateStats;

/**
 * What a server must know of a crate before it asks: which permissions matter, and its cost in
 * coins. The cluster refuses an opening that was asked for on old terms, and sends the new ones.
 */
final class Terms {
    private record Known(List<String> nodes, long coins) {}

    private static final Known FREE = new Known(List.of(), 0);

    private final Map<String, Known> crates = new ConcurrentHashMap<>();

    /** Returns whether the terms differ from those that were known. */
    boolean learn(CrateStats stats) {
        Known now = new Known(List.copyOf(stats.getPermissionsList()), stats.getCostCoins());
        Known before = crates.put(key(stats.getCrate()), now);
        return !now.equals(before == null ? FREE : before);
    }

    long coins(String crate) {
        return crates.getOrDefault(key(crate), FREE).coins;
    }

    /** Tests the nodes of one crate, or for "" of all. Call it on the player's scheduler. */
    CratePermissions permissions(GamePlayer player, String crate) {
        CratePermissions.Builder tested = CratePermissions.newBuilder();
        (crate.isEmpty() ? crates.values() : List.of(crates.getOrDefault(key(crate), FREE)))
                .stream()
                        .flatMap(known -> known.nodes.stream())
                        .distinct()
                        .forEach(
                                node -> {
                                    if (player.has(node)) {
                                        tested.addHeld(node);
                                    } else {
                                        tested.addLacked(node);
                                    }
                                });
        return tested.build();
    }

    private static String key(String crate) {
        return crate.toLowerCase(Locale.ROOT);
    }
}
