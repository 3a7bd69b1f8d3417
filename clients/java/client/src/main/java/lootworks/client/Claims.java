package lootworks.client;

import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import lootworks.v1.ClaimPlayer;
import lootworks.v1.ReleasePlayer;

/**
 * Tells the mailbox who is here. Claims have no ids and are not in the journal: each is sent again
 * whenever the mailbox's last word differs, so a lost, late or repeated one mends itself.
 */
final class Claims {
    private static final int NAME_BYTES = 100;

    private static final class Presence {
        String name = "";
        boolean here;
        long dueMs;

        /** Above 0 once the mailbox has been told. */
        long waitMs;
    }

    private final Options options;
    private final Transport transport;
    private final Time time;
    private final Map<UUID, Presence> players = new HashMap<>();
    private final Map<UUID, Presence> disagreed = new LinkedHashMap<>();

    Claims(Options options, Transport transport, Time time) {
        this.options = options;
        this.transport = transport;
        this.time = time;
    }

    void join(UUID player, String name) {
        Presence presence = disagree(player);
        presence.here = true;
        // A name that would get the claim refused must not keep the player from what is owed.
        presence.name = name != null && Limits.isLabel(name, NAME_BYTES) ? name : "";
    }

    void quit(UUID player) {
        if (isHere(player)) {
            disagree(player).here = false;
        }
    }

    boolean isHere(UUID player) {
        Presence presence = players.get(player);
        return presence != null && presence.here;
    }

    /** Takes the mailbox's word that this server has the claim, or has not. */
    void heard(UUID player, boolean claimed) {
        Presence presence = players.get(player);
        if (presence == null) {
            if (claimed) {
                disagree(player);
            }
            return;
        }
        // An answer that was read before the command was even sent is an earlier one's.
        if (claimed == presence.here && presence.waitMs > 0) {
            disagreed.remove(player);
            if (!presence.here) {
                players.remove(player);
            }
        } else if (!claimed && !disagreed.containsKey(player)) {
            // On a hop the next server's claim can come before this one's quit, and must stand.
            later(disagree(player));
        }
    }

    int unsettled() {
        return disagreed.size();
    }

    void sendDue() {
        long now = time.elapsedMs();
        disagreed.forEach(
                (player, presence) -> {
                    if (presence.dueMs <= now && transport.send(packet(player, presence))) {
                        later(presence);
                    }
                });
    }

    private Presence disagree(UUID player) {
        Presence presence = players.computeIfAbsent(player, unused -> new Presence());
        presence.dueMs = time.elapsedMs();
        presence.waitMs = 0;
        disagreed.put(player, presence);
        return presence;
    }

    private void later(Presence presence) {
        presence.waitMs = Timers.backOff(presence.waitMs);
        presence.dueMs = time.elapsedMs() + presence.waitMs;
    }

    private Packet packet(UUID player, Presence presence) {
        Message body =
                presence.here
                        ? ClaimPlayer.newBuilder()
                                .setName(presence.name)
                                .setLeaseMs(options.leaseMs)
                                .build()
                        : ReleasePlayer.getDefaultInstance();
        return Packet.toMailbox(options.header(player.toString()), body);
    }
}
