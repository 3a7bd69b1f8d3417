package lootworks.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import lootworks.v1.HoldSkills;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillMode;
import lootworks.v1.SkillTarget;
import org.yaml.snakeyaml.Yaml;

/**
 * The skills worker's loadouts and holds, for a {@link FakeCluster}. The numbers come from the real
 * skills.yml, so a test fails if the plugin asks for a setting by a name that the file lacks.
 */
public final class FakeSkills {
    private static final Map<String, Map<String, Map<String, Object>>> FILE = read();
    private static final Set<String> REPORTED =
            Set.of("BattleFury", "LastStand", "VeinMiner", "TreasureHunter", "DeepSeaAngler");
    private static final Set<String> NAMED = Set.of("Heal", "Purify", "Resurrection");
    private static final Map<String, String> CONDITIONS =
            Map.of(
                    "Heal",
                    "TARGET_ONLINE TARGET_ALIVE",
                    "Purify",
                    "TARGET_ONLINE",
                    "Resurrection",
                    "TARGET_ONLINE TARGET_DEAD",
                    "ShadowStep",
                    "TARGET_IN_SIGHT SAFE_DESTINATION",
                    "NetFishing",
                    "ROD_CAST",
                    "DurationExtender",
                    "POTION_NOT_EXTENDED");

    private final FakeCluster cluster;
    private final Runnable settle;
    private final Map<UUID, SkillLoadout.Builder> loadouts = new HashMap<>();

    /** {@code settle} lets the server and the client do all that they can. */
    public FakeSkills(FakeCluster cluster, Runnable settle) {
        this.cluster = cluster;
        this.settle = settle;
    }

    private static Map<String, Map<String, Map<String, Object>>> read() {
        try {
            return new Yaml().load(Files.readString(Path.of("../../../config/skills.yml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds a skill to a player's loadout, and grants the hold if the client asks for it. */
    public SkillEffect learn(UUID player, String skill, int level) {
        SkillEffect effect = effect(skill, level);
        SkillLoadout.Builder loadout = loadout(player).addEffects(effect);
        announce(player);
        for (FakeCluster.Sent<HoldSkills> asked : cluster.sent(HoldSkills.class)) {
            if (asked.header().getSubject().equals(player.toString())
                    && loadout.getHold().isEmpty()) {
                cluster.answer(
                        asked,
                        loadout.setHold(asked.body().getHold()).setHoldLeaseMs(3_600_000).build());
                settle.run();
            }
        }
        return effect;
    }

    public SkillLoadout.Builder loadout(UUID player) {
        return loadouts.computeIfAbsent(player, unused -> SkillLoadout.newBuilder());
    }

    /** Tells the server of a player's loadout as it is now. */
    public void announce(UUID player) {
        cluster.notice(Worker.SKILLS, player, loadout(player).build());
        settle.run();
    }

    private static SkillEffect effect(String name, int level) {
        Map<String, Object> entry = FILE.get("Skills").get(name);
        // The file lists five skills for each group, in the groups' order.
        String group =
                List.copyOf(FILE.get("Groups").keySet())
                        .get(List.copyOf(FILE.get("Skills").keySet()).indexOf(name) / 5);
        SkillEffect.Builder effect =
                SkillEffect.newBuilder()
                        .setSkill(name)
                        .setGroup(group)
                        .setLevel(level)
                        .setCooldownMs(
                                Math.round(
                                        1000
                                                * atLevel(
                                                        entry.getOrDefault("CooldownSeconds", 0),
                                                        level)));
        ((List<?>) entry.getOrDefault("Aliases", List.of()))
                .forEach(alias -> effect.addAliases((String) alias));
        ((List<?>) entry.getOrDefault("AppliesTo", List.of()))
                .forEach(material -> effect.addAppliesTo((String) material));
        ((Map<?, ?>) entry.get("Settings"))
                .forEach(
                        (key, curve) ->
                                effect.addSettingsBuilder()
                                        .setName((String) key)
                                        .setValue(atLevel(curve, level)));
        if (REPORTED.contains(name)) {
            effect.setMode(SkillMode.SKILL_MODE_REPORTED);
        }
        if (NAMED.contains(name)) {
            effect.setTarget(SkillTarget.SKILL_TARGET_NAMED_PLAYER);
        }
        Stream.ofNullable(CONDITIONS.get(name))
                .flatMap(conditions -> Stream.of(conditions.split(" ", -1)))
                .forEach(
                        condition ->
                                effect.addConditions(
                                        SkillCondition.valueOf("SKILL_CONDITION_" + condition)));
        return effect.build();
    }

    private static double atLevel(Object curve, int level) {
        if (curve instanceof List<?> byLevel) {
            return atLevel(byLevel.get(Math.min(level, byLevel.size()) - 1), level);
        }
        if (curve instanceof Map<?, ?> line) {
            double value = atLevel(line.get("Base"), 0) + level * atLevel(line.get("PerLevel"), 0);
            return Math.max(
                    atLevel(line.get("Min"), 0),
                    line.containsKey("Max") ? Math.min(value, atLevel(line.get("Max"), 0)) : value);
        }
        if (curve instanceof Number number) {
            return number.doubleValue();
        }
        return Boolean.TRUE.equals(curve) ? 1 : 0;
    }
}
