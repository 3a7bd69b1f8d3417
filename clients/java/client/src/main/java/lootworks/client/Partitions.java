package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import lootworks.v1.AcknowledgeRequests;
import org.apache.kafka.common.utils.Utils;

/** The partition that a key belongs in. Workers make a dead letter of a record in any other. */
final class Partitions {
    private static final Pattern NAMED = Pattern.compile("\\$p(0|[1-9][0-9]{0,5})");

    private Partitions() {}

    /** Returns what Kafka's own partitioner would, unless the key names a partition that exists. */
    static int of(String key, int count) {
        int named = named(key);
        if (named >= 0 && named < count) {
            return named;
        }
        return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % count;
    }

    /**
     * Tells whether a producer that knows this many partitions can send the command. After a topic
     * has grown, a worker may ask for an acknowledgement in a partition that is not known yet.
     */
    static boolean canRoute(Packet packet, int count) {
        return count > 0
                && (named(packet.header().getSubject()) < count
                        || !(packet.body() instanceof AcknowledgeRequests));
    }

    /** Returns the n of "$pn", or -1. */
    static int named(String key) {
        return key.startsWith("$") && NAMED.matcher(key).matches()
                ? Integer.parseInt(key.substring(2))
                : -1;
    }
}
