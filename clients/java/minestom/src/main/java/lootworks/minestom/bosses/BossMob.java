package lootworks.minestom.bosses;

import java.util.List;
import lootworks.minestom.MinestomItem;
import lootworks.minestom.world.Combat;
import lootworks.minestom.world.MinestomCreature;
import lootworks.plugin.bosses.Body;
import lootworks.plugin.bosses.BodyPlan;
import net.kyori.adventure.text.Component;
import net.minestom.server.component.DataComponents;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.EquipmentSlot;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.ai.goal.MeleeAttackGoal;
import net.minestom.server.entity.ai.target.ClosestEntityTarget;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.damage.Damage;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.entity.metadata.AgeableMobMeta;

/**
 * The entity of a boss or of its mount. It hunts players, and dies only when the cluster says so.
 */
final class BossMob extends EntityCreature implements Combat.Attacker {
    private static final double SIGHT_BLOCKS = 12;
    private static final double REACH_BLOCKS = 2;
    private static final int SWING_TICKS = 30;
    private static final double SPEED = 0.15;
    private static final double DAMAGE = 2;

    private final Body.Listener listener;
    private boolean mortal;

    BossMob(EntityType type, BodyPlan plan, Body.Listener listener) {
        super(type);
        this.listener = listener;
        getAttribute(Attribute.MAX_HEALTH).setBaseValue(plan.maxHealth());
        getAttribute(Attribute.ATTACK_DAMAGE).setBaseValue(DAMAGE);
        getAttribute(Attribute.SCALE).setBaseValue(plan.scale());
        getAttribute(Attribute.MOVEMENT_SPEED).setBaseValue(plan.speed().orElse(SPEED));
        heal();
        if (!plan.name().equals(Component.empty())) {
            set(DataComponents.CUSTOM_NAME, plan.name());
            setCustomNameVisible(true);
        }
        if (getEntityMeta() instanceof AgeableMobMeta young) {
            young.setBaby(plan.baby());
        }
        plan.equipment()
                .forEach((slot, item) -> setEquipment(slotOf(slot), MinestomItem.stackOf(item)));
        if (plan.moves()) {
            addAIGroup(
                    List.of(
                            new MeleeAttackGoal(
                                    this,
                                    REACH_BLOCKS,
                                    SWING_TICKS,
                                    net.minestom.server.utils.time.TimeUnit.SERVER_TICK)),
                    List.of(new ClosestEntityTarget(this, SIGHT_BLOCKS, BossMob::isPrey)));
        }
    }

    private static EquipmentSlot slotOf(BodyPlan.Slot slot) {
        return switch (slot) {
            case HEAD -> EquipmentSlot.HELMET;
            case CHEST -> EquipmentSlot.CHESTPLATE;
            case LEGS -> EquipmentSlot.LEGGINGS;
            case FEET -> EquipmentSlot.BOOTS;
            case MAIN_HAND -> EquipmentSlot.MAIN_HAND;
            case OFF_HAND -> EquipmentSlot.OFF_HAND;
        };
    }

    private static boolean isPrey(Entity entity) {
        return entity instanceof Player player
                && !player.isDead()
                && !player.isInvisible()
                && !player.getGameMode().invulnerable();
    }

    /** Reports damage, and returns whether it lands. */
    boolean takes(Damage damage) {
        if (damage.getAttacker() instanceof Player player) {
            return listener.hit(player.getUuid(), damage.getAmount());
        }
        return List.of(DamageType.MAGIC, DamageType.WITHER, DamageType.ON_FIRE)
                        .contains(damage.getType())
                && listener.lingered(damage.getAmount());
    }

    @Override
    public void setHealth(float health) {
        super.setHealth(mortal ? health : Math.max(Float.MIN_NORMAL, health));
    }

    @Override
    public void kill() {
        if (mortal) {
            super.kill();
        }
    }

    void die() {
        mortal = true;
        kill();
    }

    @Override
    public double damageTo(LivingEntity victim, double gameDamage) {
        return listener.damageTo(new MinestomCreature(victim), gameDamage);
    }

    @Override
    public void struck(LivingEntity victim) {
        listener.struck(new MinestomCreature(victim));
    }
}
