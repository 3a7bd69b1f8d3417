package lootworks.plugin.skills;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.world.Effect;
import lootworks.v1.SkillCondition;

/** The Miner's passives. */
public final class Mining {
    /**
     * Haste is given for a short time and renewed, so a crash cannot leave it in a save for long.
     */
    private static final int HASTE_TICKS = 400;

    private static final int HASTE_RENEWAL_TICKS = 220;

    private final SkillSystem skills;

    /** The players whose vein is being broken. Its blocks must not start veins of their own. */
    private final Set<GamePlayer> inVein = ConcurrentHashMap.newKeySet();

    Mining(SkillSystem skills) {
        this.skills = skills;
    }

    void keepHaste(GamePlayer player) {
        skills.loadouts
                .find(player, "EfficientMining")
                .filter(skill -> !player.isDead())
                .ifPresent(
                        skill -> {
                            int amplifier = skill.whole("HasteLevel") - 1;
                            if (skills.world
                                    .avatar(player)
                                    .effect("HASTE")
                                    .filter(
                                            had ->
                                                    had.amplifier() >= amplifier
                                                            && had.ticks() > HASTE_RENEWAL_TICKS)
                                    .isEmpty()) {
                                skills.buffs.give(
                                        player, skill, new Effect("HASTE", amplifier, HASTE_TICKS));
                            }
                        });
    }

    /**
     * A player breaks a block. Call it before {@link lootworks.plugin.Events#blockBroken}, which
     * forgets that a player placed it.
     *
     * @param drops what it drops with the tool in hand; asked for only if a skill needs it
     */
    public void broke(
            GamePlayer player, BlockPos block, String material, Supplier<List<GameItem>> drops) {
        if (player.isCreative()) {
            return;
        }
        skills.loadouts
                .find(player, "LuckyFind", material)
                .filter(skill -> !skills.plugin.placedBlocks().isPlaced(block))
                .ifPresent(
                        skill ->
                                skills.loadouts.roll(
                                        player,
                                        skill,
                                        Loadouts.scene(
                                                material,
                                                SkillCondition.SKILL_CONDITION_NATURAL_BLOCK),
                                        drops.get()));
        if (player.isSneaking() && !inVein.contains(player)) {
            skills.loadouts
                    .find(player, "VeinMiner", material)
                    .ifPresent(skill -> mineVein(player, skill, block, material));
        }
    }

    private void mineVein(GamePlayer player, Skill skill, BlockPos first, String ore) {
        Predicate<BlockPos> isOre =
                block ->
                        (!skill.isOn("SameChunkOnly") || sameChunk(block, first))
                                && skills.world.isLoaded(block)
                                && skills.world.material(block).equals(ore);
        Set<BlockPos> seen = new HashSet<>(Set.of(first));
        Queue<BlockPos> next = new ArrayDeque<>(unseenAround(first, seen, isOre));
        // A lone block is no vein, and costs no cooldown.
        if (next.isEmpty()
                || !skills.loadouts.trigger(
                        player,
                        skill,
                        Loadouts.scene(ore, SkillCondition.SKILL_CONDITION_SNEAKING))) {
            return;
        }
        Avatar avatar = skills.world.avatar(player);
        String tool = SkillSystem.heldMaterial(player);
        inVein.add(player);
        try {
            int broken = 1;
            // With a tool that has just broken, the rest of the ore would go without a drop.
            while (!next.isEmpty()
                    && broken < skill.whole("MaxBlocks")
                    && SkillSystem.heldMaterial(player).equals(tool)) {
                BlockPos block = next.remove();
                if (avatar.breakBlock(block)) {
                    broken++;
                    next.addAll(unseenAround(block, seen, isOre));
                }
            }
        } finally {
            inVein.remove(player);
        }
    }

    private static boolean sameChunk(BlockPos one, BlockPos other) {
        return (one.x() >> 4) == (other.x() >> 4) && (one.z() >> 4) == (other.z() >> 4);
    }

    /** The game's veins also touch at edges and corners, so a block has 26 neighbours. */
    private static List<BlockPos> unseenAround(
            BlockPos block, Set<BlockPos> seen, Predicate<BlockPos> isOre) {
        List<BlockPos> found = new ArrayList<>();
        for (int i = 0; i < 27; i++) {
            BlockPos neighbour = block.plus(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
            if (seen.add(neighbour) && isOre.test(neighbour)) {
                found.add(neighbour);
            }
        }
        return found;
    }
}
