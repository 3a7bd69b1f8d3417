package lootworks.minestom.skills;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import lootworks.minestom.MinestomItem;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.minestom.world.MinestomCreature;
import lootworks.plugin.skills.Alchemy;
import lootworks.plugin.skills.SkillSystem;
import lootworks.plugin.world.Effect;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.metadata.other.AreaEffectCloudMeta;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.item.PlayerFinishItemUseEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.item.component.PotionContents;
import net.minestom.server.potion.CustomPotionEffect;
import net.minestom.server.potion.PotionType;

/**
 * Drinking and throwing potions. A thrown one lands at once, on the block that the player looks at.
 */
record Bottles(Server server, SkillSystem skills) {
    private static final int THROW_BLOCKS = 10;
    private static final double SPLASH_BLOCKS = 4;
    private static final Alchemy.Cloud CLOUD = new Alchemy.Cloud(3, 600);
    private static final int CLOUD_PULSE_TICKS = 20;

    /** The potions that this server brews, with the game's own durations. */
    private static final Map<PotionType, Effect> BREWS =
            Map.of(
                    PotionType.SWIFTNESS, new Effect("SPEED", 0, 3600),
                    PotionType.REGENERATION, new Effect("REGENERATION", 0, 900),
                    PotionType.FIRE_RESISTANCE, new Effect("FIRE_RESISTANCE", 0, 3600),
                    PotionType.POISON, new Effect("POISON", 0, 900));

    void listen() {
        EventNode<Event> events = server.phases().vanilla();
        server.visitors()
                .on(
                        events,
                        PlayerFinishItemUseEvent.class,
                        (player, event) -> {
                            if (event.getItemStack().material().equals(Material.POTION)) {
                                MinestomSkills.useUp(player.player(), event.getHand(), 1);
                                apply(event.getItemStack(), player.player(), 1);
                                skills.alchemy()
                                        .drank(player, new MinestomItem(event.getItemStack()));
                            }
                        });
        server.visitors()
                .on(
                        events,
                        PlayerUseItemEvent.class,
                        (player, event) -> {
                            if (List.of(Material.SPLASH_POTION, Material.LINGERING_POTION)
                                    .contains(event.getItemStack().material())) {
                                MinestomSkills.useUp(player.player(), event.getHand(), 1);
                                land(player, event.getItemStack());
                            }
                        });
    }

    static List<Effect> effectsOf(ItemStack potion) {
        PotionContents contents = potion.get(DataComponents.POTION_CONTENTS, PotionContents.EMPTY);
        Stream<Effect> custom =
                contents.customEffects().stream()
                        .map(
                                effect ->
                                        new Effect(
                                                Places.bukkitName(effect.id().key()),
                                                effect.amplifier(),
                                                effect.duration()));
        return Effect.strongestOfEach(
                Stream.concat(
                        Optional.ofNullable(contents.potion()).map(BREWS::get).stream(), custom));
    }

    static ItemStack withEffects(ItemStack potion, List<Effect> effects) {
        PotionContents contents = potion.get(DataComponents.POTION_CONTENTS, PotionContents.EMPTY);
        List<CustomPotionEffect> custom =
                Effect.strongestOfEach(Stream.concat(effectsOf(potion).stream(), effects.stream()))
                        .stream()
                        .map(
                                effect ->
                                        new CustomPotionEffect(
                                                MinestomCreature.type(effect.type()),
                                                effect.amplifier(),
                                                effect.ticks(),
                                                false,
                                                true,
                                                true))
                        .toList();
        return potion.with(
                DataComponents.POTION_CONTENTS,
                new PotionContents(contents.potion(), contents.customColor(), custom));
    }

    private static void apply(ItemStack potion, LivingEntity creature, double share) {
        for (Effect effect : effectsOf(potion)) {
            int ticks =
                    effect.ticks() < 0 ? effect.ticks() : (int) Math.round(effect.ticks() * share);
            new MinestomCreature(creature)
                    .addEffect(new Effect(effect.type(), effect.amplifier(), ticks));
        }
    }

    private void land(MinestomPlayer thrower, ItemStack potion) {
        Point target = thrower.player().getTargetBlockPosition(THROW_BLOCKS);
        Point place = target == null ? thrower.player().getPosition() : target.add(0.5, 1, 0.5);
        if (potion.material().equals(Material.SPLASH_POTION)) {
            near(place, SPLASH_BLOCKS)
                    .forEach(
                            creature ->
                                    apply(
                                            potion,
                                            creature,
                                            skills.alchemy()
                                                    .intensity(
                                                            thrower,
                                                            1
                                                                    - creature.getDistance(place)
                                                                            / SPLASH_BLOCKS)));
            return;
        }
        Alchemy.Cloud size = skills.alchemy().cloud(thrower, CLOUD);
        Entity cloud = new Entity(EntityType.AREA_EFFECT_CLOUD);
        cloud.editEntityMeta(
                AreaEffectCloudMeta.class, meta -> meta.setRadius((float) size.radiusBlocks()));
        cloud.setNoGravity(true);
        cloud.setInstance(server.town(), place);
        server.loop().later(size.ticks(), cloud::remove);
        server.loop()
                .repeat(
                        CLOUD_PULSE_TICKS,
                        () -> {
                            near(place, size.radiusBlocks())
                                    .forEach(creature -> apply(potion, creature, 0.25));
                            return !cloud.isRemoved();
                        });
    }

    private List<LivingEntity> near(Point place, double radius) {
        return server.town().getNearbyEntities(place, radius).stream()
                .filter(LivingEntity.class::isInstance)
                .map(LivingEntity.class::cast)
                .toList();
    }
}
