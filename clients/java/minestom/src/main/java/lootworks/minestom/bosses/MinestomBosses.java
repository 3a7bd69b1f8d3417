package lootworks.minestom.bosses;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.minestom.Town;
import lootworks.minestom.world.Vanilla;
import lootworks.plugin.bosses.Body;
import lootworks.plugin.bosses.BodyPlan;
import lootworks.plugin.bosses.BossFights;
import lootworks.plugin.bosses.BossWorld;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import net.kyori.adventure.audience.Audience;
import net.minestom.server.entity.EntityType;
import net.minestom.server.event.entity.EntityDamageEvent;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;

/** Gives the plugin's bosses their bodies, blocks and bars on this server. */
public final class MinestomBosses implements BossWorld {
    private final InstanceContainer town;

    private MinestomBosses(Server server) {
        town = server.town();
    }

    /** Call it after the skills are installed, so that a boss sees the damage that they add. */
    public static void install(Server server) throws IOException {
        server.plugin().add(new BossFights(server.plugin(), new MinestomBosses(server)));
        server.phases()
                .plugin()
                .addListener(
                        EntityDamageEvent.class,
                        event -> {
                            if (event.getEntity() instanceof BossMob mob) {
                                event.setCancelled(!mob.takes(event.getDamage()));
                            }
                        });
    }

    @Override
    public boolean isLoaded(BlockPos block) {
        return Vanilla.isLoaded(town, block);
    }

    @Override
    public CompletableFuture<Boolean> load(Place place) {
        return place.world().equals(Town.NAME)
                ? town.loadChunk(Places.pos(place)).thenApply(_ -> true)
                : CompletableFuture.completedFuture(false);
    }

    @Override
    public Body spawn(BodyPlan plan, Place place, Body.Listener listener) {
        EntityType type = EntityType.fromKey(Places.key(plan.entity()));
        if (type == null) {
            throw new IllegalArgumentException("There is no mob " + plan.entity() + ".");
        }
        BossMob mob = new BossMob(type, plan, listener);
        mob.setInstance(town, Places.pos(place));
        return new MinestomBody(mob);
    }

    @Override
    public void setBlock(BlockPos block, String state) {
        Block parsed = Block.fromState(state);
        if (parsed == null) {
            throw new IllegalArgumentException("There is no block " + state + ".");
        }
        town.setBlock(Places.point(block), parsed);
    }

    @Override
    public Audience audience(GamePlayer player) {
        return ((MinestomPlayer) player).player();
    }
}
