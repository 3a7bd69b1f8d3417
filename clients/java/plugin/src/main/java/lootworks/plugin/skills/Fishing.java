package lootworks.plugin.skills;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillScene;

/** The Fisherman's passives. */
public final class Fishing {
    /**
     * What a player reels in.
     *
     * @param fromLoot the game drew it from its fishing loot; false for an item that the hook
     *     pulled in
     * @param biome the game's name in capitals, such as "DEEP_OCEAN"
     */
    public record Catch(GameItem item, boolean fromLoot, String biome) {}

    private final SkillSystem skills;
    private final Loadouts loadouts;

    Fishing(SkillSystem skills) {
        this.skills = skills;
        loadouts = skills.loadouts;
    }

    /** Returns how long a player waits for a bite, given what the game would take. */
    public int waitTicks(GamePlayer player, int ticks) {
        return loadouts.find(player, "QuickCatch")
                .map(skill -> skill.shorten(ticks, "WaitReductionPercent", "MinWaitTicks"))
                .orElse(ticks);
    }

    /**
     * Returns what the player gets in the end.
     *
     * @param treasure draws from the game's own treasure table
     */
    public GameItem caught(GamePlayer player, Catch caught, Supplier<Optional<GameItem>> treasure) {
        // Anyone can drop a stack of diamonds in the water and hook it.
        if (!caught.fromLoot) {
            return caught.item;
        }
        // A plugin's own catch may be worth more than any treasure, so it is left as it is.
        boolean swaps =
                skills.world.isOrdinary(caught.item)
                        && (swaps(player, "TreasureHunter", caught)
                                || swaps(player, "DeepSeaAngler", caught));
        GameItem item = swaps ? treasure.get().orElse(caught.item) : caught.item;
        loadouts.find(player, "LuckyCatch")
                .ifPresent(
                        skill ->
                                loadouts.roll(
                                        player,
                                        skill,
                                        Loadouts.scene(
                                                "",
                                                SkillCondition.SKILL_CONDITION_FROM_FISHING_LOOT),
                                        List.of(item)));
        return item;
    }

    private boolean swaps(GamePlayer player, String name, Catch caught) {
        boolean swaps =
                loadouts.find(player, name, caught.biome)
                        .filter(loadouts::isLucky)
                        .filter(
                                skill ->
                                        loadouts.trigger(
                                                player,
                                                skill,
                                                SkillScene.newBuilder().setMaterial(caught.biome)))
                        .isPresent();
        if (swaps) {
            skills.flash(player, "passive." + name);
        }
        return swaps;
    }
}
