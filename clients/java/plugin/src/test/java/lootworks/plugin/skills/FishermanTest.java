package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.platform.GameItem;
import lootworks.v1.Good;
import lootworks.v1.Item;
import lootworks.v1.RollSkillDrops;
import lootworks.v1.SkillCondition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FishermanTest extends SkillRig {
    private static final GameItem COD = FakeItem.of("COD");
    private static final GameItem SADDLE = FakeItem.of("SADDLE");

    private GameItem reel(GameItem item, boolean fromLoot, String biome) {
        return skills.fishing()
                .caught(ana, new Fishing.Catch(item, fromLoot, biome), () -> Optional.of(SADDLE));
    }

    @ParameterizedTest
    @CsvSource({"600, 300", "30, 20", "10, 10"})
    void quickCatchShortensTheWaitDownToItsLeast(int ticks, int shorter) {
        learn("QuickCatch", 10);
        assertEquals(shorter, skills.fishing().waitTicks(ana, ticks));
    }

    @Test
    void treasureHunterSwapsByItsChance() {
        learn("TreasureHunter", 5);
        world.dice = 0.1;
        assertEquals(COD, reel(COD, true, "RIVER"));
        world.dice = 0.099;
        assertEquals(SADDLE, reel(COD, true, "RIVER"));
        assertEquals(List.of("TreasureHunter"), reports());
    }

    @Test
    void deepSeaAnglerSwapsInDeepOceansOnly() {
        learn("DeepSeaAngler", 10);
        world.dice = 0.49;
        assertEquals(COD, reel(COD, true, "OCEAN"));
        assertEquals(SADDLE, reel(COD, true, "DEEP_COLD_OCEAN"));
        assertEquals(List.of("DeepSeaAngler"), reports());
    }

    @Test
    void luckyCatchRollsForWhatWasCaught() {
        learn("LuckyCatch", 1);
        reel(FakeItem.of("BOW").withDamage(7).withEnchantments(Map.of("power", 3)), true, "RIVER");
        assertEquals(List.of("LuckyCatch  [1 BOW]"), rolls());
        RollSkillDrops roll = cluster.last(RollSkillDrops.class).body();
        assertEquals(
                List.of(SkillCondition.SKILL_CONDITION_FROM_FISHING_LOOT),
                roll.getScene().getConditionsList());
        assertEquals(7, roll.getDrops(0).getDurability().getDamage());
        assertEquals(3, roll.getDrops(0).getEnchantments(0).getLevel());
    }

    @Test
    void aHookedItemOrAnotherPluginsCatchIsNeitherCopiedNorSwapped() {
        learn("LuckyCatch", 10);
        learn("TreasureHunter", 10);
        world.dice = 0;
        GameItem dropped = FakeItem.of("COD").withAmount(64);
        GameItem custom = FakeItem.of("COD").withTag("fish:weight", 12);
        assertEquals(dropped, reel(dropped, false, "RIVER"));
        assertEquals(custom, reel(custom, true, "RIVER"));
        assertEquals(List.of(), rolls());
    }

    @Test
    void netFishingNeedsACastRodAndLeavesItsHaulToTheMailbox() {
        learn("NetFishing", 1);
        ana.type("s netfish");
        assertEquals("Cast your line first.", lastLine(ana));
        body.rodCast = true;
        ana.type("s netfish");
        Good cod =
                Good.newBuilder()
                        .setItem(Item.newBuilder().setMaterial("COD").setAmount(1))
                        .build();
        answer(used().clearActivationId().addLoot(cod).addLoot(cod));
        assertEquals("Your net hauls in 2 catches.", lastLine(ana));
        assertEquals(Map.of(), ana.inventory);
    }
}
