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

        /** Null unless the player is here. */
        Stay stay;

        /** The visit to claim for, or to release. */
        String visitId = "";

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

    void join(Stay stay, String name) {
        Presence presence = disagree(stay.player);
        presence.stay = stay;
        presence.visitId = stay.id();
        // A name that would get the claim refused must not keep the player from what is owed.
        presence.name = name != null && Limits.isLabel(name, NAME_BYTES) ? name : "";
    }

    void quit(UUID player) {
        if (isHere(player)) {
            disagree(player).stay = null;
        }
    }

    boolean isHere(UUID player) {
        return stayOf(player) != null;
    }

    /** Returns null if the player is not here. */
    Stay stayOf(UUID player) {
        Presence presence = players.get(player);
        return presence == null ? null : presence.stay;
    }

    /** Takes the mailbox's word that a visit of this run has the claim, or has not. */
    void heard(UUID player, String visitId, boolean claimed) {
        Presence presence = players.get(player);
        if (presence == null) {
            if (claimed) {
                disagree(player).visitId = visitId;
            }
            return;
        }
        if (!visitId.isEmpty()
                && !presence.visitId.isEmpty()
                && !visitId.equals(presence.visitId)) {
            return;
        }
        boolean here = presence.stay != null;
        // An answer that was read before the command was even sent is an earlier one's.
        if (claimed == here && presence.waitMs > 0) {
            disagreed.remove(player);
            if (!here) {
                players.remove(player);
            }
        } else if (!claimed && !disagreed.containsKey(player)) {
            // On a hop the next server's claim can come before this one's quit, and must stand.
            later(disagree(player));
        }
    }

    /** A claim makes the mailbox repeat what it has asked, in case a notice was lost. */
    void claimAllAgain() {
        players.keySet().forEach(this::disagree);
    }

    int unsettled() {
        return disagreed.size();
    }

    void sendDue() {
        long now = time.elapsedMs();
        disagreed.forEach(
                (player, presence) -> {
                    boolean ready = presence.stay == null || presence.stay.isRooted();
                    if (ready
                            && presence.dueMs <= now
                            && transport.send(packet(player, presence))) {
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
                presence.stay != null
                        ? ClaimPlayer.newBuilder()
                                .setName(presence.name)
                                .setLeaseMs(options.leaseMs)
                                .setVisit(presence.stay.visit)
                                .build()
                        : ReleasePlayer.newBuilder().setVisitId(presence.visitId).build();
        return Packet.toMailbox(options.header(player.toString()), body);
    }
}
