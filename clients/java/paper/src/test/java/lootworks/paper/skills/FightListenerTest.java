package lootworks.paper.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import lootworks.v1.ActivateSkill;
import lootworks.v1.PotionCategory;
import lootworks.v1.SkillUsed;
import org.bukkit.Material;
import org.bukkit.attribute.Attribute;
import org.bukkit.attribute.AttributeModifier;
import org.bukkit.entity.Arrow;
import org.bukkit.entity.Pig;
import org.bukkit.event.entity.EntityBreedEvent;
import org.bukkit.event.entity.EntityDamageEvent.DamageCause;
import org.bukkit.inventory.ItemStack;
import org.bukkit.potion.PotionEffect;
import org.bukkit.potion.PotionEffectType;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"deprecation", "removal"})
class FightListenerTest extends WithSkills {
    private Pig pig() {
        return arena.spawn(at(8.5, 8.5), Pig.class);
    }

    private List<Double> bonuses(Attribute attribute) {
        return ana.getAttribute(attribute).getModifiers().stream()
                .map(AttributeModifier::getAmount)
                .toList();
    }

    @Test
    void meleeSkillsAddToHandsAndNotToArrows() {
        learn("BrutalStrength", 10);
        learn("Backstab", 5);
        assertEquals(12, melee(ana, pig(), 4).getDamage(), 1e-6);
        assertEquals(
                4,
                hit(arena.spawn(at(1, 1), Arrow.class), ana, pig(), DamageCause.PROJECTILE, 4)
                        .getDamage());
    }

    @Test
    void poisonBladePoisons() {
        learn("PoisonBlade", 34);
        ana.getInventory().setItemInMainHand(ItemStack.of(Material.IRON_SWORD));
        Pig pig = pig();
        melee(ana, pig, 1);
        assertEquals(1, pig.getPotionEffect(PotionEffectType.POISON).getAmplifier());
    }

    @Test
    void aShieldAndStoneSkinSoftenWhatTheyAreFor() {
        learn("ShieldWall", 10);
        learn("StoneSkin", 15);
        ana.getInventory().setItemInOffHand(ItemStack.of(Material.SHIELD));
        assertEquals(4, melee(pig(), ana, 8).getDamage());
        assertEquals(2, harm(ana, DamageCause.BLOCK_EXPLOSION, 8).getDamage());
        assertEquals(8, harm(ana, DamageCause.FALL, 8).getDamage());
        learn("LastStand", 10);
        assertEquals(9, harm(ana, DamageCause.FALL, 18).getDamage());
    }

    @Test
    void bonusesAreAttributesThatEndAtTheQuit() {
        use("WarCry", "", SkillUsed.newBuilder());
        learn("BattleFury", 2);
        Pig pig = pig();
        pig.setKiller(ana);
        death(pig);
        rig.pass(2);
        assertEquals(
                List.of(List.of(0.2), List.of(0.1)),
                List.of(bonuses(Attribute.ATTACK_DAMAGE), bonuses(Attribute.ATTACK_SPEED)));
        ana.disconnect();
        assertEquals(List.of(), bonuses(Attribute.ATTACK_DAMAGE));
    }

    @Test
    void anArrowEndsStealth() {
        use("Stealth", "", SkillUsed.newBuilder());
        assertTrue(ana.hasPotionEffect(PotionEffectType.INVISIBILITY));
        hit(arena.spawn(at(1, 1), Arrow.class), ana, pig(), DamageCause.PROJECTILE, 4);
        rig.pass(2);
        assertFalse(ana.hasPotionEffect(PotionEffectType.INVISIBILITY));
    }

    @Test
    void shadowStepTeleportsBehindTheTarget() {
        ana.aimedAt = pig();
        use("ShadowStep", "", SkillUsed.newBuilder());
        assertEquals(at(8.5, 7.5), ana.getLocation());
    }

    @Test
    void theHealerHealsPurifiesAndResurrects() {
        Fighter bo = join("Bo");
        bo.setHealth(5);
        bo.addPotionEffect(new PotionEffect(PotionEffectType.POISON, 600, 0));
        use("Heal", "Bo", SkillUsed.newBuilder().setHealth(8));
        assertEquals(13, bo.getHealth());
        use("Purify", "Bo", SkillUsed.newBuilder().addRemovedEffects("POISON"));
        assertEquals(
                PotionCategory.POTION_CATEGORY_HARMFUL,
                cluster.last(ActivateSkill.class)
                        .body()
                        .getScene()
                        .getPotionEffects(0)
                        .getCategory());
        assertFalse(bo.hasPotionEffect(PotionEffectType.POISON));
        bo.setHealth(0);
        use("Resurrection", "Bo", SkillUsed.newBuilder().setHealth(14));
        assertEquals(List.of(false, 14.0), List.of(bo.isDead(), bo.getHealth()));
    }

    @Test
    void rancherLeavesOutWhatAnAnimalHeld() {
        learn("Rancher", 1);
        Pig pig = pig();
        pig.getEquipment().setItemInMainHand(ItemStack.of(Material.DIAMOND));
        pig.setKiller(ana);
        death(pig, ItemStack.of(Material.PORKCHOP), ItemStack.of(Material.DIAMOND));
        assertEquals(List.of("Rancher [PORKCHOP]"), rolls());
    }

    @Test
    void theYoungStartOlder() {
        learn("AnimalBreeder", 2);
        Pig young = pig();
        young.setAge(-24_000);
        fire(new EntityBreedEvent(young, pig(), pig(), ana, ItemStack.of(Material.CARROT), 1));
        assertEquals(-22_800, young.getAge());
    }
}
