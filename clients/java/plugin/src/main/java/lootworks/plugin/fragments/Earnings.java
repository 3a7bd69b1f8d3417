package lootworks.plugin.fragments;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import lootworks.client.Reply;
import lootworks.client.Worker;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Kill;
import lootworks.v1.BlockBroken;
import lootworks.v1.FragmentBonus;
import lootworks.v1.FragmentSource;
import lootworks.v1.FragmentSources;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.FragmentsOutcome;
import lootworks.v1.MobKilled;

/** Reports the blocks and the kills that pay fragments, and shows players what they earned. */
public final class Earnings implements Subsystem {
    /** The sources, in the form in which each block is looked up. */
    private record Watched(
            FragmentSources sources,
            Set<String> blocks,
            Set<String> mobs,
            Set<String> barredWorlds) {
        Watched(FragmentSources sources) {
            this(
                    sources,
                    names(sources.getBlocksList()),
                    names(sources.getEntitiesList()),
                    sources.getWorldBlacklistList().stream()
                            .map(world -> world.toLowerCase(Locale.ROOT))
                            .collect(Collectors.toSet()));
        }

        private static Set<String> names(List<FragmentSource> list) {
            return list.stream().map(FragmentSource::getName).collect(Collectors.toSet());
        }

        boolean paysIn(String world) {
            return !barredWorlds.contains(world.toLowerCase(Locale.ROOT));
        }
    }

    /** No block can grow back this soon, so a second report of it is the same break again. */
    private static final long ECHO_MS = 100;

    /** A stack plugin puts the rest of a stack back within this many ticks of a kill. */
    private static final long RESTACK_TICKS = 2;

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Map<UUID, Map<BlockPos, Long>> justBroken = new ConcurrentHashMap<>();
    private final Map<GamePlayer, FragmentsEarned> unshown = new ConcurrentHashMap<>();
    private volatile Watched watched = new Watched(FragmentSources.getDefaultInstance());

    public Earnings(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages("fragments");
    }

    public void blockBroken(GamePlayer player, BlockPos block, String material, boolean placed) {
        Watched now = watched();
        if (!now.blocks().contains(material)
                || !earns(player, now, block.world())
                || isEcho(player, block)) {
            return;
        }
        if (!placed || now.sources().getPlacedBlocksPay()) {
            plugin.cluster()
                    .fragments()
                    .blockBroken(
                            player.id(),
                            BlockBroken.newBuilder()
                                    .setMaterial(material)
                                    .setWorld(block.world())
                                    .setPlacedByPlayer(placed)
                                    .addAllPermissions(bonuses(player, now))
                                    .build());
        }
    }

    public void mobKilled(GamePlayer player, Kill kill) {
        Watched now = watched();
        if (!now.mobs().contains(kill.entity()) || !earns(player, now, kill.place().world())) {
            return;
        }
        MobKilled.Builder event =
                MobKilled.newBuilder()
                        .setEntity(kill.entity())
                        .setWorld(kill.place().world())
                        .setSneaking(player.isSneaking())
                        .addAllPermissions(bonuses(player, now));
        String key = now.sources().getStackMetadata();
        int stack = key.isEmpty() ? 1 : kill.stackSize().apply(key).orElse(1);
        if (stack <= 1) {
            plugin.cluster().fragments().mobKilled(player.id(), event.setStack(1).build());
            return;
        }
        // Those that live on can be killed again, so only those that died pay now.
        plugin.platform()
                .at(kill.place())
                .later(
                        RESTACK_TICKS,
                        () ->
                                plugin.cluster()
                                        .fragments()
                                        .mobKilled(
                                                player.id(),
                                                event.setStack(
                                                                Math.max(
                                                                        1,
                                                                        stack
                                                                                - kill.survivors()
                                                                                        .apply(
                                                                                                key)))
                                                        .build()));
    }

    @Override
    public void notice(Reply<?> notice) {
        if (notice.worker() != Worker.FRAGMENTS) {
            return;
        }
        notice.find(FragmentsEarned.class)
                .filter(earned -> earned.getOutcome() == FragmentsOutcome.FRAGMENTS_OUTCOME_PAID)
                .ifPresent(
                        earned ->
                                plugin.subjectOf(notice)
                                        .ifPresent(
                                                player ->
                                                        unshown.merge(
                                                                player, earned, Earnings::sum)));
    }

    /** Each material of a window has a result of its own, and the player sees their total. */
    private static FragmentsEarned sum(FragmentsEarned earlier, FragmentsEarned later) {
        return later.toBuilder()
                .setThousandths(earlier.getThousandths() + later.getThousandths())
                .build();
    }

    /** Shows this tick's earnings. Parsing a message costs more than all else about a block. */
    public void endOfTick() {
        if (!unshown.isEmpty()) {
            plugin.platform().background().execute(this::showAll);
        }
    }

    private synchronized void showAll() {
        for (GamePlayer player : List.copyOf(unshown.keySet())) {
            show(player, unshown.remove(player));
        }
    }

    @Override
    public void quitting(GamePlayer player) {
        justBroken.remove(player.id());
    }

    private void show(GamePlayer player, FragmentsEarned earned) {
        messages.lines(
                        player,
                        earned.getBonusPercent() > 0 ? "earned-with-bonus" : "earned",
                        "amount",
                        FragmentCommands.amount(messages, player, earned.getThousandths()),
                        "balance",
                        FragmentCommands.amount(messages, player, earned.getBalanceThousandths()),
                        "bonus",
                        messages.number(player, earned.getBonusPercent()))
                .forEach(player::actionBar);
    }

    private boolean earns(GamePlayer player, Watched now, String world) {
        return !player.isCreative() && now.paysIn(world) && plugin.isHere(player);
    }

    private boolean isEcho(GamePlayer player, BlockPos block) {
        long nowMs = plugin.platform().elapsedMs();
        Map<BlockPos, Long> recent =
                justBroken.computeIfAbsent(player.id(), unused -> new HashMap<>());
        recent.values().removeIf(brokenMs -> nowMs - brokenMs >= ECHO_MS);
        return recent.putIfAbsent(block, nowMs) != null;
    }

    private static List<String> bonuses(GamePlayer player, Watched now) {
        return now.sources().getBonusesList().stream()
                .map(FragmentBonus::getPermission)
                .filter(player::has)
                .toList();
    }

    /** The client fetches the sources again whenever the worker's config changes. */
    private Watched watched() {
        plugin.cluster()
                .cache()
                .fragmentSources()
                .filter(sources -> !sources.equals(watched.sources()))
                .ifPresent(sources -> watched = new Watched(sources));
        return watched;
    }
}
