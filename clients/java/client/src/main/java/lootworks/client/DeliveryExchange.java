package lootworks.client;

import com.google.protobuf.Message;
import java.util.UUID;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.DoubtDelivery;
import lootworks.v1.Handover;
import lootworks.v1.Refusal;
import lootworks.v1.ReleaseDelivery;

/** A hand-over, which ends as confirmed, released or doubted. */
final class DeliveryExchange extends Exchange {
    private final Outbox outbox;
    private final Options options;
    private final Time time;
    private final Handover handover;

    private DeliveryExchange(
            UUID player,
            Entry entry,
            Outbox outbox,
            Options options,
            Time time,
            Handover handover) {
        super(player, entry);
        this.outbox = outbox;
        this.options = options;
        this.time = time;
        this.handover = handover;
    }

    static DeliveryExchange begin(
            UUID player, Handover handover, Outbox outbox, Options options, Time time) {
        Packet doubt =
                Packet.toMailbox(
                        options.header(player.toString()),
                        doubt(
                                handover,
                                "DELIVERY_SAVE_UNKNOWN",
                                "The server may have given this, and reported no save. If the player's"
                                        + " last save lacks it, it is still owed."));
        Entry entry = outbox.add(Command.Kind.REQUEST, doubt);
        outbox.hold(entry, doubt);
        return new DeliveryExchange(player, entry, outbox, options, time, handover);
    }

    private boolean mayGive() {
        return handover.getRealm().equals(options.realm)
                && time.wallMs() < handover.getLeaseEndsAtMs();
    }

    @Override
    boolean move(Game game) {
        if (!mayGive()) {
            return false;
        }
        game.give(player, handover);
        return true;
    }

    @Override
    void unmoved() {
        end(
                ReleaseDelivery.newBuilder()
                        .setDeliveryId(handover.getDeliveryId())
                        .setHandover(handover.getHandover())
                        .build());
    }

    @Override
    void saved() {
        end(
                ConfirmDelivery.newBuilder()
                        .setDeliveryId(handover.getDeliveryId())
                        .setHandover(handover.getHandover())
                        .build());
    }

    @Override
    void unsaved() {
        outbox.replace(entry, entry.packet);
    }

    @Override
    void failed() {
        end(
                doubt(
                        handover,
                        "CANNOT_GIVE",
                        "The server could not give this, and may have given a part."));
    }

    private void end(Message body) {
        outbox.replace(entry, entry.packet.with(entry.packet.header(), body));
    }

    private static DoubtDelivery doubt(Handover handover, String code, String message) {
        return DoubtDelivery.newBuilder()
                .setDeliveryId(handover.getDeliveryId())
                .setHandover(handover.getHandover())
                .setCause(Refusal.newBuilder().setCode(code).setMessage(message))
                .build();
    }
}
