package lootworks.plugin.skills;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.ActivateSkill;
import lootworks.v1.CancelSkillActivation;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillUsed;

/** Takes an active skill from the command to the cluster, and then performs it or cancels it. */
final class Activations {
    /** A player who has waited this long no longer expects to be teleported. */
    static final long PATIENCE_MS = 5_000;

    private record Asked(GamePlayer user, String skill) {}

    private final SkillSystem skills;
    private final LootworksPlugin plugin;
    private final Actives actives;
    private final Set<Asked> waiting = ConcurrentHashMap.newKeySet();

    Activations(SkillSystem skills) {
        this.skills = skills;
        plugin = skills.plugin;
        actives = new Actives(skills);
    }

    void start(GamePlayer user, Skill skill, GamePlayer target) {
        Optional<Active> active = actives.find(skill.name());
        Duration cooldown = plugin.cluster().cache().cooldown(user.id(), skill.effect());
        if (active.isEmpty()) {
            skills.messages.send(user, "use.passive");
        } else if (!cooldown.isZero()) {
            tellCooldown(user, cooldown);
        } else if (plugin.isReachable(user) && waiting.add(new Asked(user, skill.name()))) {
            target.scheduler().execute(() -> ask(user, skill, target, active.get()));
        }
    }

    private void ask(GamePlayer user, Skill skill, GamePlayer target, Active active) {
        Asked asked = new Asked(user, skill.name());
        Optional<Active.Use> use =
                Optional.of(target)
                        .filter(plugin::isHere)
                        .map(here -> active.prepare(user, here, skill));
        Optional<SkillCondition> unmet =
                skill.effect().getConditionsList().stream()
                        .filter(
                                condition ->
                                        use.filter(
                                                        prepared ->
                                                                prepared.scene()
                                                                        .getConditionsList()
                                                                        .contains(condition))
                                                .isEmpty())
                        .findFirst();
        if (use.isEmpty() || unmet.isPresent()) {
            waiting.remove(asked);
            String key =
                    "needs."
                            + unmet.map(
                                            condition ->
                                                    condition
                                                            .name()
                                                            .replace("SKILL_CONDITION_", ""))
                                    .orElse("");
            skills.messages.send(
                    user, skills.messages.has(user, key) ? key : "refusal.CONDITION_NOT_MET");
            return;
        }
        long askedAtMs = plugin.platform().elapsedMs();
        ActivateSkill command =
                ActivateSkill.newBuilder()
                        .setSkill(skill.name())
                        .setScene(use.get().scene())
                        .build();
        plugin.onAnswer(
                plugin.cluster().skills().activate(user.id(), command),
                reply ->
                        target.scheduler()
                                .execute(
                                        () -> {
                                            waiting.remove(asked);
                                            if (reply.applied()) {
                                                finish(
                                                        user,
                                                        target,
                                                        use.get(),
                                                        reply.body(),
                                                        plugin.platform().elapsedMs() - askedAtMs
                                                                <= PATIENCE_MS);
                                            } else {
                                                refused(user, skill, reply);
                                            }
                                        }));
    }

    private void finish(
            GamePlayer user, GamePlayer target, Active.Use use, SkillUsed used, boolean inTime) {
        String name = used.getEffect().getSkill();
        boolean wanted =
                inTime && plugin.isHere(target) && skills.loadouts.find(user, name).isPresent();
        if (used.getLootCount() > 0 || (wanted && use.performer().test(used))) {
            skills.messages.send(
                    user, "used." + name, "player", target.name(), "count", used.getLootCount());
            if (!target.equals(user)) {
                skills.messages.send(target, "received." + name, "player", user.name());
            }
            return;
        }
        if (!used.getActivationId().isEmpty()) {
            plugin.cluster()
                    .skills()
                    .cancelActivation(
                            user.id(),
                            CancelSkillActivation.newBuilder()
                                    .setActivationId(used.getActivationId())
                                    .build());
        }
        skills.messages.send(user, "use.cancelled");
    }

    private void refused(GamePlayer user, Skill skill, Reply<SkillUsed> reply) {
        if (reply.code().equals("ON_COOLDOWN")) {
            tellCooldown(user, plugin.cluster().cache().cooldown(user.id(), skill.effect()));
        } else {
            skills.messages.refuse(user, reply);
        }
    }

    private void tellCooldown(GamePlayer user, Duration left) {
        skills.messages.send(
                user, "use.cooldown", "seconds", Math.max(1, left.plusMillis(999).toSeconds()));
    }
}
