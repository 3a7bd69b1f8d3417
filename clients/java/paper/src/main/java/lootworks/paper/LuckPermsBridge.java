package lootworks.paper;

import lootworks.plugin.Events;
import net.luckperms.api.LuckPerms;
import net.luckperms.api.context.ContextCalculator;
import net.luckperms.api.context.ContextManager;
import org.bukkit.entity.Player;

/**
 * Gives LuckPerms the context "lootworks-challenge", so that an admin can deny /fly or /heal during
 * a challenge. Permissions themselves reach LuckPerms through Bukkit.
 */
final class LuckPermsBridge {
    private LuckPermsBridge() {}

    /** Returns what undoes it. */
    static Runnable install(LootworksPaper plugin) {
        ContextManager contexts =
                plugin.getServer().getServicesManager().load(LuckPerms.class).getContextManager();
        Events events = plugin.events();
        ContextCalculator<Player> calculator =
                new ContextCalculator<Player>() {
                    @Override
                    public void calculate(
                            Player player, net.luckperms.api.context.ContextConsumer consumer) {
                        consumer.accept(
                                "lootworks-challenge",
                                String.valueOf(
                                        plugin.visit(player)
                                                .filter(events::keepsInventory)
                                                .isPresent()));
                    }
                };
        contexts.registerCalculator(calculator);
        return () -> contexts.unregisterCalculator(calculator);
    }
}
