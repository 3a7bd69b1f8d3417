package lootworks.paper.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lootworks.v1.ActivateSkill;
import lootworks.v1.SkillPotionEffect;
import lootworks.v1.SkillUsed;
import org.bukkit.Material;
import org.bukkit.NamespacedKey;
import org.bukkit.block.Block;
import org.bukkit.block.BrewingStand;
import org.bukkit.entity.AreaEffectCloud;
import org.bukkit.entity.SplashPotion;
import org.bukkit.event.block.BrewingStartEvent;
import org.bukkit.event.entity.LingeringPotionSplashEvent;
import org.bukkit.event.entity.PotionSplashEvent;
import org.bukkit.event.inventory.BrewEvent;
import org.bukkit.event.inventory.ClickType;
import org.bukkit.event.inventory.InventoryAction;
import org.bukkit.event.inventory.InventoryClickEvent;
import org.bukkit.event.inventory.InventoryType;
import org.bukkit.event.player.PlayerItemConsumeEvent;
import org.bukkit.inventory.BrewerInventory;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.meta.PotionMeta;
import org.bukkit.potion.PotionEffect;
import org.bukkit.potion.PotionEffectType;
import org.bukkit.potion.PotionType;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"deprecation", "removal"})
class PotionListenerTest extends WithSkills {
    private static ItemStack swiftness() {
        ItemStack potion = ItemStack.of(Material.POTION);
        potion.editMeta(PotionMeta.class, meta -> meta.setBasePotionType(PotionType.SWIFTNESS));
        return potion;
    }

    @Test
    void splashesAndCloudsAreStronger() {
        learn("SplashExpert", 10);
        SplashPotion potion = arena.spawn(at(1, 1), SplashPotion.class);
        potion.setShooter(ana);
        assertEquals(
                0.75,
                fire(new PotionSplashEvent(potion, new HashMap<>(Map.of(ana, 0.5))))
                        .getIntensity(ana));
        AreaEffectCloud cloud = arena.spawn(at(1, 1), AreaEffectCloud.class);
        cloud.setRadius(3);
        cloud.setDuration(600);
        fire(new LingeringPotionSplashEvent(potion, cloud));
        assertEquals(
                List.of(4.5f, 900, -4.5f / 900),
                List.of(cloud.getRadius(), cloud.getDuration(), cloud.getRadiusPerTick()));
    }

    @Test
    void aDrunkPotionIsMastered() {
        learn("PotionMastery", 4);
        fire(new PlayerItemConsumeEvent(ana, swiftness(), EquipmentSlot.HAND));
        rig.pass(1);
        PotionEffect speed = ana.getPotionEffect(PotionEffectType.SPEED);
        assertEquals(2, speed.getAmplifier());
        assertEquals(4320, speed.getDuration(), 1);
    }

    @Test
    void anExtendedBottleKeepsItsTypeAndIsMarked() {
        ana.getInventory().setItemInMainHand(swiftness());
        use(
                "DurationExtender",
                "",
                SkillUsed.newBuilder()
                        .addExtendedEffects(
                                SkillPotionEffect.newBuilder()
                                        .setType("SPEED")
                                        .setDurationTicks(5040)));
        assertEquals(
                3600,
                cluster.last(ActivateSkill.class)
                        .body()
                        .getScene()
                        .getPotionEffects(0)
                        .getDurationTicks());
        PotionMeta meta = (PotionMeta) ana.getInventory().getItemInMainHand().getItemMeta();
        assertEquals(PotionType.SWIFTNESS, meta.getBasePotionType());
        assertEquals(5040, meta.getCustomEffects().getFirst().getDuration());
        assertTrue(
                meta.getPersistentDataContainer().has(new NamespacedKey("lootworks", "extended")));
    }

    @Test
    void whoeverClicksInAStandBrewsFasterAndMayKeepAnIngredient() {
        learn("EfficientBrewing", 10);
        learn("ReagentSaver", 1);
        Block block = arena.getBlockAt(0, 10, 0);
        block.setType(Material.BREWING_STAND);
        BrewerInventory inventory = ((BrewingStand) block.getState()).getInventory();
        ItemStack wart = ItemStack.of(Material.NETHER_WART, 5);
        inventory.setIngredient(wart);
        assertEquals(400, fire(new BrewingStartEvent(block, wart, 400)).getBrewingTime());

        fire(
                new InventoryClickEvent(
                        ana.openInventory(inventory),
                        InventoryType.SlotType.FUEL,
                        3,
                        ClickType.LEFT,
                        InventoryAction.PLACE_ALL));
        assertEquals(160, fire(new BrewingStartEvent(block, wart, 400)).getBrewingTime());
        fire(new BrewEvent(block, inventory, List.of(), 1));
        assertEquals(List.of("ReagentSaver [NETHER_WART]"), rolls());
    }
}
