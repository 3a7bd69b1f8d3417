package lootworks.plugin.crates;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.Commands;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.Targets;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CrateList;
import lootworks.v1.CrateStats;
import lootworks.v1.GiveKeys;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.RemoveKeys;

/** Crates: their commands and actions, and each player's show or preview. */
public final class CratesSubsystem implements Subsystem {
    private static final String BASE = "typewriter.crate";
    private static final long IDS_AGE_MS = 60_000;

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Openings openings;
    private final Previews previews;
    private final CrateMenus menus;
    private volatile List<String> ids = List.of();
    private volatile long idsDueMs = Long.MIN_VALUE;

    public CratesSubsystem(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages("crates");
        previews = new Previews(plugin, messages);
        openings = new Openings(plugin, messages, previews);
        menus = new CrateMenus(plugin, messages, openings, previews);

        add(
                        "menu [crate]",
                        "menu",
                        call -> menus.open(call.player(), call.has(0) ? call.word(0) : ""))
                .forEveryone();
        add("preview <crate>", "menu", call -> previews.show(call.player(), call.word(0), 0))
                .forEveryone();
        add("open <crate> [amount]", "open", this::open).forEveryone();
        add("keys", "menu", call -> showKeys(call.player())).forEveryone();
        add("give <crate> [amount] [player]", "give", call -> changeKeys(call, true));
        add("remove <crate> [amount] [player]", "remove", call -> changeKeys(call, false));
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
        notice.find(OpeningRefunded.class)
                .ifPresent(
                        refund ->
                                plugin.subjectOf(notice)
                                        .ifPresent(player -> openings.refunded(player, refund)));
    }

    private void remember(CrateList list) {
        ids = list.getCratesList().stream().map(CrateStats::getCrate).toList();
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
        if (plugin.isReachable(player)) {
            plugin.onApplied(
                    player,
                    messages,
                    plugin.cluster().crates().list(player.id()),
                    list -> {
                        remember(list);
                        list.getCratesList()
                                .forEach(
                                        stats ->
                                                messages.send(
                                                        player,
                                                        "keys.line",
                                                        "crate",
                                                        stats.getCrate(),
                                                        "keys",
                                                        stats.getKeys()));
                    });
        }
    }

    /** The amount may be left out, so a second word that is not a number names the targets. */
    private void changeKeys(Call call, boolean give) {
        boolean hasAmount = call.has(2) || (call.has(1) && call.word(1).matches("[-+]?[0-9.,]+"));
        long amount = hasAmount ? call.number(1, 1, Long.MAX_VALUE) : 1;
        String crate = call.word(0);
        var crates = plugin.cluster().actingFor(call.source().name()).crates();
        plugin.targets().forEach(call, hasAmount ? 2 : 1, target ->
            plugin.onApplied(call.source(), messages,
                give ? crates.giveKeys(target.id(), GiveKeys.newBuilder().setCrate(crate).setAmount(amount).setReason("command").build(), null)
                     : crates.removeKeys(target.id(), RemoveKeys.newBuilder().setCrate(crate).setAmount(amount).setReason("command").build(), null),
                stats -> tellOfKeys(call, target, give, amount, stats)));
    }

    private void tellOfKeys(Call call, Targets.Target target, boolean given, long amount, CrateStats stats) {
        Object[] values = {"amount", amount, "crate", stats.getCrate(), "player", target.name(), "keys", stats.getKeys()};
        messages.send(call.source(), given ? "keys.given" : "keys.removed", values);
        plugin.player(target.id())
                .filter(player -> given && !player.equals(call.source()))
                .ifPresent(player -> messages.send(player, "keys.received", values));
    }
}
