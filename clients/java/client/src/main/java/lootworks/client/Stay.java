package lootworks.client;

import com.google.protobuf.InvalidProtocolBufferException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import lootworks.v1.SaveEvidence;
import lootworks.v1.SaveFinding;
import lootworks.v1.SaveMark;
import lootworks.v1.SaveQuestion;
import lootworks.v1.Visit;

/**
 * A player's visit to this server, from one load until the quit or the next load, and the evidence
 * that goes into its saves. The game's thread and the engine's share it.
 */
final class Stay {
    /** Two windows of hand-overs, and as many stakes as one. */
    static final int MOST_MARKS = 384;

    final UUID player;
    final Visit visit;

    /** The engine has begun to ask for a save that proves this visit. */
    boolean saveAsked;

    private final List<SaveMark> marks = new ArrayList<>();
    private long forgottenVisit;
    private long changes;
    private long heardSequence;

    /** Some save is known to have this evidence's id. No goods move before that. */
    private volatile boolean rooted = true;

    /** A save of this very visit has been read back. */
    private volatile boolean proved;

    /** Starts the visit of a game that keeps no evidence. */
    Stay(UUID player, String id) {
        this.player = player;
        visit = Visit.newBuilder().setId(id).build();
    }

    /**
     * Starts a visit from what was loaded.
     *
     * @param replaced the visit that this one ends without a quit, or null
     */
    Stay(UUID player, String id, byte[] loaded, Stay replaced, LongSupplier random) {
        this.player = player;
        SaveEvidence evidence = parse(loaded);
        long saveId = evidence.getSaveId();
        rooted =
                saveId != 0
                        && (replaced == null
                                || replaced.rooted
                                || replaced.visit.getSaveId() != saveId);
        visit =
                Visit.newBuilder()
                        .setId(id)
                        .setSaveId(saveId != 0 ? saveId : random.getAsLong() | 1)
                        .setNumber(evidence.getVisits() + 1)
                        .build();
        forgottenVisit = evidence.getForgottenVisit();
        evidence.getMarksList().forEach(this::add);
    }

    /** Bytes that are missing or damaged give evidence that has no id and proves nothing. */
    static SaveEvidence parse(byte[] bytes) {
        try {
            SaveEvidence evidence = SaveEvidence.parseFrom(bytes == null ? new byte[0] : bytes);
            return evidence.getSaveId() != 0 ? evidence : SaveEvidence.getDefaultInstance();
        } catch (InvalidProtocolBufferException e) {
            return SaveEvidence.getDefaultInstance();
        }
    }

    String id() {
        return visit.getId();
    }

    boolean keepsEvidence() {
        return visit.getSaveId() != 0;
    }

    /** Returns false for a result that is older than one heard before, and so was read twice. */
    synchronized boolean hear(long sequence) {
        heardSequence = Math.max(heardSequence, sequence);
        return sequence == heardSequence;
    }

    boolean isRooted() {
        return rooted;
    }

    boolean isProved() {
        return proved;
    }

    void prove() {
        proved = true;
        rooted = true;
    }

    /** Until the move ends, a save says that a part of the goods may have moved. */
    void beginMove(Game game, String id, boolean isStake) {
        add(
                SaveMark.newBuilder()
                        .setId(id)
                        .setVisit(visit.getNumber())
                        .setIsStake(isStake)
                        .setUnfinished(true)
                        .build());
        store(game);
    }

    /** Returns the count of changes that a save must have to cover it, or 0 if nothing moved. */
    long endMove(Game game, String id, boolean moved) {
        long change = 0;
        synchronized (this) {
            if (moved) {
                marks.replaceAll(
                        mark ->
                                mark.getId().equals(id)
                                        ? mark.toBuilder().clearUnfinished().build()
                                        : mark);
                change = ++changes;
            } else {
                forget(id);
            }
        }
        store(game);
        return change;
    }

    private synchronized void add(SaveMark mark) {
        if (marks.size() == MOST_MARKS) {
            forgottenVisit = Math.max(forgottenVisit, marks.remove(0).getVisit());
        }
        marks.add(mark);
    }

    /** Drops a mark that nobody will ask about. */
    synchronized void forget(String id) {
        marks.removeIf(mark -> mark.getId().equals(id));
    }

    synchronized void forgetEarlierHandovers() {
        marks.removeIf(mark -> !mark.getIsStake() && mark.getVisit() < visit.getNumber());
    }

    boolean isAskedAboutItself(SaveQuestion question) {
        return question.getVisit().getId().equals(id());
    }

    synchronized SaveFinding find(SaveQuestion question) {
        for (SaveMark mark : marks) {
            if (mark.getId().equals(question.getMark())) {
                return mark.getUnfinished()
                        ? SaveFinding.SAVE_FINDING_UNSPECIFIED
                        : SaveFinding.SAVE_FINDING_MOVED;
            }
        }
        return forgottenVisit < question.getVisit().getNumber()
                ? SaveFinding.SAVE_FINDING_NOT_MOVED
                : SaveFinding.SAVE_FINDING_UNSPECIFIED;
    }

    /** Runs on the player's executor. */
    void store(Game game) {
        if (keepsEvidence()) {
            game.storeEvidence(player, evidence());
        }
    }

    private synchronized byte[] evidence() {
        return SaveEvidence.newBuilder()
                .setSaveId(visit.getSaveId())
                .setVisits(visit.getNumber())
                .addAllMarks(marks)
                .setForgottenVisit(forgottenVisit)
                .setVisitId(id())
                .setChanges(changes)
                .build()
                .toByteArray();
    }
}
