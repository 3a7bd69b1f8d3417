package lootworks.minestom;

import java.util.HashMap;
import java.util.Map;
import net.kyori.adventure.text.Component;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.event.player.PlayerEntityInteractEvent;
import net.minestom.server.instance.block.Block;

/** The NPCs and the crates around the place where players arrive. A right click uses one. */
final class Plaza {
    private final Server server;
    private final Map<Entity, String> npcActions = new HashMap<>();
    private final Map<BlockVec, String> crates = new HashMap<>();

    Plaza(Server server) {
        this.server = server;
    }

    void build() {
        npc("Enchanter", -3, "enchanter");
        npc("Scrapper", -1, "scrapper");
        npc("Repairman", 1, "repairman");
        npc("Unbinder", 3, "unbinder");
        npc("Crates", 5, "crate menu");
        crate("vote", 0, Block.CHEST);
        crate("relic", -2, Block.ENDER_CHEST);
        crate("daily", 2, Block.BARREL);
        server.visitors()
                .on(server.phases().plugin(), PlayerEntityInteractEvent.class, this::usedNpc);
        server.visitors()
                .on(server.phases().plugin(), PlayerBlockInteractEvent.class, this::usedCrate);
        server.phases()
                .vanilla()
                .addListener(
                        Sessions.Entered.class,
                        event ->
                                event.getPlayer()
                                        .sendMessage(
                                                "Welcome to server "
                                                        + server.settings().id()
                                                        + ". Get around with /warp and /server."));
    }

    private void npc(String name, int z, String action) {
        Entity villager = new Entity(EntityType.VILLAGER);
        villager.set(DataComponents.CUSTOM_NAME, Component.text(name));
        villager.setCustomNameVisible(true);
        villager.setNoGravity(true);
        villager.setInstance(server.town(), new Pos(-3.5, Town.GROUND, z - 0.5, -90, 0));
        npcActions.put(villager, action);
    }

    private void crate(String id, int x, Block block) {
        BlockVec place = new BlockVec(x, Town.GROUND, -4);
        server.town().setBlock(place, block.withProperty("facing", "south"));
        Props.label(Component.text(id)).setInstance(server.town(), place.add(0.5, 1.2, 0.5));
        crates.put(place, id);
    }

    private void usedNpc(MinestomPlayer player, PlayerEntityInteractEvent event) {
        String action = npcActions.get(event.getTarget());
        if (action != null && event.getHand() == PlayerHand.MAIN) {
            server.plugin().actions().run(player, action);
        }
    }

    /** A player who sneaks gets the crate's preview. */
    private void usedCrate(MinestomPlayer player, PlayerBlockInteractEvent event) {
        String crate = crates.get(event.getBlockPosition());
        if (crate != null && event.getHand() == PlayerHand.MAIN) {
            event.setBlockingItemUse(true);
            server.plugin()
                    .actions()
                    .run(player, (player.isSneaking() ? "crate preview " : "crate open ") + crate);
        }
    }
}
