package lootworks.plugin.enchanting;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.ChallengeEnding;
import lootworks.v1.ChallengeStatus;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantQuote;
import lootworks.v1.EnchantReport;
import lootworks.v1.EndChallenge;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the fights that some attempts become. An ending that is a success or a refund is reported
 * only for what no player can cause: another plugin's veto, a broken arena, a stop or a crash.
 */
public final class Challenges implements Subsystem {
    private static final Logger LOG = LoggerFactory.getLogger(Challenges.class);

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Arenas arenas;
    private final Map<UUID, Duel> duels = new ConcurrentHashMap<>();

    /** Challenges whose ending this run has sent, until the worker has answered. */
    private final Set<String> ending = ConcurrentHashMap.newKeySet();

    public Challenges(LootworksPlugin plugin) throws IOException {
        this.plugin = plugin;
        messages = plugin.messages("enchanting");
        arenas = new Arenas(plugin.platform(), plugin.config());
        if (!arenas.exist()) {
            LOG.warn(
                    "The enchanter refuses every attempt that could become a challenge, because this server has no arena. Set challenges.arenas in config.yml.");
        }
    }

    /**
     * Tells whether an attempt at these odds may be bought here. Players choose their server, so
     * one with no arena must not settle challenges in their favour.
     */
    boolean canHost(EnchantQuote odds) {
        return arenas.exist() || odds.getChallengePercent() == 0;
    }

    /** Returns the custom effects that something on this server runs. This plugin runs none. */
    List<String> providers() {
        return Stream.concat(
                        plugin.config().list("providers").stream(),
                        plugin.platform().hasPlugin("EliteMobs")
                                ? Stream.of("elitemobs")
                                : Stream.empty())
                .distinct()
                .toList();
    }

    public boolean isFighting(GamePlayer player) {
        return duels.containsKey(player.id());
    }

    /** Tells whether the player is inside an arena, where a death costs no items. */
    public boolean isInArena(GamePlayer player) {
        return Optional.ofNullable(duels.get(player.id())).filter(Duel::hasBegun).isPresent();
    }

    /** Only a challenger and that player's opponent may hurt each other. */
    public boolean mayDamage(UUID victim, UUID attacker) {
        return duels.values().stream().allMatch(duel -> duel.allowsDamage(victim, attacker));
    }

    /** Returns whether the mob was an opponent, which pays nothing else. */
    public boolean killed(UUID mob) {
        return duels.values().stream().anyMatch(duel -> duel.killed(mob));
    }

    void attempted(GamePlayer player, Reply<EnchantReport> reply) {
        if (!reply.applied()) {
            messages.refuse(player, reply);
            return;
        }
        EnchantReport report = reply.body();
        boolean isChallenge = report.getOutcome() == EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE;
        if (!plugin.isHere(player)) {
            if (isChallenge) {
                end(player.id(), report.getChallengeId(), leaving());
            }
            return;
        }
        EnchantingSubsystem.tell(messages, player, report);
        if (isChallenge) {
            launch(player, report);
        }
    }

    private void launch(GamePlayer player, EnchantReport report) {
        if (!arenas.exist()) {
            // The odds were changed between the last quote and the attempt.
            end(player.id(), report.getChallengeId(), ChallengeEnding.CHALLENGE_ENDING_ABORTED);
        } else if (!plugin.platform().publishChallengeLaunch(player, report.getChallengeId())) {
            end(player.id(), report.getChallengeId(), ChallengeEnding.CHALLENGE_ENDING_CANCELLED);
        } else {
            plugin.menus().close(player);
            Duel duel = new Duel(plugin, this, arenas, player, report);
            duels.put(player.id(), duel);
            duel.start();
        }
    }

    /** Forgets a duel that has stopped. */
    void stopped(GamePlayer player, Duel duel) {
        duels.remove(player.id(), duel);
    }

    void end(UUID player, String challengeId, ChallengeEnding how) {
        ending.add(challengeId);
        EndChallenge command =
                EndChallenge.newBuilder()
                        .setChallengeId(challengeId)
                        .setEnding(how)
                        .addAllProviders(providers())
                        .build();
        plugin.onAnswer(
                plugin.cluster().enchanting().endChallenge(player, command),
                reply -> {
                    ending.remove(challengeId);
                    plugin.player(player)
                            .ifPresent(
                                    here -> {
                                        if (reply.applied()) {
                                            EnchantingSubsystem.tell(messages, here, reply.body());
                                        } else if (!reply.code().equals("NO_CHALLENGE")) {
                                            messages.refuse(here, reply);
                                        }
                                    });
                });
    }

    private ChallengeEnding leaving() {
        return plugin.isStopping()
                ? ChallengeEnding.CHALLENGE_ENDING_ABORTED
                : ChallengeEnding.CHALLENGE_ENDING_LOST;
    }

    /** A challenge of this server that this run knows nothing of was cut short by a crash. */
    @Override
    public void joined(GamePlayer player) {
        Duel.sendBack(plugin, player);
        plugin.onAnswer(
                player,
                plugin.cluster().enchanting().challenge(player.id()),
                reply -> {
                    ChallengeStatus open =
                            reply.find(ChallengeStatus.class)
                                    .orElse(ChallengeStatus.getDefaultInstance());
                    if (open.getServerId().equals(plugin.serverId())
                            && !isFighting(player)
                            && !ending.contains(open.getChallengeId())) {
                        end(
                                player.id(),
                                open.getChallengeId(),
                                ChallengeEnding.CHALLENGE_ENDING_ABORTED);
                    }
                });
    }

    /** Without this, an item that was destroyed during a restart would vanish without a word. */
    @Override
    public void recovered(Reply<?> reply) {
        Optional<GamePlayer> player = plugin.subjectOf(reply);
        Optional<EnchantReport> report = reply.find(EnchantReport.class);
        if (!reply.applied() || player.isEmpty() || report.isEmpty()) {
            return;
        }
        String id = report.get().getChallengeId();
        if (report.get().getOutcome() != EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE) {
            EnchantingSubsystem.tell(messages, player.get(), report.get());
        } else if (!ending.contains(id)) {
            end(player.get().id(), id, ChallengeEnding.CHALLENGE_ENDING_ABORTED);
        }
    }

    @Override
    public void quitting(GamePlayer player) {
        Optional.ofNullable(duels.get(player.id())).ifPresent(duel -> duel.abandon(leaving()));
    }

    @Override
    public void died(GamePlayer player) {
        Optional.ofNullable(duels.get(player.id())).ifPresent(Duel::died);
    }

    @Override
    public void notice(Reply<?> notice) {
        notice.find(EnchantReport.class)
                .ifPresent(
                        report ->
                                plugin.subjectOf(notice)
                                        .map(player -> duels.get(player.id()))
                                        .ifPresent(duel -> duel.heard(report)));
    }
}
