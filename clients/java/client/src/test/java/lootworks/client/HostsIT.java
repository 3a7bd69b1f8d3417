package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import lootworks.v1.BossDestination;
import lootworks.v1.BossHit;
import lootworks.v1.BossLocation;
import lootworks.v1.BossOrder;
import lootworks.v1.EncounterEntry;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.HitBoss;
import lootworks.v1.KillBoss;
import lootworks.v1.ReportBossDestination;
import lootworks.v1.SelectSkillGroup;
import lootworks.v1.SetSkillLevel;
import lootworks.v1.SkillScene;
import lootworks.v1.SkillTriggered;
import lootworks.v1.SpawnBoss;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only one server may do, with two of them on the real workers and the default config. */
@Timeout(90)
class HostsIT {
    private final UUID player = UUID.randomUUID();
    private final List<Lootworks> clients = new ArrayList<>();
    @TempDir Path folder;

    private Lootworks open(String name) throws IOException {
        ThreadedGame game = new ThreadedGame();
        Options options =
                new Options(System.getenv("LOOTWORKS_BROKERS"), name + player, folder.resolve(name))
                        .prefix(System.getenv("LOOTWORKS_PREFIX"))
                        .timeout(Duration.ofMinutes(2));
        game.client = Lootworks.open(options, game);
        clients.add(game.client);
        return game.client;
    }

    private void close(Lootworks client) {
        clients.remove(client);
        assertTrue(client.close(Duration.ofMinutes(2)));
    }

    @AfterEach
    void closeAll() {
        List.copyOf(clients).forEach(this::close);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(10);
        }
    }

    private boolean firesLastStand(Lootworks client) {
        SkillScene scene = SkillScene.newBuilder().setHealth(1).setMaxHealth(20).build();
        SkillTriggered event =
                SkillTriggered.newBuilder().setSkill("LastStand").setScene(scene).build();
        return client.skills().trigger(player, event).isPresent();
    }

    private long waitSeconds(Lootworks client) {
        return client.cache()
                .skill(player, "LastStand")
                .map(effect -> client.cache().cooldown(player, effect).toSeconds())
                .orElse(0L);
    }

    @Test
    void aPassiveFiresOnOneServerOfAHop() throws Exception {
        Lootworks a = open("a");
        Lootworks b = open("b");
        a.skills()
                .select(
                        player,
                        SelectSkillGroup.newBuilder().setGroup("Warrior").setByAdmin(true).build())
                .join();
        a.skills()
                .setLevel(
                        player,
                        SetSkillLevel.newBuilder().setSkill("LastStand").setLevel(1).build(),
                        null)
                .join();
        a.playerLoaded(player, null);
        await(() -> firesLastStand(a));

        b.playerLoaded(player, null);
        assertFalse(firesLastStand(b));
        await(() -> waitSeconds(b) > 0);
        a.playerQuit(player);
        await(() -> waitSeconds(b) <= 120);
        assertFalse(firesLastStand(b));
    }

    @Test
    void ordersThatAHostNeverCarriedOutReachItsNextRunAndItsPlaceStaysTaken() throws Exception {
        String encounter = "warden-" + player;
        SpawnBoss spawn =
                SpawnBoss.newBuilder()
                        .setBoss("tide_warden")
                        .setLocation(BossLocation.newBuilder().setWorld(player.toString()))
                        .build();
        BlockingQueue<BossOrder> orders = new LinkedBlockingQueue<>();
        Lootworks first = open("a");
        first.bosses()
                .takeOrders(
                        Runnable::run,
                        order -> {
                            orders.add(order);
                            return new CompletableFuture<>();
                        });
        assertTrue(first.bosses().spawn(encounter, spawn).join().applied());
        BossOrder unsaved = orders.take();
        close(first);

        Lootworks other = open("b");
        Reply<EncounterUpdate> twin = other.bosses().spawn("twin-" + player, spawn).join();
        assertEquals(encounter, twin.find(EncounterEntry.class).orElseThrow().getId());

        Bosses second = open("a").bosses();
        second.takeOrders(
                Runnable::run,
                order -> {
                    orders.add(order);
                    return CompletableFuture.completedFuture(null);
                });
        assertEquals(unsaved, orders.take());
        second.hit(
                encounter,
                HitBoss.newBuilder()
                        .addHits(BossHit.newBuilder().setBody(1).setDamage(1e6))
                        .build());
        ReportBossDestination ready =
                ReportBossDestination.newBuilder()
                        .setBody(1)
                        .setDestination(BossDestination.BOSS_DESTINATION_READY)
                        .build();
        assertTrue(second.reportDestination(encounter, ready).join().applied());
        assertTrue(orders.take().getBlocks().getRemoval());
        assertEquals(List.of("say The tide rises."), orders.take().getConsoleCommandsList());
        second.kill(encounter, KillBoss.newBuilder().setForGood(true).build()).join();
    }
}
