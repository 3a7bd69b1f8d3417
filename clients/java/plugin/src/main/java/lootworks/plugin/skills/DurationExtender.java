package lootworks.plugin.skills;

import java.util.List;
import java.util.Optional;
import lootworks.plugin.HeldGoods;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.world.Effect;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillScene;
import lootworks.v1.SkillUsed;

/** Splits one bottle from the stack in hand, makes it last longer, and marks it. */
final class DurationExtender implements Active {
    static final String MARK = "lootworks:extended";

    private final SkillWorld world;
    private final HeldGoods heldGoods;

    DurationExtender(SkillWorld world, HeldGoods heldGoods) {
        this.heldGoods = heldGoods;
        this.world = world;
    }

    @Override
    public Use prepare(GamePlayer user, GamePlayer unused, Skill skill) {
        // A tipped arrow has effects too, but it is no bottle.
        Optional<GameItem> shown =
                SkillSystem.held(user)
                        .filter(
                                item ->
                                        item.material().endsWith("POTION")
                                                && !item.tags().containsKey(MARK));
        SkillScene.Builder scene = SkillScene.newBuilder();
        shown.ifPresent(
                bottle ->
                        scene.addConditions(SkillCondition.SKILL_CONDITION_POTION_NOT_EXTENDED)
                                .addAllPotionEffects(
                                        Actives.describe(world, world.effectsOf(bottle))));
        return new Use(
                scene.build(),
                used -> {
                    // The new durations are for the bottle that was shown, and not for one swapped
                    // in since.
                    Optional<GameItem> stack =
                            SkillSystem.held(user)
                                    .filter(held -> shown.filter(held::isSimilar).isPresent());
                    stack.ifPresent(held -> extendOne(user, held, used));
                    return stack.isPresent();
                });
    }

    private void extendOne(GamePlayer user, GameItem stack, SkillUsed used) {
        List<Effect> longer =
                world.effectsOf(stack).stream()
                        .flatMap(
                                effect ->
                                        used.getExtendedEffectsList().stream()
                                                .filter(
                                                        extended ->
                                                                extended.getType()
                                                                        .equals(effect.type()))
                                                .map(
                                                        extended ->
                                                                new Effect(
                                                                        effect.type(),
                                                                        effect.amplifier(),
                                                                        extended
                                                                                .getDurationTicks())))
                        .toList();
        GameItem bottle = world.withEffects(stack.withAmount(1), longer).withTag(MARK, (byte) 1);
        if (stack.amount() == 1) {
            user.setItem(user.heldSlot(), bottle);
        } else {
            user.setItem(user.heldSlot(), stack.withAmount(stack.amount() - 1));
            heldGoods.give(user, bottle);
        }
    }
}
