package lootworks.plugin.skills;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.SkillCondition;

/** The Farmer's passives. */
public final class Farming {
    /** A block that grows in stages, with the material of the block and not of its seed. */
    public record Crop(BlockPos block, String material, int age, int maxAge) {
        int olderBy(int stages) {
            return Math.min(maxAge, age + stages);
        }
    }

    /** A crop's age after bone meal, and how much bone meal to take from the hand that used it. */
    public record Fertilized(int age, int boneMealUsed) {}

    private final SkillSystem skills;
    private final Loadouts loadouts;

    Farming(SkillSystem skills) {
        this.skills = skills;
        loadouts = skills.loadouts;
    }

    public void planted(GamePlayer player, Crop crop) {
        if (loadouts.find(player, "GreenThumb", crop.material).isPresent()) {
            skills.owners.set(crop.block, player);
        } else {
            skills.owners.clear(crop.block);
        }
    }

    /** A crop has grown by itself to this age. Returns the age that it gets. */
    public int grew(Crop crop) {
        return skills.owners
                .of(crop.block)
                .flatMap(owner -> loadouts.find(owner, "GreenThumb", crop.material))
                .map(skill -> crop.olderBy(skill.whole("ExtraStages")))
                .orElse(crop.age);
    }

    /** A player breaks a crop. Its drops are asked for only if a skill needs them. */
    public void harvested(GamePlayer player, Crop crop, Supplier<List<GameItem>> drops) {
        skills.owners.clear(crop.block);
        if (crop.age == crop.maxAge && !player.isCreative()) {
            loadouts.find(player, "BountifulHarvest", crop.material)
                    .ifPresent(
                            skill ->
                                    loadouts.roll(
                                            player,
                                            skill,
                                            Loadouts.scene(
                                                    crop.material,
                                                    SkillCondition.SKILL_CONDITION_CROP_MATURE),
                                            drops.get()));
        }
    }

    /**
     * A player uses a stack of bone meal on a crop. Returns nothing if the game's own rule applies.
     */
    public Optional<Fertilized> fertilize(GamePlayer player, Crop crop, int boneMealHeld) {
        return loadouts.find(player, "Fertilizer", crop.material)
                .filter(skill -> crop.age < crop.maxAge)
                .map(
                        skill ->
                                new Fertilized(
                                        crop.olderBy(skill.whole("Stages")),
                                        player.isCreative() ? 0 : skill.whole("BoneMealUsed")))
                .filter(result -> result.boneMealUsed <= boneMealHeld);
    }

    /** Returns how many ticks older the young of the animals that a player breeds start. */
    public int headStartTicks(GamePlayer breeder) {
        return loadouts.find(breeder, "AnimalBreeder")
                .map(skill -> skill.ticks("GrowthSeconds"))
                .orElse(0);
    }

    /**
     * A player has killed an animal.
     *
     * @param animal Bukkit's name, such as "COW"
     * @param drops everything that it drops
     * @param carried what it wore, held and had in its chest. Nothing of these materials is copied.
     */
    public void slaughtered(
            GamePlayer player, String animal, List<GameItem> drops, List<GameItem> carried) {
        Set<String> cargo = carried.stream().map(GameItem::material).collect(Collectors.toSet());
        loadouts.find(player, "Rancher", animal)
                .filter(skill -> !player.isCreative())
                .ifPresent(
                        skill ->
                                loadouts.roll(
                                        player,
                                        skill,
                                        Loadouts.scene(
                                                animal,
                                                SkillCondition.SKILL_CONDITION_VICTIM_IS_ANIMAL),
                                        drops.stream()
                                                .filter(drop -> !cargo.contains(drop.material()))
                                                .toList()));
    }
}
