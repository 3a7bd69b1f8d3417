package lootworks.minestom;

import java.util.Optional;
import lootworks.plugin.Events;
import lootworks.plugin.platform.Kill;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.entity.damage.Damage;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntityAttackEvent;
import net.minestom.server.event.entity.EntityDamageEvent;
import net.minestom.server.event.entity.EntityDeathEvent;
import net.minestom.server.event.inventory.InventoryCloseEvent;
import net.minestom.server.event.inventory.InventoryPreClickEvent;
import net.minestom.server.event.item.PickupItemEvent;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.event.player.PlayerBlockPlaceEvent;
import net.minestom.server.event.player.PlayerDeathEvent;
import net.minestom.server.event.player.PlayerEntityInteractEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.inventory.PlayerInventory;
import net.minestom.server.inventory.click.Click;
import net.minestom.server.item.ItemStack;
import net.minestom.server.utils.inventory.PlayerInventoryUtils;

/** Tells the plugin what happens on this server. */
final class PluginEvents {
    private final Server server;
    private final Visitors visitors;
    private final Events plugin;
    private final EventNode<Event> guards;
    private final EventNode<Event> reports;

    PluginEvents(Server server) {
        this.server = server;
        visitors = server.visitors();
        plugin = server.plugin().events();
        guards = server.phases().guards();
        reports = server.phases().plugin();
    }

    void listen() {
        visits();
        menus();
        uses();
        soulbind();
        guards.addListener(EntityDamageEvent.class, this::damaged);
        reports.addListener(
                EntityDamageEvent.class,
                event ->
                        visitors.of(event.getDamage().getAttacker())
                                .ifPresent(
                                        player ->
                                                plugin.struck(
                                                        player, new Effects(event.getEntity()))));
        reports.addListener(EntityDeathEvent.class, this::killed);
        visitors.on(reports, PlayerDeathEvent.class, (player, _) -> plugin.died(player));
        visitors.on(
                reports,
                PlayerBlockPlaceEvent.class,
                (_, event) -> plugin.blockPlaced(Places.block(event.getBlockPosition())));
        visitors.on(
                reports,
                PlayerBlockBreakEvent.class,
                (player, event) ->
                        plugin.blockBroken(
                                player,
                                Places.block(event.getBlockPosition()),
                                Places.bukkitName(event.getBlock().key())));
    }

    private void visits() {
        reports.addListener(
                Sessions.Entered.class,
                event -> {
                    MinestomPlayer player = new MinestomPlayer(server, event.getPlayer());
                    visitors.add(player);
                    plugin.joined(player);
                });
        visitors.on(
                reports,
                Sessions.Leaving.class,
                (player, _) -> {
                    plugin.quitting(player);
                    visitors.remove(player);
                });
    }

    private void menus() {
        visitors.on(reports, InventoryPreClickEvent.class, this::clicked);
        visitors.on(
                reports,
                InventoryCloseEvent.class,
                (player, _) -> {
                    if (player.menu().isOpen()) {
                        plugin.menuClosed(player);
                    }
                });
    }

    private void clicked(MinestomPlayer player, InventoryPreClickEvent event) {
        if (!player.menu().isOpen()) {
            return;
        }
        event.setCancelled(true);
        lootworks.plugin.platform.Click button =
                switch (event.getClick()) {
                    case Click.Left _, Click.LeftShift _ -> lootworks.plugin.platform.Click.LEFT;
                    case Click.Right _, Click.RightShift _ -> lootworks.plugin.platform.Click.RIGHT;
                    default -> null;
                };
        if (button == null) {
            return;
        }
        if (event.getInventory() instanceof PlayerInventory) {
            plugin.inventoryClicked(player, event.getSlot());
        } else {
            plugin.menuClicked(player, event.getSlot(), button);
        }
    }

    private void uses() {
        visitors.on(
                reports,
                PlayerBlockInteractEvent.class,
                (player, event) -> {
                    if (event.getHand() == PlayerHand.MAIN
                            && plugin.usedBlock(player, Places.block(event.getBlockPosition()))) {
                        event.setBlockingItemUse(true);
                        event.setCancelled(true);
                    }
                });
        visitors.on(
                reports,
                PlayerEntityInteractEvent.class,
                (player, event) -> {
                    if (event.getHand() == PlayerHand.MAIN
                            && !Props.click(player.player(), event.getTarget())) {
                        plugin.usedEntity(player, event.getTarget().getUuid());
                    }
                });
        visitors.on(
                reports,
                EntityAttackEvent.class,
                (player, event) -> Props.click(player.player(), event.getTarget()));
        visitors.on(
                reports,
                PlayerUseItemEvent.class,
                (player, event) -> {
                    if (event.getHand() == PlayerHand.MAIN) {
                        MinestomItem.of(event.getItemStack())
                                .ifPresent(
                                        item -> event.setCancelled(plugin.usedItem(player, item)));
                    }
                });
    }

    /** Another player's item can be neither picked up, nor used, nor moved to an armour slot. */
    private void soulbind() {
        visitors.on(
                guards,
                PickupItemEvent.class,
                (player, event) -> event.setCancelled(!mayHave(player, event.getItemStack())));
        visitors.on(
                guards,
                PlayerUseItemEvent.class,
                (player, event) -> event.setCancelled(!mayHave(player, event.getItemStack())));
        visitors.on(
                guards,
                InventoryPreClickEvent.class,
                (player, event) -> {
                    if (!player.menu().isOpen()) {
                        event.setCancelled(
                                !mayHave(player, worn(player.player().getInventory(), event)));
                    }
                });
    }

    /** Returns the stack that a click in the player's own inventory could put on, or air. */
    private static ItemStack worn(PlayerInventory inventory, InventoryPreClickEvent event) {
        boolean onArmour = event.getSlot() >= PlayerInventory.INNER_INVENTORY_SIZE;
        return switch (event.getClick()) {
            case Click.Left _, Click.Right _ when onArmour -> inventory.getCursorItem();
            case Click.LeftShift _, Click.RightShift _ when !onArmour -> event.getClickedItem();
            case Click.HotbarSwap swap when onArmour -> inventory.getItemStack(swap.hotbarSlot());
            case Click.OffhandSwap _ when onArmour ->
                    inventory.getItemStack(PlayerInventoryUtils.OFFHAND_SLOT);
            case Click.Drag _ -> inventory.getCursorItem();
            default -> ItemStack.AIR;
        };
    }

    private boolean mayHave(MinestomPlayer player, ItemStack stack) {
        return MinestomItem.of(stack).map(item -> plugin.mayHave(player, item)).orElse(true);
    }

    private void damaged(EntityDamageEvent event) {
        Entity attacker = event.getDamage().getAttacker();
        boolean mayWield =
                visitors.of(attacker)
                        .map(player -> mayHave(player, player.player().getItemInMainHand()))
                        .orElse(true);
        event.setCancelled(
                !mayWield
                        || !plugin.mayDamage(
                                event.getEntity().getUuid(),
                                attacker == null ? null : attacker.getUuid()));
    }

    private void killed(EntityDeathEvent event) {
        if (event.getEntity() instanceof LivingEntity mob && !(mob instanceof Player)) {
            Kill kill =
                    new Kill(
                            mob.getUuid(),
                            Places.bukkitName(mob.getEntityType().key()),
                            Places.place(mob.getPosition()));
            Optional.ofNullable(mob.getLastDamageSource())
                    .map(Damage::getAttacker)
                    .flatMap(visitors::of)
                    .ifPresent(killer -> plugin.mobKilled(killer, kill));
        }
    }
}
