package lootworks.client;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import lootworks.v1.CoinBalance;
import lootworks.v1.CratePlaceholders;
import lootworks.v1.EnchantQuote;
import lootworks.v1.EnchantReport;
import lootworks.v1.FragmentSources;
import lootworks.v1.FragmentsBalance;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.FragmentsOutcome;
import lootworks.v1.GetCoins;
import lootworks.v1.GetCratePlaceholders;
import lootworks.v1.GetFragmentSources;
import lootworks.v1.GetFragments;
import lootworks.v1.GetSkillLoadout;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;

/**
 * What a tick cannot wait for, about the players who are here. Any thread reads it without waiting.
 * A value is absent until its first answer, and stays as it was while the cluster is away. It is
 * for showing: the workers check every price again.
 */
public final class Cache {
    /** Notices and config versions keep these fresh, so their age is only a backstop. */
    private static final long SLOW_AGE_MS = 60_000;

    private static final int MAX_CRATES = 256;

    private final class Player {
        final UUID id;
        final Cached<Long> coins;
        final Cached<Long> fragments;
        final Cached<SkillLoadout> loadout;
        final Cooldowns cooldowns = new Cooldowns(time);
        final Map<String, Cached<CratePlaceholders>> crates = new ConcurrentHashMap<>();

        Player(UUID id) {
            this.id = id;
            coins = cached(GetCoins.getDefaultInstance(), maxAgeMs, Cache::coinsIn);
            fragments = cached(GetFragments.getDefaultInstance(), maxAgeMs, Cache::fragmentsIn);
            loadout =
                    cached(
                            GetSkillLoadout.getDefaultInstance(),
                            SLOW_AGE_MS,
                            reply -> reply.find(SkillLoadout.class));
        }

        <T> Cached<T> cached(Message query, long ageMs, Function<Reply<?>, Optional<T>> valueIn) {
            return new Cached<>(intake, time, ageMs, Command.query(id, query), valueIn);
        }

        Optional<CratePlaceholders> crate(String name) {
            if (crates.size() >= MAX_CRATES && !crates.containsKey(name)) {
                crates.clear();
            }
            return crates.computeIfAbsent(
                            name,
                            unused ->
                                    cached(
                                            GetCratePlaceholders.newBuilder()
                                                    .setCrate(name)
                                                    .build(),
                                            maxAgeMs,
                                            reply -> reply.find(CratePlaceholders.class)))
                    .get();
        }

        void heard(Reply<?> reply) {
            coins.offer(reply);
            fragments.offer(reply);
            loadout.offer(reply);
            cooldowns.heard(reply);
            String command = reply.header().getCommand();
            if (reply.worker() == Worker.CRATES
                    && !command.startsWith("get_")
                    && !command.startsWith("list_")) {
                crates.values().forEach(Cached::refresh);
            }
        }
    }

    private final Intake intake;
    private final Time time;
    private final long maxAgeMs;
    private final Map<UUID, Player> players = new ConcurrentHashMap<>();
    private final Cached<FragmentSources> sources;
    private String skillsVersion = "";

    Cache(Intake intake, Time time, long maxAgeMs) {
        this.intake = intake;
        this.time = time;
        this.maxAgeMs = maxAgeMs;
        Command query = Command.query(Sender.anySubject(), GetFragmentSources.getDefaultInstance());
        sources =
                new Cached<>(
                        intake,
                        time,
                        SLOW_AGE_MS,
                        query,
                        reply -> reply.find(FragmentSources.class));
    }

    /**
     * Returns the text of "coins", "fragments", "skill_level:SKILL", or of "crate_keys:CRATE" and
     * the other fields of {@link CratePlaceholders}. It is absent for any other name.
     */
    public Optional<String> placeholder(UUID player, String name) {
        String[] parts = name.split(":", 2);
        String argument = parts.length > 1 ? parts[1] : "";
        FieldDescriptor field = CratePlaceholders.getDescriptor().findFieldByName(parts[0]);
        if (field != null) {
            return crate(player, argument).map(crate -> (String) crate.getField(field));
        }
        return switch (parts[0]) {
            case "coins" -> coins(player).map(String::valueOf);
            case "fragments" ->
                    fragmentThousandths(player)
                            .map(
                                    amount ->
                                            BigDecimal.valueOf(amount, 3)
                                                    .stripTrailingZeros()
                                                    .toPlainString());
            case "skill_level" ->
                    loadout(player)
                            .map(
                                    unused ->
                                            ""
                                                    + skill(player, argument)
                                                            .map(SkillEffect::getLevel)
                                                            .orElse(0));
            default -> Optional.empty();
        };
    }

    public Optional<Long> coins(UUID player) {
        return find(player).flatMap(found -> found.coins.get());
    }

    public Optional<Long> fragmentThousandths(UUID player) {
        return find(player).flatMap(found -> found.fragments.get());
    }

    public Optional<CratePlaceholders> crate(UUID player, String crate) {
        return find(player).flatMap(found -> found.crate(caseless(crate)));
    }

    /** Spells a name as the workers do: one spelling for all that equalsIgnoreCase finds equal. */
    private static String caseless(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        name.codePoints()
                .map(letter -> Character.toLowerCase(Character.toUpperCase(letter)))
                .forEach(folded::appendCodePoint);
        return folded.toString();
    }

    /** Returns the usable skills. For a cooldown, ask {@link #cooldown} and not the effect. */
    public Optional<SkillLoadout> loadout(UUID player) {
        return find(player).flatMap(found -> found.loadout.get());
    }

    /** Returns a usable skill, by its name or an alias in any letter case. */
    public Optional<SkillEffect> skill(UUID player, String name) {
        return loadout(player).stream()
                .flatMap(loadout -> loadout.getEffectsList().stream())
                .filter(
                        effect ->
                                effect.getSkill().equalsIgnoreCase(name)
                                        || effect.getAliasesList().stream()
                                                .anyMatch(name::equalsIgnoreCase))
                .findFirst();
    }

    /** Returns how long until the skill is ready, whichever server it was used on. */
    public Duration cooldown(UUID player, SkillEffect effect) {
        return Duration.ofMillis(
                find(player).map(found -> found.cooldowns.leftMs(effect.getSkill())).orElse(0L));
    }

    /** Returns which blocks and mobs pay, and which permissions to send with them. */
    public Optional<FragmentSources> fragmentSources() {
        return sources.get();
    }

    boolean startCooldown(UUID player, SkillEffect effect) {
        return find(player).filter(found -> found.cooldowns.start(effect)).isPresent();
    }

    void loaded(UUID id) {
        Player player = players.computeIfAbsent(id, Player::new);
        List.of(player.loadout, player.coins, player.fragments, sources).forEach(Cached::get);
    }

    void forget(UUID id) {
        players.remove(id);
    }

    void heard(Reply<?> reply) {
        Limits.player(reply.header().getSubject())
                .flatMap(this::find)
                .ifPresent(player -> player.heard(reply));
        String version = reply.header().getConfigVersion();
        if (reply.worker() == Worker.FRAGMENTS) {
            sources.offer(reply);
            sources.checkConfig(reply);
        } else if (reply.worker() == Worker.SKILLS
                && !reply.header().getRepeated()
                && !version.equals(skillsVersion)) {
            skillsVersion = version;
            players.values().forEach(player -> player.loadout.checkConfig(reply));
        }
    }

    private Optional<Player> find(UUID player) {
        return Optional.ofNullable(players.get(player));
    }

    private static Optional<Long> coinsIn(Reply<?> reply) {
        return reply.find(CoinBalance.class)
                .or(
                        () ->
                                reply.find(EnchantReport.class)
                                        .filter(EnchantReport::hasBalance)
                                        .map(EnchantReport::getBalance))
                .or(
                        () ->
                                reply.find(EnchantQuote.class)
                                        .filter(EnchantQuote::hasBalance)
                                        .map(EnchantQuote::getBalance))
                .map(CoinBalance::getCoins);
    }

    private static Optional<Long> fragmentsIn(Reply<?> reply) {
        return reply.find(FragmentsBalance.class)
                .map(FragmentsBalance::getThousandths)
                .or(
                        () ->
                                reply.find(FragmentsEarned.class)
                                        .filter(
                                                earned ->
                                                        earned.getOutcome()
                                                                == FragmentsOutcome
                                                                        .FRAGMENTS_OUTCOME_PAID)
                                        .map(FragmentsEarned::getBalanceThousandths));
    }
}
