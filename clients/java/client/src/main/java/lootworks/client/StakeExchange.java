package lootworks.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import lootworks.v1.OpenCase;
import lootworks.v1.Stake;

/** A stake, from its offer until its request may be sent. */
final class StakeExchange extends Exchange {
    private final Outbox outbox;
    private final Acknowledgements acknowledgements;
    private final Packet request;
    private final Offer offer;

    StakeExchange(Engine engine, Stay stay, Entry entry, Offer offer) {
        super(stay, entry);
        this.outbox = engine.outbox;
        this.acknowledgements = engine.acknowledgements;
        this.request = entry.packet;
        this.offer = offer;
        outbox.hold(entry, asCase(engine.game));
    }

    @Override
    String mark() {
        return request.header().getRequestId();
    }

    @Override
    boolean move(Game game) {
        return offer.taker().take(request.header().getRequestId());
    }

    @Override
    void unmoved() {
        acknowledgements.settle(request);
        outbox.finish(entry, notTaken(request));
    }

    static Reply<Message> notTaken(Packet request) {
        return request.failed(
                Failure.STAKE_NOT_TAKEN, "The player has left, or no longer has the stake.");
    }

    @Override
    void saved() {
        outbox.replace(entry, request);
    }

    @Override
    void unsaved() {
        report(
                entry.packet,
                stay.keepsEvidence()
                        ? "The stake was not saved here. If it was taken, it comes back when the"
                                + " player next joins."
                        : "The stake was never reported as saved, so it is a case for an operator.");
    }

    /** No save can tell what a taker that failed has taken. */
    @Override
    void failed() {
        OpenCase.Builder open = ((OpenCase) entry.packet.body()).toBuilder();
        open.getUnsentBuilder().clearVisit();
        report(
                entry.packet.with(entry.packet.header(), open.build()),
                "The plugin failed while it took the stake, so it is a case for an operator.");
    }

    private void report(Packet doubt, String message) {
        acknowledgements.except(request);
        outbox.add(Command.Kind.REQUEST, doubt).waiters.add(unused -> {});
        outbox.finish(entry, request.failed(Failure.STAKE_SAVE_UNKNOWN, message));
    }

    private Packet asCase(GameThreads game) {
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
        ByteString bare = request.with(request.header(), request.body()).envelope().toByteString();
        open.getUnsentBuilder()
                .setRequest(bare.size() <= Limits.BLOB_BYTES ? bare : ByteString.EMPTY)
                .setVisit(stay.visit)
                .addAllOutsideSave(game.outsideSave(open.getGoodsList()));
        return Packet.toMailbox(request.header().toBuilder(), open.build());
    }
}
