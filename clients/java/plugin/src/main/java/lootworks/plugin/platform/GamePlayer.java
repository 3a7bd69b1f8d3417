package lootworks.plugin.platform;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import net.kyori.adventure.text.Component;

/**
 * One visit of a player. An adapter makes one object at the join, and passes that same object to
 * every event until the quit. Apart from {@link #id}, {@link #scheduler} and the methods of {@link
 * CommandSource}, call it only on its scheduler.
 */
public interface GamePlayer extends CommandSource, Affectable {
    /** Slots 0 to 8 are the hotbar, and 9 to 35 the rest. Armour and the off hand have no slot. */
    int SLOTS = 36;

    /** The key of the data that says which deliveries and stakes a save includes. */
    String EVIDENCE = "evidence";

    UUID id();

    Scheduler scheduler();

    /** Returns where the player's feet are, and where the player looks. */
    Place place();

    boolean isSneaking();

    boolean isCreative();

    /** Tells whether the player is on the death screen, where an inventory is about to be reset. */
    boolean isDead();

    /** Completes, on any thread, with whether the player arrived. */
    CompletableFuture<Boolean> teleport(Place place);

    Optional<GameItem> item(int slot);

    /** Fills a slot, or empties it if the item is null. */
    void setItem(int slot, GameItem item);

    /** Returns what the player wears and holds. */
    default List<GameItem> equipment() {
        return item(heldSlot()).stream().toList();
    }

    /** Returns the slot of the main hand. */
    int heldSlot();

    /**
     * Adds a stack of legal size to the inventory, filling similar stacks first. The core calls it
     * only with what fits. Anything else goes through {@link lootworks.plugin.HeldGoods#give}.
     */
    void give(GameItem item);

    /** Adds experience points, without mending anything. */
    void giveXp(int points);

    int xpLevel();

    /** Returns how full the experience bar is, from 0 to 1. */
    float xpBar();

    void setXp(int level, float bar);

    /** Returns what {@link #setData} stored, or no bytes. */
    byte[] data(String key);

    /**
     * Stores bytes that are saved in the same write as the inventory, and travel with it between
     * servers. No bytes remove the key.
     */
    void setData(String key, byte[] value);

    /**
     * Captures the inventory, the experience and the data now, and saves them. It also works during
     * {@link lootworks.plugin.Events#quitting}.
     *
     * @param readBack takes, on any thread, the data under {@link #EVIDENCE} as read back from the
     *     stored save, and never as the live player has it. After a failure it need not be called.
     */
    void save(Consumer<byte[]> readBack);

    /**
     * Shows a chest menu. If one with the same title and rows is open, only its icons change. While
     * it is open, the adapter cancels every click and drag, in the player's own inventory too.
     */
    void showMenu(MenuView view);

    /** Closes the menu that {@link #showMenu} opened, if it is still open. */
    void closeMenu();

    /** Runs a command, which has no leading slash, as if the player had typed it. */
    default void perform(String command) {
        throw new UnsupportedOperationException("This server cannot run a command as a player.");
    }

    void actionBar(Component text);

    /** Plays a sound such as "entity.player.levelup" to this player alone. */
    void playSound(String sound, float pitch);

    /**
     * Shows a floating item to this player alone.
     *
     * @param clicked run on the player's scheduler at a left or right click; null if it takes none
     */
    Prop showItem(Place centre, GameItem item, Runnable clicked);

    /** Shows floating text to this player alone. */
    Prop showText(Place centre, Component text);

    /**
     * Shows a standing figure to this player alone.
     *
     * @param skin a player's name, a texture or ""
     */
    Prop showFigure(Place feet, Component name, String skin);
}
