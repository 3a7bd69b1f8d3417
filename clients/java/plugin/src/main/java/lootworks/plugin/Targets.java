package lootworks.plugin;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.ListMailbox;
import lootworks.v1.MailboxPage;

/** Finds the players that a command names, and the names of players who are elsewhere. */
public final class Targets {
    /** A player, who need not be online. */
    public record Target(UUID id, String name) {}

    private static final Pattern UUID_TEXT =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** The cluster's rule for names. A Bedrock player's has a prefix, and may have spaces. */
    private static final Pattern NAME = Pattern.compile("\\w{1,16}|[.*+!~#^=?-]{1,3}[\\w ]{1,16}");

    private final LootworksPlugin plugin;

    Targets(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    public static Optional<UUID> uuid(String text) {
        return UUID_TEXT.matcher(text).matches()
                ? Optional.of(UUID.fromString(text))
                : Optional.empty();
    }

    /** Returns the player's name if it is safe in a console command, and otherwise "". */
    public static String safeName(GamePlayer player) {
        return asWord(player.name()).orElse("");
    }

    /**
     * Replaces {player} and {uuid} in a console command. A name that is not safe becomes the UUID.
     */
    public static String fill(String command, Target target) {
        String id = target.id().toString();
        return command.replace("{uuid}", id).replace("{player}", asWord(target.name()).orElse(id));
    }

    /**
     * Finds those whom an argument names, or the player who typed the command if there is no such
     * argument. If there is nobody, the source is told. The result may come later, on another
     * thread.
     */
    public void find(Call call, int index, Consumer<List<Target>> found) {
        String word = call.has(index) ? call.word(index) : "@s";
        List<Target> here = word.startsWith("@") ? select(call, word) : named(word);
        if (!here.isEmpty()) {
            found.accept(here);
        } else if (!NAME.matcher(word).matches()) {
            throw new Call.Mistake("command.no-player", word);
        } else {
            plugin.onAnswer(
                    plugin.cluster().mailbox().lookUp(word),
                    reply -> {
                        if (reply.applied() && !reply.body().getPlayer().isEmpty()) {
                            found.accept(
                                    List.of(
                                            new Target(
                                                    UUID.fromString(reply.body().getPlayer()),
                                                    reply.body().getName())));
                        } else if (reply.applied() || reply.code().equals("UNKNOWN_NAME")) {
                            plugin.messages()
                                    .send(call.source(), "command.no-player", "text", word);
                        } else {
                            plugin.messages().refuse(call.source(), reply);
                        }
                    });
        }
    }

    /** Acts on each player whom {@link #find} finds. */
    public void forEach(Call call, int index, Consumer<Target> action) {
        find(call, index, targets -> targets.forEach(action));
    }

    /** As {@link #find}, for a command that any player may use: it takes no selector. */
    public void findOne(Call call, int index, Consumer<Target> found) {
        if (call.has(index) && call.word(index).startsWith("@")) {
            throw new Call.Mistake("command.no-player", call.word(index));
        }
        find(call, index, targets -> found.accept(targets.get(0)));
    }

    public Optional<String> knownName(UUID player) {
        return plugin.player(player)
                .map(GamePlayer::name)
                .or(() -> plugin.platform().nameOf(player));
    }

    /** Finds a name in the whole network. A player who never joined is called by the UUID. */
    public CompletableFuture<String> nameOf(UUID player) {
        return knownName(player)
                .map(CompletableFuture::completedFuture)
                .orElseGet(
                        () ->
                                plugin.cluster()
                                        .mailbox()
                                        .list(player, ListMailbox.getDefaultInstance())
                                        .thenApply(
                                                reply ->
                                                        reply.find(MailboxPage.class)
                                                                .map(MailboxPage::getName)
                                                                .filter(name -> !name.isEmpty())
                                                                .orElse(player.toString())));
    }

    private static Optional<String> asWord(String name) {
        return NAME.matcher(name).matches()
                ? Optional.of(name.replace(' ', '_'))
                : Optional.empty();
    }

    /** Without Mojang's accounts, "steve" and "Steve" are two players. The cluster decides then. */
    private List<Target> named(String word) {
        return uuid(word)
                .or(
                        () ->
                                plugin.players().stream()
                                        .filter(player -> safeName(player).equals(word))
                                        .map(GamePlayer::id)
                                        .findAny())
                .map(this::of)
                .stream()
                .toList();
    }

    private List<Target> select(Call call, String selector) {
        try {
            List<UUID> ids =
                    switch (selector) {
                        case "@s" -> List.of(call.player().id());
                        case "@a" -> plugin.players().stream().map(GamePlayer::id).toList();
                        default -> plugin.platform().select(call.source(), selector);
                    };
            return ids.stream().map(this::of).toList();
        } catch (IllegalArgumentException e) {
            throw new Call.Mistake("command.no-player", selector);
        }
    }

    private Target of(UUID id) {
        return new Target(id, knownName(id).orElse(id.toString()));
    }
}
