package lootworks.plugin.enchanting;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Opponent;
import lootworks.plugin.platform.Place;
import lootworks.v1.ChallengeEnding;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantReport;
import lootworks.v1.RenewChallenge;
import net.kyori.adventure.text.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One challenge, from the wait for an arena to its end. It lives on its player's scheduler. */
final class Duel {
    private static final Logger LOG = LoggerFactory.getLogger(Duel.class);
    private static final long STEP_TICKS = 5;

    /** The player's data that says where to go back to, which a quit or a crash must not lose. */
    private static final String WAY_BACK = "challenge_way_back";

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Challenges challenges;
    private final Arenas arenas;
    private final GamePlayer player;
    private final EnchantReport report;
    private Place arena;
    private long renewAtMs;
    private long endMs;
    private boolean spawning;
    private volatile boolean begun;
    private volatile boolean slain;
    private volatile boolean over;
    private volatile Opponent opponent;

    Duel(
            LootworksPlugin plugin,
            Challenges challenges,
            Arenas arenas,
            GamePlayer player,
            EnchantReport report) {
        this.plugin = plugin;
        this.challenges = challenges;
        this.arenas = arenas;
        this.player = player;
        this.report = report;
        messages = plugin.messages("enchanting");
    }

    void start() {
        renewAtMs = plugin.platform().elapsedMs() + report.getRenewEveryMs();
        step();
        if (arena == null) {
            messages.send(player, "challenge.queued");
        }
        player.scheduler().repeat(STEP_TICKS, this::step);
    }

    boolean hasBegun() {
        return begun;
    }

    boolean allowsDamage(UUID victim, UUID attacker) {
        Opponent mob = opponent;
        if (mob == null) {
            return true;
        }
        if (victim.equals(mob.id()) || mob.id().equals(attacker)) {
            return player.id().equals(victim) || player.id().equals(attacker);
        }
        return !victim.equals(player.id()) || attacker == null || attacker.equals(victim);
    }

    /** Takes a kill on any thread. Returns whether it was this duel's opponent. */
    boolean killed(UUID mob) {
        Opponent mine = opponent;
        if (mine == null || !mine.id().equals(mob)) {
            return false;
        }
        slain = true;
        player.scheduler().execute(() -> finish(ChallengeEnding.CHALLENGE_ENDING_WON));
        return true;
    }

    void died() {
        player.setData(WAY_BACK, new byte[0]);
        abandon(ChallengeEnding.CHALLENGE_ENDING_LOST);
    }

    /** Ends the duel and leaves the player in place. */
    void abandon(ChallengeEnding how) {
        if (stop()) {
            challenges.end(
                    player.id(),
                    report.getChallengeId(),
                    slain ? ChallengeEnding.CHALLENGE_ENDING_WON : how);
        }
    }

    /** Stops the fight if the worker says that the challenge is over. */
    void heard(EnchantReport news) {
        if (news.getChallengeId().equals(report.getChallengeId())
                && news.getOutcome() != EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE
                && stop()) {
            EnchantingSubsystem.tell(messages, player, news);
            sendBack(plugin, player);
        }
    }

    private void finish(ChallengeEnding how) {
        if (!over) {
            abandon(how);
            sendBack(plugin, player);
        }
    }

    private boolean stop() {
        if (over) {
            return false;
        }
        over = true;
        challenges.stopped(player, this);
        Optional.ofNullable(opponent).ifPresent(Opponent::remove);
        Optional.ofNullable(arena).ifPresent(arenas::release);
        return true;
    }

    private boolean step() {
        long nowMs = plugin.platform().elapsedMs();
        if (over) {
            return false;
        }
        if (nowMs >= renewAtMs) {
            renewAtMs = nowMs + report.getRenewEveryMs();
            renew();
        }
        if (arena == null) {
            // Friends can fill every arena, so a player waits for one and gains nothing by that.
            arenas.take().ifPresent(this::enter);
        } else if (begun && (nowMs >= endMs || !arenas.contains(arena, player.place()))) {
            messages.send(player, nowMs >= endMs ? "challenge.too-slow" : "challenge.fled");
            finish(ChallengeEnding.CHALLENGE_ENDING_LOST);
        } else if (begun && !spawning && !slain && (opponent == null || opponent.isGone())) {
            // An opponent that vanished was not beaten, so another takes its place.
            spawn();
        }
        return !over;
    }

    private void renew() {
        RenewChallenge renewal =
                RenewChallenge.newBuilder()
                        .setChallengeId(report.getChallengeId())
                        .addAllProviders(challenges.providers())
                        .build();
        plugin.onAnswer(
                player,
                plugin.cluster().enchanting().renewChallenge(player.id(), renewal),
                reply -> {
                    if (reply.applied()) {
                        heard(reply.body());
                    } else if (reply.code().equals("NO_CHALLENGE")) {
                        heard(
                                report.toBuilder()
                                        .setOutcome(EnchantOutcome.ENCHANT_OUTCOME_ABORTED)
                                        .clearMessage()
                                        .build());
                    }
                });
    }

    private void enter(Place free) {
        arena = free;
        arenas.prepare(free)
                .whenCompleteAsync(
                        (unused, failure) -> {
                            if (failure != null) {
                                fail(failure);
                            } else if (!over) {
                                teleport();
                            }
                        },
                        player.scheduler());
    }

    private void teleport() {
        Place from = player.place();
        String wayBack =
                String.join(
                        "\n",
                        plugin.serverId(),
                        from.world(),
                        "" + from.x(),
                        "" + from.y(),
                        "" + from.z());
        player.setData(WAY_BACK, wayBack.getBytes(UTF_8));
        player.teleport(arena.facing(0, 0, arenas.radius / 2.0))
                .whenCompleteAsync(
                        (arrived, failure) -> {
                            if (failure != null) {
                                fail(failure);
                            } else if (!arrived) {
                                // A player can make a teleport fail, as by starting a fight that a
                                // plugin watches.
                                finish(ChallengeEnding.CHALLENGE_ENDING_LOST);
                            } else if (!over) {
                                begun = true;
                                endMs = plugin.platform().elapsedMs() + arenas.limitMs;
                                messages.send(
                                        player,
                                        "challenge.begun",
                                        "seconds",
                                        arenas.limitMs / 1000);
                                spawn();
                            }
                        },
                        player.scheduler());
    }

    private void spawn() {
        spawning = true;
        Component name = messages.text(player, "challenge.opponent");
        CompletableFuture.supplyAsync(
                        () ->
                                opponent =
                                        plugin.platform()
                                                .spawnOpponent(
                                                        arena,
                                                        arenas.opponent,
                                                        name,
                                                        arenas.health,
                                                        player),
                        plugin.platform().at(arena))
                .whenCompleteAsync(
                        (mob, failure) -> {
                            spawning = false;
                            if (failure != null) {
                                fail(failure);
                            } else if (over) {
                                mob.remove();
                            }
                        },
                        player.scheduler());
    }

    private void fail(Throwable cause) {
        LOG.error(
                "A challenge cannot be fought at {}. Check 'challenges' in config.yml.",
                arena,
                cause);
        finish(ChallengeEnding.CHALLENGE_ENDING_ABORTED);
    }

    /** Takes a player out of an arena of this server, to where the challenge began. */
    static void sendBack(LootworksPlugin plugin, GamePlayer player) {
        String[] parts = new String(player.data(WAY_BACK), UTF_8).split("\n", -1);
        if (parts.length == 5 && parts[0].equals(plugin.serverId())) {
            player.setData(WAY_BACK, new byte[0]);
            player.teleport(
                    new Place(
                            parts[1],
                            Double.parseDouble(parts[2]),
                            Double.parseDouble(parts[3]),
                            Double.parseDouble(parts[4])));
        }
    }
}
