package lootworks.paper.skills;

import java.util.Optional;
import lootworks.paper.LootworksPaper;
import lootworks.paper.PaperItem;
import lootworks.paper.PaperPlayer;
import lootworks.paper.Places;
import lootworks.plugin.skills.Alchemy;
import lootworks.plugin.skills.SkillSystem;
import org.bukkit.Material;
import org.bukkit.entity.AreaEffectCloud;
import org.bukkit.entity.Player;
import org.bukkit.entity.Projectile;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.block.BrewingStartEvent;
import org.bukkit.event.entity.LingeringPotionSplashEvent;
import org.bukkit.event.entity.PotionSplashEvent;
import org.bukkit.event.inventory.BrewEvent;
import org.bukkit.event.inventory.InventoryClickEvent;
import org.bukkit.event.inventory.InventoryDragEvent;
import org.bukkit.event.inventory.InventoryInteractEvent;
import org.bukkit.event.player.PlayerItemConsumeEvent;
import org.bukkit.inventory.BrewerInventory;

/** Tells the skills of potions that are brewed, thrown and drunk. */
record PotionListener(LootworksPaper plugin, SkillSystem skills) implements Listener {
    private Optional<PaperPlayer> thrower(Projectile potion) {
        return potion.getShooter() instanceof Player player
                ? plugin.visit(player)
                : Optional.empty();
    }

    @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
    public void onSplash(PotionSplashEvent event) {
        thrower(event.getEntity())
                .ifPresent(
                        thrower ->
                                event.getAffectedEntities()
                                        .forEach(
                                                creature ->
                                                        event.setIntensity(
                                                                creature,
                                                                skills.alchemy()
                                                                        .intensity(
                                                                                thrower,
                                                                                event.getIntensity(
                                                                                        creature)))));
    }

    @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
    public void onCloud(LingeringPotionSplashEvent event) {
        AreaEffectCloud cloud = event.getAreaEffectCloud();
        Alchemy.Cloud before = new Alchemy.Cloud(cloud.getRadius(), cloud.getDuration());
        thrower(event.getEntity())
                .map(thrower -> skills.alchemy().cloud(thrower, before))
                .filter(after -> !after.equals(before) && after.ticks() > 0)
                .ifPresent(
                        after -> {
                            cloud.setRadius((float) after.radiusBlocks());
                            cloud.setDuration(after.ticks());
                            // A cloud shrinks to nothing over its life.
                            cloud.setRadiusPerTick((float) -after.radiusBlocks() / after.ticks());
                        });
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onDrink(PlayerItemConsumeEvent event) {
        // The game applies the potion after this event.
        PaperItem.of(event.getItem())
                .filter(item -> item.material().equals("POTION"))
                .ifPresent(
                        potion ->
                                plugin.visit(event.getPlayer())
                                        .ifPresent(
                                                player ->
                                                        player.scheduler()
                                                                .later(
                                                                        1,
                                                                        () ->
                                                                                skills.alchemy()
                                                                                        .drank(
                                                                                                player,
                                                                                                potion))));
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onClick(InventoryClickEvent event) {
        tend(event);
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onDrag(InventoryDragEvent event) {
        tend(event);
    }

    private void tend(InventoryInteractEvent event) {
        if (event.getInventory() instanceof BrewerInventory inventory
                && inventory.getHolder() != null) {
            plugin.visit(event.getWhoClicked())
                    .ifPresent(
                            player ->
                                    skills.alchemy()
                                            .tended(
                                                    player,
                                                    Places.of(inventory.getHolder().getBlock())));
        }
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onPlace(BlockPlaceEvent event) {
        if (event.getBlock().getType() == Material.BREWING_STAND) {
            skills.alchemy().standPlaced(Places.of(event.getBlock()));
        }
    }

    @EventHandler(priority = EventPriority.HIGHEST)
    public void onBrewStart(BrewingStartEvent event) {
        int ticks = skills.alchemy().brewTicks(Places.of(event.getBlock()), event.getBrewingTime());
        if (ticks != event.getBrewingTime()) {
            event.setRecipeBrewTime(ticks);
            event.setBrewingTime(ticks);
        }
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onBrewed(BrewEvent event) {
        PaperItem.of(event.getContents().getIngredient())
                .ifPresent(
                        ingredient ->
                                skills.alchemy().brewed(Places.of(event.getBlock()), ingredient));
    }
}
