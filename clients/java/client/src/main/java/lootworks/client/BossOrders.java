package lootworks.client;

import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import lootworks.v1.BossOrder;
import lootworks.v1.BossOrderWaiting;
import lootworks.v1.FinishBossOrder;
import lootworks.v1.TakeBossOrder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches the blocks and console commands of this server's bosses, and gives each to the game. */
final class BossOrders {
    private static final Logger LOG = LoggerFactory.getLogger(BossOrders.class);

    private record Taker(Executor executor, Function<BossOrder, CompletionStage<?>> carryOut) {}

    /** How far this run has come with one encounter. It is kept while any order is unfinished. */
    private static final class Progress {
        long after;
        int unfinished;
        boolean asking;
        boolean askAgain;
    }

    private final Engine engine;
    private final Map<String, Progress> encounters = new HashMap<>();
    private volatile Taker taker;

    BossOrders(Engine engine) {
        this.engine = engine;
    }

    void takeWith(Executor executor, Function<BossOrder, CompletionStage<?>> carryOut) {
        taker = new Taker(executor, carryOut);
    }

    boolean areTaken() {
        return taker != null;
    }

    /** Returns whether the result was a notice of waiting orders. */
    boolean heard(Reply<Message> reply) {
        boolean waiting = reply.find(BossOrderWaiting.class).isPresent();
        if (waiting && areTaken()) {
            String encounter = reply.header().getSubject();
            ask(encounter, encounters.computeIfAbsent(encounter, unused -> new Progress()));
        }
        return waiting;
    }

    private void ask(String encounter, Progress progress) {
        progress.askAgain = progress.asking;
        if (progress.asking) {
            return;
        }
        progress.asking = true;
        TakeBossOrder take =
                TakeBossOrder.newBuilder()
                        .setRun(Long.toString(engine.journal.run()))
                        .setAfter(progress.after)
                        .build();
        engine.intake.ask(
                Command.query(encounter, take), reply -> answered(encounter, progress, reply));
    }

    private void answered(String encounter, Progress progress, Reply<Message> reply) {
        progress.asking = false;
        BossOrder order = reply.find(BossOrder.class).orElse(BossOrder.getDefaultInstance());
        boolean isNew = order.getNumber() > progress.after;
        if (isNew) {
            progress.after = order.getNumber();
            progress.unfinished++;
            Taker chosen = taker;
            engine.game.on(
                    unused -> chosen.executor,
                    unused -> carryOut(chosen, encounter, progress, order));
        }
        if (isNew || progress.askAgain) {
            ask(encounter, progress);
        } else {
            forgetIfDone(encounter, progress);
        }
    }

    /** An order that fails stays unfinished, so its commands become a case. */
    private void carryOut(Taker chosen, String encounter, Progress progress, BossOrder order) {
        CompletableFuture.completedFuture(order)
                .thenCompose(chosen.carryOut::apply)
                .whenComplete(
                        (unused, failure) -> {
                            if (failure == null) {
                                engine.execute(() -> finish(encounter, progress, order));
                            } else {
                                LOG.error("An order of {} failed.", encounter, failure);
                            }
                        });
    }

    private void finish(String encounter, Progress progress, BossOrder order) {
        FinishBossOrder finish = FinishBossOrder.newBuilder().setNumber(order.getNumber()).build();
        engine.sendOwn(
                Command.request(encounter, finish),
                reply -> {
                    progress.unfinished -= reply.applied() ? 1 : 0;
                    forgetIfDone(encounter, progress);
                });
    }

    private void forgetIfDone(String encounter, Progress progress) {
        if (!progress.asking && progress.unfinished == 0) {
            encounters.remove(encounter, progress);
        }
    }
}
