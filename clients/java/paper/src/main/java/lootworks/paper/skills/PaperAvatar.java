package lootworks.paper.skills;

import java.util.Optional;
import java.util.stream.Stream;
import lootworks.paper.Places;
import lootworks.paper.world.PaperCreature;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.skills.Avatar;
import lootworks.plugin.world.Creature;
import org.bukkit.Material;
import org.bukkit.NamespacedKey;
import org.bukkit.attribute.Attribute;
import org.bukkit.attribute.AttributeInstance;
import org.bukkit.attribute.AttributeModifier;
import org.bukkit.entity.LivingEntity;
import org.bukkit.entity.Player;
import org.bukkit.inventory.EquipmentSlot;

/** A player's body, as skills act on it. */
final class PaperAvatar extends PaperCreature implements Avatar {
    private static final NamespacedKey BONUS = new NamespacedKey("lootworks", "skill");

    private final Player player;

    PaperAvatar(Player player) {
        super(player);
        this.player = player;
    }

    @Override
    public void setHealth(double health) {
        player.setHealth(Math.min(health, maxHealth()));
    }

    @Override
    public boolean respawn(double health) {
        try {
            player.spigot().respawn();
        } catch (UnsupportedOperationException e) {
            // A server that ticks regions side by side may leave respawning to the player alone.
            return false;
        }
        if (!player.isDead()) {
            setHealth(health);
        }
        return !player.isDead();
    }

    @Override
    public void setBonus(Stat stat, double share) {
        AttributeInstance attribute =
                player.getAttribute(
                        switch (stat) {
                            case ATTACK_DAMAGE -> Attribute.ATTACK_DAMAGE;
                            case ATTACK_SPEED -> Attribute.ATTACK_SPEED;
                            case ARMOR -> Attribute.ARMOR;
                        });
        attribute.removeModifier(BONUS);
        if (share > 0) {
            attribute.addTransientModifier(
                    new AttributeModifier(
                            BONUS, share, AttributeModifier.Operation.MULTIPLY_SCALAR_1));
        }
    }

    @Override
    public boolean holdsShield() {
        return Stream.of(EquipmentSlot.HAND, EquipmentSlot.OFF_HAND)
                .anyMatch(hand -> player.getInventory().getItem(hand).getType() == Material.SHIELD);
    }

    @Override
    public boolean hasRodCast() {
        return player.getFishHook() != null;
    }

    @Override
    public Optional<Creature> aimedAt(double rangeBlocks) {
        // Stepping behind a vanished player would give that player away.
        return player.getTargetEntity((int) Math.ceil(rangeBlocks), false)
                                instanceof LivingEntity aimed
                        && player.canSee(aimed)
                ? Optional.of(new PaperCreature(aimed))
                : Optional.empty();
    }

    @Override
    public boolean breakBlock(BlockPos block) {
        return player.breakBlock(Places.block(block));
    }
}
