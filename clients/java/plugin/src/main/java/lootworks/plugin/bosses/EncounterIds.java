package lootworks.plugin.bosses;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/**
 * Makes encounter ids that say whose they are, so that any server can tell from the cluster's list
 * which ones concern it. A reinforcement's or a mount's id is its boss's id, then a colon, the
 * number of the body that brought it, a dot and a name. So a second host cannot bring the same one
 * again.
 */
final class EncounterIds {
    /** Reinforcements may have reinforcements of their own, and those may not. */
    private static final int MAX_DEPTH = 2;

    private final String own;
    private final String shared;

    EncounterIds(String serverId, String realm) {
        own = "own-" + digest(serverId) + "-";
        shared = "shared-" + digest(realm) + "-";
    }

    private static String digest(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
    }

    String next(BossFights.Reach reach) {
        String prefix =
                switch (reach) {
                    case SERVER -> own;
                    case REALM -> shared;
                    case INSTANCE -> "instance-";
                };
        return prefix + random();
    }

    static String nextRegional() {
        return "regional-" + random();
    }

    static String random() {
        return UUID.randomUUID().toString().substring(24);
    }

    /** Tells whether this server should take part, without anyone asking it to. */
    boolean concernsUs(String id) {
        return id.startsWith(own) || id.startsWith(shared);
    }

    static String child(String parent, long body, String name) {
        return parent + ":" + body + "." + name;
    }

    /** Returns "" for a boss that no other brought. */
    static String parent(String id) {
        return id.substring(0, Math.max(0, id.lastIndexOf(':')));
    }

    static boolean mayHaveChildren(String id) {
        return id.chars().filter(c -> c == ':').count() < MAX_DEPTH;
    }
}
