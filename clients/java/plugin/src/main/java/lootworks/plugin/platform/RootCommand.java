package lootworks.plugin.platform;

import java.util.List;

/** A command's first word, and all that follows it. The plugin checks permissions itself. */
public interface RootCommand {
    String name();

    /** Tells whether a source may use any part of it, and so should see it offered. */
    boolean isOfferedTo(CommandSource source);

    /** Runs it. Call it on a player's scheduler, or for the console on the global one. */
    void run(CommandSource source, List<String> arguments);

    /** Returns what the last argument, which may be "", could become. Any thread may call it. */
    List<String> complete(CommandSource source, List<String> arguments);
}
