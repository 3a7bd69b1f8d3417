package lootworks.client;

import com.google.protobuf.Message;
import java.util.Optional;
import lootworks.v1.Header;
import lootworks.v1.Refusal;
import lootworks.v1.ResultHeader;

/**
 * What came of a command. The client's futures always complete with one, and never fail.
 *
 * @param <T> the body that the command gives when it is applied
 */
public final class Reply<T> {
    /** Whether the command took effect. */
    public enum Outcome {
        APPLIED,
        /**
         * A worker refused it. A stake comes back as a delivery, unless the header names a case.
         */
        REFUSED,
        /** It never left this server, and no stake was taken. */
        NOT_SENT,
        /** The client stopped waiting. Never refund: whatever is due comes as a delivery. */
        UNKNOWN
    }

    private final Outcome outcome;
    private final Worker worker;
    private final ResultHeader header;
    private final Message content;
    private final Class<T> type;

    private Reply(
            Outcome outcome, Worker worker, ResultHeader header, Message content, Class<T> type) {
        this.outcome = outcome;
        this.worker = worker;
        this.header = header;
        this.content = content;
        this.type = type;
    }

    static Reply<Message> of(Worker worker, Message result) {
        ResultHeader header = (ResultHeader) Worker.headerOf(result);
        Outcome outcome = header.hasRefusal() ? Outcome.REFUSED : Outcome.APPLIED;
        return new Reply<>(outcome, worker, header, Worker.bodyOf(result), Message.class);
    }

    static Reply<Message> of(Worker worker, Header asked, Failure failure, String message) {
        ResultHeader header =
                ResultHeader.newBuilder()
                        .setSubject(asked.getSubject())
                        .setRequestId(asked.getRequestId())
                        .setRefusal(
                                Refusal.newBuilder().setCode(failure.name()).setMessage(message))
                        .build();
        return new Reply<>(failure.outcome, worker, header, null, Message.class);
    }

    <U> Reply<U> expecting(Class<U> expected) {
        return new Reply<>(outcome, worker, header, content, expected);
    }

    public Outcome outcome() {
        return outcome;
    }

    public boolean applied() {
        return outcome == Outcome.APPLIED;
    }

    /** Returns a worker's refusal code, the name of a {@link Failure}, or "" if it was applied. */
    public String code() {
        return header.getRefusal().getCode();
    }

    /** Returns the code's sentence for people, or "" if it was applied. */
    public String message() {
        return header.getRefusal().getMessage();
    }

    /**
     * Returns the body of a command that was applied.
     *
     * @throws IllegalStateException if there is no such body, as after most refusals
     */
    public T body() {
        return find(type)
                .orElseThrow(
                        () -> new IllegalStateException(this + " has no " + type.getSimpleName()));
    }

    /** Returns the body if it is of this type. Some refusals have one, and most notices. */
    public <U> Optional<U> find(Class<U> wanted) {
        return wanted.isInstance(content) ? Optional.of(wanted.cast(content)) : Optional.empty();
    }

    public Worker worker() {
        return worker;
    }

    public ResultHeader header() {
        return header;
    }

    @Override
    public String toString() {
        String name = content == null ? "" : " " + content.getDescriptorForType().getName();
        return outcome + (applied() ? name : " " + code() + ": " + message());
    }
}
