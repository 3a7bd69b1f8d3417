package lootworks.plugin.skills;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.text.Component;

/**
 * The Geologist's scan. It reads over 100,000 blocks, so it works on copies, off the game's thread.
 */
final class OreScan {
    private record Ore(String material, BlockPos block, double distance) {}

    private static final int SHOWN = 15;

    private final SkillSystem skills;

    OreScan(SkillSystem skills) {
        this.skills = skills;
    }

    void show(GamePlayer player, Skill skill) {
        BlockPos centre = player.place().block();
        int radius = skill.whole("RadiusBlocks");
        List<CompletableFuture<List<Ore>>> chunks = new ArrayList<>();
        for (int x = (centre.x() - radius) & ~15; x <= centre.x() + radius; x += 16) {
            for (int z = (centre.z() - radius) & ~15; z <= centre.z() + radius; z += 16) {
                BlockPos corner = new BlockPos(centre.world(), x, centre.y(), z);
                if (skills.world.isLoaded(corner)) {
                    chunks.add(
                            copy(corner, chunks.size())
                                    .thenApplyAsync(
                                            blocks -> scan(blocks, corner, centre, skill),
                                            skills.world.background()));
                }
            }
        }
        skills.plugin.onAnswer(
                CompletableFuture.allOf(chunks.toArray(CompletableFuture[]::new)),
                unused ->
                        tell(
                                player,
                                radius,
                                chunks.stream().flatMap(chunk -> chunk.join().stream()).toList()));
    }

    /** Copies four chunks in each tick. One that has unloaded meanwhile counts as empty. */
    private CompletableFuture<Function<BlockPos, String>> copy(BlockPos corner, int index) {
        Scheduler scheduler = skills.plugin.platform().at(corner.centre());
        return CompletableFuture.supplyAsync(
                () ->
                        skills.world.isLoaded(corner)
                                ? skills.world.snapshot(corner)
                                : block -> "AIR",
                task -> scheduler.later(1 + index / 4, task));
    }

    private static List<Ore> scan(
            Function<BlockPos, String> blocks, BlockPos corner, BlockPos centre, Skill skill) {
        int radius = skill.whole("RadiusBlocks");
        Set<String> valuable = Set.copyOf(skill.effect().getAppliesToList());
        Place from = centre.centre();
        List<Ore> found = new ArrayList<>();
        for (int y = -radius; y <= radius; y++) {
            for (int i = 0; i < 256; i++) {
                BlockPos block = corner.plus(i & 15, y, i >> 4);
                String material = blocks.apply(block);
                if (valuable.contains(material) && block.centre().distance(from) <= radius) {
                    found.add(new Ore(material, block, block.centre().distance(from)));
                }
            }
        }
        return found;
    }

    private void tell(GamePlayer player, int radius, List<Ore> ores) {
        skills.messages.send(
                player,
                ores.isEmpty() ? "geologist.none" : "geologist.found",
                "count",
                ores.size(),
                "radius",
                radius);
        ores.stream()
                .sorted(Comparator.comparingDouble(Ore::distance))
                .limit(SHOWN)
                .forEach(
                        ore ->
                                skills.messages.send(
                                        player,
                                        "geologist.ore",
                                        "ore",
                                        Component.translatable(
                                                "block.minecraft."
                                                        + ore.material.toLowerCase(Locale.ROOT)),
                                        "x",
                                        ore.block.x(),
                                        "y",
                                        ore.block.y(),
                                        "z",
                                        ore.block.z()));
    }
}
