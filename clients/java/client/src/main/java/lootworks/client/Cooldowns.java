package lootworks.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.v1.ResultHeader;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillUsed;

/** When one player's skills are ready, by this server's own clock. */
final class Cooldowns {
    private record Known(long sequence, long readyAtMs) {}

    private final Time time;
    private final Map<String, Known> known = new ConcurrentHashMap<>();

    /** Started here, and not yet heard back from the cluster. */
    private final Map<String, Long> started = new ConcurrentHashMap<>();

    Cooldowns(Time time) {
        this.time = time;
    }

    long leftMs(String skill) {
        long now = time.elapsedMs();
        long readyAtMs = known.getOrDefault(skill, new Known(0, now)).readyAtMs;
        return Math.max(0, Math.max(readyAtMs, started.getOrDefault(skill, now)) - now);
    }

    /** Returns false if the skill is not ready. */
    boolean start(SkillEffect effect) {
        if (leftMs(effect.getSkill()) > 0) {
            return false;
        }
        started.put(effect.getSkill(), time.elapsedMs() + effect.getCooldownMs());
        return true;
    }

    void heard(Reply<?> reply) {
        // The time at which a repeat was first decided says nothing about now.
        if (reply.header().getRepeated()) {
            return;
        }
        reply.find(SkillLoadout.class)
                .ifPresent(
                        loadout ->
                                loadout.getEffectsList()
                                        .forEach(effect -> take(reply.header(), effect)));
        reply.find(SkillUsed.class)
                .map(SkillUsed::getEffect)
                .ifPresent(
                        effect -> {
                            take(reply.header(), effect);
                            started.remove(effect.getSkill());
                        });
    }

    /** Only the time that is left counts, so the cluster's clock need not agree with ours. */
    private void take(ResultHeader header, SkillEffect effect) {
        long leftMs = Math.max(0, effect.getReadyAtMs() - header.getDecidedAtMs());
        known.merge(
                effect.getSkill(),
                new Known(header.getSequence(), time.elapsedMs() + leftMs),
                (old, heard) -> heard.sequence >= old.sequence ? heard : old);
    }
}
