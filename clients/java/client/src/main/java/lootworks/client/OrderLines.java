package lootworks.client;

import com.google.protobuf.Message;
import java.util.Set;
import java.util.UUID;
import lootworks.v1.Deposit;
import lootworks.v1.GiveCoins;
import lootworks.v1.GiveCustomItem;
import lootworks.v1.GiveFragments;
import lootworks.v1.GiveKeys;
import lootworks.v1.GiveToOnline;
import lootworks.v1.GrantByName;
import lootworks.v1.Header;
import lootworks.v1.SetSkillLevel;
import lootworks.v1.StartBooster;

/** Lets several lines of one order wait together, although results are matched by request id. */
final class OrderLines {
    private static final Set<Class<?>> GRANTS =
            Set.of(
                    Deposit.class,
                    GiveKeys.class,
                    GiveCustomItem.class,
                    SetSkillLevel.class,
                    StartBooster.class,
                    GrantByName.class,
                    GiveToOnline.class);

    /** An order has one line of each of these at most. */
    private static final Set<Class<?>> SUMS = Set.of(GiveCoins.class, GiveFragments.class);

    private OrderLines() {}

    /** Tells whether a command may be another line than the one that waits under its id. */
    static boolean mayBeFurther(Packet waiting, Packet packet) {
        Message body = packet.body();
        Message other = waiting.body();
        return GRANTS.contains(body.getClass())
                ? !body.equals(other)
                : SUMS.contains(body.getClass()) && !body.getClass().isInstance(other);
    }

    /** Gives the line a request id of its own, which a retry of it gets too. */
    static Packet further(Packet packet) {
        Header header = packet.header();
        String order = header.getRequestId();
        long hash = UUID.nameUUIDFromBytes(packet.body().toByteArray()).getLeastSignificantBits();
        return packet.with(
                header.toBuilder()
                        .setOrderId(order)
                        .setRequestId(order + "#" + Long.toHexString(hash))
                        .build(),
                packet.body());
    }
}
