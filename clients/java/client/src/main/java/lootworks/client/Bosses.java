package lootworks.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import lootworks.v1.BossDescription;
import lootworks.v1.BossList;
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

    public CompletableFuture<Reply<EncounterUpdate>> spawn(String encounter, SpawnBoss command) {
        return sender.send(Command.request(encounter, command), EncounterUpdate.class);
    }

    public CompletableFuture<Reply<EncounterUpdate>> join(String encounter, JoinEncounter command) {
        return sender.send(Command.query(encounter, command), EncounterUpdate.class);
    }

    /** Sends hits that {@link Fight#hit} has not judged. Returns false if they were dropped. */
    public boolean hit(String encounter, HitBoss event) {
        return sender.report(encounter, event);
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
