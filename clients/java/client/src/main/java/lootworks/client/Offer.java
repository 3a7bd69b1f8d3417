package lootworks.client;

import java.util.List;
import java.util.Objects;
import lootworks.v1.Item;
import lootworks.v1.Stake;

/**
 * A stake that the player still has. The client first writes it to the journal, and only then calls
 * {@code taker}, so no save can lack a stake that the journal does not know. An empty stake is not
 * taken at all.
 */
public record Offer(Stake stake, Taker taker) {
    /** Takes a stake from a player, on the player's executor. */
    @FunctionalInterface
    public interface Taker {
        /**
         * Takes exactly the stake and returns true; or, if the player no longer has all of it,
         * takes nothing and returns false. If this throws, the stake becomes a case. Look the
         * player up by UUID: an object from before a rejoin is never saved.
         */
        boolean take(String requestId);
    }

    public Offer {
        Objects.requireNonNull(stake, "stake");
        Objects.requireNonNull(taker, "taker");
    }

    public static Offer ofItems(List<Item> items, Taker taker) {
        return new Offer(Stake.newBuilder().addAllItems(items).build(), taker);
    }

    public static Offer ofXp(long points, Taker taker) {
        return new Offer(Stake.newBuilder().setXpPoints(points).build(), taker);
    }

    public static Offer ofMoney(long money, Taker taker) {
        return new Offer(Stake.newBuilder().setMoney(money).build(), taker);
    }
}
