package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.platform.BlockPos;
import org.junit.jupiter.api.Test;

class MinerTest extends SkillRig {
    private void seam(int fromX, int toX) {
        IntStream.rangeClosed(fromX, toX)
                .forEach(x -> world.blocks.put(BLOCK.plus(x, 0, 0), "IRON_ORE"));
    }

    private List<Integer> mineSneaking() {
        ana.sneaking = true;
        body.breakBlock(BLOCK);
        return world.broken.stream().map(block -> block.x() - BLOCK.x()).sorted().toList();
    }

    @Test
    void efficientMiningRenewsItsHasteAndLeavesNoneInTheSave() {
        learn("EfficientMining", 5);
        for (int second = 0; second < 60; second++) {
            server.pass(20);
            assertEquals(4, body.effects.get("HASTE").amplifier());
            body.age(20);
        }
        server.quit(ana);
        assertEquals(Map.of(), body.effects);
    }

    @Test
    void luckyFindRollsForNaturalOreOnly() {
        learn("LuckyFind", 1);
        seam(0, 2);
        server.plugin.events().blockPlaced(BLOCK.plus(1, 0, 0));
        body.breakBlock(BLOCK);
        body.breakBlock(BLOCK.plus(1, 0, 0));
        body.breakBlock(BLOCK.plus(0, 1, 0));
        ana.creative = true;
        body.breakBlock(BLOCK.plus(2, 0, 0));
        assertEquals(List.of("LuckyFind IRON_ORE [1 RAW_IRON]"), rolls());
    }

    @Test
    void veinMinerTakesSixtyFourBlocksEachOnce() {
        learn("VeinMiner", 1);
        IntStream.range(0, 125)
                .forEach(i -> world.blocks.put(BLOCK.plus(i % 5, i / 5 % 5, i / 25), "IRON_ORE"));
        assertEquals(64, mineSneaking().size());
        assertEquals(64, Set.copyOf(world.broken).size());
        assertEquals(List.of("VeinMiner"), reports());
    }

    @Test
    void aVeinStaysInItsChunkAndItsOre() {
        learn("VeinMiner", 1);
        seam(-7, 2);
        world.blocks.put(BLOCK.plus(2, 0, 0), "GOLD_ORE");
        assertEquals(List.of(-5, -4, -3, -2, -1, 0, 1), mineSneaking());
    }

    @Test
    void aVeinNeitherBreaksNorPassesAProtectedBlock() {
        learn("VeinMiner", 1);
        seam(0, 4);
        world.guarded.add(BLOCK.plus(2, 0, 0));
        assertEquals(List.of(0, 1), mineSneaking());
    }

    @Test
    void aVeinEndsWhenTheToolBreaks() {
        learn("VeinMiner", 1);
        seam(0, 4);
        ana.inventory.put(0, FakeItem.of("IRON_PICKAXE"));
        world.afterBreak = ana.inventory::clear;
        assertEquals(List.of(0, 1), mineSneaking());
    }

    @Test
    void aLoneBlockOrAStandingMinerStartsNoCooldown() {
        learn("VeinMiner", 1);
        seam(2, 3);
        body.breakBlock(BLOCK.plus(2, 0, 0));
        seam(0, 0);
        assertEquals(List.of(0, 2), mineSneaking());
        assertEquals(List.of(), reports());
    }

    @Test
    void aSecondVeinWaitsForTheCooldown() {
        learn("VeinMiner", 1);
        seam(0, 1);
        mineSneaking();
        seam(0, 1);
        assertEquals(List.of(0, 0, 1), mineSneaking());
    }

    @Test
    void stoneSkinSoftensExplosionsOnly() {
        learn("StoneSkin", 15);
        assertEquals(
                0.25, skills.fighting().hurtFactor(ana, Set.of(Fighting.Harm.EXPLOSION), 8), CLOSE);
        assertEquals(1, skills.fighting().hurtFactor(ana, Set.of(Fighting.Harm.ENTITY), 8));
    }

    @Test
    void theGeologistListsValuableOreInRangeAndLoadsNoChunk() {
        learn("Geologist", 1);
        BlockPos feet = ana.place.block();
        world.blocks.put(feet.plus(0, -7, 0), "DIAMOND_ORE");
        world.blocks.put(feet.plus(2, -2, -2), "GOLD_ORE");
        world.blocks.put(feet.plus(0, -8, 0), "EMERALD_ORE");
        world.blocks.put(feet.plus(1, -1, 0), "COAL_ORE");
        world.blocks.put(feet.plus(-2, -1, 0), "LAPIS_ORE");
        world.loaded = block -> block.x() >= 0;
        use("geologist");
        server.pass(2);
        assertEquals(
                List.of(
                        "Valuable ore within 7 blocks: 2. The nearest:",
                        "- block.minecraft.gold_ore at 2 62 -2",
                        "- block.minecraft.diamond_ore at 0 57 0"),
                ana.chat.subList(1, ana.chat.size()));
    }
}
