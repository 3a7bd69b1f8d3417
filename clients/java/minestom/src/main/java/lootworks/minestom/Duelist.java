package lootworks.minestom;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import lootworks.plugin.platform.Opponent;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.text.Component;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.ai.goal.MeleeAttackGoal;
import net.minestom.server.entity.attribute.Attribute;

/** The mob of an enchanting challenge. */
record Duelist(EntityCreature mob, Scheduler game) implements Opponent {
    static Duelist spawn(
            Server server,
            Pos place,
            String entity,
            Component name,
            double health,
            Player challenger) {
        EntityType type = EntityType.fromKey(Places.key(entity));
        if (type == null) {
            throw new IllegalArgumentException("There is no mob " + entity + ".");
        }
        EntityCreature mob = new EntityCreature(type);
        mob.set(DataComponents.CUSTOM_NAME, name);
        mob.setCustomNameVisible(true);
        mob.getAttribute(Attribute.MAX_HEALTH).setBaseValue(health);
        mob.heal();
        mob.addAIGroup(List.of(new MeleeAttackGoal(mob, 1.6, Duration.ofSeconds(1))), List.of());
        mob.setTarget(challenger);
        mob.setInstance(server.town(), place);
        return new Duelist(mob, server.loop());
    }

    @Override
    public UUID id() {
        return mob.getUuid();
    }

    @Override
    public boolean isGone() {
        return mob.isRemoved() || mob.isDead();
    }

    @Override
    public void remove() {
        game.execute(mob::remove);
    }
}
