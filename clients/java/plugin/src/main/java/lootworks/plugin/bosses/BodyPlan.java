package lootworks.plugin.bosses;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import lootworks.plugin.Text;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.Platform;
import lootworks.v1.BossBody;
import lootworks.v1.BossEquipment;
import net.kyori.adventure.text.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a body looks like.
 *
 * @param entity Bukkit's name, such as "WITHER_SKELETON"
 * @param name empty for a plain mount
 * @param speed its movement speed attribute, or empty for that of its type
 * @param moves false if the file has frozen it or switched its AI off
 */
public record BodyPlan(
        String entity,
        Component name,
        double maxHealth,
        Map<Slot, GameItem> equipment,
        boolean baby,
        double scale,
        OptionalDouble speed,
        boolean moves) {
    /** Where a piece of equipment goes. */
    public enum Slot {
        HEAD,
        CHEST,
        LEGS,
        FEET,
        MAIN_HAND,
        OFF_HAND
    }

    private static final Logger LOG = LoggerFactory.getLogger(BodyPlan.class);
    private static final double MOUNT_HEALTH = 20;

    static BodyPlan of(BossBody body, Fields settings, Platform platform) {
        BossEquipment worn = body.getEquipment();
        Map<Slot, GameItem> equipment = new EnumMap<>(Slot.class);
        Map.of(
                        Slot.HEAD,
                        worn.getHelmet(),
                        Slot.CHEST,
                        worn.getChestplate(),
                        Slot.LEGS,
                        worn.getLeggings(),
                        Slot.FEET,
                        worn.getBoots(),
                        Slot.MAIN_HAND,
                        worn.getMainHand(),
                        Slot.OFF_HAND,
                        worn.getOffHand())
                .forEach(
                        (slot, text) ->
                                piece(text, body.getFile(), platform)
                                        .ifPresent(item -> equipment.put(slot, item)));
        double speed = settings.number("movementSpeedAttribute", -1);
        return new BodyPlan(
                body.getEntityType(),
                Text.coloured(body.getName()),
                body.getMaxHealth(),
                equipment,
                settings.flag("isBaby", false),
                settings.number("scale", 1),
                speed < 0 ? OptionalDouble.empty() : OptionalDouble.of(speed),
                settings.flag("ai", true) && !settings.flag("frozen", false));
    }

    static BodyPlan ofMount(String entity) {
        return new BodyPlan(
                entity.toUpperCase(Locale.ROOT),
                Component.empty(),
                MOUNT_HEALTH,
                Map.of(),
                false,
                1,
                OptionalDouble.empty(),
                true);
    }

    /**
     * Reads "IRON_HELMET" or "LEATHER_BOOTS:#ff0000". What else may follow the colon is left out.
     */
    private static Optional<GameItem> piece(String text, String file, Platform platform) {
        String[] parts = text.strip().toUpperCase(Locale.ROOT).split(":", 2);
        if (parts[0].isEmpty() || parts[0].equals("AIR")) {
            return Optional.empty();
        }
        boolean dyed =
                parts.length > 1
                        && parts[0].startsWith("LEATHER_")
                        && parts[1].matches("#?[0-9A-F]{6}");
        String components =
                dyed
                        ? "{\"minecraft:dyed_color\":"
                                + Integer.parseInt(parts[1].replace("#", ""), 16)
                                + "}"
                        : "";
        try {
            return Optional.of(platform.item(parts[0], components));
        } catch (IllegalArgumentException e) {
            LOG.warn("{} goes without {}, which this server does not know.", file, text);
            return Optional.empty();
        }
    }
}
