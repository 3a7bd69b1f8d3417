package lootworks.plugin.live;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import lootworks.client.Boosters;
import lootworks.client.Reply;
import lootworks.client.Worker;
import lootworks.plugin.Durations;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.BoostTarget;
import lootworks.v1.Booster;
import lootworks.v1.BoosterList;

/** Knows the boosters that concern this server's players, and tells them of each start and end. */
public final class BoosterBoard implements Subsystem {
    private static final long PERIOD_TICKS = 20;
    private static final long RETRY_TICKS = 200;

    /** One worker's boosters for one subject: a player's UUID, or the network. */
    private record Shelf(Worker worker, String subject) {}

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Map<Shelf, List<Boost>> shelves = new ConcurrentHashMap<>();

    /** For each player, the boosters in force that they have been told of, by id. */
    private final Map<GamePlayer, Map<String, Boost>> told = new ConcurrentHashMap<>();

    public BoosterBoard(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages("events");
        plugin.placeholders()
                .add(
                        "booster_multiplier",
                        (player, target) ->
                                BigDecimal.valueOf(Boost.product(inForce(player, target)))
                                        .setScale(2, RoundingMode.HALF_UP)
                                        .stripTrailingZeros()
                                        .toPlainString());
        plugin.placeholders()
                .add(
                        "booster_time_left",
                        (player, target) ->
                                inForce(player, target).stream()
                                        .map(Boost::endMs)
                                        .min(Long::compare)
                                        .map(endMs -> Durations.text(endMs - nowMs()))
                                        .orElse(""));
        plugin.platform().global().repeat(PERIOD_TICKS, this::tick);
    }

    @Override
    public void joined(GamePlayer player) {
        told.put(player, new HashMap<>());
        Boost.TARGETS.forEach(target -> fetch(player, target));
    }

    private void fetch(GamePlayer player, BoostTarget target) {
        plugin.onAnswer(
                player,
                plugin.cluster().boosters().list(player.id(), target),
                reply -> {
                    if (reply.applied()) {
                        store(reply, Boosters.NETWORK);
                        store(reply, player.id().toString());
                    } else if (reply.code().equals("TIMED_OUT")) {
                        player.scheduler().later(RETRY_TICKS, () -> fetch(player, target));
                    }
                });
    }

    @Override
    public void quitting(GamePlayer player) {
        told.remove(player);
        Boost.TARGETS.forEach(
                target ->
                        shelves.remove(
                                new Shelf(Boosters.keeperOf(target), player.id().toString())));
    }

    @Override
    public void notice(Reply<?> notice) {
        String subject = notice.header().getSubject();
        if (notice.find(BoosterList.class).isPresent()
                && (subject.equals(Boosters.NETWORK) || plugin.subjectOf(notice).isPresent())) {
            store(notice, subject);
        }
    }

    private void store(Reply<?> reply, String subject) {
        String owner = Targets.uuid(subject).isPresent() ? subject : "";
        List<Boost> boosts =
                reply.find(BoosterList.class).stream()
                        .flatMap(list -> list.getBoostersList().stream())
                        .filter(booster -> booster.getPlayer().equals(owner))
                        .filter(booster -> appliesHere(booster.getRealm()))
                        .map(booster -> Boost.of(booster, reply, nowMs()))
                        .toList();
        Shelf shelf = new Shelf(reply.worker(), subject);
        if (boosts.isEmpty()) {
            shelves.remove(shelf);
        } else {
            shelves.put(shelf, boosts);
        }
    }

    /** Returns the player's boosters that have not ended, in the order of their starts. */
    List<Boost> of(UUID player) {
        long now = nowMs();
        return Boost.TARGETS.stream()
                .map(Boosters::keeperOf)
                .flatMap(
                        worker ->
                                Stream.of(
                                        new Shelf(worker, Boosters.NETWORK),
                                        new Shelf(worker, player.toString())))
                .flatMap(shelf -> shelves.getOrDefault(shelf, List.of()).stream())
                .filter(boost -> now < boost.endMs())
                .sorted(Comparator.comparingLong(Boost::startMs))
                .toList();
    }

    /** A booster of one crate's is left out, since it does not hold for the target as a whole. */
    private List<Boost> inForce(UUID player, String target) {
        return of(player).stream()
                .filter(boost -> boost.isInForce(nowMs()) && boost.booster().getCrate().isEmpty())
                .filter(
                        boost ->
                                Optional.of(boost.booster().getTarget())
                                        .equals(Boost.targetOf(target)))
                .toList();
    }

    /** The cluster sends nothing when a booster begins or ends by itself. */
    private boolean tick() {
        boolean none = shelves.isEmpty();
        told.forEach(
                (player, known) -> {
                    if (!none || !known.isEmpty()) {
                        tellChanges(player, known);
                    }
                });
        shelves.values()
                .removeIf(boosts -> boosts.stream().allMatch(boost -> boost.endMs() <= nowMs()));
        return true;
    }

    private void tellChanges(GamePlayer player, Map<String, Boost> known) {
        Map<String, Boost> ended = new HashMap<>(known);
        known.clear();
        for (Boost boost : of(player.id())) {
            if (boost.isInForce(nowMs())) {
                known.put(boost.booster().getId(), boost);
                if (ended.remove(boost.booster().getId()) == null) {
                    describe(player, "booster.running", boost);
                }
            }
        }
        ended.values().forEach(boost -> describe(player, "booster.ended", boost));
    }

    /** Sends a message about one booster. */
    void describe(CommandSource reader, String key, Boost boost) {
        Booster booster = boost.booster();
        String scope =
                !booster.getPlayer().isEmpty()
                        ? "player"
                        : booster.getRealm().isEmpty() || plugin.realm().isEmpty()
                                ? "network"
                                : "realm";
        String target = booster.getCrate().isEmpty() ? Boost.wordOf(booster.getTarget()) : "crate";
        messages.send(
                reader,
                key,
                "id",
                booster.getId(),
                "name",
                booster.getName().isEmpty()
                        ? messages.text(reader, "booster.unnamed")
                        : Text.coloured(booster.getName()),
                "multiplier",
                messages.number(reader, booster.getMultiplier()),
                "target",
                messages.text(reader, "booster.target." + target, "crate", booster.getCrate()),
                "scope",
                messages.text(reader, "booster.scope." + scope, "realm", booster.getRealm()),
                "wait",
                Durations.text(boost.startMs() - nowMs()),
                "left",
                Durations.text(boost.endMs() - Math.max(nowMs(), boost.startMs())));
    }

    long nowMs() {
        return plugin.platform().elapsedMs();
    }

    /** A booster's realm "(none)" stands for the servers that have no realm. */
    private boolean appliesHere(String realm) {
        String here = plugin.realm().isEmpty() ? "(none)" : plugin.realm();
        return realm.isEmpty() || realm.equalsIgnoreCase(here);
    }
}
