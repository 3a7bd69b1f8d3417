package lootworks.client;

import com.google.protobuf.Message;
import java.util.UUID;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.DoubtDelivery;
import lootworks.v1.Good;
import lootworks.v1.Handover;
import lootworks.v1.Refusal;
import lootworks.v1.ReleaseDelivery;

/** A hand-over, which ends as confirmed, released or doubted. */
final class DeliveryExchange extends Exchange {
    /** Minecraft fails to save a whole inventory that has a stack above 99. */
    private static final int LARGEST_STACK = 64;

    private final Outbox outbox;
    private final Options options;
    private final Time time;
    private final Handover handover;

    private DeliveryExchange(
            Stay stay, Entry entry, Outbox outbox, Options options, Time time, Handover handover) {
        super(stay, entry);
        this.outbox = outbox;
        this.options = options;
        this.time = time;
        this.handover = handover;
    }

    static DeliveryExchange begin(Engine engine, UUID player, Stay stay, Handover handover) {
        Packet doubt =
                Packet.toMailbox(
                        engine.options.header(player.toString()),
                        doubt(
                                handover,
                                "DELIVERY_SAVE_UNKNOWN",
                                "The server may have given this, and reported no save. If the player's"
                                        + " last save lacks it, it is still owed."));
        Entry entry = engine.outbox.add(Command.Kind.REQUEST, doubt);
        engine.outbox.hold(entry, doubt);
        return new DeliveryExchange(
                stay, entry, engine.outbox, engine.options, engine.time, handover);
    }

    static boolean mayGive(Handover handover, Options options, Time time) {
        return handover.getRealm().equalsIgnoreCase(options.realm)
                && time.wallMs() < handover.getLeaseEndsAtMs();
    }

    @Override
    String mark() {
        return entry.key;
    }

    @Override
    boolean move(Game game) {
        if (!mayGive(handover, options, time)) {
            return false;
        }
        game.give(stay.player, inLegalStacks());
        return true;
    }

    private Handover inLegalStacks() {
        Handover.Builder split = handover.toBuilder().clearGoods();
        for (Good good : handover.getGoodsList()) {
            if (good.getItem().getAmount() <= LARGEST_STACK) {
                split.addGoods(good);
                continue;
            }
            for (int left = good.getItem().getAmount(); left > 0; left -= LARGEST_STACK) {
                split.addGoodsBuilder()
                        .setItem(
                                good.getItem().toBuilder()
                                        .setAmount(Math.min(left, LARGEST_STACK)));
            }
        }
        return split.build();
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
        outbox.letGo(entry);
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
