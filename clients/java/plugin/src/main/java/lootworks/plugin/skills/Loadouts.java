package lootworks.plugin.skills;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Item;
import lootworks.v1.RollSkillDrops;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillScene;
import lootworks.v1.SkillTriggered;

/** Which skills each player may use at this moment, and the reports of their use. */
final class Loadouts {
    private record Pause(UUID player, String group) {}

    private static final int MAX_DROPS = 64;

    private final LootworksPlugin plugin;
    private final SkillWorld world;

    /** The deselections that are not answered yet. Their groups are off from the click on. */
    private final List<Pause> paused = new CopyOnWriteArrayList<>();

    Loadouts(LootworksPlugin plugin, SkillWorld world) {
        this.plugin = plugin;
        this.world = world;
    }

    /** Finds a skill by its fixed name. Any thread may call it. */
    Optional<Skill> find(GamePlayer player, String name) {
        Optional<SkillLoadout> loadout = plugin.cluster().cache().loadout(player.id());
        if (loadout.isPresent() && plugin.isHere(player)) {
            for (SkillEffect effect : loadout.get().getEffectsList()) {
                if (effect.getSkill().equals(name)
                        && !paused.contains(new Pause(player.id(), effect.getGroup()))) {
                    return Optional.of(new Skill(effect));
                }
            }
        }
        return Optional.empty();
    }

    /** Finds a skill that applies to a block, a weapon or a biome. */
    Optional<Skill> find(GamePlayer player, String name, String material) {
        return find(player, name).filter(skill -> skill.appliesTo(material));
    }

    /** Switches a group off until the returned task runs. */
    Runnable pause(GamePlayer player, String group) {
        Pause pause = new Pause(player.id(), group);
        paused.add(pause);
        return () -> paused.remove(pause);
    }

    boolean isLucky(Skill skill) {
        return world.roll() < skill.share("ChancePercent");
    }

    /** Starts a passive's cooldown and reports it. Returns false if it is not ready. */
    boolean trigger(GamePlayer player, Skill skill, SkillScene.Builder scene) {
        SkillTriggered event =
                SkillTriggered.newBuilder().setSkill(skill.name()).setScene(scene).build();
        return plugin.cluster().skills().trigger(player.id(), event).isPresent();
    }

    /** Asks the cluster to roll for copies of the ordinary ones among these drops. */
    void roll(GamePlayer player, Skill skill, SkillScene.Builder scene, List<GameItem> drops) {
        List<Item> patterns =
                drops.stream()
                        .filter(world::isOrdinary)
                        .limit(MAX_DROPS)
                        .map(Loadouts::pattern)
                        .toList();
        if (!patterns.isEmpty()) {
            plugin.cluster()
                    .skills()
                    .rollDrops(
                            player.id(),
                            RollSkillDrops.newBuilder()
                                    .setSkill(skill.name())
                                    .setScene(scene)
                                    .addAllDrops(patterns)
                                    .build());
        }
    }

    private static Item pattern(GameItem stack) {
        Item.Builder item =
                Item.newBuilder().setMaterial(stack.material()).setAmount(stack.amount());
        stack.damage().ifPresent(damage -> item.getDurabilityBuilder().setDamage(damage));
        stack.enchantments()
                .forEach(
                        (name, level) ->
                                item.addEnchantmentsBuilder().setName(name).setLevel(level));
        return item.build();
    }

    static SkillScene.Builder scene(String material, SkillCondition condition) {
        return SkillScene.newBuilder().setMaterial(material).addConditions(condition);
    }
}
