package lootworks.plugin;

import java.util.List;
import java.util.UUID;
import lootworks.plugin.enchanting.Challenges;
import lootworks.plugin.fragments.Earnings;
import lootworks.plugin.platform.Affectable;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Kill;
import lootworks.plugin.workshop.ItemEffects;
import lootworks.plugin.workshop.Soulbind;

/**
 * What an adapter tells the plugin. Call each method on the scheduler of its player, or else of its
 * block or entity. Report what happened in the world only if no other plugin cancelled it.
 */
public final class Events {
    private final LootworksPlugin plugin;
    private final Bindings bindings;
    private final Soulbind soulbind;
    private final ItemEffects effects;
    private final Challenges challenges;
    private final Earnings earnings;

    Events(
            LootworksPlugin plugin,
            Bindings bindings,
            Soulbind soulbind,
            ItemEffects effects,
            Challenges challenges,
            Earnings earnings) {
        this.plugin = plugin;
        this.bindings = bindings;
        this.soulbind = soulbind;
        this.effects = effects;
        this.challenges = challenges;
        this.earnings = earnings;
    }

    /**
     * The player's inventory and data are final: at the join, or when an inventory-sync plugin has
     * loaded them. Call it again if that plugin loads them again.
     */
    public void joined(GamePlayer player) {
        plugin.join(player);
    }

    /** The player leaves. The plugin makes the last save before this returns. */
    public void quitting(GamePlayer player) {
        plugin.quit(player);
    }

    public void died(GamePlayer player) {
        plugin.each(subsystem -> subsystem.died(player));
    }

    /** Sends this tick's blocks, kills and hits. Any thread may call it. */
    public void endOfTick() {
        plugin.cluster().endOfTick();
        earnings.endOfTick();
    }

    /** A click on a slot of the open menu. */
    public void menuClicked(GamePlayer player, int slot, Click click) {
        plugin.menus().clicked(player, slot, click);
    }

    /**
     * A click in the player's own inventory under the open menu, by {@link GamePlayer#item}'s slot.
     */
    public void inventoryClicked(GamePlayer player, int slot) {
        plugin.menus().inventoryClicked(player, slot);
    }

    /** The menu was closed, and not by {@link GamePlayer#showMenu} putting another in its place. */
    public void menuClosed(GamePlayer player) {
        plugin.menus().closed(player);
    }

    /** A right click on a block with the main hand. Returns true if it must be cancelled. */
    public boolean usedBlock(GamePlayer player, BlockPos block) {
        return bindings.usedBlock(player, block);
    }

    /** A right click on an entity with the main hand. Returns true if it must be cancelled. */
    public boolean usedEntity(GamePlayer player, UUID entity) {
        return bindings.usedEntity(player, entity);
    }

    /** A right click with an item in the main hand. Returns true if it must be cancelled. */
    public boolean usedItem(GamePlayer player, GameItem item) {
        return bindings.usedItem(player, item);
    }

    /**
     * Tells whether a player may pick up, wear, wield or take an item. If it is bound to someone
     * else, the player is told, and the adapter cancels the event.
     */
    public boolean mayHave(GamePlayer player, GameItem item) {
        return soulbind.mayHave(player, item);
    }

    /** Tells whether a player may offer an item to a merchant. If not, the player is told. */
    public boolean mayTrade(GamePlayer player, GameItem item) {
        return soulbind.mayTrade(player, item);
    }

    /** A player has hit a mob or another player. */
    public void struck(GamePlayer player, Affectable victim) {
        effects.struck(player, victim);
    }

    /** Tells whether a player who is dying keeps items and experience. Ask before {@link #died}. */
    public boolean keepsInventory(GamePlayer player) {
        return challenges.isInArena(player);
    }

    /**
     * Tells whether damage may be dealt, which keeps challenges private.
     *
     * @param attacker the entity behind it, such as an arrow's shooter; null for lava and the like
     */
    public boolean mayDamage(UUID victim, UUID attacker) {
        return challenges.mayDamage(victim, attacker);
    }

    /** A player, or a machine or mob that a player can steer, has put a block here. */
    public void blockPlaced(BlockPos block) {
        plugin.placedBlocks().mark(block, true);
    }

    /** A player has broken a block. Report each block of a vein once, as any other. */
    public void blockBroken(GamePlayer player, BlockPos block, String material) {
        earnings.blockBroken(player, block, material, plugin.placedBlocks().mark(block, false));
    }

    /**
     * A block has gone in another way: it exploded, burnt or began to fall. Returns whether a
     * player had placed it. If such a falling block lands, report that as {@link #blockPlaced}.
     */
    public boolean blockRemoved(BlockPos block) {
        return plugin.placedBlocks().mark(block, false);
    }

    /** A piston moves these blocks by one step. */
    public void blocksMoved(List<BlockPos> blocks, int dx, int dy, int dz) {
        plugin.placedBlocks().move(blocks, dx, dy, dz);
    }

    /** A player has killed a mob. Call it on the mob's scheduler. */
    public void mobKilled(GamePlayer killer, Kill kill) {
        if (!challenges.killed(kill.id())) {
            earnings.mobKilled(killer, kill);
        }
    }
}
