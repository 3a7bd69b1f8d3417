package lootworks.client;

import java.util.UUID;
import java.util.concurrent.Executor;
import lootworks.v1.Good;
import lootworks.v1.Handover;

/**
 * What the client needs from the plugin. It asks for the executors from a thread of its own, and
 * calls every other method through them.
 */
public interface Game {
    /** Returns where to run what concerns no player who is here: Paper's main thread. */
    Executor executor();

    /**
     * Returns where to run what concerns this player: on Folia, the player's region. It must run
     * tasks in order, and on the thread that captures the player's saves.
     */
    default Executor executor(UUID player) {
        return executor();
    }

    /**
     * Gives the goods in order, and keeps what does not fit in the player's save until there is
     * room. No stack has more than 64 units. If this throws, the delivery becomes a case.
     */
    void give(UUID player, Handover handover);

    /**
     * Asks for a save of the player, soon, because a stake or a confirmation waits for it. Report
     * it through {@link Lootworks#playerSaved}.
     */
    void saveWanted(UUID player);

    /**
     * Puts the evidence in the player's live data, so that every save writes it together with the
     * inventory. It does no I/O. A game that passes evidence to {@link Lootworks#playerLoaded(UUID,
     * String, byte[])} must override this.
     */
    default void storeEvidence(UUID player, byte[] evidence) {
        throw new UnsupportedOperationException("This game does not override storeEvidence.");
    }

    /**
     * Tells, on any thread, whether a crash before the player's next save undoes all that this good
     * does, so that it can safely move again. Items and XP always count as saved.
     */
    default boolean savedWithPlayer(Good good) {
        return good.hasItem() || good.hasXpPoints();
    }

    /** Takes a result that no future waits for: a notice, or the answer to a world event. */
    default void notice(Reply<?> notice) {}

    /**
     * Takes the result of a request from before a restart. The last run may have seen it too, so
     * tell by its request id.
     */
    default void recovered(Reply<?> reply) {}

    /** Says once that a request has passed the time-out. It is kept, and will be answered. */
    default void slow(Worker worker, String subject) {}
}
