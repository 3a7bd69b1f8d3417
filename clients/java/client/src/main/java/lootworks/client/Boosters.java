package lootworks.client;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.BoostTarget;
import lootworks.v1.BoosterList;
import lootworks.v1.EndBooster;
import lootworks.v1.ListBoosters;
import lootworks.v1.StartBooster;

/**
 * The commands of boosters.proto. A {@code requestId} is a shop's own, under which a retry starts
 * one booster; null lets the client choose.
 */
public final class Boosters {
    /** The subject of the network's and the realms' boosters. */
    public static final String NETWORK = "network";

    private final Sender sender;

    Boosters(Sender sender) {
        this.sender = sender;
    }

    /** Starts a booster for the whole network, or for the realm that the command names. */
    public CompletableFuture<Reply<BoosterList>> start(StartBooster command, String requestId) {
        return start(NETWORK, command, requestId);
    }

    /** Starts a booster for one player. */
    public CompletableFuture<Reply<BoosterList>> start(
            UUID player, StartBooster command, String requestId) {
        return start(player.toString(), command, requestId);
    }

    private CompletableFuture<Reply<BoosterList>> start(
            String subject, StartBooster command, String requestId) {
        return sender.send(
                Command.request(subject, command)
                        .to(keeperOf(command.getTarget()))
                        .withId(requestId),
                BoosterList.class);
    }

    /** Ends a booster early. Any worker refuses an id that is no booster's. */
    public CompletableFuture<Reply<BoosterList>> end(EndBooster command) {
        String[] parts = command.getBoosterId().split(":", -1);
        Worker worker = Worker.named(parts[0]).orElse(Worker.FRAGMENTS);
        String subject = parts.length == 4 ? parts[1] : NETWORK;
        return sender.send(Command.request(subject, command).to(worker), BoosterList.class);
    }

    /** Lists one target's boosters: the network's, the realms' and this player's own. */
    public CompletableFuture<Reply<BoosterList>> list(UUID player, BoostTarget target) {
        return list(player.toString(), target);
    }

    /** Lists one target's boosters for the network and for realms. */
    public CompletableFuture<Reply<BoosterList>> list(BoostTarget target) {
        return list(NETWORK, target);
    }

    private CompletableFuture<Reply<BoosterList>> list(String subject, BoostTarget target) {
        return sender.send(
                Command.query(subject, ListBoosters.getDefaultInstance()).to(keeperOf(target)),
                BoosterList.class);
    }

    /** Returns the worker that keeps such boosters. It refuses a target that it does not know. */
    public static Worker keeperOf(BoostTarget target) {
        return switch (target) {
            case BOOST_TARGET_COINS -> Worker.ENCHANT;
            case BOOST_TARGET_SCRAP -> Worker.WORKSHOP;
            case BOOST_TARGET_RARE -> Worker.CRATES;
            default -> Worker.FRAGMENTS;
        };
    }
}
