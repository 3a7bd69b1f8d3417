package lootworks.plugin.live;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import lootworks.client.Reply;
import lootworks.plugin.Durations;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.ClaimDaily;
import lootworks.v1.DailyList;
import lootworks.v1.DailyStatus;

/** Daily rewards: claims them or reminds the player, at the join and when a new day begins. */
public final class Dailies implements Subsystem {
    private static final long TICK_MS = 50;
    private static final long RETRY_TICKS = 200;

    /** All players' days begin in the same instant, so their claims are spread over this long. */
    private static final long SPREAD_TICKS = 200;

    /** A status, and when its next day begins on this server's clock. */
    private record Standing(DailyStatus status, long nextDayMs) {}

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Map<UUID, Map<String, Standing>> standings = new ConcurrentHashMap<>();

    public Dailies(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages("events");
        plugin.commands()
                .add(
                        "daily [reward]",
                        "lootworks.daily",
                        call -> claimAll(call.player(), call.has(0) ? call.word(0) : ""))
                .forEveryone()
                .completing(
                        "reward",
                        source ->
                                source instanceof GamePlayer player
                                        ? standings.getOrDefault(player.id(), Map.of()).keySet()
                                        : List.of());
        plugin.actions().add("daily", this::claimAll);
        plugin.placeholders()
                .add(
                        "daily_streak",
                        (player, id) ->
                                find(player, id)
                                        .map(found -> Integer.toString(found.status.getStreak()))
                                        .orElse(""));
        plugin.placeholders()
                .add(
                        "daily_time_left",
                        (player, id) ->
                                find(player, id)
                                        .map(
                                                found ->
                                                        Durations.text(
                                                                found.status.getReady()
                                                                        ? 0
                                                                        : found.nextDayMs
                                                                                - nowMs()))
                                        .orElse(""));
    }

    @Override
    public void joined(GamePlayer player) {
        plugin.onAnswer(
                player,
                plugin.cluster().crates().dailies(player.id()),
                reply -> {
                    if (reply.applied()) {
                        greet(player, reply);
                    } else if (reply.code().equals("TIMED_OUT")) {
                        player.scheduler().later(RETRY_TICKS, () -> joined(player));
                    }
                });
    }

    private void greet(GamePlayer player, Reply<DailyList> reply) {
        List<DailyStatus> dailies = open(player, reply);
        for (DailyStatus status : dailies) {
            if (status.getReady() && status.getAutoClaim()) {
                claim(player, status, false);
            } else if (status.getReady()) {
                tell(player, "daily.ready", status, status.getNextRewardsList(), 0);
            }
        }
        dailies.stream()
                .map(status -> untilNextDayMs(status, reply))
                .min(Long::compare)
                .ifPresent(
                        waitMs ->
                                player.scheduler()
                                        .later(
                                                waitMs / TICK_MS
                                                        + 1
                                                        + ThreadLocalRandom.current()
                                                                .nextLong(SPREAD_TICKS),
                                                () -> joined(player)));
    }

    @Override
    public void quitting(GamePlayer player) {
        standings.remove(player.id());
    }

    /** Remembers and returns the rewards that the player has the permission for. */
    private List<DailyStatus> open(GamePlayer player, Reply<DailyList> reply) {
        List<DailyStatus> dailies =
                reply.body().getDailiesList().stream()
                        .filter(
                                status ->
                                        status.getPermission().isEmpty()
                                                || player.has(status.getPermission()))
                        .toList();
        standings.remove(player.id());
        dailies.forEach(status -> remember(player, status, reply));
        return dailies;
    }

    /** Claims one reward, or for "" each that is ready. A query comes first, and stores nothing. */
    private void claimAll(GamePlayer player, String id) {
        if (!plugin.isReachable(player)) {
            return;
        }
        plugin.onAnswer(
                player,
                plugin.cluster().crates().dailies(player.id()),
                reply -> {
                    if (!reply.applied()) {
                        messages.refuse(player, reply);
                        return;
                    }
                    List<DailyStatus> chosen =
                            open(player, reply).stream()
                                    .filter(
                                            status ->
                                                    id.isEmpty()
                                                            || status.getDaily()
                                                                    .equalsIgnoreCase(id))
                                    .toList();
                    if (chosen.isEmpty()) {
                        messages.send(player, "daily.none");
                    }
                    for (DailyStatus status : chosen) {
                        if (status.getReady()) {
                            claim(player, status, true);
                        } else {
                            tell(
                                    player,
                                    "daily.wait",
                                    status,
                                    status.getNextRewardsList(),
                                    untilNextDayMs(status, reply));
                        }
                    }
                });
    }

    private void claim(GamePlayer player, DailyStatus offered, boolean asked) {
        ClaimDaily.Builder command =
                ClaimDaily.newBuilder()
                        .setDaily(offered.getDaily())
                        .setPlayerName(Targets.safeName(player));
        if (!offered.getPermission().isEmpty()) {
            command.addPermissions(offered.getPermission());
        }
        plugin.onAnswer(
                player,
                plugin.cluster().crates().claimDaily(player.id(), command.build()),
                reply -> {
                    Optional<DailyStatus> after = reply.find(DailyStatus.class);
                    after.ifPresent(status -> remember(player, status, reply));
                    if (reply.applied()) {
                        tell(
                                player,
                                "daily.claimed",
                                reply.body(),
                                reply.body().getRewardsList(),
                                untilNextDayMs(reply.body(), reply));
                        player.playSound("entity.player.levelup", 1);
                    } else if (asked && after.isPresent() && !after.get().getReady()) {
                        tell(
                                player,
                                "daily.wait",
                                after.get(),
                                after.get().getNextRewardsList(),
                                untilNextDayMs(after.get(), reply));
                    } else if (asked) {
                        messages.refuse(player, reply);
                    }
                });
    }

    private void tell(
            GamePlayer player, String key, DailyStatus status, List<String> rewards, long waitMs) {
        messages.send(
                player,
                key,
                "id",
                status.getDaily(),
                "name",
                Text.coloured(status.getName()),
                "streak",
                status.getStreak(),
                "rewards",
                Text.coloured(String.join("&r, ", rewards)),
                "wait",
                Durations.text(waitMs));
    }

    private void remember(GamePlayer player, DailyStatus status, Reply<?> reply) {
        standings
                .computeIfAbsent(player.id(), unused -> new ConcurrentHashMap<>())
                .put(
                        status.getDaily().toLowerCase(Locale.ROOT),
                        new Standing(status, nowMs() + untilNextDayMs(status, reply)));
    }

    private Optional<Standing> find(UUID player, String id) {
        return Optional.ofNullable(standings.getOrDefault(player, Map.of()).get(id));
    }

    private static long untilNextDayMs(DailyStatus status, Reply<?> reply) {
        return Math.max(0, status.getNextDayAtMs() - reply.header().getDecidedAtMs());
    }

    private long nowMs() {
        return plugin.platform().elapsedMs();
    }
}
