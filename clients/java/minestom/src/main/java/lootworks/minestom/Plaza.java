package lootworks.minestom;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import net.kyori.adventure.text.Component;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;

/** The NPCs and the crates around the place where players arrive. */
final class Plaza {
    private record Npc(String name, int z, String action) {
        /** It is the same at every start, because bindings.yml names it. */
        UUID id() {
            return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
        }
    }

    private record Crate(String id, int x, Block block) {
        BlockVec place() {
            return new BlockVec(x, Town.GROUND, -3);
        }
    }

    private static final List<Npc> NPCS =
            List.of(
                    new Npc("Enchanter", -2, "enchanter"),
                    new Npc("Scrapper", -1, "scrapper"),
                    new Npc("Repairman", 0, "repairman"),
                    new Npc("Unbinder", 1, "unbinder"),
                    new Npc("Crates", 2, "crate menu"));

    private static final List<Crate> CRATES =
            List.of(
                    new Crate("relic", -2, Block.ENDER_CHEST),
                    new Crate("vote", 0, Block.CHEST),
                    new Crate("daily", 2, Block.BARREL));

    private Plaza() {}

    /** Returns what an admin's "/lootworks bind" on each of them would write to bindings.yml. */
    static Map<String, String> bindings() {
        Map<String, String> actions = new TreeMap<>();
        NPCS.forEach(npc -> actions.put("entity " + npc.id(), npc.action()));
        for (Crate crate : CRATES) {
            BlockVec at = crate.place();
            actions.put(
                    "block "
                            + Town.NAME
                            + " "
                            + at.blockX()
                            + " "
                            + at.blockY()
                            + " "
                            + at.blockZ(),
                    "crate open " + crate.id());
        }
        return actions;
    }

    static void build(Instance town) {
        for (Npc npc : NPCS) {
            Entity villager = new Entity(EntityType.VILLAGER, npc.id());
            villager.set(DataComponents.CUSTOM_NAME, Component.text(npc.name()));
            villager.setCustomNameVisible(true);
            villager.setNoGravity(true);
            villager.setInstance(town, new Pos(-2, Town.GROUND, 0.5 + 1.25 * npc.z(), -90, 0));
        }
        for (Crate crate : CRATES) {
            town.setBlock(crate.place(), crate.block().withProperty("facing", "south"));
            Props.label(Component.text(crate.id()))
                    .setInstance(town, crate.place().add(0.5, 1.2, 0.5));
        }
    }
}
