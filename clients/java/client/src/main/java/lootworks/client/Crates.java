package lootworks.client;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.CancelOpening;
import lootworks.v1.ClaimDaily;
import lootworks.v1.CrateList;
import lootworks.v1.CrateMenu;
import lootworks.v1.CrateOdds;
import lootworks.v1.CratePlaceholders;
import lootworks.v1.CratePreview;
import lootworks.v1.CrateStats;
import lootworks.v1.CrateStock;
import lootworks.v1.DailyList;
import lootworks.v1.DailyStatus;
import lootworks.v1.GetCrateMenu;
import lootworks.v1.GetCrateOdds;
import lootworks.v1.GetCratePlaceholders;
import lootworks.v1.GetCratePreview;
import lootworks.v1.GetCrateStats;
import lootworks.v1.GetCrateStock;
import lootworks.v1.GiveKeys;
import lootworks.v1.GiveKeysToMany;
import lootworks.v1.ListCrates;
import lootworks.v1.ListDailies;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.OpeningReserved;
import lootworks.v1.OpeningRevealed;
import lootworks.v1.PauseCrate;
import lootworks.v1.PressCrateButton;
import lootworks.v1.RefundServerOpenings;
import lootworks.v1.RemoveKeys;
import lootworks.v1.ReserveOpening;
import lootworks.v1.ResumeCrate;
import lootworks.v1.RevealOpening;

/**
 * The commands of crates.proto. A {@code requestId} is a shop's own, under which a retry pays once;
 * null lets the client choose.
 */
public final class Crates {
    private final Sender sender;

    Crates(Sender sender) {
        this.sender = sender;
    }

    /**
     * Draws the prizes, for a show that ends in {@link #reveal}. A quit or a restart refunds it.
     */
    public CompletableFuture<Reply<OpeningReserved>> reserve(UUID player, ReserveOpening command) {
        ReserveOpening body = command.toBuilder().setRevealNow(false).build();
        return sender.send(Command.request(player, body), OpeningReserved.class);
    }

    /** Reserves, with the money of an outside economy in place of the crate's cost in coins. */
    public CompletableFuture<Reply<OpeningReserved>> reserve(
            UUID player, ReserveOpening command, Offer money) {
        ReserveOpening body = command.toBuilder().setRevealNow(false).build();
        return sender.send(Command.request(player, body).staking(money), OpeningReserved.class);
    }

    public CompletableFuture<Reply<OpeningRevealed>> reveal(UUID player, RevealOpening command) {
        return sender.send(Command.request(player, command), OpeningRevealed.class);
    }

    /** Reserves and reveals in one step, with no show. */
    public CompletableFuture<Reply<OpeningRevealed>> open(UUID player, ReserveOpening command) {
        ReserveOpening body = command.toBuilder().setRevealNow(true).build();
        return sender.send(Command.request(player, body), OpeningRevealed.class);
    }

    /** Opens, with the money of an outside economy in place of the crate's cost in coins. */
    public CompletableFuture<Reply<OpeningRevealed>> open(
            UUID player, ReserveOpening command, Offer money) {
        ReserveOpening body = command.toBuilder().setRevealNow(true).build();
        return sender.send(Command.request(player, body).staking(money), OpeningRevealed.class);
    }

    public CompletableFuture<Reply<OpeningRefunded>> cancel(UUID player, CancelOpening command) {
        return sender.send(Command.request(player, command), OpeningRefunded.class);
    }

    public CompletableFuture<Reply<CrateStats>> giveKeys(
            UUID player, GiveKeys command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), CrateStats.class);
    }

    public CompletableFuture<Reply<Void>> giveKeysToMany(GiveKeysToMany command, String requestId) {
        // A retry must have the same subject to find its receipt, whichever server sends it.
        return sender.send(Command.request("giveaway", command).withId(requestId), Void.class);
    }

    public CompletableFuture<Reply<CrateStats>> removeKeys(
            UUID player, RemoveKeys command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), CrateStats.class);
    }

    public CompletableFuture<Reply<CrateStats>> stats(UUID player, GetCrateStats query) {
        return sender.send(Command.query(player, query), CrateStats.class);
    }

    public CompletableFuture<Reply<CrateList>> list(UUID player) {
        return sender.send(Command.query(player, ListCrates.getDefaultInstance()), CrateList.class);
    }

    public CompletableFuture<Reply<CratePlaceholders>> placeholders(
            UUID player, GetCratePlaceholders query) {
        return sender.send(Command.query(player, query), CratePlaceholders.class);
    }

    public CompletableFuture<Reply<CrateOdds>> odds(UUID player, GetCrateOdds query) {
        return sender.send(Command.query(player, query), CrateOdds.class);
    }

    public CompletableFuture<Reply<CrateMenu>> menu(UUID player, GetCrateMenu query) {
        return sender.send(Command.query(player, query), CrateMenu.class);
    }

    public CompletableFuture<Reply<CratePreview>> preview(UUID player, GetCratePreview query) {
        return sender.send(Command.query(player, query), CratePreview.class);
    }

    public CompletableFuture<Reply<Void>> pressButton(UUID player, PressCrateButton command) {
        return sender.send(Command.request(player, command), Void.class);
    }

    /** Says what is left of the rewards that are limited for the whole network. */
    public CompletableFuture<Reply<CrateStock>> stock(GetCrateStock query) {
        return sender.ask(query, CrateStock.class);
    }

    public CompletableFuture<Reply<DailyList>> dailies(UUID player) {
        return sender.send(
                Command.query(player, ListDailies.getDefaultInstance()), DailyList.class);
    }

    public CompletableFuture<Reply<DailyStatus>> claimDaily(UUID player, ClaimDaily command) {
        return sender.send(Command.request(player, command), DailyStatus.class);
    }

    /** Refunds another server's openings. The client does so for its own as it starts. */
    public CompletableFuture<Reply<Void>> refundServer(RefundServerOpenings command) {
        return sender.send(Command.request(Sender.anySubject(), command), Void.class);
    }

    /** Pauses a crate in one partition. Send it to each. */
    public CompletableFuture<Reply<Void>> pause(int partition, PauseCrate command) {
        return sender.send(Command.request("$p" + partition, command), Void.class);
    }

    /** Resumes a crate in one partition. Send it to each. */
    public CompletableFuture<Reply<Void>> resume(int partition, ResumeCrate command) {
        return sender.send(Command.request("$p" + partition, command), Void.class);
    }
}
