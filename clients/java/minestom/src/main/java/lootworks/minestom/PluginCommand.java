package lootworks.minestom;

import java.util.List;
import java.util.function.Function;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.RootCommand;
import net.minestom.server.command.CommandSender;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.command.builder.suggestion.Suggestion;
import net.minestom.server.command.builder.suggestion.SuggestionEntry;

/** One of the plugin's commands, which parses its own arguments. */
final class PluginCommand extends Command {
    PluginCommand(RootCommand command, Function<CommandSender, CommandSource> sources) {
        super(command.name());
        // The line is null when Minestom asks which commands to list.
        setCondition((sender, line) -> line != null || command.isOfferedTo(sources.apply(sender)));
        setDefaultExecutor((sender, _) -> command.run(sources.apply(sender), List.of()));
        var words = ArgumentType.StringArray("arguments");
        words.setSuggestionCallback(
                (sender, _, suggestion) -> complete(command, sources.apply(sender), suggestion));
        addSyntax(
                (sender, line) -> command.run(sources.apply(sender), List.of(line.get(words))),
                words);
    }

    /** Minestom puts a NUL where the last word has not begun. */
    private static void complete(RootCommand command, CommandSource source, Suggestion suggestion) {
        String input = suggestion.getInput().replace("\0", "");
        List<String> words = List.of(input.split(" +", -1));
        // The client counts from the slash, which the input does not have.
        suggestion.setStart(1 + input.length() - words.getLast().length());
        suggestion.setLength(words.getLast().length());
        command.complete(source, words.subList(1, words.size()))
                .forEach(word -> suggestion.addEntry(new SuggestionEntry(word)));
    }
}
