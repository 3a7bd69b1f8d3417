package lootworks.paper.bosses;

import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.paper.LootworksPaper;
import lootworks.paper.PaperItem;
import lootworks.paper.PaperPlayer;
import lootworks.paper.Places;
import lootworks.paper.world.PaperWorld;
import lootworks.plugin.bosses.Body;
import lootworks.plugin.bosses.BodyPlan;
import lootworks.plugin.bosses.BossEvent;
import lootworks.plugin.bosses.BossFights;
import lootworks.plugin.bosses.BossWorld;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import net.kyori.adventure.audience.Audience;
import net.kyori.adventure.text.Component;
import org.bukkit.Bukkit;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.attribute.Attribute;
import org.bukkit.attribute.AttributeInstance;
import org.bukkit.block.data.BlockData;
import org.bukkit.entity.Ageable;
import org.bukkit.entity.Entity;
import org.bukkit.entity.EntityType;
import org.bukkit.entity.Mob;
import org.bukkit.entity.Slime;
import org.bukkit.event.Event;
import org.bukkit.inventory.EquipmentSlot;

/** Gives the core's bosses their bodies, blocks and bars on Paper and Folia. */
public final class PaperBosses extends PaperWorld implements BossWorld {
    private static final long KEEP_LOADED_TICKS = 200;

    private final LootworksPaper plugin;
    private final Map<UUID, PaperBody> bodies = new ConcurrentHashMap<>();

    private PaperBosses(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    /** Returns the subsystem, through which other plugins can start a boss. */
    public static BossFights install(LootworksPaper plugin) throws IOException {
        PaperBosses world = new PaperBosses(plugin);
        plugin.listen(new BodyListener(world.bodies));
        return plugin.core().add(new BossFights(plugin.core(), world));
    }

    @Override
    public CompletableFuture<Boolean> load(Place place) {
        if (Bukkit.getWorld(place.world()) == null) {
            return CompletableFuture.completedFuture(false);
        }
        Location at = Places.location(place);
        return at.getWorld()
                .getChunkAtAsync(at)
                .thenApply(
                        chunk -> {
                            if (chunk.addPluginChunkTicket(plugin)) {
                                plugin.platform()
                                        .at(place)
                                        .later(
                                                KEEP_LOADED_TICKS,
                                                () -> chunk.removePluginChunkTicket(plugin));
                            }
                            return true;
                        });
    }

    @Override
    public Body spawn(BodyPlan plan, Place place, Body.Listener listener) {
        Class<? extends Entity> type = EntityType.valueOf(plan.entity()).getEntityClass();
        if (type == null || !Mob.class.isAssignableFrom(type)) {
            throw new IllegalArgumentException(plan.entity() + " is not a mob.");
        }
        Location at = Places.location(place);
        // The game would otherwise draw equipment, a size or a rider for it.
        Mob mob =
                at.getWorld()
                        .spawn(at, type.asSubclass(Mob.class), false, born -> shape(born, plan));
        if (!mob.isValid()) {
            throw new IllegalArgumentException("Another plugin kept it from spawning.");
        }
        PaperBody body =
                new PaperBody(plugin, mob, listener, () -> bodies.remove(mob.getUniqueId()));
        bodies.put(mob.getUniqueId(), body);
        return body;
    }

    private void shape(Mob mob, BodyPlan plan) {
        mob.setPersistent(false);
        mob.setRemoveWhenFarAway(false);
        mob.setCanPickupItems(false);
        mob.setAI(plan.moves());
        if (mob instanceof Slime slime) {
            // The smallest size cannot hurt. Setting a size resets the health, so it comes first.
            slime.setSize(2);
        }
        if (mob instanceof Ageable young && plan.baby()) {
            young.setBaby();
        }
        if (!plan.name().equals(Component.empty())) {
            mob.customName(plan.name());
            mob.setCustomNameVisible(true);
        }
        plan.equipment()
                .forEach(
                        (slot, item) -> {
                            mob.getEquipment().setItem(slotOf(slot), PaperItem.stackOf(item));
                            mob.getEquipment().setDropChance(slotOf(slot), 0);
                        });
        if (plan.scale() != 1) {
            mob.getAttribute(Attribute.SCALE).setBaseValue(plan.scale());
        }
        plan.speed()
                .ifPresent(speed -> mob.getAttribute(Attribute.MOVEMENT_SPEED).setBaseValue(speed));
        AttributeInstance health = mob.getAttribute(Attribute.MAX_HEALTH);
        health.setBaseValue(plan.maxHealth());
        mob.setHealth(health.getValue());
        if (health.getValue() < plan.maxHealth()) {
            plugin.getSLF4JLogger()
                    .warn(
                            "A boss has {} health, and this server shows at most {}. Make settings.attribute.maxHealth.max in spigot.yml match maxHealth in boss.yml.",
                            plan.maxHealth(),
                            health.getValue());
        }
    }

    private static EquipmentSlot slotOf(BodyPlan.Slot slot) {
        return slot == BodyPlan.Slot.MAIN_HAND
                ? EquipmentSlot.HAND
                : EquipmentSlot.valueOf(slot.name());
    }

    @Override
    public void setBlock(BlockPos block, String state) {
        BlockData data = Bukkit.createBlockData(state);
        // Only a liquid updates its neighbours, so that it flows and nothing else falls or pops
        // off.
        Places.block(block)
                .setBlockData(
                        data,
                        data.getMaterial() == Material.WATER
                                || data.getMaterial() == Material.LAVA);
    }

    @Override
    public Audience audience(GamePlayer player) {
        return ((PaperPlayer) player).bukkit();
    }

    @Override
    public void publish(BossEvent event) {
        Event published =
                switch (event) {
                    case BossEvent.Appeared appeared -> new BossAppearEvent(appeared);
                    case BossEvent.PhaseSwitched switched -> new ElitePhaseSwitchEvent(switched);
                    case BossEvent.Announced announced -> new BossAnnouncementEvent(announced);
                };
        published.callEvent();
    }
}
