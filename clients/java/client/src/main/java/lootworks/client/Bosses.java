package lootworks.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import lootworks.v1.BossDescription;
import lootworks.v1.BossList;
import lootworks.v1.BossLootVote;
import lootworks.v1.BossOrder;
import lootworks.v1.DescribeBoss;
import lootworks.v1.EncounterDetails;
import lootworks.v1.EncounterList;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.EndBossCombat;
import lootworks.v1.GetEncounter;
import lootworks.v1.HealBoss;
import lootworks.v1.HitBoss;
import lootworks.v1.JoinEncounter;
import lootworks.v1.KillBoss;
import lootworks.v1.ListBosses;
import lootworks.v1.ListEncounters;
import lootworks.v1.ReportBossBody;
import lootworks.v1.ReportBossDestination;
import lootworks.v1.SpawnBoss;
import lootworks.v1.UnloadBoss;
import lootworks.v1.VoteBossLoot;

/** The commands of boss.proto. An encounter's id is chosen at its spawn, and never used again. */
public final class Bosses {
    private final Sender sender;

    Bosses(Sender sender) {
        this.sender = sender;
    }

    /**
     * Follows an encounter, which joins it. To start one, call {@link #spawn} in the same tick.
     *
     * @param executor where the listener runs: on Folia, the boss's region
     * @param listener gets each update once and in order, whichever command or server caused it
     */
    public Fight follow(String encounter, Executor executor, Consumer<EncounterUpdate> listener) {
        Fight fight = new Fight(sender, encounter, executor, listener);
        sender.engine.fights.add(fight);
        return fight;
    }

    /**
     * Has the blocks and console commands of this server's bosses kept until they are carried out,
     * so that a crash loses none. Call it once, at the start. Orders then come in their order, also
     * for an encounter that is over, and no command comes twice.
     *
     * @param carryOut completes its stage when the commands have run, or the blocks are saved
     */
    public void takeOrders(Executor executor, Function<BossOrder, CompletionStage<?>> carryOut) {
        sender.engine.bossOrders.takeWith(executor, carryOut);
    }

    private boolean takesOrders() {
        return sender.engine.bossOrders.areTaken();
    }

    public CompletableFuture<Reply<EncounterUpdate>> spawn(String encounter, SpawnBoss command) {
        SpawnBoss sent = command.toBuilder().setTakesOrders(takesOrders()).build();
        return sender.send(Command.request(encounter, sent), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterUpdate>> join(String encounter, JoinEncounter command) {
        JoinEncounter sent = command.toBuilder().setTakesOrders(takesOrders()).build();
        return sender.send(Command.query(encounter, sent), EncounterUpdate.class);
    }

    /** Sends hits that {@link Fight#hit} has not judged. Returns false if they were dropped. */
    public boolean hit(String encounter, HitBoss event) {
        return sender.report(encounter, event.toBuilder().setTakesOrders(takesOrders()).build());
    }

    public CompletableFuture<Reply<EncounterUpdate>> heal(String encounter, HealBoss command) {
        return sender.send(Command.query(encounter, command), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterUpdate>> endCombat(
            String encounter, EndBossCombat command) {
        return sender.send(Command.query(encounter, command), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterUpdate>> reportDestination(
            String encounter, ReportBossDestination command) {
        return sender.send(Command.query(encounter, command), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterUpdate>> reportBody(
            String encounter, ReportBossBody command) {
        return sender.send(Command.query(encounter, command), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterUpdate>> kill(String encounter, KillBoss command) {
        return sender.send(Command.request(encounter, command), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<BossLootVote>> vote(String encounter, VoteBossLoot command) {
        return sender.send(Command.query(encounter, command), BossLootVote.class);
    }

    /** Leaves an encounter that is not followed. For one that is, call {@link Fight#leave}. */
    public CompletableFuture<Reply<EncounterUpdate>> unload(String encounter) {
        return sender.send(
                Command.query(encounter, UnloadBoss.getDefaultInstance()), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterDetails>> encounter(
            String encounter, GetEncounter query) {
        return sender.send(Command.query(encounter, query), EncounterDetails.class);
    }

    public CompletableFuture<Reply<EncounterList>> listEncounters(ListEncounters query) {
        return sender.ask(query, EncounterList.class);
    }

    public CompletableFuture<Reply<BossList>> list(ListBosses query) {
        return sender.ask(query, BossList.class);
    }

    public CompletableFuture<Reply<BossDescription>> describe(DescribeBoss query) {
        return sender.ask(query, BossDescription.class);
    }
}
