package lootworks.plugin.skills;

import java.util.List;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.world.Effect;
import lootworks.v1.PotionCategory;
import lootworks.v1.SkillCondition;

/** The Alchemist's passives. */
public final class Alchemy {
    /** What a lingering potion leaves. */
    public record Cloud(double radiusBlocks, int ticks) {}

    private final SkillSystem skills;
    private final Loadouts loadouts;

    Alchemy(SkillSystem skills) {
        this.skills = skills;
        loadouts = skills.loadouts;
    }

    /** Returns how strongly a splash potion hits a creature. The game's most is 1, a direct hit. */
    public double intensity(GamePlayer thrower, double intensity) {
        return loadouts.find(thrower, "SplashExpert")
                .map(
                        skill ->
                                Math.max(
                                        intensity,
                                        Math.min(
                                                1,
                                                intensity
                                                        * (1
                                                                + skill.share(
                                                                        "IntensityBonusPercent")))))
                .orElse(intensity);
    }

    public Cloud cloud(GamePlayer thrower, Cloud cloud) {
        return loadouts.find(thrower, "SplashExpert")
                .map(
                        skill -> {
                            double wider =
                                    Math.min(
                                            cloud.radiusBlocks
                                                    * (1 + skill.share("CloudRadiusBonusPercent")),
                                            skill.number("CloudMaxRadiusBlocks"));
                            return new Cloud(
                                    Math.max(cloud.radiusBlocks, wider),
                                    skill.lengthen(cloud.ticks, "CloudDurationBonusPercent"));
                        })
                .orElse(cloud);
    }

    /** A player has moved an item at a brewing stand, and so becomes its brewer. */
    public void tended(GamePlayer player, BlockPos stand) {
        skills.owners.set(stand, player);
    }

    /** A new brewing stand has no brewer, whoever had the one that stood there before. */
    public void standPlaced(BlockPos stand) {
        skills.owners.clear(stand);
    }

    /** Returns how long a cycle takes that starts now, given what the game would take. */
    public int brewTicks(BlockPos stand, int ticks) {
        return skills.owners
                .of(stand)
                .flatMap(brewer -> loadouts.find(brewer, "EfficientBrewing"))
                .map(skill -> skill.shorten(ticks, "TimeReductionPercent", "MinBrewTicks"))
                .orElse(ticks);
    }

    /** A cycle has finished, and used up one of this stack. */
    public void brewed(BlockPos stand, GameItem ingredient) {
        skills.owners
                .of(stand)
                .ifPresent(
                        brewer ->
                                loadouts.find(brewer, "ReagentSaver")
                                        .ifPresent(
                                                skill ->
                                                        loadouts.roll(
                                                                brewer,
                                                                skill,
                                                                Loadouts.scene(
                                                                        "",
                                                                        SkillCondition
                                                                                .SKILL_CONDITION_BREWER_ONLINE),
                                                                List.of(
                                                                        ingredient.withAmount(
                                                                                1)))));
    }

    /** A player has drunk a potion, and the game has applied its effects. */
    public void drank(GamePlayer player, GameItem potion) {
        for (Effect effect : skills.world.effectsOf(potion)) {
            boolean helps =
                    skills.world.category(effect.type())
                            == PotionCategory.POTION_CATEGORY_BENEFICIAL;
            if (helps && !skills.world.isInstant(effect.type()) && effect.ticks() > 0) {
                loadouts.find(player, "PotionMastery", effect.type())
                        .ifPresent(
                                skill ->
                                        skills.buffs.give(
                                                player,
                                                skill,
                                                new Effect(
                                                        effect.type(),
                                                        effect.amplifier()
                                                                + skill.whole("AmplifierBonus"),
                                                        skill.lengthen(
                                                                effect.ticks(),
                                                                "DurationBonusPercent"))));
            }
        }
    }
}
