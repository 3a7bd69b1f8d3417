package lootworks.plugin.skills;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillScene;

/** Teleports a player behind the creature that they aim at. */
final class ShadowStep implements Active {
    private static final double BEHIND_BLOCKS = 1.5;
    private static final Set<String> HAZARDS =
            Set.of(
                    "LAVA",
                    "FIRE",
                    "SOUL_FIRE",
                    "MAGMA_BLOCK",
                    "CACTUS",
                    "CAMPFIRE",
                    "SOUL_CAMPFIRE",
                    "SWEET_BERRY_BUSH",
                    "POWDER_SNOW",
                    "WITHER_ROSE",
                    "NETHER_PORTAL",
                    "END_PORTAL");

    private final SkillSystem skills;
    private final SkillWorld world;

    ShadowStep(SkillSystem skills) {
        this.skills = skills;
        world = skills.world;
    }

    @Override
    public Use prepare(GamePlayer user, GamePlayer unused, Skill skill) {
        double range = skill.number("RangeBlocks");
        Optional<Creature> aimed =
                world.avatar(user).aimedAt(range).filter(target -> isNear(user, target, range));
        SkillScene.Builder scene = SkillScene.newBuilder();
        aimed.ifPresent(
                target ->
                        scene.addConditions(SkillCondition.SKILL_CONDITION_TARGET_IN_SIGHT)
                                .setDistanceBlocks(user.place().distance(target.place())));
        aimed.flatMap(this::behind)
                .ifPresent(
                        place ->
                                scene.addConditions(
                                        SkillCondition.SKILL_CONDITION_SAFE_DESTINATION));
        return new Use(
                scene.build(),
                used -> {
                    Optional<Place> destination =
                            aimed.filter(target -> isNear(user, target, range) && target.isAlive())
                                    .flatMap(this::behind);
                    destination.ifPresent(
                            place -> {
                                user.teleport(place);
                                Actives.vanish(skills, user, new Skill(used.getEffect()));
                            });
                    return destination.isPresent();
                });
    }

    private static boolean isNear(GamePlayer user, Creature target, double range) {
        return user.place().distance(target.place()) <= range;
    }

    private Optional<Place> behind(Creature target) {
        Place at = target.place();
        BlockPos feet = at.facing(0, 0, -BEHIND_BLOCKS).block();
        // A target with its back to a wall must not be a way through that wall.
        BlockPos between = at.facing(0, 1, -BEHIND_BLOCKS / 2).block();
        return Stream.of(feet, feet.plus(0, 1, 0), feet.plus(0, -1, 0))
                .filter(block -> isFree(between) && canStand(block))
                .findFirst()
                .map(
                        block ->
                                new Place(
                                        block.world(),
                                        block.x() + 0.5,
                                        block.y(),
                                        block.z() + 0.5,
                                        at.yaw(),
                                        0));
    }

    private boolean canStand(BlockPos feet) {
        BlockPos floor = feet.plus(0, -1, 0);
        return isFree(feet)
                && isFree(feet.plus(0, 1, 0))
                && world.isSolid(floor)
                && !HAZARDS.contains(world.material(floor));
    }

    private boolean isFree(BlockPos block) {
        return world.isLoaded(block)
                && !world.isSolid(block)
                && !HAZARDS.contains(world.material(block));
    }
}
