package lootworks.plugin.live;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import lootworks.client.Reply;
import lootworks.v1.BoostTarget;
import lootworks.v1.Booster;

/** A booster, with its start and its end on this server's clock. */
record Boost(Booster booster, long startMs, long endMs) {
    static final List<BoostTarget> TARGETS =
            List.of(
                    BoostTarget.BOOST_TARGET_FRAGMENTS,
                    BoostTarget.BOOST_TARGET_COINS,
                    BoostTarget.BOOST_TARGET_SCRAP,
                    BoostTarget.BOOST_TARGET_RARE);

    private static final double MAX_MULTIPLIER = 100;

    /** The cluster's times count from its answer, so this server's wall clock plays no part. */
    static Boost of(Booster booster, Reply<?> reply, long nowMs) {
        long shift = nowMs - reply.header().getDecidedAtMs();
        return new Boost(booster, booster.getStartsAtMs() + shift, booster.getEndsAtMs() + shift);
    }

    /** Returns "fragments" for BOOST_TARGET_FRAGMENTS. */
    static String wordOf(BoostTarget target) {
        return target.name().replace("BOOST_TARGET_", "").toLowerCase(Locale.ROOT);
    }

    static Optional<BoostTarget> targetOf(String word) {
        return TARGETS.stream().filter(target -> wordOf(target).equalsIgnoreCase(word)).findAny();
    }

    /** Multiplies boosters for show, as the cluster does: equal ones count once. */
    static double product(List<Boost> boosts) {
        return Math.min(
                MAX_MULTIPLIER,
                boosts.stream()
                        .map(Boost::terms)
                        .distinct()
                        .mapToDouble(Booster::getMultiplier)
                        .reduce(1, (a, b) -> a * b));
    }

    private Booster terms() {
        return booster.toBuilder()
                .clearId()
                .clearName()
                .clearStartsAtMs()
                .clearEndsAtMs()
                .clearQueued()
                .build();
    }

    boolean isInForce(long nowMs) {
        return startMs <= nowMs && nowMs < endMs;
    }
}
