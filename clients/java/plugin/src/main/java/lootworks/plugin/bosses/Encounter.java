package lootworks.plugin.bosses;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Fight;
import lootworks.plugin.platform.Place;
import lootworks.v1.BossDestination;
import lootworks.v1.BossHostOrders;
import lootworks.v1.BossLocation;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.JoinEncounter;
import lootworks.v1.ReportBossDestination;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This server's part in one encounter. It runs on the global scheduler, and keeps the body true.
 */
final class Encounter {
    private static final Logger LOG = LoggerFactory.getLogger(Encounter.class);

    /**
     * Each renewal of the lease is answered, so this much silence means that the cluster forgot it.
     */
    private static final long LEAST_SILENCE_MS = 60_000;

    final String id;
    final Fight fight;
    final Combat combat;
    final Spectacle spectacle;
    final Reinforcements reinforcements;
    private final BossFights fights;
    private final HostOrders orders;

    /** Null while the boss has no body here. */
    private volatile Phase phase;

    private long heardAtMs;
    private boolean left;

    Encounter(BossFights fights, String id, HostOrders orders) {
        this.fights = fights;
        this.id = id;
        this.orders = orders;
        reinforcements = new Reinforcements(fights, this);
        combat = new Combat(fights, this, orders);
        spectacle = new Spectacle(fights, this);
        heardAtMs = fights.nowMs();
        fight = fights.cluster().follow(id, fights.global(), this::update);
    }

    EncounterStatus status() {
        return fight.status();
    }

    Optional<Phase> phase() {
        return Optional.ofNullable(phase);
    }

    boolean isHost() {
        return status().getHost().equals(fights.plugin.serverId());
    }

    boolean isAlive() {
        EncounterState state = status().getState();
        return state == EncounterState.ENCOUNTER_STATE_ALIVE
                || state == EncounterState.ENCOUNTER_STATE_SWITCHING;
    }

    Optional<Place> home() {
        return Places.of(status().getHome(), phase().map(Phase::place));
    }

    private void update(EncounterUpdate update) {
        if (left) {
            return;
        }
        heardAtMs = fights.nowMs();
        if (!update.getWarning().isEmpty()) {
            LOG.warn("{}", update.getWarning());
        }
        obey(update.getOrders());
        if (!isAlive()) {
            end(update.getChange() == EncounterChange.ENCOUNTER_CHANGE_DIED);
        } else if (update.hasBody() && !isCurrent(phase)) {
            replaceBody(update);
        }
        phase().ifPresent(Phase::showHealth);
        combat.heard(update);
        spectacle.heard(update);
        if (update.getChange() == EncounterChange.ENCOUNTER_CHANGE_SWITCH_WAITING && isHost()) {
            reportDestination(update.getLocation());
        }
        if (status().getState() == EncounterState.ENCOUNTER_STATE_OVER) {
            leave();
        } else if (isAlive()
                && !isCurrent(phase)
                && update.getChange() != EncounterChange.ENCOUNTER_CHANGE_UNSPECIFIED) {
            // The update that had this body was missed, so it is asked for.
            fights.cluster().join(id, JoinEncounter.getDefaultInstance());
        }
    }

    boolean isCurrent(Phase candidate) {
        return candidate != null
                && candidate.equals(phase)
                && candidate.number == status().getBody();
    }

    private void obey(BossHostOrders given) {
        if (given.getCullReinforcements()) {
            reinforcements.cull();
        }
        given.getBlocksList().forEach(orders::place);
        orders.run(given.getConsoleCommandsList());
    }

    private void replaceBody(EncounterUpdate update) {
        Optional<Place> before = phase().map(Phase::place);
        Optional<Place> place =
                update.hasLocation()
                        ? Places.of(update.getLocation(), before)
                        : before.or(this::home);
        if (before.isEmpty()
                && place.filter(this::isLoaded).isEmpty()
                && home().filter(this::isLoaded).isPresent()) {
            // It wandered off to where nobody is, and would be unloaded again at once.
            place = home();
        }
        dropBody();
        if (place.isEmpty()) {
            LOG.warn("{} has no location, so it cannot appear here. Spawn it with --at.", id);
            giveUp();
            return;
        }
        phase = new Phase(fights, this, update.getBody(), place.get());
        phase.appear();
    }

    private boolean isLoaded(Place place) {
        return fights.world.isLoaded(place.block());
    }

    private void reportDestination(BossLocation location) {
        long body = status().getBody();
        Places.of(location, phase().map(Phase::place))
                .map(fights.world::load)
                .orElse(CompletableFuture.completedFuture(false))
                .thenAccept(
                        loaded ->
                                fights.cluster()
                                        .reportDestination(
                                                id,
                                                ReportBossDestination.newBuilder()
                                                        .setBody(body)
                                                        .setDestination(
                                                                loaded
                                                                        ? BossDestination
                                                                                .BOSS_DESTINATION_READY
                                                                        : BossDestination
                                                                                .BOSS_DESTINATION_WORLD_NOT_LOADED)
                                                        .build()));
    }

    private void end(boolean died) {
        if (phase != null && died) {
            // Only the host drops anything, or a boss on five servers would drop five times.
            phase.die(isHost() && phase.settings.flag("dropsVanillaLoot", true));
            reinforcements.summon(Summon.When.ON_DEATH);
        }
        dropBody();
    }

    /** No order removes a mount at a death or a kill, so a mount always goes with its rider. */
    private void dropBody() {
        if (phase != null) {
            reinforcements.dismount(phase);
            phase.vanish();
            phase = null;
        }
    }

    void tick() {
        boolean forgotten =
                fights.nowMs() - heardAtMs > Math.max(LEAST_SILENCE_MS, status().getLeaseMs());
        Optional<Place> place = phase().map(Phase::place).or(this::home);
        boolean settled = phase == null || !phase.isAppearing();
        if (forgotten || (settled && place.isPresent() && !isLoaded(place.get()))) {
            leave();
            return;
        }
        phase().ifPresent(Phase::tick);
        combat.tick();
        spectacle.tick();
    }

    /** Leaves for a while, because this server cannot show the body. */
    void giveUp() {
        fights.finder.shun(id);
        leave();
    }

    /** Takes the boss off this server. If this was its host, the cluster picks another. */
    void leave() {
        left = true;
        phase().ifPresent(Phase::vanish);
        phase = null;
        spectacle.close();
        fight.leave();
        fights.forget(this);
    }
}
