package lootworks.client;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Goods on their way out of an inventory or into one. The journal is not the world save, so it
 * holds a doubt from before the goods move until that is saved:
 *
 * <pre>
 *              the journal has it      the game moved them      the save is reported
 *   stake      OpenCase           -->  OpenCase            -->  the request
 *   hand-over  DoubtDelivery      -->  DoubtDelivery       -->  ConfirmDelivery
 * </pre>
 */
abstract class Exchange {
    final UUID player;
    final Entry entry;

    /** Won by the game's thread, to move the goods, or by the engine's, to call that off. */
    final AtomicBoolean decided = new AtomicBoolean();

    /** The first mark of a save that covers it, or 0 until the goods have moved. */
    long change;

    Exchange(UUID player, Entry entry) {
        this.player = player;
        this.entry = entry;
    }

    /** Runs on the player's executor. Returns false if nothing moved. */
    abstract boolean move(Game game);

    /* Each exchange ends in one of these four. */

    abstract void unmoved();

    abstract void saved();

    abstract void unsaved();

    abstract void failed();
}
