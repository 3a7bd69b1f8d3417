package lootworks.plugin;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import lootworks.client.Game;
import lootworks.client.Lootworks;
import lootworks.client.Options;
import lootworks.client.Reply;
import lootworks.plugin.crates.CratesSubsystem;
import lootworks.plugin.enchanting.Challenges;
import lootworks.plugin.enchanting.EnchantingSubsystem;
import lootworks.plugin.fragments.Earnings;
import lootworks.plugin.fragments.FragmentCommands;
import lootworks.plugin.items.Items;
import lootworks.plugin.live.BoosterBoard;
import lootworks.plugin.live.BoosterCommands;
import lootworks.plugin.live.Dailies;
import lootworks.plugin.live.FairnessCommand;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Platform;
import lootworks.plugin.workshop.Catalog;
import lootworks.plugin.workshop.ItemEffects;
import lootworks.plugin.workshop.Soulbind;
import lootworks.plugin.workshop.WorkshopSubsystem;
import net.kyori.adventure.text.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plugin on one server, and all that its subsystems share. An adapter calls {@link #start},
 * adds the subsystems that need more of the world than {@link Platform} has, and passes on {@link
 * #events}.
 */
public final class LootworksPlugin {
    /** Opens the connection to the cluster. Tests put a fake one in its place. */
    @FunctionalInterface
    public interface Connector {
        Lootworks open(Options options, Game game) throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(LootworksPlugin.class);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

    private final Platform platform;
    private final YamlFile config;
    private final String language;
    private final Map<UUID, GamePlayer> players = new ConcurrentHashMap<>();
    private final List<Subsystem> subsystems = new CopyOnWriteArrayList<>();
    private final Map<String, Messages> messages = new ConcurrentHashMap<>();
    private final Messages common;
    private final Throttle throttle;
    private final PlacedBlocks placedBlocks;
    private final Commands commands = new Commands(this);
    private final Menus menus = new Menus(this);
    private final Actions actions = new Actions(this);

    private final Placeholders placeholders = new Placeholders(this);
    private final Targets targets = new Targets(this);
    private final AtomicBoolean probing = new AtomicBoolean();
    private final HeldGoods heldGoods = new HeldGoods(this);
    private final Items items;
    private final Deliveries deliveries;
    private Events events;
    private Lootworks cluster;
    private volatile boolean stopping;

    private LootworksPlugin(Platform platform) throws IOException {
        this.platform = platform;
        config = YamlFile.read(platform.folder(), "config.yml");
        language = Settings.language(config);
        common = new Messages(platform.folder(), "common", null, language);
        messages.put("common", common);
        throttle = new Throttle(platform::elapsedMs);
        placedBlocks = new PlacedBlocks(platform);
        items = new Items(this);
        deliveries = new Deliveries(this);
    }

    /**
     * Reads config.yml and the journal, and connects in the background.
     *
     * @throws IOException with a sentence for the admin, if either cannot be used
     */
    public static LootworksPlugin start(Platform platform) throws IOException {
        return start(platform, Lootworks::open);
    }

    public static LootworksPlugin start(Platform platform, Connector connector) throws IOException {
        LootworksPlugin plugin = new LootworksPlugin(platform);
        // Whatever can fail comes first, so that a failed start leaves no connection and no
        // command.
        Options options = Settings.options(plugin.config, platform.folder());
        Bindings bindings = new Bindings(plugin);
        Challenges challenges = new Challenges(plugin);
        plugin.cluster = connector.open(options, new Courier(plugin, plugin.deliveries));
        plugin.assemble(bindings, challenges);
        return plugin;
    }

    private void assemble(Bindings bindings, Challenges challenges) {
        Catalog catalog = new Catalog(this);
        Soulbind soulbind = new Soulbind(this, catalog);
        AdminCommands.add(this);
        add(bindings).addCommands();
        add(new MailboxCommand(this));
        add(new CratesSubsystem(this));
        add(new WorkshopSubsystem(this, catalog));
        add(new EnchantingSubsystem(this, catalog, add(challenges)));
        new FragmentCommands(this).add();
        new BoosterCommands(this, add(new BoosterBoard(this))).add();
        add(new Dailies(this));
        FairnessCommand.add(this);
        events =
                new Events(
                        this,
                        bindings,
                        soulbind,
                        add(new ItemEffects(this, soulbind)),
                        challenges,
                        add(new Earnings(this)));
    }

    /** Adds a subsystem, before any player joins. */
    public <T extends Subsystem> T add(T subsystem) {
        subsystems.add(subsystem);
        return subsystem;
    }

    /** Quits and saves every player, and waits a few seconds for the cluster to hear of it. */
    public void stop() {
        stopping = true;
        players().forEach(this::quit);
        each(Subsystem::stop);
        if (!cluster.close(STOP_PATIENCE)) {
            LOG.info("Some requests are unanswered. They stay in the journal for the next start.");
        }
    }

    /** Tells whether players are leaving because the server stops, and not by their own choice. */
    public boolean isStopping() {
        return stopping || platform.isStopping();
    }

    /** Reads the messages again, and has the cluster's settings fetched anew. */
    public void reload(CommandSource source) {
        List<Boolean> sound = messages.values().stream().map(Messages::reload).toList();
        common.send(source, sound.contains(false) ? "admin.reload-failed" : "admin.reloaded");
        cluster.fragments().sources();
        each(Subsystem::reloaded);
    }

    /** Takes an answer, and logs a fault in doing so, which a future would hide. */
    public <T> void onAnswer(CompletableFuture<T> answer, Consumer<T> taker) {
        answer.thenAccept(taker)
                .exceptionally(
                        fault -> {
                            LOG.error("An answer from the cluster could not be acted on.", fault);
                            return null;
                        });
    }

    /** Takes an answer, unless this visit of the player has ended. */
    public <T> void onAnswer(GamePlayer player, CompletableFuture<T> answer, Consumer<T> taker) {
        onAnswer(
                answer,
                value -> {
                    if (isHere(player)) {
                        taker.accept(value);
                    }
                });
    }

    /** Takes the body of a command that was applied, or tells the source why it was not. */
    public <T> void onApplied(
            CommandSource source,
            Messages words,
            CompletableFuture<Reply<T>> answer,
            Consumer<T> taker) {
        onAnswer(
                answer,
                reply -> {
                    if (source instanceof GamePlayer player && !isHere(player)) {
                        return;
                    }
                    if (reply.applied()) {
                        taker.accept(reply.body());
                    } else {
                        words.refuse(source, reply);
                    }
                });
    }

    public Items items() {
        return items;
    }

    public HeldGoods heldGoods() {
        return heldGoods;
    }

    public Targets targets() {
        return targets;
    }

    public Platform platform() {
        return platform;
    }

    public Lootworks cluster() {
        return cluster;
    }

    public YamlFile config() {
        return config;
    }

    public String serverId() {
        return config.text("server-id", "");
    }

    public String realm() {
        return config.text("realm", "");
    }

    /** Sends a line to every player here, and to the console. */
    public void broadcast(Component text) {
        players().forEach(player -> player.send(text));
        platform.console().send(text);
    }

    public Events events() {
        return events;
    }

    public Commands commands() {
        return commands;
    }

    public Menus menus() {
        return menus;
    }

    public Actions actions() {
        return actions;
    }

    public Placeholders placeholders() {
        return placeholders;
    }

    public Throttle throttle() {
        return throttle;
    }

    public PlacedBlocks placedBlocks() {
        return placedBlocks;
    }

    /** Returns the messages that all subsystems share. */
    public Messages messages() {
        return common;
    }

    /**
     * Returns a subsystem's messages. The first call reads their files, so make it at the start.
     */
    public Messages messages(String subsystem) {
        return messages.computeIfAbsent(
                subsystem, name -> new Messages(platform.folder(), name, common, language));
    }

    /** Returns the players whose inventories are loaded. */
    public List<GamePlayer> players() {
        return List.copyOf(players.values());
    }

    public Optional<GamePlayer> player(UUID id) {
        return Optional.ofNullable(players.get(id));
    }

    /** Returns the player that a result is about, if that player is here. */
    public Optional<GamePlayer> subjectOf(Reply<?> reply) {
        String subject = reply.header().getSubject();
        return Targets.uuid(subject).flatMap(this::player);
    }

    /**
     * Tells whether this visit still lasts. It is false after a quit, even if the player is back.
     */
    public boolean isHere(GamePlayer player) {
        return player.equals(players.get(player.id()));
    }

    /** Tells whether the cluster seems reachable. If it does not, the source is told so. */
    public boolean isReachable(CommandSource source) {
        boolean reachable = cluster.status().problem().isEmpty();
        if (!reachable) {
            common.send(source, "cluster.unreachable");
            // The client learns that Kafka is back only from a command that gets through.
            if (probing.compareAndSet(false, true)) {
                cluster.fragments().sources().thenRun(() -> probing.set(false));
            }
        }
        return reachable;
    }

    /** Tells whether a player is loaded and not too fast. If not, the player is told so. */
    boolean admits(GamePlayer player) {
        if (!isHere(player)) {
            common.send(player, "player.loading");
            return false;
        }
        if (!throttle.allows(player)) {
            player.actionBar(common.text(player, "player.too-fast"));
            return false;
        }
        return true;
    }

    void join(GamePlayer player) {
        boolean isNew = !player.equals(players.put(player.id(), player));
        cluster.playerLoaded(player.id(), player.name(), player.data(GamePlayer.EVIDENCE));
        if (isNew) {
            each(subsystem -> subsystem.joined(player));
        }
        heldGoods.loaded(player);
    }

    void quit(GamePlayer player) {
        if (isHere(player)) {
            menus.close(player);
            each(subsystem -> subsystem.quitting(player));
            // The client may store evidence as the player quits, so the player is still listed.
            cluster.playerQuit(player.id());
            players.remove(player.id());
            throttle.forget(player);
            heldGoods.forget(player);
            save(player);
        }
    }

    /** Saves a player, and tells the client what the stored save proves. */
    public void save(GamePlayer player) {
        player.save(
                evidence ->
                        deliveries.afterCommands(() -> cluster.playerSaved(player.id(), evidence)));
    }

    /** A fault in one subsystem must not keep the others, or the last save, from running. */
    void each(Consumer<Subsystem> call) {
        for (Subsystem subsystem : subsystems) {
            try {
                call.accept(subsystem);
            } catch (RuntimeException e) {
                LOG.error("{} failed.", subsystem.getClass().getSimpleName(), e);
            }
        }
    }
}
