package lootworks.minestom;

import java.time.Duration;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.item.PickupItemEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.inventory.TransactionOption;
import net.minestom.server.item.ItemStack;

/**
 * Items that lie in the world: dropping, throwing and picking up. They do not outlive the server.
 */
public final class GroundItems {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private GroundItems() {}

    static void listen(EventNode<Event> events, Sessions sessions) {
        events.addListener(
                ItemDropEvent.class,
                event -> {
                    Player player = event.getPlayer();
                    if (!player.isOnline()) {
                        // Minestom drops the cursor's stack as a player leaves. It goes in the
                        // save.
                        event.setCancelled(true);
                        return;
                    }
                    Pos hand = player.getPosition().add(0, 1.3, 0);
                    ItemEntity thrown = drop(player.getInstance(), hand, event.getItemStack());
                    thrown.setPickupDelay(Duration.ofSeconds(2));
                    thrown.setVelocity(hand.direction().mul(6));
                    // Whoever picks it up is saved later, so a crash cannot leave it with both.
                    sessions.saveSoon(player);
                });
        events.addListener(PickupItemEvent.class, GroundItems::pickUp);
    }

    private static void pickUp(PickupItemEvent event) {
        if (!(event.getLivingEntity() instanceof Player player) || player.isDead()) {
            event.setCancelled(true);
            return;
        }
        ItemStack rest =
                player.getInventory().addItemStack(event.getItemStack(), TransactionOption.ALL);
        if (!rest.isAir()) {
            event.getItemEntity().setItemStack(rest);
            event.setCancelled(true);
        }
    }

    public static ItemEntity drop(Instance world, Point place, ItemStack stack) {
        ItemEntity entity = new ItemEntity(stack);
        entity.setPickupDelay(Duration.ofMillis(500));
        entity.setInstance(world, place);
        entity.setVelocity(new Vec(0, 2, 0));
        entity.scheduleRemove(LIFETIME);
        return entity;
    }
}
