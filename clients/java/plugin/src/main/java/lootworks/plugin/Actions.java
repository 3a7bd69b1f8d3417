package lootworks.plugin;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import lootworks.plugin.platform.GamePlayer;

/**
 * What an NPC, a block or an item can do when a player uses it, such as "enchanter" or "crate open
 * vote". An action needs no permission, because an admin chose where to put it.
 */
public final class Actions {
    private final LootworksPlugin plugin;
    private final Map<String, BiConsumer<GamePlayer, String>> handlers = new ConcurrentHashMap<>();

    Actions(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Adds an action. Its handler gets whatever follows the name, or "". */
    public void add(String name, BiConsumer<GamePlayer, String> handler) {
        handlers.put(name, handler);
    }

    /** Runs an action, on the player's scheduler. Returns false if there is no such action. */
    public boolean run(GamePlayer player, String action) {
        Optional<String> name = nameOf(action);
        if (name.isPresent() && plugin.admits(player)) {
            handlers.get(name.get()).accept(player, action.substring(name.get().length()).strip());
        }
        return name.isPresent();
    }

    Set<String> names() {
        return new TreeSet<>(handlers.keySet());
    }

    Optional<String> nameOf(String action) {
        return handlers.keySet().stream()
                .filter(name -> (action + " ").startsWith(name + " "))
                .findAny();
    }
}
