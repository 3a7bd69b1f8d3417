package lootworks.client;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.BlockBroken;
import lootworks.v1.FragmentSources;
import lootworks.v1.FragmentsBalance;
import lootworks.v1.FragmentsTop;
import lootworks.v1.GetFragmentSources;
import lootworks.v1.GetFragments;
import lootworks.v1.GetFragmentsTop;
import lootworks.v1.GiveFragments;
import lootworks.v1.MobKilled;
import lootworks.v1.SendFragments;
import lootworks.v1.SetFragments;
import lootworks.v1.SpendFragments;
import lootworks.v1.TakeFragments;

/**
 * The commands of fragments.proto. Amounts are thousandths. A {@code requestId} is a shop's own,
 * under which a retry pays once; null lets the client choose.
 */
public final class Fragments {
    private final Sender sender;

    Fragments(Sender sender) {
        this.sender = sender;
    }

    /** Reports a block. See {@link Options#blockWindow}. Returns false if it was dropped. */
    public boolean blockBroken(UUID player, BlockBroken event) {
        return sender.report(player.toString(), event);
    }

    /** Reports a kill. Returns false if it was dropped. */
    public boolean mobKilled(UUID player, MobKilled event) {
        return sender.report(player.toString(), event);
    }

    public CompletableFuture<Reply<FragmentsBalance>> balance(UUID player) {
        return sender.send(
                Command.query(player, GetFragments.getDefaultInstance()), FragmentsBalance.class);
    }

    public CompletableFuture<Reply<FragmentsBalance>> spend(
            UUID player, SpendFragments command, String requestId) {
        return sender.send(
                Command.request(player, command).withId(requestId), FragmentsBalance.class);
    }

    public CompletableFuture<Reply<FragmentsBalance>> transfer(UUID player, SendFragments command) {
        return sender.send(Command.request(player, command), FragmentsBalance.class);
    }

    public CompletableFuture<Reply<FragmentsBalance>> give(
            UUID player, GiveFragments command, String requestId) {
        return sender.send(
                Command.request(player, command).withId(requestId), FragmentsBalance.class);
    }

    public CompletableFuture<Reply<FragmentsBalance>> take(
            UUID player, TakeFragments command, String requestId) {
        return sender.send(
                Command.request(player, command).withId(requestId), FragmentsBalance.class);
    }

    public CompletableFuture<Reply<FragmentsBalance>> set(
            UUID player, SetFragments command, String requestId) {
        return sender.send(
                Command.request(player, command).withId(requestId), FragmentsBalance.class);
    }

    public CompletableFuture<Reply<FragmentsTop>> top(GetFragmentsTop query) {
        return sender.ask(query, FragmentsTop.class);
    }

    public CompletableFuture<Reply<FragmentSources>> sources() {
        return sender.ask(GetFragmentSources.getDefaultInstance(), FragmentSources.class);
    }
}
