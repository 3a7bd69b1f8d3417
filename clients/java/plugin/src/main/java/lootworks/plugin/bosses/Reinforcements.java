package lootworks.plugin.bosses;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import lootworks.plugin.platform.Place;
import lootworks.v1.KillBoss;
import lootworks.v1.SpawnBoss;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bosses that a boss brings: its summons and its mount. Only the host starts and ends them. */
final class Reinforcements {
    static final int MAX_ALIVE = 32;

    private static final Logger LOG = LoggerFactory.getLogger(Reinforcements.class);
    private static final long ON_HIT_PAUSE_MS = 1_000;
    private static final String MOUNT = "mount";

    private final BossFights fights;
    private final Encounter encounter;

    /** Those whose spawn is not answered yet. They count, and a cull must reach them. */
    private final Set<String> coming = new HashSet<>();

    /** The body whose ONCE summons have fired. Each new body has them afresh. */
    private long spentBody;

    private long onHitAtMs = Long.MIN_VALUE;
    private List<Body> seated = List.of();

    Reinforcements(BossFights fights, Encounter encounter) {
        this.fights = fights;
        this.encounter = encounter;
    }

    static boolean isBossFile(String mount) {
        return mount.contains(".");
    }

    void summon(Summon.When when) {
        Optional<Phase> phase = encounter.phase();
        // A server that is not the host uses up its turn too, so that a takeover does not repeat
        // it.
        if (phase.isPresent() && takeTurn(when, phase.get()) && encounter.isHost()) {
            List<Summon> summons = phase.get().powers.summons;
            for (int i = 0; i < summons.size(); i++) {
                if (summons.get(i).when() == when
                        && fights.world.roll() < summons.get(i).chance()) {
                    bring(
                            phase.get(),
                            summons.get(i),
                            when == Summon.When.ONCE ? "once" + i : EncounterIds.random());
                }
            }
        }
    }

    private boolean takeTurn(Summon.When when, Phase phase) {
        if (when == Summon.When.ONCE) {
            boolean fresh = spentBody != phase.number;
            spentBody = phase.number;
            return fresh;
        }
        if (when == Summon.When.ON_HIT) {
            if (fights.nowMs() < onHitAtMs) {
                return false;
            }
            onHitAtMs = fights.nowMs() + ON_HIT_PAUSE_MS;
        }
        return true;
    }

    private void bring(Phase phase, Summon summon, String name) {
        Place origin =
                encounter.status().getRegional()
                        ? encounter.home().orElse(phase.place())
                        : phase.place();
        Place place = summon.offset().map(offset -> offset.from(origin)).orElse(phase.place());
        int amount = Math.min(summon.amount(), MAX_ALIVE - children().size());
        for (int i = 0; i < amount; i++) {
            start(
                    EncounterIds.child(encounter.id, phase.number, name + "-" + i),
                    summon.file(),
                    phase,
                    place);
        }
    }

    private void start(String id, String file, Phase phase, Place place) {
        if (!EncounterIds.mayHaveChildren(encounter.id) || !coming.add(id)) {
            return;
        }
        SpawnBoss spawn =
                SpawnBoss.newBuilder()
                        .setBoss(file)
                        .setLevel(phase.file.getLevel())
                        .setSilent(true)
                        .setLocation(Places.location(place))
                        // As a regional boss, it would come back after its summoner has gone.
                        .setInstanced(
                                encounter.status().getInstanced()
                                        || encounter.status().getRegional())
                        .setDifficultyId(encounter.status().getDifficultyId())
                        .build();
        fights.plugin.onAnswer(
                fights.spawn(id, spawn),
                reply -> {
                    coming.remove(id);
                    if (!reply.applied() && !reply.code().equals("ENCOUNTER_EXISTS")) {
                        LOG.warn(
                                "{} cannot bring {}: {}",
                                phase.file.getFile(),
                                file,
                                reply.message());
                    }
                });
    }

    private Set<String> children() {
        Set<String> ids = new TreeSet<>(coming);
        fights.encounters().stream()
                .map(other -> other.id)
                .filter(id -> EncounterIds.parent(id).equals(encounter.id))
                .forEach(ids::add);
        return ids;
    }

    void cull() {
        children().stream().filter(id -> !id.endsWith(MOUNT)).forEach(this::kill);
    }

    private void kill(String id) {
        fights.cluster().kill(id, KillBoss.newBuilder().setForGood(true).build());
    }

    private String mountOf(Phase phase) {
        return EncounterIds.child(encounter.id, phase.number, MOUNT);
    }

    void bringMount(Phase phase) {
        if (encounter.isHost()) {
            start(mountOf(phase), phase.file.getMount(), phase, phase.place());
        }
    }

    /** Puts the rider on a mount that is a boss, whenever either has a new body. */
    void seat(Phase phase) {
        List<Body> pair =
                Stream.of(
                                phase.body(),
                                fights.find(mountOf(phase))
                                        .flatMap(Encounter::phase)
                                        .flatMap(Phase::body))
                        .flatMap(Optional::stream)
                        .toList();
        if (pair.size() == 2 && !pair.equals(seated)) {
            seated = pair;
            pair.get(0).ride(pair.get(1));
        }
    }

    void dismount(Phase phase) {
        if (isBossFile(phase.file.getMount()) && encounter.isHost()) {
            kill(mountOf(phase));
        }
    }
}
