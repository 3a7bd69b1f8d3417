package lootworks.minestom.skills;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import lootworks.minestom.GroundItems;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.minestom.world.Combat;
import lootworks.plugin.skills.SkillSystem;
import net.kyori.adventure.text.Component;
import net.minestom.server.ServerFlag;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.damage.Damage;
import net.minestom.server.entity.metadata.AgeableMobMeta;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntityDeathEvent;
import net.minestom.server.event.player.PlayerEntityInteractEvent;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.tag.Tag;

/** Cows and sheep: wheat makes two of a kind breed, and a grown one drops its meat. */
record Animals(Server server, SkillSystem skills) {
    private static final Tag<Boolean> IN_LOVE = Tag.Transient("in_love");
    private static final int CHILDHOOD_TICKS = 24_000;
    private static final double MATE_BLOCKS = 8;
    private static final Map<EntityType, List<ItemStack>> LOOT =
            Map.of(
                    EntityType.COW,
                            List.of(ItemStack.of(Material.BEEF, 2), ItemStack.of(Material.LEATHER)),
                    EntityType.SHEEP, List.of(ItemStack.of(Material.MUTTON, 2)));

    void listen() {
        EventNode<Event> events = server.phases().vanilla();
        server.visitors()
                .on(
                        events,
                        PlayerEntityInteractEvent.class,
                        (player, event) -> {
                            boolean wheat =
                                    player.player()
                                            .getItemInHand(event.getHand())
                                            .material()
                                            .equals(Material.WHEAT);
                            if (wheat
                                    && isGrownAnimal(event.getTarget())
                                    && !event.getTarget().hasTag(IN_LOVE)) {
                                MinestomSkills.useUp(player.player(), event.getHand(), 1);
                                feed(player, event.getTarget());
                            }
                        });
        events.addListener(
                EntityDeathEvent.class,
                event -> {
                    if (event.getEntity() instanceof LivingEntity animal && isGrownAnimal(animal)) {
                        slaughter(animal);
                    }
                });
    }

    private static boolean isGrownAnimal(Entity entity) {
        return LOOT.containsKey(entity.getEntityType())
                && !(entity instanceof Combat.Attacker)
                && !((AgeableMobMeta) entity.getEntityMeta()).isBaby();
    }

    private void feed(MinestomPlayer breeder, Entity animal) {
        Optional<Entity> mate =
                server.town().getNearbyEntities(animal.getPosition(), MATE_BLOCKS).stream()
                        .filter(
                                other ->
                                        other.getEntityType().equals(animal.getEntityType())
                                                && other.hasTag(IN_LOVE))
                        .findFirst();
        if (mate.isEmpty()) {
            animal.setTag(IN_LOVE, true);
            return;
        }
        mate.get().removeTag(IN_LOVE);
        int ticks = Math.max(1, CHILDHOOD_TICKS - skills.farming().headStartTicks(breeder));
        EntityCreature young = new EntityCreature(animal.getEntityType());
        AgeableMobMeta age = (AgeableMobMeta) young.getEntityMeta();
        age.setBaby(true);
        young.setInstance(server.town(), animal.getPosition());
        server.loop().later(ticks, () -> age.setBaby(false));
        breeder.actionBar(
                Component.text(
                        "It will be grown in "
                                + ticks / ServerFlag.SERVER_TICKS_PER_SECOND
                                + " s."));
    }

    private void slaughter(LivingEntity animal) {
        List<ItemStack> drops = LOOT.get(animal.getEntityType());
        drops.forEach(stack -> GroundItems.drop(server.town(), animal.getPosition(), stack));
        Optional.ofNullable(animal.getLastDamageSource())
                .map(Damage::getAttacker)
                .flatMap(server.visitors()::of)
                .ifPresent(
                        killer ->
                                skills.farming()
                                        .slaughtered(
                                                killer,
                                                Places.bukkitName(animal.getEntityType().key()),
                                                MinestomSkills.items(drops),
                                                List.of()));
    }
}
