package lootworks.minestom.skills;

import java.util.Optional;
import java.util.stream.Stream;
import lootworks.minestom.Places;
import lootworks.minestom.world.MinestomCreature;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.skills.Avatar;
import lootworks.plugin.world.Creature;
import net.kyori.adventure.key.Key;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.attribute.AttributeInstance;
import net.minestom.server.entity.attribute.AttributeModifier;
import net.minestom.server.entity.attribute.AttributeOperation;
import net.minestom.server.instance.block.BlockFace;
import net.minestom.server.item.Material;

/** A player's body, as skills act on it. */
final class MinestomAvatar extends MinestomCreature implements Avatar {
    private static final Key BONUS = Key.key("lootworks", "skill");

    private final Player player;

    MinestomAvatar(Player player) {
        super(player);
        this.player = player;
    }

    @Override
    public void setHealth(double health) {
        player.setHealth((float) health);
    }

    @Override
    public boolean respawn(double health) {
        player.respawn();
        setHealth(health);
        return true;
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
            attribute.addModifier(
                    new AttributeModifier(BONUS, share, AttributeOperation.ADD_MULTIPLIED_TOTAL));
        }
    }

    @Override
    public boolean holdsShield() {
        return Stream.of(PlayerHand.values())
                .anyMatch(hand -> player.getItemInHand(hand).material().equals(Material.SHIELD));
    }

    @Override
    public boolean hasRodCast() {
        return Rods.isCast(player);
    }

    @Override
    public Optional<Creature> aimedAt(double rangeBlocks) {
        Entity aimed =
                player.getLineOfSightEntity(
                        rangeBlocks,
                        entity ->
                                entity instanceof LivingEntity living
                                        && !living.isDead()
                                        && player.hasLineOfSight(entity));
        return Optional.ofNullable((LivingEntity) aimed).map(MinestomCreature::new);
    }

    @Override
    public boolean breakBlock(BlockPos block) {
        return player.getInstance().breakBlock(player, Places.point(block), BlockFace.TOP);
    }
}
