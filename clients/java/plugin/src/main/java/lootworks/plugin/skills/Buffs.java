package lootworks.plugin.skills;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.world.Effect;

/**
 * The effects of skills that last a while. Each ends early once the player who gave it can no
 * longer use its skill, and none is left in a save that another server would load. Call it on the
 * scheduler of the player who has the effect.
 */
final class Buffs {
    private record Buff(
            GamePlayer giver, Skill skill, double strength, BooleanSupplier lasts, Runnable undo) {}

    private static final String GUARD = "guard";
    private static final long MS_PER_TICK = 50;

    private final LootworksPlugin plugin;
    private final SkillWorld world;
    private final Loadouts loadouts;

    /** A player has one buff for each attribute and for each type of potion effect. */
    private final Map<GamePlayer, Map<String, Buff>> buffs = new ConcurrentHashMap<>();

    Buffs(LootworksPlugin plugin, SkillWorld world, Loadouts loadouts) {
        this.plugin = plugin;
        this.world = world;
        this.loadouts = loadouts;
    }

    /** Raises an attribute for the skill's duration, unless a stronger bonus is on it. */
    void raise(GamePlayer giver, Skill skill, GamePlayer player, Avatar.Stat stat, double share) {
        Buff old = of(player).get(stat.name());
        if (plugin.isHere(player) && (old == null || old.strength <= share)) {
            Avatar avatar = world.avatar(player);
            put(
                    player,
                    stat.name(),
                    new Buff(
                            giver,
                            skill,
                            share,
                            forItsDuration(skill),
                            () -> avatar.setBonus(stat, 0)));
            avatar.setBonus(stat, share);
        }
    }

    /** Takes a share off all damage, for the skill's duration. */
    void guard(GamePlayer player, Skill skill, double share) {
        put(player, GUARD, new Buff(player, skill, share, forItsDuration(skill), () -> {}));
    }

    double guardOf(GamePlayer player) {
        Buff guard = of(player).get(GUARD);
        return guard != null && holds(guard) ? guard.strength : 0;
    }

    private BooleanSupplier forItsDuration(Skill skill) {
        long endsAtMs =
                plugin.platform().elapsedMs() + skill.ticks("DurationSeconds") * MS_PER_TICK;
        return () -> plugin.platform().elapsedMs() < endsAtMs;
    }

    /**
     * Gives a potion effect, unless the player has a better one. A weaker one returns afterwards.
     */
    void give(GamePlayer player, Skill skill, Effect effect) {
        Avatar avatar = world.avatar(player);
        if (effect.amplifier() < 0
                || effect.ticks() <= 0
                || avatar.effect(effect.type()).filter(had -> had.outdoes(effect)).isPresent()) {
            return;
        }
        end(player, (key, buff) -> key.equals(effect.type()));
        Optional<Effect> covered = avatar.effect(effect.type());
        // A stronger or longer potion that the player drinks meanwhile is not ours to remove.
        Supplier<Optional<Effect>> ours =
                () ->
                        avatar.effect(effect.type())
                                .filter(
                                        now ->
                                                now.amplifier() == effect.amplifier()
                                                        && now.ticks() >= 0
                                                        && now.ticks() <= effect.ticks());
        Runnable undo =
                () ->
                        ours.get()
                                .ifPresent(
                                        now -> {
                                            avatar.removeEffect(effect.type());
                                            covered.flatMap(
                                                            old ->
                                                                    after(
                                                                            old,
                                                                            effect.ticks()
                                                                                    - now.ticks()))
                                                    .ifPresent(avatar::addEffect);
                                        });
        put(
                player,
                effect.type(),
                new Buff(player, skill, effect.amplifier(), () -> ours.get().isPresent(), undo));
        avatar.addEffect(effect);
    }

    private static Optional<Effect> after(Effect effect, int ticks) {
        if (effect.ticks() < 0) {
            return Optional.of(effect);
        }
        return Optional.of(new Effect(effect.type(), effect.amplifier(), effect.ticks() - ticks))
                .filter(left -> left.ticks() > 0);
    }

    /** Ends the buffs of skills that have a switch such as "EndsOnAttack". */
    void endThoseWith(GamePlayer player, String setting) {
        end(player, (key, buff) -> buff.skill.isOn(setting));
    }

    /** Ends what has run out, and what its giver may no longer give. */
    void sweep(GamePlayer player) {
        end(player, (key, buff) -> !holds(buff));
    }

    void endAll(GamePlayer player) {
        end(player, (key, buff) -> true);
        buffs.remove(player);
    }

    private boolean holds(Buff buff) {
        return buff.lasts.getAsBoolean()
                && loadouts.find(buff.giver, buff.skill.name()).isPresent();
    }

    private Map<String, Buff> of(GamePlayer player) {
        return buffs.getOrDefault(player, Map.of());
    }

    private void put(GamePlayer player, String key, Buff buff) {
        buffs.computeIfAbsent(player, unused -> new HashMap<>()).put(key, buff);
    }

    private void end(GamePlayer player, BiPredicate<String, Buff> ends) {
        Map<String, Buff> own = of(player);
        for (String key : List.copyOf(own.keySet())) {
            if (ends.test(key, own.get(key))) {
                own.remove(key).undo.run();
            }
        }
    }
}
