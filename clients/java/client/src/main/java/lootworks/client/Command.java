package lootworks.client;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import lootworks.v1.Stake;

/** Any command, for {@link Sender#send}. It is immutable: each method returns a copy. */
public final class Command {
    enum Kind {
        REQUEST,
        QUERY,
        EVENT
    }

    final Kind kind;
    final String subject;
    final Message body;
    /* Each of these may be null. */
    final Worker worker;
    final String requestId;
    final Offer offer;
    final String spelling;
    final boolean dryRun;

    private Command(
            Kind kind,
            String subject,
            Message body,
            Worker worker,
            String requestId,
            Offer offer,
            String spelling,
            boolean dryRun) {
        this.kind = kind;
        this.subject = Objects.requireNonNull(subject, "subject");
        this.body = Objects.requireNonNull(body, "body");
        this.worker = worker;
        this.requestId = requestId;
        this.offer = offer;
        this.spelling = spelling;
        this.dryRun = dryRun;
    }

    /** Makes a command that is in the journal, and is resent until it is answered. */
    public static Command request(String subject, Message body) {
        return new Command(Kind.REQUEST, subject, body, null, null, null, null, false);
    }

    public static Command request(UUID player, Message body) {
        return request(player.toString(), body);
    }

    /** Makes a command that is resent until the time-out, and that a restart forgets. */
    public static Command query(String subject, Message body) {
        return new Command(Kind.QUERY, subject, body, null, null, null, null, false);
    }

    public static Command query(UUID player, Message body) {
        return query(player.toString(), body);
    }

    /** Makes a query that is answered as this request would be, and changes nothing. */
    static Command dryRun(String subject, Message body) {
        return new Command(Kind.QUERY, subject, body, null, null, null, null, true);
    }

    static Command event(String subject, Message body) {
        return new Command(Kind.EVENT, subject, body, null, null, null, null, false);
    }

    /** Names the worker, which a command of admin.proto must, since every worker takes it. */
    public Command to(Worker chosen) {
        return new Command(kind, subject, body, chosen, requestId, offer, spelling, dryRun);
    }

    /** Sets the request id, so that a shop's retry pays once. Null lets the client choose. */
    public Command withId(String id) {
        return new Command(kind, subject, body, worker, id, offer, spelling, dryRun);
    }

    public Command staking(Offer staked) {
        return new Command(
                kind,
                subject,
                body,
                worker,
                requestId,
                Objects.requireNonNull(staked),
                spelling,
                dryRun);
    }

    /** Gives the name that is the subject as it was typed, since letter case may matter. */
    Command spelt(String name) {
        return new Command(kind, subject, body, worker, requestId, offer, name, dryRun);
    }

    Stake stake() {
        return offer == null ? Stake.getDefaultInstance() : offer.stake();
    }

    /** An empty stake, such as the price of a free level, needs no save. */
    boolean hasStake() {
        return stake().getSerializedSize() > 0;
    }

    Worker destination() {
        List<Worker> takers = Worker.taking(body);
        if (worker != null ? takers.contains(worker) : takers.size() == 1) {
            return worker != null ? worker : takers.get(0);
        }
        String name = body.getDescriptorForType().getName();
        throw new IllegalArgumentException(
                takers.size() > 1
                        ? "Every worker takes " + name + ": name one with Command.to."
                        : name
                                + " is not a command of "
                                + (worker == null ? "any worker" : worker));
    }
}
