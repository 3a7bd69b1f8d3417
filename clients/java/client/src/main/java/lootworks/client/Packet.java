package lootworks.client;

import com.google.protobuf.Message;
import lootworks.v1.Header;
import lootworks.v1.Stake;

/** A worker's command message, ready to send. */
record Packet(Worker worker, Message envelope) {
    static Packet toMailbox(Header.Builder header, Message body) {
        return new Packet(
                Worker.MAILBOX,
                Worker.MAILBOX.wrap(header.build(), Stake.getDefaultInstance(), body));
    }

    Header header() {
        return (Header) Worker.headerOf(envelope);
    }

    /** Returns null if a newer client wrote it. */
    Message body() {
        return Worker.bodyOf(envelope);
    }

    int size() {
        return envelope.getSerializedSize();
    }

    Packet with(Header header, Message body) {
        return new Packet(worker, worker.wrap(header, Stake.getDefaultInstance(), body));
    }

    Reply<Message> failed(Failure failure, String message) {
        return Reply.of(worker, header(), failure, message);
    }
}
