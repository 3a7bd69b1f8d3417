package lootworks.client;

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
    /** The only visit in which the goods may move. Null if that has ended. */
    final Stay stay;

    final Entry entry;

    /** Won by the game's thread, to move the goods, or by the engine's, to call that off. */
    final AtomicBoolean decided = new AtomicBoolean();

    /** A save covers it if it counts this many changes. It is 0 until the goods have moved. */
    long change;

    Exchange(Stay stay, Entry entry) {
        this.stay = stay;
        this.entry = entry;
    }

    /** Names it in the player's evidence. */
    abstract String mark();

    /** Runs on the player's executor. Returns false if nothing moved. */
    abstract boolean move(Game game);

    /* Each exchange ends in one of these four. */

    abstract void unmoved();

    abstract void saved();

    abstract void unsaved();

    abstract void failed();
}
