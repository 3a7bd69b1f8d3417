package lootworks.client;

import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import lootworks.v1.BossHit;
import lootworks.v1.BossLocation;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.HitBoss;
import lootworks.v1.ResultHeader;

/**
 * This server's part in one encounter. It keeps the latest status, judges hits against it, and
 * renews the server's lease until the encounter is over or {@link #leave} is called.
 */
public final class Fight {
    /** Hits that the cluster has not counted by now were lost. */
    private static final long GUESS_MS = 1_000;

    final Executor executor;
    private final Sender sender;
    private final String id;
    private final Consumer<EncounterUpdate> listener;

    private EncounterStatus status = EncounterStatus.getDefaultInstance();
    private long sequence = -1;
    /* The health after this server's own hits, and whether one of them ended the body. */
    private double guess;
    private boolean bodySpent;
    private long guessedAtMs;

    Fight(Sender sender, String id, Executor executor, Consumer<EncounterUpdate> listener) {
        this.sender = sender;
        this.id = id;
        this.executor = executor;
        this.listener = listener;
    }

    public String id() {
        return id;
    }

    /**
     * Returns the status of the last update that the listener got. It is empty before the first.
     */
    public synchronized EncounterStatus status() {
        return status;
    }

    /**
     * Sends a hit with this tick's others, and says what it will do.
     *
     * @param player null for damage that no player dealt
     * @param damage after armour and every other modifier
     * @param permitted whether the player has a permission node
     */
    public Blow hit(UUID player, String name, double damage, Predicate<String> permitted) {
        return hit(player, name, damage, permitted, "", List.of());
    }

    /**
     * Sends the hit of a player who has a party or a class.
     *
     * @param party names the party, or is empty
     * @param classFamilies the families of class loot that suit the player's class, if any
     */
    public synchronized Blow hit(
            UUID player,
            String name,
            double damage,
            Predicate<String> permitted,
            String party,
            List<String> classFamilies) {
        if (status.getState() != EncounterState.ENCOUNTER_STATE_ALIVE || !(damage >= 0)) {
            return Blow.IGNORED;
        }
        // Bukkit's /kill deals infinite damage, which the protocol has no room for.
        double dealt = Math.min(damage, Float.MAX_VALUE);
        BossHit.Builder hit = BossHit.newBuilder().setBody(status.getBody()).setDamage(dealt);
        if (player != null) {
            hit.setPlayer(player.toString()).setPlayerName(Objects.requireNonNullElse(name, ""));
            status.getLootPermissionsList().stream().filter(permitted).forEach(hit::addPermissions);
            hit.setParty(party).addAllClassFamilies(classFamilies);
        }
        return sender.bosses().hit(id, HitBoss.newBuilder().addHits(hit).build())
                ? judge(dealt)
                : Blow.IGNORED;
    }

    private Blow judge(double damage) {
        long now = sender.engine.time.elapsedMs();
        if (now - guessedAtMs > GUESS_MS) {
            forgetGuess();
        }
        if (bodySpent) {
            return Blow.IGNORED;
        }
        Blow blow = Blow.of(status, guess, damage);
        bodySpent = blow.cancels();
        guess -= damage;
        guessedAtMs = now;
        return blow;
    }

    private void forgetGuess() {
        guess = status.getHealth();
        bodySpent = false;
    }

    /** Says where the boss is, for $locationX and its kin. Only the host's counts. */
    public boolean locate(BossLocation location) {
        return sender.bosses().hit(id, HitBoss.newBuilder().setLocation(location).build());
    }

    /** Stops following, and tells the cluster that this server no longer has the boss loaded. */
    public void leave() {
        if (sender.engine.fights.remove(this)) {
            sender.bosses().unload(id);
        }
    }

    /**
     * Takes an update, and passes it to the listener unless that has had it. The client does this
     * for every result; call it for the notice that made this server follow the encounter.
     */
    public void accept(Reply<?> reply) {
        reply.find(EncounterUpdate.class)
                .filter(update -> take(reply.header(), update))
                .ifPresent(listener);
    }

    private synchronized boolean take(ResultHeader header, EncounterUpdate update) {
        // A repeat carries the host's orders again.
        if (!update.hasStatus()
                || header.getSequence() < sequence + (header.getRepeated() ? 1 : 0)) {
            return false;
        }
        EncounterChange change = update.getChange();
        boolean sameCourse =
                update.getStatus().getBody() == status.getBody()
                        && (change == EncounterChange.ENCOUNTER_CHANGE_DAMAGED
                                || change == EncounterChange.ENCOUNTER_CHANGE_UNSPECIFIED);
        sequence = header.getSequence();
        status = update.getStatus();
        if (sameCourse) {
            guess = Math.min(guess, status.getHealth());
        } else {
            forgetGuess();
        }
        return true;
    }
}
