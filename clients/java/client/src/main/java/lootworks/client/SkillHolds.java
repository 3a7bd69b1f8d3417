package lootworks.client;

import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.v1.GetSkillLoadout;
import lootworks.v1.HoldSkills;
import lootworks.v1.ReleaseSkills;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillMode;
import lootworks.v1.SkillUsed;

/**
 * A passive with a cooldown fires before the cluster hears of it, so only one server may fire a
 * player's: the one that has the player's hold. This takes, renews and releases those holds.
 */
final class SkillHolds {
    private static final long RETRY_MS = 5_000;
    private static final long RENEWALS_PER_LEASE = 3;

    /** The game's threads fire skills while the engine's ends the hold, so both lock it. */
    private static final class Hold {
        final String id;

        /** When the skills are ready whose use the cluster has not confirmed. */
        final Map<String, Long> unconfirmed = new HashMap<>();

        long leaseEndsAtMs = Long.MIN_VALUE;

        /** The sequence at which the cluster granted it, or -1. */
        long grantedAt = -1;

        Hold(String id) {
            this.id = id;
        }
    }

    private final Engine engine;
    private final Map<UUID, Hold> holds = new ConcurrentHashMap<>();

    /** Another server took these, and they are taken back only when the player acts here. */
    private final Set<UUID> lost = new HashSet<>();

    SkillHolds(Engine engine) {
        this.engine = engine;
    }

    private static boolean needsHold(SkillEffect effect) {
        return effect.getMode() == SkillMode.SKILL_MODE_REPORTED && effect.getCooldownMs() > 0;
    }

    /** Starts the skill's cooldown, unless it may not fire now. Any thread may call it. */
    boolean fire(UUID player, SkillEffect effect) {
        if (!needsHold(effect)) {
            return engine.cache.startCooldown(player, effect);
        }
        Hold hold = holds.get(player);
        if (hold == null) {
            engine.execute(() -> take(player));
            return false;
        }
        synchronized (hold) {
            long now = engine.time.elapsedMs();
            if (now >= hold.leaseEndsAtMs || !engine.cache.startCooldown(player, effect)) {
                return false;
            }
            hold.unconfirmed.put(effect.getSkill(), now + effect.getCooldownMs());
            return true;
        }
    }

    void heard(Reply<Message> reply) {
        if (reply.worker() == Worker.SKILLS && !reply.header().getRepeated()) {
            Limits.player(reply.header().getSubject()).ifPresent(player -> heard(player, reply));
        }
    }

    private void heard(UUID player, Reply<Message> reply) {
        Hold hold = holds.get(player);
        SkillLoadout loadout = reply.find(SkillLoadout.class).orElse(null);
        if (hold == null) {
            if (loadout != null
                    && !lost.contains(player)
                    && loadout.getEffectsList().stream().anyMatch(SkillHolds::needsHold)) {
                take(player);
            }
        } else if (loadout == null) {
            synchronized (hold) {
                reply.find(SkillUsed.class)
                        .ifPresent(used -> hold.unconfirmed.remove(used.getEffect().getSkill()));
            }
        } else if (hold.grantedAt >= 0
                && reply.header().getSequence() >= hold.grantedAt
                && !loadout.getHold().equals(hold.id)) {
            release(player);
            lost.add(player);
        }
    }

    void quit(UUID player) {
        release(player);
        lost.remove(player);
    }

    private void take(UUID player) {
        if (engine.game.isHere(player) && !holds.containsKey(player)) {
            Hold hold = new Hold(UUID.randomUUID().toString());
            holds.put(player, hold);
            lost.remove(player);
            renew(player, hold);
        }
    }

    /** The lease counts from the question, so an answer that was slow extends it by no more. */
    private void renew(UUID player, Hold hold) {
        if (!hold.equals(holds.get(player))) {
            return;
        }
        long askedAtMs = engine.time.elapsedMs();
        Message question =
                hold.grantedAt < 0
                        ? HoldSkills.newBuilder().setHold(hold.id).build()
                        : GetSkillLoadout.getDefaultInstance();
        engine.intake.ask(
                Command.query(player, question), reply -> answered(player, hold, askedAtMs, reply));
    }

    private void answered(UUID player, Hold hold, long askedAtMs, Reply<Message> reply) {
        SkillLoadout loadout =
                reply.find(SkillLoadout.class).orElse(SkillLoadout.getDefaultInstance());
        long waitMs = RETRY_MS;
        if (loadout.getHold().equals(hold.id) && hold.equals(holds.get(player))) {
            hold.grantedAt = reply.header().getSequence();
            // The cache takes no cooldown from a repeat, so only a fresh loadout starts the lease.
            if (reply.header().getRepeated()) {
                renew(player, hold);
                return;
            }
            waitMs = Math.max(waitMs, loadout.getHoldLeaseMs() / RENEWALS_PER_LEASE);
            synchronized (hold) {
                hold.leaseEndsAtMs = askedAtMs + loadout.getHoldLeaseMs();
            }
        }
        engine.timers.after(waitMs, () -> renew(player, hold));
    }

    private void release(UUID player) {
        Hold hold = holds.remove(player);
        if (hold == null) {
            return;
        }
        ReleaseSkills.Builder release = ReleaseSkills.newBuilder().setHold(hold.id);
        synchronized (hold) {
            hold.leaseEndsAtMs = Long.MIN_VALUE;
            long now = engine.time.elapsedMs();
            hold.unconfirmed.forEach(
                    (skill, readyAtMs) -> {
                        if (readyAtMs > now) {
                            release.addCooldownsBuilder()
                                    .setSkill(skill)
                                    .setLeftMs(readyAtMs - now);
                        }
                    });
        }
        engine.sendOwn(Command.request(player, release.build()), unused -> {});
    }
}
