package lootworks.minestom;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Opponent;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Platform;
import lootworks.plugin.platform.RootCommand;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.CommandManager;
import net.minestom.server.command.CommandSender;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.command.builder.exception.ArgumentSyntaxException;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.utils.entity.EntityFinder;

/** What the plugin needs from this server. */
final class MinestomPlatform implements Platform {
    private static final Pattern FILTER = Pattern.compile("(\\w+)\\s*=\\s*(!?)([^,\\]]*)");
    private static final Set<String> MINESTOMS_FILTERS =
            Set.of("type", "gamemode", "limit", "sort", "level", "distance");

    private final Server server;
    private final CommandManager commands = MinecraftServer.getCommandManager();

    MinestomPlatform(Server server) {
        this.server = server;
    }

    @Override
    public Path folder() {
        return server.settings().home();
    }

    @Override
    public Scheduler global() {
        return server.loop();
    }

    @Override
    public Scheduler at(Place place) {
        return server.loop();
    }

    @Override
    public boolean isStopping() {
        return !server.loop().isRunning();
    }

    @Override
    public boolean isGlobalThread() {
        return server.loop().isCurrentThread();
    }

    @Override
    public CommandSource console() {
        return source(commands.getConsoleSender());
    }

    @Override
    public void runAsConsole(String command) {
        commands.execute(commands.getConsoleSender(), command);
    }

    @Override
    public void register(RootCommand command) {
        commands.register(new PluginCommand(command, this::source));
    }

    /** A player who is still loading is a source, but not yet one of the plugin's players. */
    private CommandSource source(CommandSender sender) {
        Optional<? extends CommandSource> visitor =
                sender instanceof Player player ? server.visitors().of(player) : Optional.empty();
        return visitor.isPresent()
                ? visitor.get()
                : new MinestomSource(sender, server.permissions());
    }

    @Override
    public List<UUID> select(CommandSource source, String selector) {
        CommandSender sender = ((MinestomSource) source).sender();
        try {
            EntityFinder finder =
                    ArgumentType.Entity("players").onlyPlayers(true).parse(sender, selector);
            // Minestom ignores the filters that it lacks, and would select everyone.
            for (Matcher filter = FILTER.matcher(selector); filter.find(); ) {
                if (filter.group(1).equals("name")) {
                    finder.setName(
                            filter.group(3),
                            filter.group(2).isEmpty()
                                    ? EntityFinder.ToggleableType.INCLUDE
                                    : EntityFinder.ToggleableType.EXCLUDE);
                } else if (!MINESTOMS_FILTERS.contains(filter.group(1))) {
                    throw new IllegalArgumentException(selector);
                }
            }
            return finder.find(sender).stream().map(Entity::getUuid).toList();
        } catch (ArgumentSyntaxException wrong) {
            throw new IllegalArgumentException(selector, wrong);
        }
    }

    @Override
    public GameItem item(String material, String components) {
        return MinestomItem.make(material, components);
    }

    @Override
    public GameItem decode(byte[] encoded) {
        return MinestomItem.decode(encoded);
    }

    @Override
    public byte[] chunkData(BlockPos block, String key) {
        return PluginData.get(chunk(block), key);
    }

    @Override
    public void setChunkData(BlockPos block, String key, byte[] value) {
        PluginData.set(chunk(block), key, value);
    }

    private Chunk chunk(BlockPos block) {
        Point point = Places.point(block);
        Chunk loaded = server.town().getChunkAt(point);
        return loaded != null ? loaded : server.town().loadChunk(point).join();
    }

    @Override
    public void setBlock(BlockPos position, String material) {
        Block block = Block.fromKey(Places.key(material));
        if (block == null) {
            throw new IllegalArgumentException("There is no block " + material + ".");
        }
        server.town().setBlock(Places.point(position), block);
    }

    @Override
    public Opponent spawnOpponent(
            Place place, String entity, Component name, double health, GamePlayer challenger) {
        return Duelist.spawn(
                server,
                Places.pos(place),
                entity,
                name,
                health,
                ((MinestomPlayer) challenger).player());
    }
}
