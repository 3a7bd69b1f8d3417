package lootworks.client;

import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way from the engine's thread to the game's. */
final class GameThreads {
    private static final Logger LOG = LoggerFactory.getLogger(GameThreads.class);

    private final Game game;

    /** The game's own word, which the engine hears a moment later. */
    private final Set<UUID> here = ConcurrentHashMap.newKeySet();

    GameThreads(Game game) {
        this.game = game;
    }

    void arrived(UUID player) {
        here.add(player);
    }

    void left(UUID player) {
        here.remove(player);
    }

    boolean isHere(UUID player) {
        return here.contains(player);
    }

    Set<UUID> players() {
        return Set.copyOf(here);
    }

    /** Runs the task where the subject is, if that is a player who is here. */
    void about(String subject, Consumer<Game> task) {
        Optional<UUID> player = Limits.player(subject).filter(here::contains);
        if (player.isEmpty() || !forPlayer(player.get(), task)) {
            on(Game::executor, task);
        }
    }

    boolean forPlayer(UUID player, Consumer<Game> task) {
        return on(unused -> game.executor(player), task);
    }

    /** Returns false if the executor refuses the task, as Bukkit's does for a disabled plugin. */
    boolean on(Function<Game, Executor> executor, Consumer<Game> task) {
        try {
            executor.apply(game).execute(() -> task.accept(game));
            return true;
        } catch (RuntimeException e) {
            LOG.warn("The plugin's executor failed a task: {}", e.toString());
            return false;
        }
    }
}
