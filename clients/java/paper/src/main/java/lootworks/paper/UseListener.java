package lootworks.paper;

import io.papermc.paper.event.player.PrePlayerAttackEntityEvent;
import org.bukkit.block.Block;
import org.bukkit.entity.Entity;
import org.bukkit.event.EventHandler;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerInteractAtEntityEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.EquipmentSlot;

/**
 * Passes on the clicks that may be on a prop, or on a block, an NPC or an item that has an action.
 */
final class UseListener implements Listener {
    private final LootworksPaper plugin;

    UseListener(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    /** Crates and NPCs stand in protected places, so a cancelled click counts too. */
    @EventHandler
    public void onUse(PlayerInteractEvent event) {
        if (event.getHand() != EquipmentSlot.HAND || !event.getAction().isRightClick()) {
            return;
        }
        Block block = event.getClickedBlock();
        plugin.visit(event.getPlayer())
                .ifPresent(
                        player -> {
                            if ((block != null
                                            && plugin.events().usedBlock(player, Places.of(block)))
                                    || PaperItem.of(event.getItem())
                                            .filter(item -> plugin.events().usedItem(player, item))
                                            .isPresent()) {
                                event.setCancelled(true);
                            }
                        });
    }

    /**
     * The game sends this for every kind of entity, before the event that does the entity's own
     * work.
     */
    @EventHandler
    public void onUseEntity(PlayerInteractAtEntityEvent event) {
        Entity entity = event.getRightClicked();
        if (event.getHand() == EquipmentSlot.HAND) {
            plugin.visit(event.getPlayer())
                    .filter(
                            player ->
                                    player.props().clicked(entity)
                                            || plugin.events()
                                                    .usedEntity(player, entity.getUniqueId()))
                    .ifPresent(player -> event.setCancelled(true));
        }
    }

    @EventHandler
    public void onHitEntity(PrePlayerAttackEntityEvent event) {
        plugin.visit(event.getPlayer())
                .filter(player -> player.props().clicked(event.getAttacked()))
                .ifPresent(player -> event.setCancelled(true));
    }
}
