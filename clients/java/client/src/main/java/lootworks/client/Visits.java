package lootworks.client;

import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lootworks.v1.CheckSave;
import lootworks.v1.Handover;
import lootworks.v1.HandoverAnswer;
import lootworks.v1.PlayerClaimEnded;
import lootworks.v1.PlayerClaimed;
import lootworks.v1.ReportSave;
import lootworks.v1.SaveEvidence;
import lootworks.v1.SaveQuestion;
import lootworks.v1.StartDelivery;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers what the mailbox says to this run's visits. What it says to any other is left alone, so a
 * journal from a backup, or a second server with this id, gives and releases nothing twice.
 */
final class Visits {
    private static final Logger LOG = LoggerFactory.getLogger(Visits.class);

    private final Engine engine;

    /** By player: the questions that wait until a save of the visit is proved. */
    private final Map<UUID, List<SaveQuestion>> unanswered = new HashMap<>();

    private boolean hasClaimed;
    private boolean warned;

    Visits(Engine engine) {
        this.engine = engine;
    }

    void loaded(Stay stay) {
        unanswered.remove(stay.player);
        if (!stay.isRooted()) {
            askUntilProved(stay, 0);
        }
    }

    void quit(UUID player) {
        unanswered.remove(player);
    }

    private void askUntilProved(Stay stay, long waitedMs) {
        if (!stay.isProved() && engine.game.lasts(stay) && (waitedMs > 0 || !stay.saveAsked)) {
            stay.saveAsked = true;
            engine.exchanges.wantSave(stay.player);
            long waitMs = Timers.backOff(waitedMs);
            engine.timers.after(waitMs, () -> askUntilProved(stay, waitMs));
        }
    }

    void saved(UUID player, SaveEvidence saved) {
        Stay stay = engine.claims.stayOf(player);
        if (stay == null || !stay.id().equals(saved.getVisitId())) {
            return;
        }
        boolean wasRooted = stay.isRooted();
        stay.prove();
        if (!wasRooted) {
            engine.exchanges.rooted(stay);
        }
        answer(stay);
    }

    /** Returns false if the result is the game's, and not the client's own. */
    boolean take(UUID player, Reply<Message> reply) {
        Message body = reply.find(Message.class).orElse(null);
        Stay stay = engine.claims.stayOf(player);
        boolean isNews =
                stay == null
                        || reply.worker() != Worker.MAILBOX
                        || stay.hear(reply.header().getSequence());
        if (body instanceof Handover handover) {
            if (isNews) {
                handedOver(player, handover);
            }
        } else if (body instanceof HandoverAnswer answer) {
            answered(answer);
        } else if (body instanceof CheckSave check) {
            asked(player, check);
        } else if (body instanceof PlayerClaimed claimed) {
            claimed(player, claimed);
        } else if (body instanceof PlayerClaimEnded ended) {
            engine.claims.heard(player, ended.getVisitId(), false);
        } else {
            return false;
        }
        return true;
    }

    /** A claim that named no visit gets notices that name none. */
    private boolean isOurs(String visitId) {
        return visitId.isEmpty() || engine.intake.made(visitId);
    }

    /** Returns null if that visit has ended. */
    private Stay stay(UUID player, String visitId) {
        Stay stay = engine.claims.stayOf(player);
        return stay != null && (visitId.isEmpty() || stay.id().equals(visitId)) ? stay : null;
    }

    private void claimed(UUID player, PlayerClaimed claimed) {
        if (!isOurs(claimed.getVisitId())) {
            if (hasClaimed && !warned) {
                warned = true;
                LOG.warn(
                        "Another server may have the id {}. Give each its own.",
                        engine.options.serverId);
            }
            return;
        }
        hasClaimed = true;
        engine.claims.heard(player, claimed.getVisitId(), true);
        Stay stay = stay(player, claimed.getVisitId());
        if (stay != null && claimed.getSettled()) {
            stay.forgetEarlierHandovers();
        }
    }

    private void handedOver(UUID player, Handover handover) {
        String key = Entry.handoverKey(handover.getDeliveryId(), handover.getHandover());
        if (!isOurs(handover.getVisitId()) || engine.outbox.awaiting(key) != null) {
            return;
        }
        // A claim that outlives its visit is known only by the hand-overs that it brings.
        if (!engine.claims.isHere(player)) {
            engine.claims.heard(player, handover.getVisitId(), true);
        }
        Stay stay = stay(player, handover.getVisitId());
        if (stay == null
                || !stay.isRooted()
                || !DeliveryExchange.mayGive(handover, engine.options, engine.time)) {
            DeliveryExchange.begin(engine, player, null, handover).unmoved();
        } else if (handover.getAskFirst()) {
            tell(
                    player,
                    StartDelivery.newBuilder()
                            .setDeliveryId(handover.getDeliveryId())
                            .setHandover(handover.getHandover())
                            .addAllOutsideSave(engine.game.outsideSave(handover.getGoodsList()))
                            .build());
        } else {
            engine.exchanges.add(DeliveryExchange.begin(engine, player, stay, handover));
        }
    }

    private void answered(HandoverAnswer answer) {
        Entry entry =
                engine.outbox.awaiting(
                        Entry.handoverKey(answer.getDeliveryId(), answer.getHandover()));
        if (entry != null && !entry.held) {
            entry.answered.run();
            engine.outbox.finish(entry);
        }
    }

    private void asked(UUID player, CheckSave check) {
        Stay stay = stay(player, check.getVisitId());
        if (stay == null) {
            return;
        }
        unanswered
                .computeIfAbsent(player, unused -> new ArrayList<>())
                .addAll(check.getQuestionsList());
        if (stay.isProved()) {
            answer(stay);
        } else {
            askUntilProved(stay, 0);
        }
    }

    /** Only a visit that still lasts is sure to be later than the one that is asked about. */
    private void answer(Stay stay) {
        List<SaveQuestion> questions = unanswered.remove(stay.player);
        if (questions == null || !engine.game.lasts(stay)) {
            return;
        }
        for (SaveQuestion question : questions) {
            // A hand-over that is under way here gets an answer of its own.
            if (engine.outbox.awaiting(question.getMark()) != null
                    && stay.isAskedAboutItself(question)) {
                continue;
            }
            tell(
                    stay.player,
                    ReportSave.newBuilder()
                            .setAnswer(question.toBuilder().setFinding(stay.find(question)))
                            .build());
        }
    }

    /** Sends it until it is answered. After a restart the mailbox asks again by itself. */
    private void tell(UUID player, Message body) {
        Entry entry = engine.outbox.addAlone(engine.intake.pack(Command.query(player, body), ""));
        entry.waiters.add(unused -> {});
        engine.outbox.putInBackground(entry);
    }
}
