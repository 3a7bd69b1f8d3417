package lootworks.client;

import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.JoinEncounter;

/** The encounters that this server follows. */
final class Fights {
    private static final long FIRST_RENEWAL_MS = 1_000;
    private static final long RENEWALS_PER_LEASE = 3;

    private final Engine engine;
    private final Map<String, Fight> followed = new ConcurrentHashMap<>();

    /** The engine's copy, so that a game thread that lags does not hold up a renewal. */
    private final Map<Fight, EncounterStatus> statuses = new HashMap<>();

    Fights(Engine engine) {
        this.engine = engine;
    }

    void add(Fight fight) {
        if (followed.putIfAbsent(fight.id(), fight) != null) {
            throw new IllegalStateException("This server follows " + fight.id() + " already.");
        }
        engine.execute(() -> engine.timers.after(FIRST_RENEWAL_MS, () -> renew(fight)));
    }

    boolean remove(Fight fight) {
        return followed.remove(fight.id(), fight);
    }

    void leaveAll() {
        followed.values().forEach(Fight::leave);
    }

    /** Returns whether a fight took the result. */
    boolean heard(Reply<Message> reply) {
        Fight fight =
                reply.worker() == Worker.BOSS ? followed.get(reply.header().getSubject()) : null;
        if (fight == null) {
            return false;
        }
        Optional<EncounterStatus> status =
                reply.find(EncounterUpdate.class).map(EncounterUpdate::getStatus);
        status.ifPresent(heard -> statuses.put(fight, heard));
        if (reply.code().equals("NO_ENCOUNTER")
                || status.filter(heard -> heard.getState() == EncounterState.ENCOUNTER_STATE_OVER)
                        .isPresent()) {
            remove(fight);
        }
        return status.isPresent()
                && engine.game.on(unused -> fight.executor, unused -> fight.accept(reply));
    }

    private void renew(Fight fight) {
        if (!fight.equals(followed.get(fight.id()))) {
            statuses.remove(fight);
            return;
        }
        EncounterStatus status = statuses.getOrDefault(fight, EncounterStatus.getDefaultInstance());
        JoinEncounter join =
                JoinEncounter.newBuilder()
                        .setKnownBody(status.getBody())
                        .setTakesOrders(engine.bossOrders.areTaken())
                        .build();
        engine.intake.report(Command.event(fight.id(), join), "");
        long waitMs =
                status.getLeaseMs() > 0
                        ? status.getLeaseMs() / RENEWALS_PER_LEASE
                        : Timers.FIRST_RETRY_MS;
        engine.timers.after(waitMs, () -> renew(fight));
    }
}
