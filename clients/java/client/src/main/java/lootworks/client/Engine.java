package lootworks.client;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import lootworks.v1.ReleaseServer;
import lootworks.v1.ResultHeader;
import lootworks.v1.SaveEvidence;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The client's state, which one thread owns. Other threads leave it tasks, so the game never waits
 * for the disk or the network. It has no thread itself: {@link Pump} or a test calls {@link #step}.
 */
final class Engine implements Executor {
    /** The longest time between two steps. */
    static final long IDLE_MS = 25;

    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final int STEP_TASKS = 4096;
    private static final int STEP_ARRIVALS = 16;

    /* Any thread may use these. */
    final Options options;
    final Time time;
    final Transport transport;
    final GameThreads game;
    final Capacity capacity;
    final Acknowledgements acknowledgements;
    final Intake intake;
    final Cache cache;
    final Fights fights;
    final BossOrders bossOrders;
    final SkillHolds skillHolds;
    final Challenges challenges;
    final CompletableFuture<Void> connected = new CompletableFuture<>();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private volatile Runnable wake = () -> {};
    private volatile boolean stopped;

    final Timers timers;
    final Journal journal;
    final Outbox outbox;
    final Batches batches;
    final Claims claims;
    final Exchanges exchanges;
    private final Visits visits = new Visits(this);
    private final Openings openings;
    private boolean reading;

    Engine(Options options, Game plugin, Time time, Transport transport, Storage storage)
            throws IOException {
        this.options = options;
        this.time = time;
        this.transport = transport;
        game = new GameThreads(plugin);
        capacity = new Capacity(options.queueLimit);
        timers = new Timers(time);
        journal = new Journal(storage, time, options.serverId);
        outbox = new Outbox(journal, transport, timers, time, capacity);
        batches = new Batches(outbox, timers, time, options.blockWindowMs);
        claims = new Claims(options, transport, time);
        exchanges = new Exchanges(game, this, timers, options.leaseMs);
        String run =
                String.format(
                        Locale.ROOT,
                        "%s:%d-%08x",
                        options.serverId,
                        journal.run(),
                        (int) time.random());
        acknowledgements = new Acknowledgements(options, transport, time, run);
        intake = new Intake(this, run);
        cache = new Cache(intake, time, options.cacheAgeMs);
        fights = new Fights(this);
        bossOrders = new BossOrders(this);
        skillHolds = new SkillHolds(this);
        challenges = new Challenges(this);
        openings = new Openings(this);

        List<Entry> recovered =
                journal.takeRecovered().stream()
                        .map(packet -> outbox.add(Command.Kind.REQUEST, packet))
                        .toList();
        journal.write().forEach(outbox::advance);
        openings.restart(recovered);
        // A crash leaves claims behind, and their players would count as online.
        ReleaseServer release =
                ReleaseServer.newBuilder().setCurrentVisits(intake.idPrefix()).build();
        insist(intake.pack(Command.query("online", release), ""));
    }

    void start(Runnable wakeUp) {
        wake = wakeUp;
        transport.start(wakeUp);
    }

    @Override
    public void execute(Runnable task) {
        executeByEndOfTick(task);
        wake.run();
    }

    void executeByEndOfTick(Runnable task) {
        tasks.add(task);
        if (stopped) {
            abandon();
        }
    }

    /** Does all that can be done now, with one write of the journal. */
    void step() {
        runTasks();
        receive();
        timers.runDue();
        if (intake.isClosed()) {
            batches.flush();
        }
        batches.flushIfDue();
        exchanges.askForSaves();
        for (Entry entry : journal.writeIfDue()) {
            outbox.advance(entry);
            exchanges.written(entry);
        }
        if (reading) {
            // Claims go first, so that a delivery that is released does not come straight back.
            if (journal.problem().isEmpty()) {
                claims.sendDue();
            }
            outbox.sendDue();
            // A request that the journal still holds is resent after a crash, and needs its result.
            if (!journal.holdsFinished()) {
                acknowledgements.sendDue();
            }
        }
    }

    boolean isSettled() {
        return tasks.isEmpty() && outbox.unsettled() == 0 && claims.unsettled() == 0;
    }

    /** Ends the engine. What is unfinished stays in the journal. */
    synchronized void stop(boolean sound) {
        intake.close();
        if (sound) {
            runTasks();
            exchanges.stop();
            try {
                journal.write();
            } catch (IOException e) {
                LOG.error("Cannot write the journal. The next start takes it as a crash.", e);
            }
        }
        stopped = true;
        abandon();
    }

    /** Answers whoever still waits, also for a command that raced with the stop. */
    private synchronized void abandon() {
        while (!tasks.isEmpty()) {
            runTasks();
        }
        exchanges.stop();
        for (Entry entry : outbox.allAwaiting()) {
            if (!entry.finished) {
                outbox.finish(
                        entry,
                        entry.packet.failed(
                                Failure.STOPPED, "The client stopped before the answer came."));
            }
        }
    }

    void loaded(Stay stay, String name) {
        claims.join(stay, name);
        exchanges.loaded(stay.player);
        visits.loaded(stay);
    }

    void saved(UUID player, SaveEvidence saved) {
        exchanges.proved(player, saved);
        visits.saved(player, saved);
    }

    void quit(UUID player) {
        batches.blocks.flush(player.toString());
        claims.quit(player);
        exchanges.quit(player);
        visits.quit(player);
        openings.quit(player);
        skillHolds.quit(player);
        challenges.quit(player);
    }

    void accept(Command command, Packet packet, Consumer<Reply<Message>> waiter) {
        Entry same = outbox.awaiting(Entry.keyOf(packet));
        if (same != null && !command.hasStake() && OrderLines.mayBeFurther(same.packet, packet)) {
            accept(command, OrderLines.further(packet), waiter);
            return;
        }
        if (same != null) {
            joinWaiters(same, packet, waiter);
            return;
        }
        Entry entry = add(command.kind, packet, waiter);
        openings.accepted(packet);
        challenges.accepted(entry);
        if (command.hasStake()) {
            Stay stay = claims.stayOf(UUID.fromString(command.subject));
            if (stay != null) {
                exchanges.add(new StakeExchange(this, stay, entry, command.offer));
            } else {
                acknowledgements.settle(packet);
                outbox.finish(entry, StakeExchange.notTaken(packet));
            }
        }
    }

    void acceptOwn(Packet query, Consumer<Reply<Message>> waiter) {
        outbox.putInBackground(add(Command.Kind.QUERY, query, waiter));
    }

    /** Sends a command of this run's own until it is answered. A restart forgets it. */
    void insist(Packet packet) {
        if (!transport.lacks(packet.worker())) {
            acceptOwn(
                    packet,
                    reply -> {
                        if (reply.code().equals(Failure.TIMED_OUT.name())) {
                            insist(packet);
                        }
                    });
        }
    }

    /** Sends a request of the client's own, however full the queue is. */
    void sendOwn(Command request, Consumer<Reply<Message>> waiter) {
        outbox.add(Command.Kind.REQUEST, intake.pack(request, "")).waiters.add(waiter);
    }

    /** A shop's retry shares the answer to its first try. */
    private static void joinWaiters(Entry first, Packet retry, Consumer<Reply<Message>> waiter) {
        if (!first.held && retry.body().equals(first.packet.body())) {
            first.waiters.add(waiter);
        } else {
            waiter.accept(
                    retry.failed(
                            Failure.ID_IN_USE,
                            "Another command with this id waits for its answer."));
        }
    }

    private Entry add(Command.Kind kind, Packet packet, Consumer<Reply<Message>> waiter) {
        batches.flushBefore(kind, packet);
        Entry entry = outbox.add(kind, packet);
        entry.waiters.add(waiter);
        timers.after(options.timeoutMs, () -> overdue(entry, packet));
        return entry;
    }

    private void overdue(Entry entry, Packet asked) {
        String subject = asked.header().getSubject();
        if (entry.finished) {
            return;
        }
        if (entry.kind == Command.Kind.QUERY) {
            outbox.finish(
                    entry,
                    asked.failed(
                            Failure.TIMED_OUT, "No answer came in " + options.timeoutMs + " ms."));
        } else {
            game.about(subject, plugin -> plugin.slow(asked.worker(), subject));
        }
    }

    private void runTasks() {
        for (int i = 0; i < STEP_TASKS && !tasks.isEmpty(); i++) {
            tasks.remove().run();
        }
        if (!tasks.isEmpty()) {
            wake.run();
        }
    }

    private void receive() {
        for (int i = 0; i < STEP_ARRIVALS; i++) {
            List<Transport.Result> arrival = transport.receive();
            if (arrival == null) {
                return;
            }
            arrival.forEach(this::decode);
            if (!reading) {
                reading = true;
                game.on(Game::executor, unused -> connected.complete(null));
            }
        }
        wake.run();
    }

    private void decode(Transport.Result result) {
        Worker worker = result.worker();
        if (result.isGap()) {
            if (worker == Worker.MAILBOX) {
                claims.claimAllAgain();
            }
            return;
        }
        try {
            take(Reply.of(worker, worker.result.getParserForType().parseFrom(result.value())));
        } catch (InvalidProtocolBufferException e) {
            LOG.warn(
                    "Skipped a result of the {} worker that does not decode: {}",
                    worker.id(),
                    e.getMessage());
        }
    }

    private void take(Reply<Message> reply) {
        ResultHeader header = reply.header();
        if (header.getRequestId().isEmpty() && isOfAnotherRealm(header)) {
            return;
        }
        cache.heard(reply);
        batches.blocks.heard(reply);
        skillHolds.heard(reply);
        boolean followed = bossOrders.heard(reply) || fights.heard(reply);
        if (!header.getRequestId().isEmpty()) {
            answer(reply);
        } else if (!followed && !takeFromMailbox(reply)) {
            game.about(header.getSubject(), plugin -> plugin.notice(reply));
        }
    }

    /** A notice of a balance goes to every server, also where the player has another one. */
    private boolean isOfAnotherRealm(ResultHeader header) {
        return !header.getRealm().isEmpty() && !header.getRealm().equalsIgnoreCase(options.realm);
    }

    private void answer(Reply<Message> reply) {
        ResultHeader header = reply.header();
        Entry entry =
                outbox.awaiting(
                        Entry.requestKey(
                                reply.worker(), header.getSubject(), header.getRequestId()));
        boolean onRecord = reply.applied() || reply.code().equals("ID_REUSED");
        if (entry == null
                || entry.held
                || (entry.isCase() && !onRecord)
                || OrderLines.answersAnother(header, entry.packet)) {
            return;
        }
        entry.answered.run();
        acknowledgements.answered(entry.packet, header);
        outbox.finish(entry, reply);
        if (entry.waiters.isEmpty()) {
            game.about(header.getSubject(), plugin -> plugin.recovered(reply));
        }
    }

    /** Returns false if the result is the game's, and not the client's own. */
    private boolean takeFromMailbox(Reply<Message> reply) {
        UUID player = Limits.player(reply.header().getSubject()).orElse(null);
        return player != null && visits.take(player, reply);
    }
}
