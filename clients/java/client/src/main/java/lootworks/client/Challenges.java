package lootworks.client;

import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.ChallengeEnding;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantReport;
import lootworks.v1.EndChallenge;

/**
 * Ends a challenge as lost when its player leaves, also if they left before it began. Left alone it
 * would time out, and the player would get everything back by quitting.
 */
final class Challenges {
    private final Engine engine;

    /** The id of each player's open challenge. */
    private final Map<UUID, String> open = new HashMap<>();

    private volatile boolean stopping;

    Challenges(Engine engine) {
        this.engine = engine;
    }

    /** No player causes the server's stop, so it loses nobody a challenge. */
    void stop() {
        stopping = true;
    }

    /** An attempt from before a crash never comes here, so its challenge is left to abort. */
    void accepted(Entry entry) {
        Message body = entry.packet.body();
        UUID player =
                entry.packet.worker() == Worker.ENCHANT
                        ? Limits.player(entry.packet.header().getSubject()).orElse(null)
                        : null;
        if (player != null && body instanceof EndChallenge end) {
            open.remove(player, end.getChallengeId());
        } else if (player != null && body instanceof AttemptEnchant) {
            entry.waiters.add(reply -> attempted(player, reply));
        }
    }

    private void attempted(UUID player, Reply<Message> reply) {
        reply.find(EnchantReport.class)
                .filter(report -> report.getOutcome() == EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE)
                .ifPresent(report -> open.put(player, report.getChallengeId()));
        if (!engine.game.isHere(player)) {
            quit(player);
        }
    }

    void quit(UUID player) {
        String id = open.remove(player);
        if (id != null && !stopping) {
            EndChallenge lost =
                    EndChallenge.newBuilder()
                            .setChallengeId(id)
                            .setEnding(ChallengeEnding.CHALLENGE_ENDING_LOST)
                            .build();
            engine.sendOwn(Command.request(player, lost), unused -> {});
        }
    }
}
