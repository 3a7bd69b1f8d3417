package lootworks.client;

import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import lootworks.v1.Handover;

/** A game for a client with real threads. Its saves take no time. */
final class ThreadedGame implements Game {
    final BlockingQueue<Handover> given = new LinkedBlockingQueue<>();
    final BlockingQueue<Reply<?>> notices = new LinkedBlockingQueue<>();
    volatile Lootworks client;

    private final Executor thread =
            Executors.newSingleThreadExecutor(
                    task -> {
                        Thread game = new Thread(task, "game");
                        game.setDaemon(true);
                        return game;
                    });

    @Override
    public Executor executor() {
        return thread;
    }

    @Override
    public void give(UUID player, Handover handover) {
        given.add(handover);
    }

    @Override
    public void saveWanted(UUID player) {
        client.playerSaving(player).done();
    }

    @Override
    public void notice(Reply<?> notice) {
        notices.add(notice);
    }
}
