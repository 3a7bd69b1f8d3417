package lootworks.plugin.skills;

import java.util.function.BiConsumer;
import java.util.function.Predicate;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.SkillScene;
import lootworks.v1.SkillUsed;

/**
 * A skill that a player starts with a command. The cluster decides it, and then it is performed.
 */
@FunctionalInterface
interface Active {
    /**
     * One use, prepared.
     *
     * @param performer acts on the cluster's answer. The world has moved on by then, so it checks
     *     its conditions again, and returns false if it did nothing.
     */
    record Use(SkillScene scene, Predicate<SkillUsed> performer) {}

    /**
     * Looks at the world. This and the performer run on the target's scheduler.
     *
     * @param target the named player, or the user if the skill takes none
     */
    Use prepare(GamePlayer user, GamePlayer target, Skill skill);

    /** Makes a skill that needs nothing of the world, and cannot fail. */
    static Active always(BiConsumer<GamePlayer, Skill> effect) {
        return (user, target, skill) ->
                new Use(
                        SkillScene.getDefaultInstance(),
                        used -> {
                            effect.accept(user, new Skill(used.getEffect()));
                            return true;
                        });
    }
}
