package lootworks.plugin.bosses;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;
import lootworks.plugin.world.Effect;
import lootworks.v1.BossBody;
import lootworks.v1.BossPower;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The powers of one phase that the plugin runs itself. All of them, known or not, also go out in
 * {@link BossEvent.Appeared}, for other plugins to run.
 */
final class Powers {
    private static final Logger LOG = LoggerFactory.getLogger(Powers.class);
    private static final Set<String> KNOWN =
            Set.of(
                    "attack_fire",
                    "attack_wither",
                    "attack_vacuum",
                    "attack_push",
                    "attack_fireball");
    private static final int BURN_TICKS = 60;
    private static final Effect WITHER = new Effect("WITHER", 0, 60);
    private static final double PUSH_SPEED = 3;
    private static final long PUSH_PAUSE_MS = 10_000;
    private static final double FIREBALL_RANGE_BLOCKS = 20;
    private static final long FIREBALL_PAUSE_MS = 8_000;

    final List<Summon> summons = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private final BossFights fights;
    private volatile long pushAtMs = Long.MIN_VALUE;
    private long fireballAtMs = Long.MIN_VALUE;

    Powers(BossBody file, BossFights fights) {
        this.fights = fights;
        List<String> others = new ArrayList<>();
        for (BossPower power : file.getPowersList()) {
            String name =
                    power.getText()
                            .strip()
                            .toLowerCase(Locale.ROOT)
                            .replaceFirst("\\.(yml|lua)$", "");
            if (KNOWN.contains(name)) {
                names.add(name);
            } else {
                Summon.parse(power)
                        .ifPresentOrElse(
                                summons::add, () -> others.add(power.getText() + power.getJson()));
            }
        }
        if (!others.isEmpty() && fights.filesWithOtherPowers.add(file.getFile())) {
            LOG.warn(
                    "{} has powers that do nothing unless another plugin runs them: {}",
                    file.getFile(),
                    others);
        }
    }

    /** Runs on the victim's scheduler. */
    void struck(Place boss, Creature victim) {
        if (names.contains("attack_fire")) {
            victim.ignite(BURN_TICKS);
        }
        if (names.contains("attack_wither")) {
            victim.addEffect(WITHER);
        }
        if (names.contains("attack_vacuum")) {
            fling(boss, victim, -1);
        }
        if (names.contains("attack_push") && fights.nowMs() >= pushAtMs) {
            pushAtMs = fights.nowMs() + PUSH_PAUSE_MS;
            fling(boss, victim, PUSH_SPEED);
        }
    }

    private static void fling(Place from, Creature victim, double speed) {
        Place to = victim.place();
        double scale = speed / from.distance(to);
        if (Double.isFinite(scale)) {
            victim.push(
                    (to.x() - from.x()) * scale,
                    (to.y() - from.y()) * scale,
                    (to.z() - from.z()) * scale);
        }
    }

    void tick(Body body, List<Onlookers.Onlooker> fighters) {
        if (names.contains("attack_fireball") && fights.nowMs() >= fireballAtMs) {
            fireballAtMs = fights.nowMs() + FIREBALL_PAUSE_MS;
            fighters.stream()
                    .map(Onlookers.Onlooker::place)
                    .filter(place -> place.distance(body.place()) <= FIREBALL_RANGE_BLOCKS)
                    .forEach(body::shootFireball);
        }
    }
}
