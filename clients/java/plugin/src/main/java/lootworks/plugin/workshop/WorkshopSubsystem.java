package lootworks.plugin.workshop;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.Targets;
import lootworks.plugin.items.Lore;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CustomItemEntry;
import lootworks.v1.CustomItemFilter;
import lootworks.v1.DrawCustomItem;
import lootworks.v1.GiveCustomItem;
import lootworks.v1.WorkshopItem;

/** The scrapper, the repairman and the unbinder, the menu of /em, and gifts of custom items. */
public final class WorkshopSubsystem implements Subsystem {
    private record Station(String action, String word, String material, int slot) {
        String permission() {
            return "lootworks." + word;
        }
    }

    private static final List<Station> STATIONS =
            List.of(
                    new Station("enchanter", "enchant", "ENCHANTING_TABLE", 10),
                    new Station("scrapper", "scrap", "GRINDSTONE", 12),
                    new Station("repairman", "repair", "ANVIL", 14),
                    new Station("unbinder", "unbind", "SHEARS", 16));
    private static final long REFRESH_TICKS = 1_200;

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Catalog catalog;
    private volatile List<String> itemIds = List.of();

    public WorkshopSubsystem(LootworksPlugin plugin, Catalog catalog) {
        this.plugin = plugin;
        this.catalog = catalog;
        messages = plugin.messages("workshop");
        plugin.actions()
                .add(
                        "scrapper",
                        (player, unused) ->
                                new ScrapMenu(plugin, player, messages, catalog).open());
        plugin.actions()
                .add(
                        "repairman",
                        (player, unused) ->
                                new BenchMenu(
                                                plugin,
                                                player,
                                                messages,
                                                catalog,
                                                BenchMenu.Job.REPAIR)
                                        .open());
        plugin.actions()
                .add(
                        "unbinder",
                        (player, unused) ->
                                new BenchMenu(
                                                plugin,
                                                player,
                                                messages,
                                                catalog,
                                                BenchMenu.Job.UNBIND)
                                        .open());

        plugin.commands()
                .add("em", "lootworks.menu", call -> showStations(call.player()))
                .forEveryone();
        for (Station station : STATIONS) {
            plugin.commands()
                    .add(
                            "em " + station.word(),
                            station.permission(),
                            call -> plugin.actions().run(call.player(), station.action()))
                    .forEveryone();
        }
        plugin.commands().alias("workshop", "em");
        plugin.commands()
                .add(
                        "lootworks item give <item> [amount] [player] [level]",
                        "lootworks.admin.item",
                        this::give)
                .completing("item", source -> itemIds());
        plugin.commands()
                .add("lootworks item draw [player] [level]", "lootworks.admin.item", this::draw);

        catalog.refresh();
        plugin.platform()
                .global()
                .repeat(
                        REFRESH_TICKS,
                        () -> {
                            catalog.refresh();
                            return true;
                        });
    }

    @Override
    public void reloaded() {
        catalog.refresh();
    }

    private void showStations(GamePlayer player) {
        Menu menu = new Menu(messages.text(player, "stations.title"), 3);
        for (Station station : STATIONS) {
            if (player.has(station.permission(), true)) {
                menu.button(
                        station.slot(),
                        plugin.menus()
                                .icon(
                                        station.material(),
                                        messages.lines(player, "stations." + station.word())),
                        click -> plugin.actions().run(player, station.action()));
            }
        }
        plugin.menus().show(player, menu);
    }

    /** The whole catalog may be large, so it is first read when an admin asks for completions. */
    private List<String> itemIds() {
        catalog.entries(CustomItemFilter.CUSTOM_ITEM_FILTER_UNSPECIFIED)
                .thenAccept(
                        entries ->
                                itemIds =
                                        entries.stream()
                                                .map(entry -> entry.getItem().getCustomItemId())
                                                .toList());
        return itemIds;
    }

    private void give(Call call) {
        GiveCustomItem command =
                GiveCustomItem.newBuilder()
                        .setCustomItemId(call.word(0))
                        .setAmount(call.has(1) ? (int) call.number(1, 1, Integer.MAX_VALUE) : 1)
                        .setLevel(level(call, 3))
                        .build();
        var workshop = plugin.cluster().actingFor(call.source().name()).workshop();
        plugin.targets()
                .forEach(
                        call,
                        2,
                        target ->
                                report(
                                        call,
                                        target,
                                        workshop.giveItem(target.id(), command, null)));
    }

    private void draw(Call call) {
        int level = level(call, 1);
        plugin.targets().forEach(call, 0, target -> draw(call, target, level));
    }

    /** A boss's loot may run this, so the draw is sent even if the pool cannot be read just now. */
    private void draw(Call call, Targets.Target target, int level) {
        var workshop = plugin.cluster().actingFor(call.source().name()).workshop();
        plugin.onAnswer(
                catalog.entries(CustomItemFilter.CUSTOM_ITEM_FILTER_DROPS)
                        .exceptionally(failure -> List.of()),
                pool -> {
                    DrawCustomItem command =
                            DrawCustomItem.newBuilder()
                                    .setLevel(level)
                                    .addAllPermissions(permissions(target, pool))
                                    .build();
                    report(call, target, workshop.drawItem(target.id(), command));
                });
    }

    /** An offline player's permissions are unknown, so that player draws from what needs none. */
    private List<String> permissions(Targets.Target target, List<CustomItemEntry> pool) {
        Optional<GamePlayer> player = plugin.player(target.id());
        return pool.stream()
                .map(CustomItemEntry::getPermission)
                .distinct()
                .filter(node -> !node.isEmpty() && player.isPresent() && player.get().has(node))
                .toList();
    }

    private static int level(Call call, int index) {
        return call.has(index) ? (int) call.number(index, 0, Integer.MAX_VALUE) : 0;
    }

    private void report(
            Call call, Targets.Target target, CompletableFuture<Reply<WorkshopItem>> request) {
        plugin.onApplied(
                call.source(),
                messages,
                request,
                sent ->
                        messages.send(
                                call.source(),
                                "item.sent",
                                "amount",
                                sent.getItem().getAmount(),
                                "item",
                                Lore.nameOf(sent.getItem()),
                                "player",
                                target.name()));
    }
}
