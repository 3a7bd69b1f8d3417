package lootworks.paper;

import java.io.IOException;
import org.bukkit.entity.Player;

/** Where players are saved: the world's folder, or an inventory-sync plugin's database. */
interface SaveStore {
    /** Reads a stored save as text, off the game's threads. It may first have to write it. */
    interface Reading {
        String text() throws IOException;
    }

    /** Captures a player, on that player's scheduler. */
    Reading capture(Player player, boolean isLeaving);

    /** Tells whether a player who has just joined already has the right inventory. */
    boolean isLoadedAtJoin();
}
