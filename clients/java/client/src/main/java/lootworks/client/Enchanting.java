package lootworks.client;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.ChallengeStatus;
import lootworks.v1.CoinBalance;
import lootworks.v1.EnchantQuote;
import lootworks.v1.EnchantReport;
import lootworks.v1.EndChallenge;
import lootworks.v1.GetChallenge;
import lootworks.v1.GetCoins;
import lootworks.v1.GiveCoins;
import lootworks.v1.QuoteEnchant;
import lootworks.v1.RenewChallenge;
import lootworks.v1.SetCoins;
import lootworks.v1.TakeCoins;

/**
 * The commands of enchant.proto: enchanting, and the coin ledger. A {@code requestId} is a shop's
 * own, under which a retry pays once; null lets the client choose.
 */
public final class Enchanting {
    private final Sender sender;

    Enchanting(Sender sender) {
        this.sender = sender;
    }

    public CompletableFuture<Reply<EnchantQuote>> quote(UUID player, QuoteEnchant query) {
        return sender.send(Command.query(player, query), EnchantQuote.class);
    }

    /** Stakes the item, the book and, if there is one, the ticket, in that order. */
    public CompletableFuture<Reply<EnchantReport>> attempt(
            UUID player, AttemptEnchant command, Offer offer) {
        return sender.send(Command.request(player, command).staking(offer), EnchantReport.class);
    }

    /** Keeps a challenge open. Send it every {@code renew_every_ms} while the fight lasts. */
    public CompletableFuture<Reply<EnchantReport>> renewChallenge(
            UUID player, RenewChallenge command) {
        return sender.send(Command.query(player, command), EnchantReport.class);
    }

    public CompletableFuture<Reply<EnchantReport>> endChallenge(UUID player, EndChallenge command) {
        return sender.send(Command.request(player, command), EnchantReport.class);
    }

    public CompletableFuture<Reply<ChallengeStatus>> challenge(UUID player) {
        return sender.send(
                Command.query(player, GetChallenge.getDefaultInstance()), ChallengeStatus.class);
    }

    public CompletableFuture<Reply<CoinBalance>> coins(UUID player) {
        return sender.send(Command.query(player, GetCoins.getDefaultInstance()), CoinBalance.class);
    }

    public CompletableFuture<Reply<CoinBalance>> giveCoins(
            UUID player, GiveCoins command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), CoinBalance.class);
    }

    /** Takes from the ledger. */
    public CompletableFuture<Reply<CoinBalance>> takeCoins(
            UUID player, TakeCoins command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), CoinBalance.class);
    }

    /** Takes staked money of an outside economy. */
    public CompletableFuture<Reply<CoinBalance>> takeMoney(
            UUID player, TakeCoins command, Offer offer) {
        return sender.send(Command.request(player, command).staking(offer), CoinBalance.class);
    }

    public CompletableFuture<Reply<CoinBalance>> setCoins(
            UUID player, SetCoins command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), CoinBalance.class);
    }
}
