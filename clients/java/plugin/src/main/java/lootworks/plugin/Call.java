package lootworks.plugin;

import java.util.List;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;

/**
 * One use of a command.
 *
 * @param arguments what follows the command's own words
 */
public record Call(CommandSource source, List<String> arguments) {
    /** Ends a command, and tells its source why with a message of "common". */
    public static final class Mistake extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String text;

        /** The text fills the message's tag {@code <text>}. */
        public Mistake(String key, String text) {
            super(key, null, false, false);
            this.text = text;
        }
    }

    /** Returns the player who typed it. For the console, it ends the command. */
    public GamePlayer player() {
        if (source instanceof GamePlayer player) {
            return player;
        }
        throw new Mistake("command.players-only", "");
    }

    public boolean has(int index) {
        return index < arguments.size();
    }

    public String word(int index) {
        return arguments.get(index);
    }

    /**
     * Returns the words from an index on, as a command for the console. If a player typed them, it
     * ends the command, because that player could run anything.
     */
    public String consoleCommand(int index) {
        if (source instanceof GamePlayer) {
            throw new Mistake("command.console-only", "");
        }
        return String.join(" ", arguments.subList(index, arguments.size())).replaceFirst("^/", "");
    }

    /** Returns a whole number in a range, or ends the command. */
    public long number(int index, long least, long most) {
        String word = word(index);
        if (!word.matches("[0-9]{1,18}")
                || Long.parseLong(word) < least
                || Long.parseLong(word) > most) {
            throw new Mistake("command.bad-number", word);
        }
        return Long.parseLong(word);
    }
}
