package lootworks.client;

import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.DoubtDelivery;
import lootworks.v1.Header;
import lootworks.v1.OpenCase;
import lootworks.v1.ReleaseDelivery;

/** A command that is not finished. */
final class Entry {
    final long number;
    final Command.Kind kind;

    /** The entries of one lane are sent in order. */
    final String lane;

    /** What its answer is known by. Null for an event. */
    final String key;

    final List<Consumer<Reply<Message>>> waiters = new ArrayList<>(1);

    /** What the journal holds, and what is sent. */
    Packet packet;

    /** It waits for the game to move goods and save them, and must not be sent. */
    boolean held;

    /** The client sent it for itself, and a stop need not wait for it. */
    boolean background;

    /** It has had its turn in its lane. */
    boolean released;

    /** Runs when the cluster has answered. */
    Runnable answered = () -> {};

    boolean finished;
    long retryMs;

    Entry(long number, Command.Kind kind, String lane, String key, Packet packet) {
        this.number = number;
        this.kind = kind;
        this.lane = lane;
        this.key = key;
        this.packet = packet;
    }

    static String lane(Worker worker, String subject) {
        return worker.id() + "/" + subject;
    }

    static String requestKey(Worker worker, String subject, String requestId) {
        return lane(worker, subject) + "/" + requestId;
    }

    static String handoverKey(String deliveryId, long handover) {
        return handover + "/" + deliveryId;
    }

    /** Returns null for an event. */
    static String keyOf(Packet packet) {
        Header header = packet.header();
        Message body = packet.body();
        if (!header.getRequestId().isEmpty()) {
            return requestKey(packet.worker(), header.getSubject(), header.getRequestId());
        } else if (body instanceof ConfirmDelivery confirm) {
            return handoverKey(confirm.getDeliveryId(), confirm.getHandover());
        } else if (body instanceof ReleaseDelivery release) {
            return handoverKey(release.getDeliveryId(), release.getHandover());
        } else if (body instanceof DoubtDelivery doubt) {
            return handoverKey(doubt.getDeliveryId(), doubt.getHandover());
        }
        return null;
    }

    /** Tells whether it is the last record of a stake, which no refusal may finish. */
    boolean isCase() {
        return packet.body() instanceof OpenCase open
                && open.getCause().getCode().equals(Failure.STAKE_SAVE_UNKNOWN.name());
    }
}
