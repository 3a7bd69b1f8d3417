package lootworks.client;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import lootworks.v1.Good;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way from the engine's thread to the game's. */
final class GameThreads {
    private static final Logger LOG = LoggerFactory.getLogger(GameThreads.class);

    private final Game game;

    /** The game's own word, which the engine hears a moment later. */
    private final Map<UUID, Stay> here = new ConcurrentHashMap<>();

    GameThreads(Game game) {
        this.game = game;
    }

    /** Runs on the player's executor, as {@link #left} does. */
    void arrived(Stay stay) {
        stay.store(game);
        here.put(stay.player, stay);
    }

    void left(UUID player) {
        Stay stay = here.remove(player);
        if (stay != null) {
            stay.store(game);
        }
    }

    /** Ends a visit from any thread. */
    void abandon(UUID player) {
        here.remove(player);
    }

    /** Returns null if the player is not here. */
    Stay stayOf(UUID player) {
        return here.get(player);
    }

    boolean isHere(UUID player) {
        return here.containsKey(player);
    }

    boolean lasts(Stay stay) {
        return stay.equals(here.get(stay.player));
    }

    Set<UUID> players() {
        return Set.copyOf(here.keySet());
    }

    /** Returns the places of the goods whose effect is not in the player's save. */
    List<Integer> outsideSave(List<Good> goods) {
        return IntStream.range(0, goods.size())
                .filter(i -> !isSaved(goods.get(i)))
                .boxed()
                .toList();
    }

    private boolean isSaved(Good good) {
        try {
            return good.hasItem() || good.hasXpPoints() || game.savedWithPlayer(good);
        } catch (RuntimeException e) {
            LOG.warn("The plugin failed to say whether a good is saved with its player.", e);
            return false;
        }
    }

    /** Runs the task where the subject is, if that is a player who is here. */
    void about(String subject, Consumer<Game> task) {
        Optional<UUID> player = Limits.player(subject).filter(here::containsKey);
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
