package lootworks.minestom;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventDispatcher;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.AsyncPlayerPreLoginEvent;
import net.minestom.server.event.player.PlayerDisconnectEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.event.trait.PlayerEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.network.player.GameProfile;
import net.minestom.server.timer.TaskSchedule;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A player's time on this server: held in the store, loaded, saved, and let go after the last save.
 * Apart from the login, all of it happens on the game thread.
 */
public final class Sessions {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final Duration HOLD_PATIENCE = Duration.ofSeconds(10);
    private static final TaskSchedule AUTOSAVE = TaskSchedule.seconds(30);

    /** The player is in the world, with the inventory of the latest save. */
    public record Entered(Player getPlayer) implements PlayerEvent {}

    /** The player has gone. The last save is captured right after this. */
    public record Leaving(Player getPlayer) implements PlayerEvent {}

    private static final class Session {
        final Player player;
        final PlayerStore.Hold hold;
        final SavedPlayer loaded;
        boolean entered;

        Session(Player player, PlayerStore.Hold hold, SavedPlayer loaded) {
            this.player = player;
            this.hold = hold;
            this.loaded = loaded;
        }
    }

    private final Executor game;
    private final PlayerStore store;
    private final Instance town;
    private final Overflow overflow;
    private final Map<UUID, Session> sessions = new HashMap<>();

    Sessions(Executor game, PlayerStore store, Instance town, Overflow overflow) {
        this.game = game;
        this.store = store;
        this.town = town;
        this.overflow = overflow;
    }

    void listen(EventNode<Event> events) {
        events.addListener(AsyncPlayerPreLoginEvent.class, Sessions::identify);
        events.addListener(AsyncPlayerConfigurationEvent.class, this::load);
        events.addListener(
                PlayerSpawnEvent.class, event -> game.execute(() -> enter(event.getPlayer())));
        // Minestom fires this on any thread, and not at all for a player who leaves while joining.
        events.addListener(
                PlayerDisconnectEvent.class, event -> game.execute(this::endDisconnected));
        MinecraftServer.getSchedulerManager()
                .buildTask(this::endDisconnected)
                .repeat(TaskSchedule.seconds(1))
                .schedule();
    }

    /** Returns the player if they are in the world and loaded. */
    public Optional<Player> player(UUID id) {
        return Optional.ofNullable(sessions.get(id))
                .filter(session -> session.entered)
                .map(session -> session.player);
    }

    /** Returns those who are in the world and loaded. */
    public List<Player> players() {
        return sessions.values().stream()
                .filter(session -> session.entered)
                .map(session -> session.player)
                .toList();
    }

    /**
     * Captures the player now. The future gets the stored save on another thread, once it is
     * durable.
     */
    CompletableFuture<byte[]> save(Player player) {
        Session session = sessions.get(player.getUuid());
        if (session == null || session.player != player || !session.entered) {
            return CompletableFuture.failedFuture(
                    new IllegalStateException(player.getUsername() + " is not here."));
        }
        return session.hold
                .write(SavedPlayer.capture(player, overflow.of(player))::encode)
                .whenComplete(
                        (saved, failure) -> {
                            if (failure != null) {
                                LOG.error("Could not save {}.", player.getUsername(), failure);
                            }
                        });
    }

    /** Saves the player once the event that is being handled has had its effect. */
    void saveSoon(Player player) {
        game.execute(() -> save(player));
    }

    /** Sends everyone away, with their last saves asked for. */
    void endAll() {
        for (Session session : new ArrayList<>(sessions.values())) {
            session.player.kick("The server is stopping.");
            end(session);
        }
    }

    /** The id follows from the name, as on any server in offline mode, whatever the client says. */
    private static void identify(AsyncPlayerPreLoginEvent event) {
        String name = event.getGameProfile().name();
        if (!name.matches("\\w{1,16}")) {
            event.getConnection().kick(Component.text("A name has 1 to 16 letters, digits or _."));
            return;
        }
        event.setGameProfile(new GameProfile(idOf(name), name));
    }

    static UUID idOf(String name) {
        return UUID.nameUUIDFromBytes(("OfflinePlayer:" + name).getBytes(StandardCharsets.UTF_8));
    }

    /** Runs on the connection's own thread, which may wait. */
    private void load(AsyncPlayerConfigurationEvent event) {
        Player player = event.getPlayer();
        event.setSpawningInstance(town);
        player.setRespawnPoint(Town.PLAZA);
        player.setCanPickupItem(false);
        Optional<PlayerStore.Hold> hold = Optional.empty();
        try {
            hold = store.hold(player.getUuid(), HOLD_PATIENCE);
            if (hold.isEmpty()) {
                player.kick("You are already playing on this network.");
                return;
            }
            Optional<byte[]> save = hold.get().read();
            Session session =
                    new Session(
                            player,
                            hold.get(),
                            save.isPresent() ? SavedPlayer.decode(save.get()) : SavedPlayer.NEW);
            game.execute(() -> sessions.put(player.getUuid(), session));
        } catch (IOException | InterruptedException | RuntimeException failure) {
            // Letting them in with nothing would write over the save.
            LOG.error("Could not load {}.", player.getUsername(), failure);
            player.kick(
                    "Your save could not be read. It has not been changed. Please tell the staff.");
            hold.ifPresent(PlayerStore.Hold::release);
        }
    }

    private void enter(Player player) {
        Session session = sessions.get(player.getUuid());
        if (session == null || session.player != player || session.entered) {
            return;
        }
        session.loaded.restore(player, overflow);
        session.entered = true;
        player.setCanPickupItem(true);
        player.scheduler()
                .buildTask(() -> save(player))
                .delay(AUTOSAVE)
                .repeat(AUTOSAVE)
                .schedule();
        EventDispatcher.call(new Entered(player));
    }

    private void endDisconnected() {
        sessions.values().stream()
                .filter(session -> !session.player.isOnline())
                .toList()
                .forEach(this::end);
    }

    private void end(Session session) {
        if (session.entered) {
            EventDispatcher.call(new Leaving(session.player));
            save(session.player);
            overflow.forget(session.player);
        }
        sessions.remove(session.player.getUuid());
        session.hold.release();
    }
}
