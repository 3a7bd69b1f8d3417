package lootworks.client;

import com.google.protobuf.Message;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import lootworks.v1.DicePeriods;
import lootworks.v1.GetDicePeriods;

/**
 * Every command, by worker. A future completes on the executor of its subject, and always with a
 * {@link Reply}. The .proto files describe the messages.
 */
public sealed class Sender permits Lootworks, Sender.ActingFor {
    static final class ActingFor extends Sender {
        private ActingFor(Engine engine, String actor) {
            super(engine, actor);
        }
    }

    final Engine engine;
    private final String actor;

    Sender(Engine engine, String actor) {
        this.engine = engine;
        this.actor = Objects.requireNonNull(actor, "actor");
    }

    /** Returns a sender whose commands the audit log puts down to an admin, a player or a shop. */
    public final Sender actingFor(String who) {
        return new ActingFor(engine, who);
    }

    /**
     * Sends any command, such as one of admin.proto.
     *
     * @throws IllegalArgumentException if its body does not belong to exactly one worker
     */
    public final <T> CompletableFuture<Reply<T>> send(Command command, Class<T> resultType) {
        return engine.intake.send(command, actor, resultType);
    }

    /** Sends a world event at most once. Returns false if it was dropped. */
    final boolean report(String subject, Message event) {
        return engine.intake.report(Command.event(subject, event), actor);
    }

    /** Asks what is about nobody. A subject of its own spreads such queries over the partitions. */
    final <T> CompletableFuture<Reply<T>> ask(Message query, Class<T> resultType) {
        return send(Command.query(anySubject(), query), resultType);
    }

    static String anySubject() {
        return "any:" + ThreadLocalRandom.current().nextInt(256);
    }

    public final Mailbox mailbox() {
        return new Mailbox(this);
    }

    public final Enchanting enchanting() {
        return new Enchanting(this);
    }

    public final Workshop workshop() {
        return new Workshop(this);
    }

    public final Crates crates() {
        return new Crates(this);
    }

    public final Bosses bosses() {
        return new Bosses(this);
    }

    public final Fragments fragments() {
        return new Fragments(this);
    }

    public final Boosters boosters() {
        return new Boosters(this);
    }

    /** Asks a worker for the commitments to its dice, and the keys that it has revealed. */
    public final CompletableFuture<Reply<DicePeriods>> dicePeriods(
            Worker worker, GetDicePeriods query) {
        return send(Command.query(anySubject(), query).to(worker), DicePeriods.class);
    }

    public final Skills skills() {
        return new Skills(this);
    }
}
