package lootworks.paper;

import java.util.UUID;
import lootworks.plugin.platform.Opponent;
import net.kyori.adventure.text.Component;
import org.bukkit.Location;
import org.bukkit.NamespacedKey;
import org.bukkit.attribute.Attribute;
import org.bukkit.entity.Entity;
import org.bukkit.entity.EntityType;
import org.bukkit.entity.Mob;
import org.bukkit.entity.Player;
import org.bukkit.event.entity.CreatureSpawnEvent.SpawnReason;
import org.bukkit.persistence.PersistentDataType;
import org.bukkit.plugin.Plugin;

/** The mob of an enchanting challenge. */
final class PaperOpponent implements Opponent {
    private static final NamespacedKey MARK = PaperPlatform.key("opponent");

    private final Plugin plugin;
    private final Mob mob;

    private PaperOpponent(Plugin plugin, Mob mob) {
        this.plugin = plugin;
        this.mob = mob;
    }

    static Opponent spawn(
            Plugin plugin,
            Location place,
            EntityType type,
            Component name,
            double health,
            Player challenger) {
        if (type.getEntityClass() == null || !Mob.class.isAssignableFrom(type.getEntityClass())) {
            throw new IllegalArgumentException(type + " is not a mob.");
        }
        Mob mob =
                (Mob)
                        place.getWorld()
                                .spawnEntity(
                                        place,
                                        type,
                                        SpawnReason.CUSTOM,
                                        entity -> {
                                            Mob body = (Mob) entity;
                                            body.setPersistent(false);
                                            body.customName(name);
                                            body.setCustomNameVisible(true);
                                            body.getAttribute(Attribute.MAX_HEALTH)
                                                    .setBaseValue(health);
                                            body.setHealth(
                                                    body.getAttribute(Attribute.MAX_HEALTH)
                                                            .getValue());
                                            body.getPersistentDataContainer()
                                                    .set(MARK, PersistentDataType.BOOLEAN, true);
                                        });
        if (!mob.isValid()) {
            throw new IllegalArgumentException("Another plugin kept " + type + " from spawning.");
        }
        if (plugin.getServer().isOwnedByCurrentRegion(challenger)) {
            mob.setTarget(challenger);
        }
        return new PaperOpponent(plugin, mob);
    }

    static boolean isOne(Entity entity) {
        return entity.getPersistentDataContainer().has(MARK);
    }

    @Override
    public UUID id() {
        return mob.getUniqueId();
    }

    /** The challenger stands in the same arena, and so in the same region, while the core asks. */
    @Override
    public boolean isGone() {
        return plugin.getServer().isOwnedByCurrentRegion(mob) && !mob.isValid();
    }

    @Override
    public void remove() {
        Schedulers.remove(plugin, mob);
    }
}
