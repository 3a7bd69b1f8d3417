package lootworks.minestom;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.event.inventory.InventoryCloseEvent;
import net.minestom.server.event.item.PickupItemEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.inventory.TransactionOption;
import net.minestom.server.item.ItemStack;
import net.minestom.server.tag.Tag;

/**
 * Gives items, and drops what does not fit at the player's feet. This world is not saved, so such a
 * stack stays in the player's own save until it is picked up: nobody else can take it, it leaves
 * the world with the player, and it is given again at the next join.
 */
public final class Overflow {
    private static final Tag<Player> OWNER = Tag.Transient("overflow-of");

    private final Instance town;
    private final Map<Player, List<ItemEntity>> lying = new HashMap<>();

    Overflow(Instance town) {
        this.town = town;
    }

    void listen(Phases phases) {
        phases.vanilla()
                .addListener(InventoryCloseEvent.class, event -> putCursorAway(event.getPlayer()));
        phases.guards()
                .addListener(
                        PickupItemEvent.class,
                        event -> {
                            Player owner = event.getItemEntity().getTag(OWNER);
                            event.setCancelled(owner != null && owner != event.getLivingEntity());
                        });
    }

    private void putCursorAway(Player player) {
        ItemStack held = player.getInventory().getCursorItem();
        player.getInventory().setCursorItem(ItemStack.AIR);
        give(player, held);
    }

    /** Takes a stack of any size, also for a player who has just gone and is not yet saved. */
    public void give(Player player, ItemStack stack) {
        for (int left = stack.amount(); left > 0; left -= stack.maxStackSize()) {
            ItemStack part = stack.withAmount(Math.min(left, stack.maxStackSize()));
            ItemStack rest = player.getInventory().addItemStack(part, TransactionOption.ALL);
            if (!rest.isAir()) {
                drop(player, rest);
            }
        }
    }

    private void drop(Player player, ItemStack stack) {
        ItemEntity entity = new ItemEntity(stack);
        entity.setMergeable(false);
        entity.setTag(OWNER, player);
        entity.setInstance(town, player.getPosition());
        lying.computeIfAbsent(player, _ -> new ArrayList<>()).add(entity);
    }

    /** Returns the player's stacks that are still on the ground. */
    List<ItemStack> of(Player player) {
        List<ItemEntity> entities = lying.getOrDefault(player, new ArrayList<>());
        entities.removeIf(Entity::isRemoved);
        return entities.stream().map(ItemEntity::getItemStack).toList();
    }

    void forget(Player player) {
        lying.getOrDefault(player, List.of()).forEach(Entity::remove);
        lying.remove(player);
    }
}
