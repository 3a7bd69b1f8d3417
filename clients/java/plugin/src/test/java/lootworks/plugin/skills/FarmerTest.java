package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.platform.GameItem;
import org.junit.jupiter.api.Test;

class FarmerTest extends SkillRig {
    private static Farming.Crop wheat(int age) {
        return new Farming.Crop(BLOCK, "WHEAT", age, 7);
    }

    @Test
    void greenThumbSpeedsUpOnlyWhatItsOwnerPlantedWithIt() {
        skills.farming().planted(ana, wheat(0));
        learn("GreenThumb", 2);
        assertEquals(1, skills.farming().grew(wheat(1)));
        skills.farming().planted(ana, wheat(0));
        assertEquals(3, skills.farming().grew(wheat(1)));
        assertEquals(7, skills.farming().grew(wheat(6)));
        skills.farming().planted(server.join("Bo"), wheat(0));
        assertEquals(1, skills.farming().grew(wheat(1)));
    }

    @Test
    void bountifulHarvestRollsForMatureCropsOnly() {
        learn("BountifulHarvest", 1);
        Supplier<List<GameItem>> drops =
                () -> List.of(FakeItem.of("WHEAT"), FakeItem.of("WHEAT_SEEDS").withAmount(3));
        skills.farming().harvested(ana, wheat(6), drops);
        skills.farming().harvested(ana, new Farming.Crop(BLOCK, "SUGAR_CANE", 15, 15), drops);
        skills.farming().harvested(ana, wheat(7), drops);
        assertEquals(List.of("BountifulHarvest WHEAT [1 WHEAT, 3 WHEAT_SEEDS]"), rolls());
    }

    @Test
    void animalBreederGivesAHeadStart() {
        assertEquals(0, skills.farming().headStartTicks(ana));
        learn("AnimalBreeder", 3);
        assertEquals(1800, skills.farming().headStartTicks(ana));
    }

    @Test
    void rancherRollsForAnAnimalsOwnLoot() {
        learn("Rancher", 1);
        skills.farming()
                .slaughtered(ana, "COW", List.of(FakeItem.of("BEEF").withAmount(2)), List.of());
        assertEquals(List.of("Rancher COW [2 BEEF]"), rolls());
    }

    @Test
    void rancherCopiesNothingThatADonkeyCarriedEvenIfItLooksLikeLoot() {
        learn("Rancher", 10);
        List<GameItem> cargo =
                List.of(
                        FakeItem.of("SADDLE"),
                        FakeItem.of("DIAMOND").withAmount(64),
                        FakeItem.of("LEATHER").withAmount(64));
        skills.farming().slaughtered(ana, "DONKEY", cargo, cargo);
        assertEquals(List.of(), rolls());
    }

    @Test
    void fertilizerAddsItsStagesAndIsFreeInCreative() {
        assertEquals(Optional.empty(), skills.farming().fertilize(ana, wheat(1), 1));
        learn("Fertilizer", 4);
        assertEquals(
                Optional.of(new Farming.Fertilized(5, 1)),
                skills.farming().fertilize(ana, wheat(1), 1));
        assertEquals(Optional.empty(), skills.farming().fertilize(ana, wheat(7), 1));
        ana.creative = true;
        assertEquals(
                Optional.of(new Farming.Fertilized(7, 0)),
                skills.farming().fertilize(ana, wheat(5), 1));
    }
}
