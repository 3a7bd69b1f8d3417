package lootworks.client;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import lootworks.v1.CancelOpening;
import lootworks.v1.OpeningRefundCause;
import lootworks.v1.RefundServerOpenings;
import lootworks.v1.ReserveOpening;

/** Refunds the crate openings that a quit or a restart leaves with nobody to reveal them. */
final class Openings {
    private final Engine engine;
    private final Set<String> reservers = new HashSet<>();

    Openings(Engine engine) {
        this.engine = engine;
    }

    /** The refund waits for the last run's requests, so that a reveal wins and no reserve stays. */
    void restart(List<Entry> recovered) {
        Command refund = Command.query("server", RefundServerOpenings.getDefaultInstance());
        Packet packet = engine.intake.pack(refund, "");
        List<Entry> earlier =
                recovered.stream().filter(entry -> entry.packet.worker() == Worker.CRATES).toList();
        refundAfter(earlier, packet);
    }

    private void refundAfter(List<Entry> earlier, Packet refund) {
        if (!earlier.stream().allMatch(entry -> entry.finished)) {
            engine.timers.after(Engine.IDLE_MS, () -> refundAfter(earlier, refund));
        } else {
            engine.insist(refund);
        }
    }

    void accepted(Packet packet) {
        String subject = packet.header().getSubject();
        if (packet.body() instanceof ReserveOpening reserve
                && !reserve.getRevealNow()
                && Limits.player(subject).filter(engine.claims::isHere).isPresent()) {
            reservers.add(subject);
        }
    }

    void quit(UUID player) {
        if (reservers.remove(player.toString())) {
            CancelOpening cancel =
                    CancelOpening.newBuilder()
                            .setCause(OpeningRefundCause.OPENING_REFUND_CAUSE_DISCONNECT)
                            .build();
            engine.sendOwn(Command.request(player, cancel), unused -> {});
        }
    }
}
