package lootworks.minestom.skills;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import lootworks.minestom.MinestomItem;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.minestom.Sessions;
import lootworks.minestom.world.Vanilla;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.skills.Fishing;
import lootworks.plugin.skills.SkillSystem;
import net.kyori.adventure.text.Component;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.ItemEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.metadata.other.FishingHookMeta;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerChangeHeldSlotEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.tag.Tag;

/**
 * Fishing. The line lands on the water that the player looks at, and a fish that bites stays on.
 */
record Rods(Server server, SkillSystem skills) {
    private static final Tag<Entity> BOBBER = Tag.Transient("bobber");
    private static final int REACH_BLOCKS = 16;
    private static final int WAIT_TICKS = 50;
    private static final List<Material> FISH =
            List.of(Material.COD, Material.COD, Material.SALMON, Material.PUFFERFISH);
    private static final List<Material> TREASURE =
            List.of(Material.NAME_TAG, Material.SADDLE, Material.NAUTILUS_SHELL);

    void listen() {
        EventNode<Event> events = server.phases().vanilla();
        server.visitors()
                .on(
                        events,
                        PlayerUseItemEvent.class,
                        (player, event) -> {
                            if (event.getItemStack().material().equals(Material.FISHING_ROD)) {
                                takeBobber(player.player())
                                        .ifPresentOrElse(
                                                bobber -> reel(player, bobber), () -> cast(player));
                            }
                        });
        events.addListener(PlayerChangeHeldSlotEvent.class, event -> takeBobber(event.getPlayer()));
        events.addListener(Sessions.Leaving.class, event -> takeBobber(event.getPlayer()));
    }

    static boolean isCast(Player player) {
        return player.hasTag(BOBBER);
    }

    private static Optional<Entity> takeBobber(Player player) {
        Optional<Entity> bobber = Optional.ofNullable(player.getAndSetTag(BOBBER, null));
        bobber.ifPresent(Entity::remove);
        return bobber;
    }

    private void cast(MinestomPlayer angler) {
        Player player = angler.player();
        Point water = player.getTargetBlockPosition(REACH_BLOCKS);
        if (water == null || !server.town().getBlock(water).compare(Block.WATER)) {
            angler.actionBar(Component.text("Look at water to cast."));
            return;
        }
        Entity bobber = new Entity(EntityType.FISHING_BOBBER);
        FishingHookMeta hook = (FishingHookMeta) bobber.getEntityMeta();
        hook.setOwnerEntity(player);
        bobber.setNoGravity(true);
        bobber.setInstance(server.town(), water.add(0.5, 0.9, 0.5));
        player.setTag(BOBBER, bobber);
        int ticks = skills.fishing().waitTicks(angler, WAIT_TICKS);
        angler.actionBar(Component.text("A fish will bite in " + ticks + " ticks."));
        angler.later(
                ticks,
                () -> {
                    if (!bobber.isRemoved()) {
                        hook.setCatchable(true);
                        angler.actionBar(Component.text("A fish bites!"));
                        angler.playSound("entity.fishing_bobber.splash", 1);
                    }
                });
    }

    private void reel(MinestomPlayer angler, Entity bobber) {
        Pos place = bobber.getPosition();
        Optional<ItemEntity> hooked =
                server.town().getNearbyEntities(place, 2).stream()
                        .filter(entity -> entity instanceof ItemEntity && !entity.isRemoved())
                        .map(ItemEntity.class::cast)
                        .findFirst();
        if (hooked.isEmpty() && !((FishingHookMeta) bobber.getEntityMeta()).isCatchable()) {
            return;
        }
        Chunk chunk = server.town().getChunkAt(place);
        String biome = Places.bukkitName(Vanilla.reading(chunk, () -> chunk.getBiome(place)).key());
        GameItem item =
                hooked.<GameItem>map(entity -> new MinestomItem(entity.getItemStack()))
                        .orElseGet(() -> anyOf(FISH));
        GameItem landed =
                skills.fishing()
                        .caught(
                                angler,
                                new Fishing.Catch(item, hooked.isEmpty(), biome),
                                () -> Optional.of(anyOf(TREASURE)));
        // A hooked item is only pulled near, so that the rules for picking things up still hold.
        hooked.ifPresentOrElse(
                entity -> entity.teleport(angler.player().getPosition()),
                () -> angler.give(landed));
    }

    private static GameItem anyOf(List<Material> materials) {
        return new MinestomItem(
                ItemStack.of(materials.get(ThreadLocalRandom.current().nextInt(materials.size()))));
    }
}
