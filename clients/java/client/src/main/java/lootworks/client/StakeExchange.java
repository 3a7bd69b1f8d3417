package lootworks.client;

import java.util.UUID;
import lootworks.v1.OpenCase;
import lootworks.v1.Stake;

/** A stake, from its offer until its request may be sent. */
final class StakeExchange extends Exchange {
    private final Outbox outbox;
    private final Packet request;
    private final Offer offer;

    StakeExchange(Outbox outbox, Entry entry, Offer offer) {
        super(UUID.fromString(entry.packet.header().getSubject()), entry);
        this.outbox = outbox;
        this.request = entry.packet;
        this.offer = offer;
        outbox.hold(entry, asCase());
    }

    @Override
    boolean move(Game game) {
        return offer.taker().take(request.header().getRequestId());
    }

    @Override
    void unmoved() {
        outbox.finish(
                entry,
                request.failed(
                        Failure.STAKE_NOT_TAKEN,
                        "The player has left, or no longer has the stake."));
    }

    @Override
    void saved() {
        outbox.replace(entry, request);
    }

    @Override
    void unsaved() {
        outbox.add(Command.Kind.REQUEST, entry.packet).waiters.add(unused -> {});
        outbox.finish(
                entry,
                request.failed(
                        Failure.STAKE_SAVE_UNKNOWN,
                        "The stake was never reported as saved, so it is a case for an operator."));
    }

    @Override
    void failed() {
        unsaved();
    }

    private Packet asCase() {
        Stake stake = offer.stake();
        OpenCase.Builder open =
                OpenCase.newBuilder()
                        .setWorker(request.worker().id())
                        .setRequestId(request.header().getRequestId());
        open.getCauseBuilder()
                .setCode(Failure.STAKE_SAVE_UNKNOWN.name())
                .setMessage(
                        "The server may have taken this stake, and never sent it. If the player's"
                                + " last save lacks it, it is owed.");
        stake.getItemsList().forEach(item -> open.addGoodsBuilder().setItem(item));
        if (stake.getXpPoints() != 0) {
            open.addGoodsBuilder().setXpPoints(stake.getXpPoints());
        }
        if (stake.getMoney() != 0) {
            open.addGoodsBuilder().setMoney(stake.getMoney());
        }
        return Packet.toMailbox(request.header().toBuilder(), open.build());
    }
}
