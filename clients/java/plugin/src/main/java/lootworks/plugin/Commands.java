package lootworks.plugin;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.RootCommand;

/** The plugin's commands: finds the one that was typed, and checks who may use it and how. */
public final class Commands {
    /** One command. Its methods adjust it. */
    public static final class Entry {
        private final List<String> words;
        private final List<String> parameters;
        private final String permission;
        private final Consumer<Call> handler;
        private final Map<String, Function<CommandSource, Collection<String>>> choices =
                new HashMap<>();
        private boolean byDefault;

        private Entry(String usage, String permission, Consumer<Call> handler) {
            List<String> parts = List.of(usage.split(" ", -1));
            words = parts.stream().takeWhile(part -> !part.matches("[<\\[].*")).toList();
            parameters = parts.subList(words.size(), parts.size());
            this.permission = permission;
            this.handler = handler;
        }

        /** Lets every player use it, unless an admin denies its permission. */
        public Entry forEveryone() {
            byDefault = true;
            return this;
        }

        /**
         * Completes a parameter, named without its brackets. Any thread may ask for the choices.
         */
        public Entry completing(
                String parameter, Function<CommandSource, Collection<String>> values) {
            choices.put(parameter, values);
            return this;
        }

        private boolean allows(CommandSource source) {
            return source.has(permission, byDefault);
        }

        private boolean startsLine(List<String> line) {
            return line.size() >= words.size() && sharedWords(line) == words.size();
        }

        private int sharedWords(List<String> line) {
            int count = 0;
            while (count < Math.min(line.size(), words.size())
                    && words.get(count).equalsIgnoreCase(line.get(count))) {
                count++;
            }
            return count;
        }

        private boolean takes(int count) {
            boolean endless = parameters.stream().anyMatch(part -> part.contains("..."));
            return count >= parameters.stream().filter(part -> part.startsWith("<")).count()
                    && (endless || count <= parameters.size());
        }
    }

    private final LootworksPlugin plugin;
    private final List<Entry> entries = new CopyOnWriteArrayList<>();
    private final Set<String> roots = ConcurrentHashMap.newKeySet();

    Commands(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /**
     * Adds a command. A player's uses are throttled, and refused until the player is loaded.
     *
     * @param usage such as {@code "fragments pay <player> <amount>"}. A parameter in square
     *     brackets is optional, one with "..." takes any number of words, and "player" is
     *     completed.
     */
    public Entry add(String usage, String permission, Consumer<Call> handler) {
        Entry entry = new Entry(usage, permission, handler);
        entry.completing(
                "player",
                source ->
                        plugin.players().stream()
                                .map(Targets::safeName)
                                .filter(name -> !name.isEmpty())
                                .toList());
        entries.add(entry);
        alias(entry.words.get(0), entry.words.get(0));
        return entry;
    }

    /** Makes a new first word stand for the start of other commands: "s" for "skills". */
    public void alias(String alias, String meaning) {
        if (roots.add(alias)) {
            plugin.platform().register(new Root(alias, List.of(meaning.split(" ", -1))));
        }
    }

    private final class Root implements RootCommand {
        private final String name;
        private final List<String> meaning;

        Root(String name, List<String> meaning) {
            this.name = name;
            this.meaning = meaning;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public boolean isOfferedTo(CommandSource source) {
            return entries.stream()
                    .anyMatch(
                            entry ->
                                    entry.sharedWords(meaning) == meaning.size()
                                            && entry.allows(source));
        }

        @Override
        public void run(CommandSource source, List<String> arguments) {
            if (!(source instanceof GamePlayer player) || plugin.admits(player)) {
                dispatch(source, line(arguments.stream().filter(word -> !word.isEmpty()).toList()));
            }
        }

        @Override
        public List<String> complete(CommandSource source, List<String> arguments) {
            List<String> line = line(arguments.isEmpty() ? List.of("") : arguments);
            String typed = line.get(line.size() - 1);
            return entries.stream()
                    .filter(entry -> entry.allows(source))
                    .flatMap(
                            entry ->
                                    choices(entry, source, line.subList(0, line.size() - 1))
                                            .stream())
                    .filter(choice -> choice.regionMatches(true, 0, typed, 0, typed.length()))
                    .distinct()
                    .sorted()
                    .toList();
        }

        private List<String> line(List<String> arguments) {
            return Stream.concat(meaning.stream(), arguments.stream()).toList();
        }
    }

    private static Collection<String> choices(
            Entry entry, CommandSource source, List<String> before) {
        int index = before.size() - entry.words.size();
        if (index < 0) {
            return entry.sharedWords(before) == before.size()
                    ? List.of(entry.words.get(before.size()))
                    : List.of();
        }
        if (!entry.startsLine(before) || index >= entry.parameters.size()) {
            return List.of();
        }
        String parameter = entry.parameters.get(index).replaceAll("[<>\\[\\].]", "");
        return entry.choices.getOrDefault(parameter, unused -> List.of()).apply(source);
    }

    private void dispatch(CommandSource source, List<String> line) {
        Entry entry =
                entries.stream()
                        .filter(candidate -> candidate.startsLine(line))
                        .max(Comparator.comparingInt(candidate -> candidate.words.size()))
                        .orElse(null);
        if (entry == null || !entry.takes(line.size() - entry.words.size())) {
            showUsage(source, line);
        } else if (!entry.allows(source)) {
            plugin.messages().send(source, "command.no-permission");
        } else {
            try {
                entry.handler.accept(
                        new Call(source, line.subList(entry.words.size(), line.size())));
            } catch (Call.Mistake mistake) {
                plugin.messages().send(source, mistake.getMessage(), "text", mistake.text);
            }
        }
    }

    /** Lists the commands that have the most words in common with what was typed. */
    private void showUsage(CommandSource source, List<String> line) {
        int most = entries.stream().mapToInt(entry -> entry.sharedWords(line)).max().orElse(0);
        List<Entry> near =
                entries.stream()
                        .filter(entry -> entry.sharedWords(line) == most && entry.allows(source))
                        .toList();
        if (near.isEmpty()) {
            plugin.messages().send(source, "command.no-permission");
        }
        for (Entry entry : near) {
            String usage = String.join(" ", entry.words) + " " + String.join(" ", entry.parameters);
            plugin.messages().send(source, "command.usage", "usage", usage.strip());
        }
    }
}
