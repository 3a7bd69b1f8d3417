package lootworks.paper;

import io.papermc.paper.event.entity.EntityEquipmentChangedEvent;
import io.papermc.paper.event.player.PlayerPurchaseEvent;
import io.papermc.paper.event.player.PrePlayerAttackEntityEvent;
import java.util.stream.Stream;
import org.bukkit.entity.Entity;
import org.bukkit.event.Cancellable;
import org.bukkit.event.Event;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.entity.EntityPickupItemEvent;
import org.bukkit.event.inventory.InventoryClickEvent;
import org.bukkit.event.player.PlayerArmorStandManipulateEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.MerchantInventory;
import org.bukkit.inventory.PlayerInventory;

/** Stops a player from picking up, taking, using or wearing what is bound to another. */
final class SoulbindListener implements Listener {
    private final LootworksPaper plugin;

    SoulbindListener(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    @EventHandler(ignoreCancelled = true)
    public void onPickup(EntityPickupItemEvent event) {
        guard(event, event.getEntity(), event.getItem().getItemStack());
    }

    /** A player may always move an item within, or out of, the own inventory. */
    @EventHandler(ignoreCancelled = true)
    public void onClick(InventoryClickEvent event) {
        if (!(event.getClickedInventory() instanceof PlayerInventory)) {
            guard(event, event.getWhoClicked(), event.getCurrentItem());
        }
    }

    @EventHandler(ignoreCancelled = true)
    public void onArmourStand(PlayerArmorStandManipulateEvent event) {
        guard(event, event.getPlayer(), event.getArmorStandItem());
    }

    @EventHandler
    public void onUse(PlayerInteractEvent event) {
        if (isForbidden(event.getPlayer(), event.getItem())) {
            event.setUseItemInHand(Event.Result.DENY);
        }
    }

    @EventHandler(ignoreCancelled = true)
    public void onAttack(PrePlayerAttackEntityEvent event) {
        guard(event, event.getPlayer(), event.getPlayer().getInventory().getItemInMainHand());
    }

    @EventHandler(priority = EventPriority.LOW, ignoreCancelled = true)
    public void onBreak(BlockBreakEvent event) {
        guard(event, event.getPlayer(), event.getPlayer().getInventory().getItemInMainHand());
    }

    /** There are many ways to put armour on, so it is taken off again whichever was used. */
    @EventHandler
    public void onEquip(EntityEquipmentChangedEvent event) {
        plugin.visit(event.getEntity())
                .ifPresent(
                        player ->
                                event.getEquipmentChanges().keySet().stream()
                                        .filter(
                                                slot ->
                                                        slot.isArmor()
                                                                && isForbidden(
                                                                        player.bukkit(),
                                                                        event.getEquipmentChanges()
                                                                                .get(slot)
                                                                                .newItem()))
                                        .forEach(
                                                slot ->
                                                        player.scheduler()
                                                                .later(
                                                                        1,
                                                                        () ->
                                                                                takeOff(
                                                                                        player,
                                                                                        slot))));
    }

    @EventHandler(ignoreCancelled = true)
    public void onTrade(PlayerPurchaseEvent event) {
        if (event.getPlayer().getOpenInventory().getTopInventory()
                instanceof MerchantInventory offer) {
            plugin.visit(event.getPlayer())
                    .filter(
                            player ->
                                    Stream.of(0, 1)
                                            .flatMap(
                                                    slot ->
                                                            PaperItem.of(offer.getItem(slot))
                                                                    .stream())
                                            .anyMatch(
                                                    item ->
                                                            !plugin.events()
                                                                    .mayTrade(player, item)))
                    .ifPresent(player -> event.setCancelled(true));
        }
    }

    private void takeOff(PaperPlayer player, EquipmentSlot slot) {
        PlayerInventory inventory = player.bukkit().getInventory();
        PaperItem.of(inventory.getItem(slot))
                .filter(item -> !plugin.events().mayHave(player, item))
                .ifPresent(
                        item -> {
                            inventory.setItem(slot, null);
                            plugin.core().heldGoods().give(player, item);
                        });
    }

    private void guard(Cancellable event, Entity who, ItemStack stack) {
        if (isForbidden(who, stack)) {
            event.setCancelled(true);
        }
    }

    private boolean isForbidden(Entity who, ItemStack stack) {
        return plugin.visit(who)
                .flatMap(
                        player ->
                                PaperItem.of(stack)
                                        .filter(item -> !plugin.events().mayHave(player, item)))
                .isPresent();
    }
}
