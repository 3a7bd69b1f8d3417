package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.world.Effect;
import lootworks.v1.SkillPotionEffect;
import lootworks.v1.SkillUsed;
import org.junit.jupiter.api.Test;

class AlchemistTest extends SkillRig {
    private static final Effect SPEED = new Effect("SPEED", 0, 1000);
    private static final Effect POISON = new Effect("POISON", 0, 1000);

    @Test
    void splashExpertStrengthensSplashesAndCloudsUpToTheirCaps() {
        learn("SplashExpert", 10);
        assertEquals(0.6, skills.alchemy().intensity(ana, 0.4), CLOSE);
        assertEquals(1, skills.alchemy().intensity(ana, 0.9));
        assertEquals(0, skills.alchemy().intensity(ana, 0));
        assertEquals(
                new Alchemy.Cloud(3, 900), skills.alchemy().cloud(ana, new Alchemy.Cloud(2, 600)));
        assertEquals(
                new Alchemy.Cloud(4.5, 900),
                skills.alchemy().cloud(ana, new Alchemy.Cloud(4, 600)));
    }

    @Test
    void efficientBrewingNeedsTheStandsBrewerToBeHere() {
        learn("EfficientBrewing", 5);
        assertEquals(400, skills.alchemy().brewTicks(BLOCK, 400));
        skills.alchemy().tended(ana, BLOCK);
        assertEquals(280, skills.alchemy().brewTicks(BLOCK, 400));
        assertEquals(100, skills.alchemy().brewTicks(BLOCK, 110));
        server.quit(ana);
        assertEquals(400, skills.alchemy().brewTicks(BLOCK, 400));
    }

    @Test
    void reagentSaverRollsForOneIngredientOfItsBrewersStand() {
        learn("ReagentSaver", 1);
        GameItem warts = FakeItem.of("NETHER_WART").withAmount(64);
        skills.alchemy().tended(ana, BLOCK);
        skills.alchemy().brewed(BLOCK, warts);
        skills.alchemy().standPlaced(BLOCK);
        skills.alchemy().brewed(BLOCK, warts);
        assertEquals(List.of("ReagentSaver  [1 NETHER_WART]"), rolls());
    }

    private void drink(Effect... effects) {
        Stream.of(effects).forEach(body::addEffect);
        skills.alchemy().drank(ana, world.potion(effects));
    }

    @Test
    void potionMasteryImprovesBeneficialEffectsOnly() {
        learn("PotionMastery", 3);
        drink(SPEED, POISON);
        assertEquals(List.of(new Effect("SPEED", 2, 1150), POISON), body.effects());
    }

    @Test
    void aMasteredPotionBecomesAnOrdinaryOneWhenTheGroupIsDeselected() {
        learn("PotionMastery", 3);
        drink(SPEED);
        body.age(100);
        clickDeselect("Alchemist");
        assertEquals(List.of(new Effect("SPEED", 0, 900)), body.effects());
    }

    private SkillUsed.Builder extension() {
        return used().addExtendedEffects(
                        SkillPotionEffect.newBuilder().setType("SPEED").setDurationTicks(1500));
    }

    @Test
    void durationExtenderSplitsExtendsAndMarksOneBottle() {
        learn("DurationExtender", 5);
        GameItem potion = world.potion(SPEED, POISON);
        ana.inventory.put(0, potion.withAmount(3));
        ana.type("s extendduration");
        answer(extension());
        assertEquals(potion.withAmount(2), ana.inventory.get(0));
        assertEquals(1, ana.inventory.get(1).amount());
        assertEquals(
                List.of(new Effect("SPEED", 0, 1500), POISON),
                world.effectsOf(ana.inventory.get(1)));

        ana.heldSlot = 1;
        ana.type("s extendduration");
        assertEquals("Hold a potion that has not been extended.", lastLine(ana));
    }

    @Test
    void aStrongBottleThatIsSwappedInDoesNotGetAWeakOnesDuration() {
        learn("DurationExtender", 5);
        ana.inventory.put(0, world.potion(SPEED));
        ana.type("s extendduration");
        GameItem strong = world.potion(new Effect("SPEED", 1, 100));
        ana.inventory.put(0, strong);
        answer(extension());
        assertEquals(Map.of(0, strong), ana.inventory);
        assertCancelled();
    }

    @Test
    void aBottleThatIsThrownAwayIsNotCopied() {
        learn("DurationExtender", 5);
        ana.inventory.put(0, world.potion(SPEED));
        ana.type("s extendduration");
        ana.inventory.clear();
        answer(extension());
        assertEquals(Map.of(), ana.inventory);
        assertCancelled();
    }
}
