package lootworks.plugin.bosses;

import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lootworks.client.Blow;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;
import lootworks.v1.BossBody;
import lootworks.v1.HealBoss;
import lootworks.v1.ReportBossBody;
import net.kyori.adventure.text.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One body of an encounter, from the cluster's word that it exists until it is replaced or gone.
 */
final class Phase implements Body.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Phase.class);

    /** An entity with no health dies, and only the cluster may end a boss. */
    private static final double LEAST_SHOWN_HEALTH = 0.5;

    /** With normalized combat, this many hits kill a player who has no armour. */
    private static final double NORMALIZED_HITS = 5;

    private static final long RETURN_PAUSE_MS = 2_000;

    final long number;
    final BossBody file;
    final Fields settings;
    final Powers powers;
    final Component name;
    private final BossFights fights;
    private final Encounter encounter;
    private final BodyPlan plan;

    private volatile Place start;
    private volatile Body body;
    private Body mount;
    private boolean appearing;
    private boolean gone;
    private boolean reported;
    private long appearedAtMs;

    Phase(BossFights fights, Encounter encounter, BossBody file, Place start) {
        this.fights = fights;
        this.encounter = encounter;
        this.file = file;
        this.start = start;
        number = encounter.status().getBody();
        settings = Fields.ofJson(file.getSettingsJson());
        powers = new Powers(file, fights);
        plan = BodyPlan.of(file, settings, fights.plugin.platform());
        name = plan.name();
    }

    Optional<Body> body() {
        return Optional.ofNullable(body);
    }

    Place place() {
        return body().map(Body::place).orElse(start);
    }

    boolean isAppearing() {
        return appearing;
    }

    void appear() {
        appearing = true;
        spawn(
                plan,
                this,
                spawned -> {
                    appearing = false;
                    appearedAtMs = fights.nowMs();
                    body = spawned;
                    showHealth();
                    fights.world.publish(new BossEvent.Appeared(encounter.id, spawned.id(), file));
                    reportOnce();
                    mountUp(spawned);
                },
                encounter::giveUp);
    }

    private void spawn(
            BodyPlan what, Body.Listener listener, Consumer<Body> spawned, Runnable failed) {
        Place place = place();
        fights.world
                .load(place)
                .thenCompose(
                        loaded ->
                                loaded
                                        ? CompletableFuture.supplyAsync(
                                                () -> fights.world.spawn(what, place, listener),
                                                fights.plugin.platform().at(place))
                                        : CompletableFuture.<Body>failedFuture(
                                                new IllegalStateException(
                                                        "The world is not loaded.")))
                .whenCompleteAsync(
                        (made, failure) -> {
                            if (gone) {
                                Optional.ofNullable(made).ifPresent(Body::remove);
                            } else if (failure != null) {
                                LOG.warn(
                                        "The {} of {} cannot appear in '{}': {}",
                                        what.entity(),
                                        file.getFile(),
                                        place.world(),
                                        failure.getMessage());
                                failed.run();
                            } else {
                                spawned.accept(made);
                            }
                        },
                        fights.global());
    }

    /** The host's report publishes the phase switch. A server that takes over reports too. */
    private void reportOnce() {
        if (!reported && number > 1 && encounter.isHost()) {
            reported = true;
            fights.cluster()
                    .reportBody(encounter.id, ReportBossBody.newBuilder().setBody(number).build());
        }
    }

    private void mountUp(Body rider) {
        if (Reinforcements.isBossFile(file.getMount())) {
            encounter.reinforcements.bringMount(this);
        } else if (!file.getMount().isEmpty()) {
            // A plain mount takes no hit, so it cannot be farmed for its drops.
            spawn(
                    BodyPlan.ofMount(file.getMount()),
                    new Body.Listener() {},
                    spawned -> {
                        mount = spawned;
                        rider.ride(spawned);
                    },
                    () -> {});
        }
    }

    void showHealth() {
        body().ifPresent(
                        shown ->
                                shown.showHealth(
                                        Math.max(
                                                LEAST_SHOWN_HEALTH,
                                                encounter.status().getHealth())));
    }

    void die(boolean drops) {
        start = place();
        body().ifPresent(dying -> dying.die(drops));
        body = null;
    }

    void vanish() {
        gone = true;
        removeEntities();
    }

    private void removeEntities() {
        start = place();
        Stream.of(body, mount).filter(Objects::nonNull).forEach(Body::remove);
        body = null;
        mount = null;
    }

    void tick() {
        if (body == null) {
            return;
        }
        if (!body.isPresent()) {
            comeBack();
            return;
        }
        reportOnce();
        encounter.reinforcements.seat(this);
        double leash = encounter.status().getLeashRadius();
        encounter
                .home()
                .filter(home -> leash > 0 && home.distance(place()) > leash)
                .ifPresent(body::teleport);
    }

    /**
     * Something removed the entity, such as the void or another plugin, but the boss still lives.
     */
    private void comeBack() {
        if (fights.nowMs() - appearedAtMs >= RETURN_PAUSE_MS) {
            removeEntities();
            start = encounter.home().orElse(start);
            appear();
        }
    }

    @Override
    public boolean hit(UUID attacker, double damage) {
        Optional<GamePlayer> found = fights.plugin.player(attacker);
        if (found.isEmpty() || !encounter.isCurrent(this)) {
            return false;
        }
        GamePlayer player = found.get();
        Blow blow = encounter.fight.hit(attacker, player.name(), damage, player::has);
        if (blow != Blow.IGNORED) {
            fights.global().execute(() -> encounter.combat.threaten(attacker, damage));
        }
        return !blow.cancels();
    }

    @Override
    public boolean lingered(double damage) {
        // With nobody in the damage table, a death would end the boss and pay no one.
        return encounter.isCurrent(this)
                && encounter.status().getDamagerCount() > 0
                && !encounter.fight.hit(null, "", damage, node -> false).cancels();
    }

    @Override
    public void healed(double amount) {
        if (amount > 0 && encounter.isHost()) {
            fights.cluster()
                    .heal(
                            encounter.id,
                            HealBoss.newBuilder().setBody(number).setAmount(amount).build());
        }
    }

    @Override
    public double damageTo(Creature victim, double gameDamage) {
        double base =
                encounter.status().getNormalizedCombat()
                        ? victim.maxHealth() / NORMALIZED_HITS
                        : gameDamage;
        return base * file.getDamageMultiplier();
    }

    @Override
    public void struck(Creature victim) {
        powers.struck(place(), victim);
    }
}
