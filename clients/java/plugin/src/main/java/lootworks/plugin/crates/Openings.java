package lootworks.plugin.crates;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import lootworks.client.Crates;
import lootworks.client.Offer;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CratePrize;
import lootworks.v1.CrateStats;
import lootworks.v1.GetCrateStats;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.OpeningReserved;
import lootworks.v1.OpeningRevealed;
import lootworks.v1.ReserveOpening;
import lootworks.v1.RevealOpening;

/** Starts each player's opening of a crate, one at a time, and tells the player what it gave. */
final class Openings {
    /** Above any balance, and exact as a double. */
    private static final long MAX_MONEY = 1L << 53;

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Terms terms;
    private final Previews previews;
    private final Set<UUID> busy = ConcurrentHashMap.newKeySet();
    private final Map<UUID, Show> shows = new ConcurrentHashMap<>();

    /** Each player's last refusal for want of a key. */
    private final Map<UUID, Reply<?>> keyless = new ConcurrentHashMap<>();

    Openings(LootworksPlugin plugin, Messages messages, Terms terms, Previews previews) {
        this.plugin = plugin;
        this.messages = messages;
        this.terms = terms;
        this.previews = previews;
    }

    /** Opens with one key and a show, or with several and none. */
    void open(GamePlayer player, String crate, int count) {
        if (!begin(player)) {
            return;
        }
        if (lastRefusal(player, crate).isPresent()) {
            countKeysFirst(player, crate, stats -> count);
        } else {
            reserve(player, crate, count);
        }
    }

    /** Opens with as many of the player's keys as one opening may use. */
    void openAll(GamePlayer player, String crate) {
        if (begin(player)) {
            countKeysFirst(
                    player,
                    crate,
                    stats ->
                            (int)
                                    Math.max(
                                            1,
                                            Math.min(affordable(stats), stats.getMaxOpenAtOnce())));
        }
    }

    void refunded(GamePlayer player, OpeningRefunded refund) {
        Show show = shows.get(player.id());
        if (show != null && show.openingId().equals(refund.getOpeningId())) {
            end(player);
            messages.send(player, "opening.refunded");
        }
    }

    void forget(GamePlayer player) {
        end(player);
        keyless.remove(player.id());
    }

    /** Returns how many openings the player's keys pay for, within the crate's limit. */
    private static long affordable(CrateStats stats) {
        // A crate that takes no key has a price, so "all" must not spend more than one opening's.
        boolean keyless =
                stats.getKeysPerOpening() == 0
                        && (stats.getCostCoins() > 0 || stats.getCostFragmentThousandths() > 0);
        long openings = keyless ? 1 : stats.getKeys() / Math.max(1, stats.getKeysPerOpening());
        return stats.getOpeningLimit() == 0
                ? openings
                : Math.min(openings, Math.max(0, stats.getOpeningLimit() - stats.getOpenings()));
    }

    private boolean begin(GamePlayer player) {
        if (busy.contains(player.id())) {
            messages.send(player, "refusal.ALREADY_OPENING");
            return false;
        }
        return plugin.isReachable(player) && busy.add(player.id());
    }

    private void end(GamePlayer player) {
        busy.remove(player.id());
        Optional.ofNullable(shows.remove(player.id())).ifPresent(Show::stop);
    }

    private Optional<Reply<?>> lastRefusal(GamePlayer player, String crate) {
        return Optional.<Reply<?>>ofNullable(keyless.get(player.id()))
                .filter(
                        reply ->
                                reply.find(CrateStats.class)
                                        .filter(stats -> stats.getCrate().equalsIgnoreCase(crate))
                                        .isPresent());
    }

    /** A query stores nothing, so a player who keeps clicking with no key costs no request. */
    private void countKeysFirst(
            GamePlayer player, String crate, Function<CrateStats, Integer> count) {
        GetCrateStats query = GetCrateStats.newBuilder().setCrate(crate).build();
        plugin.onAnswer(
                player,
                plugin.cluster().crates().stats(player.id(), query),
                reply -> {
                    if (!reply.applied()) {
                        refuse(player, reply);
                    } else if (affordable(reply.body()) == 0
                            && lastRefusal(player, crate).isPresent()) {
                        refuse(player, lastRefusal(player, crate).get());
                    } else {
                        reserve(player, crate, count.apply(reply.body()));
                    }
                });
    }

    private void reserve(GamePlayer player, String crate, int count) {
        keyless.remove(player.id());
        if (terms.coins(crate) == 0 || plugin.platform().economy().isEmpty()) {
            send(player, crate, count, 0);
            return;
        }
        // Only the cluster knows whether another plugin's money stands in for its coins.
        plugin.onAnswer(
                player,
                plugin.cluster().enchanting().coins(player.id()),
                reply -> {
                    if (!reply.applied()) {
                        refuse(player, reply);
                    } else if (reply.body().getOutsideEconomy()) {
                        send(
                                player,
                                crate,
                                count,
                                (long) Math.min((double) terms.coins(crate) * count, MAX_MONEY));
                    } else {
                        send(player, crate, count, 0);
                    }
                });
    }

    private void send(GamePlayer player, String crate, int count, long money) {
        ReserveOpening command =
                ReserveOpening.newBuilder()
                        .setCrate(crate)
                        .setCount(count)
                        .setPlayerName(Targets.safeName(player))
                        .setPermissions(terms.permissions(player, crate))
                        .build();
        Offer offer =
                Offer.ofMoney(
                        money,
                        unused ->
                                plugin.isHere(player)
                                        && plugin.platform()
                                                .economy()
                                                .filter(economy -> economy.withdraw(player, money))
                                                .isPresent());
        Crates crates = plugin.cluster().crates();
        if (count > 1) {
            plugin.onAnswer(
                    player,
                    crates.open(player.id(), command, offer),
                    reply -> {
                        if (!retries(player, command, reply)) {
                            revealed(player, reply);
                        }
                    });
            return;
        }
        plugin.onAnswer(
                player,
                crates.reserve(player.id(), command, offer),
                reply -> {
                    if (reply.applied()) {
                        play(player, reply);
                    } else if (!retries(player, command, reply)) {
                        refuse(player, reply);
                    }
                });
    }

    /** Asks again if the refusal shows that a reload has changed the crate's terms. */
    private boolean retries(GamePlayer player, ReserveOpening asked, Reply<?> reply) {
        boolean changed =
                !reply.applied() && reply.find(CrateStats.class).filter(terms::learn).isPresent();
        boolean untested =
                reply.code().equals("NO_PERMISSION")
                        && !asked.getPermissions()
                                .equals(terms.permissions(player, asked.getCrate()));
        if (untested || (changed && reply.code().equals("CANNOT_PAY"))) {
            reserve(player, asked.getCrate(), asked.getCount());
            return true;
        }
        return false;
    }

    private void play(GamePlayer player, Reply<OpeningReserved> reply) {
        // A refund keeps its draw. So the show never gets the prizes: a player who saw one could
        // quit, and come back knowing what the next key gives.
        OpeningReserved opening = reply.body().toBuilder().clearPrizes().build();
        previews.remove(player);
        Show show =
                new Show(plugin, messages, player, opening, card -> reveal(player, opening, card));
        shows.put(player.id(), show);
        show.start(opening.getExpiresAtMs() - reply.header().getDecidedAtMs());
    }

    private void reveal(GamePlayer player, OpeningReserved opening, int card) {
        Show show = shows.get(player.id());
        RevealOpening command =
                RevealOpening.newBuilder()
                        .setOpeningId(opening.getOpeningId())
                        .setCard(card)
                        .build();
        plugin.onAnswer(
                player,
                plugin.cluster().crates().reveal(player.id(), command),
                reply -> {
                    // After a refund's notice the player may already have begun another opening.
                    if (shows.remove(player.id(), show)) {
                        show.finish(
                                reply.find(OpeningRevealed.class).stream()
                                        .flatMap(body -> body.getPrizesList().stream())
                                        .findFirst());
                        revealed(player, reply);
                    }
                });
    }

    private void revealed(GamePlayer player, Reply<OpeningRevealed> reply) {
        if (!reply.applied()) {
            refuse(player, reply);
            return;
        }
        end(player);
        Map<String, List<CratePrize>> byReward =
                reply.body().getPrizesList().stream()
                        .collect(
                                Collectors.groupingBy(
                                        CratePrize::getId,
                                        LinkedHashMap::new,
                                        Collectors.toList()));
        for (List<CratePrize> same : byReward.values()) {
            messages.send(
                    player,
                    same.size() == 1 ? "opening.won" : "opening.won-often",
                    "reward",
                    Show.nameOf(same.get(0)),
                    "rarity",
                    same.get(0).getRarity(),
                    "times",
                    same.size());
        }
        reply.body()
                .getMilestonesList()
                .forEach(
                        openings ->
                                messages.send(player, "opening.milestone", "openings", openings));
        player.playSound("entity.player.levelup", 1);
    }

    private void refuse(GamePlayer player, Reply<?> reply) {
        end(player);
        if (reply.code().equals("NO_KEY")) {
            // The sentence is the crate's own noKeyMessage.
            keyless.put(player.id(), reply);
            messages.send(player, "opening.no-key", "message", Text.coloured(reply.message()));
        } else if (reply.code().equals("STAKE_NOT_TAKEN")) {
            messages.send(player, "opening.no-money");
        } else if (reply.code().equals("ON_COOLDOWN")) {
            long waitMs =
                    reply.find(CrateStats.class).map(CrateStats::getReadyAtMs).orElse(0L)
                            - reply.header().getDecidedAtMs();
            messages.send(
                    player, "opening.cooldown", "seconds", Math.max(1, (waitMs + 999) / 1000));
        } else {
            messages.refuse(player, reply);
        }
    }
}
