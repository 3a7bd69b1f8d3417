package lootworks.minestom;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.BiConsumer;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.adventure.audience.Audiences;
import net.minestom.server.command.CommandSender;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.CommandContext;
import net.minestom.server.command.builder.CommandExecutor;
import net.minestom.server.command.builder.arguments.Argument;
import net.minestom.server.command.builder.arguments.ArgumentEnum;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Instance;

/** The commands that a vanilla server or a proxy would bring. Lootworks' own are the plugin's. */
final class ServerCommands {
    private final Server server;

    ServerCommands(Server server) {
        this.server = server;
    }

    void register() {
        MinecraftServer.getCommandManager()
                .setUnknownCommandCallback(
                        (sender, line) -> sender.sendMessage("There is no such command."));
        forEveryone();
        forStaff();
    }

    private void forEveryone() {
        var place =
                ArgumentType.Word("place")
                        .from(Town.WARPS.keySet().stream().sorted().toArray(String[]::new));
        add(
                "warp",
                false,
                asPlayer((player, line) -> moveTo(player, Town.WARPS.get(line.get(place)))),
                place);

        var id =
                ArgumentType.Word("server")
                        .from(server.settings().servers().keySet().toArray(String[]::new));
        add("server", false, asPlayer((player, line) -> hop(player, line.get(id))), id);

        // The bots learn from this that the server has handled all that they sent before.
        var word = ArgumentType.Word("word");
        add("echo", false, (sender, line) -> sender.sendMessage(line.get(word)), word);
    }

    private void forStaff() {
        var item = ArgumentType.ItemStack("item");
        var count = ArgumentType.Integer("count").between(1, 6400).setDefaultValue(1);
        onPlayer(
                "give",
                (player, line) ->
                        server.overflow().give(player, line.get(item).withAmount(line.get(count))),
                item,
                count);

        onPlayer("clear", (player, line) -> player.getInventory().clear());

        var points = ArgumentType.Integer("points").between(-10_000_000, 10_000_000);
        onPlayer("xp", (player, line) -> Experience.add(player, line.get(points)), points);

        var mode =
                ArgumentType.Enum("mode", GameMode.class)
                        .setFormat(ArgumentEnum.Format.LOWER_CASED);
        onPlayer("gamemode", (player, line) -> player.setGameMode(line.get(mode)), mode);

        var permission = ArgumentType.Word("permission");
        var given = ArgumentType.Boolean("given").setDefaultValue(true);
        onPlayer(
                "permit",
                (player, line) ->
                        server.permissions().set(player, line.get(permission), line.get(given)),
                permission,
                given);

        var place = ArgumentType.RelativeVec3("place");
        onPlayer(
                "tp",
                (player, line) ->
                        moveTo(
                                player,
                                player.getPosition().withCoord(line.get(place).from(player))),
                place);

        var position = ArgumentType.RelativeBlockPosition("position");
        var block = ArgumentType.BlockState("block");
        add(
                "setblock",
                true,
                (sender, line) -> {
                    Vec at = line.get(position).fromSender(sender);
                    server.town().setBlock(at, line.get(block));
                },
                position,
                block);

        var words = ArgumentType.StringArray("words");
        add(
                "say",
                true,
                (sender, line) ->
                        Audiences.all()
                                .sendMessage(
                                        Component.text(
                                                "[Server] " + String.join(" ", line.get(words)))),
                words);

        add("stop", true, (sender, line) -> server.loop().stop());
    }

    private void moveTo(Player player, Pos place) {
        Instance town = server.town();
        if (player.getInstance() == town) {
            Places.teleport(player, place);
        } else {
            player.setInstance(town, place);
        }
    }

    /** The client leaves by itself, and the other server waits for this one's last save. */
    private void hop(Player player, String id) {
        InetSocketAddress address = server.settings().address(id);
        player.getPlayerConnection().transfer(address.getHostString(), address.getPort());
    }

    private static CommandExecutor asPlayer(BiConsumer<Player, CommandContext> action) {
        return (sender, line) -> {
            if (sender instanceof Player player) {
                action.accept(player, line);
            } else {
                sender.sendMessage("Only a player can do that.");
            }
        };
    }

    /** Adds a staff command whose first argument names players. */
    private void onPlayer(
            String name, BiConsumer<Player, CommandContext> action, Argument<?>... rest) {
        var target = ArgumentType.Entity("player").onlyPlayers(true);
        Argument<?>[] arguments = new Argument<?>[rest.length + 1];
        arguments[0] = target;
        System.arraycopy(rest, 0, arguments, 1, rest.length);
        CommandExecutor executor =
                (sender, line) -> {
                    var found = line.get(target).find(sender);
                    List<Player> players =
                            server.sessions().players().stream().filter(found::contains).toList();
                    if (players.isEmpty()) {
                        sender.sendMessage("No such player is here.");
                    }
                    for (Player player : players) {
                        action.accept(player, line);
                        server.sessions().save(player);
                    }
                };
        add(name, true, executor, arguments);
    }

    private void add(
            String name, boolean staff, CommandExecutor executor, Argument<?>... arguments) {
        Command command = new Command(name);
        command.setCondition((sender, line) -> !staff || allowed(sender, line));
        command.addSyntax(executor, arguments);
        if (arguments.length > 0) {
            String usage =
                    "Usage: /"
                            + name
                            + " "
                            + command.getSyntaxes().iterator().next().getSyntaxString();
            command.setDefaultExecutor((sender, line) -> sender.sendMessage(usage));
        }
        MinecraftServer.getCommandManager().register(command);
    }

    /** The line is null when Minestom only asks which commands to list. */
    private boolean allowed(CommandSender sender, String line) {
        boolean allowed = server.permissions().isStaff(sender);
        if (!allowed && line != null) {
            sender.sendMessage("That command is for the staff.");
        }
        return allowed;
    }
}
