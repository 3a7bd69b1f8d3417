package lootworks.plugin.crates;

import java.util.List;
import java.util.function.Consumer;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.Commands;
import lootworks.plugin.Durations;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.Text;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CrateAnnouncement;
import lootworks.v1.CrateList;
import lootworks.v1.CrateStats;
import lootworks.v1.GetCrateStock;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.RewardStock;

/** Crates: their commands and actions, and each player's show or preview. */
public final class CratesSubsystem implements Subsystem {
    private static final String BASE = "typewriter.crate";
    private static final long IDS_AGE_MS = 60_000;

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Terms terms = new Terms();
    private final Openings openings;
    private final Previews previews;
    private final CrateMenus menus;
    private volatile List<String> ids = List.of();
    private volatile long idsDueMs = Long.MIN_VALUE;

    public CratesSubsystem(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages("crates");
        previews = new Previews(plugin, messages, terms);
        openings = new Openings(plugin, messages, terms, previews);
        menus = new CrateMenus(plugin, messages, terms, openings, previews);
        KeyCommands keys = new KeyCommands(plugin, messages);

        add(
                        "menu [crate]",
                        "menu",
                        call -> menus.open(call.player(), call.has(0) ? call.word(0) : ""))
                .forEveryone();
        add("preview <crate>", "menu", call -> previews.show(call.player(), call.word(0), 0))
                .forEveryone();
        add("open <crate> [amount]", "open", this::open).forEveryone();
        add("keys", "menu", call -> showKeys(call.player())).forEveryone();
        add("stock [crate]", "menu", this::showStock).forEveryone();
        add("giveall <crate> [amount] [realm]", "give", keys::giveToAll);
        add("give <crate> [amount] [player]", "give", call -> keys.change(call, true));
        add("remove <crate> [amount] [player]", "remove", call -> keys.change(call, false));
        plugin.commands().alias("typewriter", "tw");
        plugin.commands().alias("crate", "tw crate");
        plugin.commands().alias("crates", "tw crate menu");

        plugin.actions()
                .add(
                        "crate open",
                        (player, crate) -> {
                            if (player.isSneaking()) {
                                openings.openAll(player, crate);
                            } else {
                                openings.open(player, crate, 1);
                            }
                        });
        plugin.actions().add("crate menu", menus::open);
        plugin.actions().add("crate preview", (player, crate) -> previews.show(player, crate, 0));
    }

    private Commands.Entry add(String usage, String node, Consumer<Call> handler) {
        return plugin.commands()
                .add(
                        "tw crate " + usage,
                        BASE + "." + node,
                        call -> {
                            if (!call.source().has(BASE, true)) {
                                throw new Call.Mistake("command.no-permission", "");
                            }
                            handler.accept(call);
                        })
                .completing("crate", source -> ids);
    }

    @Override
    public void joined(GamePlayer player) {
        if (plugin.platform().elapsedMs() >= idsDueMs) {
            plugin.onAnswer(
                    plugin.cluster().crates().list(player.id()),
                    reply -> reply.find(CrateList.class).ifPresent(this::remember));
        }
    }

    @Override
    public void reloaded() {
        idsDueMs = Long.MIN_VALUE;
        plugin.players().stream().findAny().ifPresent(this::joined);
    }

    @Override
    public void quitting(GamePlayer player) {
        openings.forget(player);
        previews.remove(player);
    }

    @Override
    public void notice(Reply<?> notice) {
        notice.find(CrateAnnouncement.class)
                .ifPresent(win -> plugin.broadcast(Text.coloured(win.getMessage())));
        notice.find(OpeningRefunded.class)
                .ifPresent(
                        refund ->
                                plugin.subjectOf(notice)
                                        .ifPresent(player -> openings.refunded(player, refund)));
    }

    private void remember(CrateList list) {
        ids = list.getCratesList().stream().map(CrateStats::getCrate).toList();
        list.getCratesList().forEach(terms::learn);
        idsDueMs = plugin.platform().elapsedMs() + IDS_AGE_MS;
    }

    private void open(Call call) {
        if (call.has(1) && call.word(1).equalsIgnoreCase("all")) {
            openings.openAll(call.player(), call.word(0));
        } else {
            openings.open(
                    call.player(),
                    call.word(0),
                    call.has(1) ? (int) call.number(1, 1, Integer.MAX_VALUE) : 1);
        }
    }

    private void showKeys(GamePlayer player) {
        if (!plugin.isReachable(player)) {
            return;
        }
        plugin.onAnswer(
                player,
                plugin.cluster().crates().list(player.id()),
                reply -> {
                    if (reply.applied()) {
                        remember(reply.body());
                        reply.body()
                                .getCratesList()
                                .forEach(
                                        stats ->
                                                showCrate(
                                                        player,
                                                        stats,
                                                        reply.header().getDecidedAtMs()));
                    } else {
                        messages.refuse(player, reply);
                    }
                });
    }

    private void showCrate(GamePlayer player, CrateStats stats, long nowMs) {
        messages.send(player, "keys.line", "crate", stats.getCrate(), "keys", stats.getKeys());
        long changeMs = stats.getClosed() ? stats.getOpensAtMs() : stats.getClosesAtMs();
        if (changeMs != 0) {
            messages.send(
                    player,
                    stats.getClosed() ? "keys.opens" : "keys.closes",
                    "time",
                    Durations.text(changeMs - nowMs));
        } else if (stats.getClosed()) {
            messages.send(player, "keys.closed");
        }
    }

    private void showStock(Call call) {
        CommandSource source = call.source();
        if (!plugin.isReachable(source)) {
            return;
        }
        GetCrateStock query =
                GetCrateStock.newBuilder().setCrate(call.has(0) ? call.word(0) : "").build();
        plugin.onApplied(
                source,
                messages,
                plugin.cluster().crates().stock(query),
                stock -> {
                    List<RewardStock> limited =
                            stock.getRewardsList().stream()
                                    .filter(reward -> reward.getLimit() > 0)
                                    .toList();
                    if (limited.isEmpty()) {
                        messages.send(source, "stock.none");
                    }
                    for (RewardStock reward : limited) {
                        messages.send(
                                source,
                                reward.getLeft() > 0 ? "stock.line" : "stock.sold-out",
                                "crate",
                                reward.getCrate(),
                                "reward",
                                Text.coloured(
                                        reward.getName().isEmpty()
                                                ? reward.getReward()
                                                : reward.getName()),
                                "left",
                                reward.getLeft(),
                                "total",
                                reward.getLimit() + reward.getAdded());
                    }
                });
    }
}
