package lootworks.plugin.skills;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.world.Effect;
import lootworks.plugin.world.World;
import lootworks.v1.PotionCategory;

/** What skills need from a game server. The other direction is {@link SkillSystem}. */
public interface SkillWorld extends World {
    /** Returns a player's body. Any thread may ask for it. */
    Avatar avatar(GamePlayer player);

    /** Returns a block's material, such as "IRON_ORE". Call it on the block's scheduler. */
    String material(BlockPos block);

    /** Tells whether a block stops a player, on the block's scheduler. */
    boolean isSolid(BlockPos block);

    /**
     * Copies a block's loaded chunk, on the block's scheduler. Any thread may ask the copy for the
     * material of a block in that chunk, at any height.
     */
    Function<BlockPos, String> snapshot(BlockPos block);

    /** Returns where to do work that would hold up the game. */
    default Executor background() {
        return ForkJoinPool.commonPool();
    }

    PotionCategory category(String effectType);

    boolean isInstant(String effectType);

    /** Returns what a potion gives, with one effect of each type. Other items give nothing. */
    List<Effect> effectsOf(GameItem item);

    /** Returns the potion with these effects in place of those of the same types. */
    GameItem withEffects(GameItem potion, List<Effect> effects);

    /** Tells whether a stack has nothing of its own but its amount, enchantments and damage. */
    boolean isOrdinary(GameItem item);
}
