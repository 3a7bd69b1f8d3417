package lootworks.paper;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.Economy;
import lootworks.plugin.platform.EliteMobs;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Opponent;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Platform;
import lootworks.plugin.platform.RootCommand;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.text.Component;
import org.bukkit.Material;
import org.bukkit.NamespacedKey;
import org.bukkit.Server;
import org.bukkit.command.CommandSender;
import org.bukkit.entity.Entity;
import org.bukkit.entity.EntityType;
import org.bukkit.entity.Player;
import org.bukkit.inventory.ItemStack;

/** The server, as the core needs it. It uses only the schedulers that Paper and Folia share. */
public final class PaperPlatform implements Platform {
    private final LootworksPaper plugin;
    private final Server server;
    private final Scheduler global;
    private final Visits visits;
    private final Optional<EliteMobs> eliteMobs;

    PaperPlatform(LootworksPaper plugin) {
        this.plugin = plugin;
        server = plugin.getServer();
        global = Schedulers.global(plugin);
        visits = new Visits(plugin);
        eliteMobs = hasPlugin("EliteMobs") ? EliteMobsBridge.find(plugin) : Optional.empty();
    }

    public static NamespacedKey key(String name) {
        return new NamespacedKey("lootworks", name);
    }

    Visits visits() {
        return visits;
    }

    @Override
    public Path folder() {
        return plugin.getDataPath();
    }

    @Override
    public Scheduler global() {
        return global;
    }

    /** A world that is not loaded has no scheduler, so its tasks fail on the global one. */
    @Override
    public Scheduler at(Place place) {
        return server.getWorld(place.world()) == null
                ? global
                : Schedulers.at(plugin, Places.location(place));
    }

    @Override
    public boolean isStopping() {
        return server.isStopping();
    }

    @Override
    public CommandSource console() {
        return new PaperSource(server.getConsoleSender());
    }

    @Override
    public void runAsConsole(String command) {
        server.dispatchCommand(server.getConsoleSender(), command);
    }

    @Override
    public boolean isGlobalThread() {
        return server.isGlobalTickThread();
    }

    @Override
    public void register(RootCommand command) {
        server.getCommandMap().register("lootworks", new PaperCommand(plugin, command));
    }

    @Override
    public List<UUID> select(CommandSource source, String selector) {
        CommandSender sender = ((PaperSource) source).sender();
        return server.selectEntities(sender, selector).stream()
                .filter(Player.class::isInstance)
                .map(Entity::getUniqueId)
                .toList();
    }

    /** The name of an offline player may need the disk, so the core asks the cluster for those. */
    @Override
    public Optional<String> nameOf(UUID player) {
        return Optional.ofNullable(server.getPlayer(player)).map(Player::getName);
    }

    @Override
    public GameItem item(String material, String components) {
        Material type = Material.matchMaterial(material);
        if (type == null || !type.isItem() || type.isAir()) {
            throw new IllegalArgumentException("This server has no item called " + material + ".");
        }
        return new PaperItem(
                components.isBlank()
                        ? ItemStack.of(type)
                        : server.getItemFactory()
                                .createItemStack(type.getKey() + ItemSyntax.fromSnbt(components)));
    }

    @Override
    public GameItem decode(byte[] encoded) {
        try {
            return new PaperItem(ItemStack.deserializeBytes(encoded));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("This server cannot read an item's bytes.", e);
        }
    }

    @Override
    public byte[] chunkData(BlockPos block, String key) {
        return Bytes.read(Places.block(block).getChunk(), key);
    }

    @Override
    public void setChunkData(BlockPos block, String key, byte[] value) {
        Bytes.write(Places.block(block).getChunk(), key, value);
    }

    @Override
    public void setBlock(BlockPos block, String material) {
        Places.block(block).setType(Material.valueOf(material), false);
    }

    @Override
    public Opponent spawnOpponent(
            Place place, String entity, Component name, double health, GamePlayer challenger) {
        return PaperOpponent.spawn(
                plugin,
                Places.location(place),
                EntityType.valueOf(entity),
                name,
                health,
                ((PaperPlayer) challenger).bukkit());
    }

    @Override
    public void publishTrigger(GamePlayer player, String trigger) {
        new RewardTriggerEvent(((PaperPlayer) player).bukkit(), trigger).callEvent();
    }

    @Override
    public boolean publishChallengeLaunch(GamePlayer player, String challengeId) {
        return new ChallengeLaunchEvent(((PaperPlayer) player).bukkit(), challengeId).callEvent();
    }

    /** An economy plugin may register with Vault after this plugin has started. */
    @Override
    public Optional<Economy> economy() {
        if (!OptionalBridge.VAULT.isBuilt || !hasPlugin(OptionalBridge.VAULT.plugin)) {
            return Optional.empty();
        }
        Optional<?> found = OptionalBridge.VAULT.call("find", plugin, Optional.class);
        return found.map(Economy.class::cast);
    }

    @Override
    public Optional<EliteMobs> eliteMobs() {
        return eliteMobs;
    }

    @Override
    public boolean hasPlugin(String name) {
        return server.getPluginManager().isPluginEnabled(name);
    }
}
