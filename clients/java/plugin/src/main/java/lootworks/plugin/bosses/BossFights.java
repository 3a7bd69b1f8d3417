package lootworks.plugin.bosses;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.client.Bosses;
import lootworks.client.Reply;
import lootworks.client.Worker;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Scheduler;
import lootworks.v1.BossBlocks;
import lootworks.v1.BossDeathCommands;
import lootworks.v1.BossLootVote;
import lootworks.v1.BossPhaseSwitched;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.JoinEncounter;
import lootworks.v1.SpawnBoss;

/**
 * The bosses on this server. The cluster keeps their health, phases and loot, and this keeps a body
 * for each one whose chunk is loaded. Its state belongs to the global scheduler.
 */
public final class BossFights implements Subsystem {
    /** Which servers show a boss. */
    public enum Reach {
        /** This one. It finds the boss again after a crash, if it is back within the lease. */
        SERVER,
        /** Every server of the realm that has its chunk loaded. */
        REALM,
        /** This one, as a dungeon's boss: it never heals to full and never respawns. */
        INSTANCE
    }

    static final int TICK_PERIOD = 10;

    final LootworksPlugin plugin;
    final BossWorld world;
    final Messages messages;
    final Onlookers onlookers;
    final EncounterIds ids;
    final Catalog catalog;

    /** The files whose unknown powers have been logged. */
    final Set<String> filesWithOtherPowers = new HashSet<>();

    private final HostOrders orders;
    final Finder finder;
    private final LootVotes votes;
    private final Map<String, Encounter> encounters = new ConcurrentHashMap<>();

    /** Throws if a setting under "bosses" in config.yml cannot be used. */
    public BossFights(LootworksPlugin plugin, BossWorld world) throws IOException {
        this.plugin = plugin;
        this.world = world;
        messages = plugin.messages("bosses");
        onlookers = new Onlookers(plugin);
        ids = new EncounterIds(plugin.serverId(), plugin.realm());
        catalog = new Catalog(this);
        orders = new HostOrders(plugin.platform(), world);
        // A file's spawn location may be anywhere on this server's map, and a boss may replace
        // blocks.
        finder = new Finder(this, plugin.config().flag("bosses.regional", false));
        votes = new LootVotes(this);
        new BossCommands(this).register();
        cluster().takeOrders(global(), orders::carryOut);
        global().repeat(TICK_PERIOD, this::tick);
    }

    /**
     * Starts a boss, from any thread. Its body appears when the cluster has answered.
     *
     * @param boss the file, the place, and a level if the file's is dynamic
     * @return the answer, whose subject is the encounter's id
     */
    public CompletableFuture<Reply<EncounterUpdate>> spawn(SpawnBoss boss, Reach reach) {
        return spawn(
                ids.next(reach), boss.toBuilder().setInstanced(reach == Reach.INSTANCE).build());
    }

    CompletableFuture<Reply<EncounterUpdate>> spawn(String id, SpawnBoss boss) {
        CompletableFuture<Reply<EncounterUpdate>> answer = cluster().spawn(id, boss);
        plugin.onAnswer(
                answer,
                reply -> {
                    if (reply.applied()) {
                        adopt(reply);
                    }
                });
        return answer;
    }

    /** Takes part in an encounter that exists. */
    CompletableFuture<Reply<EncounterUpdate>> join(String id) {
        Encounter encounter = follow(id);
        return cluster()
                .join(id, JoinEncounter.getDefaultInstance())
                .thenApply(
                        reply -> {
                            if (!reply.applied()) {
                                encounter.leave();
                            }
                            return reply;
                        });
    }

    private Encounter follow(String id) {
        return encounters.computeIfAbsent(id, unused -> new Encounter(this, id, orders));
    }

    private void adopt(Reply<?> reply) {
        follow(reply.header().getSubject()).fight.accept(reply);
    }

    void forget(Encounter encounter) {
        encounters.remove(encounter.id, encounter);
    }

    Optional<Encounter> find(String id) {
        return Optional.ofNullable(encounters.get(id));
    }

    List<Encounter> encounters() {
        return List.copyOf(encounters.values());
    }

    /**
     * Finds a player who is here by a UUID from the cluster, which is empty for an erased player.
     */
    Optional<GamePlayer> player(String id) {
        return id.isEmpty() ? Optional.empty() : plugin.player(UUID.fromString(id));
    }

    Bosses cluster() {
        return plugin.cluster().bosses();
    }

    Scheduler global() {
        return plugin.platform().global();
    }

    long nowMs() {
        return plugin.platform().elapsedMs();
    }

    private boolean tick() {
        encounters().forEach(Encounter::tick);
        if (plugin.cluster().status().problem().isEmpty()) {
            catalog.tick();
            finder.tick();
        }
        return true;
    }

    @Override
    public void joined(GamePlayer player) {
        onlookers.watch(player);
    }

    @Override
    public void quitting(GamePlayer player) {
        onlookers.forget(player);
    }

    @Override
    public void notice(Reply<?> notice) {
        if (notice.worker() != Worker.BOSS) {
            return;
        }
        String id = notice.header().getSubject();
        notice.find(BossPhaseSwitched.class)
                .ifPresent(change -> world.publish(new BossEvent.PhaseSwitched(id, change)));
        notice.find(BossBlocks.class).ifPresent(orders::place);
        notice.find(BossDeathCommands.class)
                .ifPresent(commands -> orders.run(commands.getConsoleCommandsList()));
        notice.find(BossLootVote.class).ifPresent(vote -> votes.heard(id, vote));
        notice.find(EncounterUpdate.class)
                .filter(update -> encounters.containsKey(id) || isGivenToUs(update))
                .ifPresent(update -> adopt(notice));
    }

    /** An admin may spawn a boss from the command line, with this server as its host. */
    private boolean isGivenToUs(EncounterUpdate update) {
        return update.getChange() == EncounterChange.ENCOUNTER_CHANGE_SPAWNED
                && update.getStatus().getHost().equals(plugin.serverId());
    }

    @Override
    public void stop() {
        encounters().forEach(Encounter::leave);
    }
}
