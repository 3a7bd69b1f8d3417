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
import lootworks.v1.ResultHeader;
import lootworks.v1.SetSkillLevel;
import lootworks.v1.StartBooster;

/** Keeps the lines of one order apart, although results are matched by request id. */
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

    /** Returns the echo of a command whose id was chosen. */
    static long hash(Message body) {
        return UUID.nameUUIDFromBytes(body.toByteArray()).getLeastSignificantBits();
    }

    /** A line that was resent is answered more than once, perhaps while the next one waits. */
    static boolean answersAnother(ResultHeader result, Packet waiting) {
        return result.getEcho() != 0 && result.getEcho() != waiting.header().getEcho();
    }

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
        return packet.with(
                header.toBuilder()
                        .setOrderId(order)
                        .setRequestId(order + "#" + Long.toHexString(header.getEcho()))
                        .build(),
                packet.body());
    }
}
