package lootworks.plugin.enchanting;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Subsystem;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.items.Lore;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.workshop.Catalog;
import lootworks.v1.CoinBalance;
import lootworks.v1.EnchantAnnouncement;
import lootworks.v1.EnchantReport;
import lootworks.v1.GiveCoins;
import lootworks.v1.SetCoins;
import lootworks.v1.TakeCoins;

/** The enchanter's menu, its announcements and the commands for coins. */
public final class EnchantingSubsystem implements Subsystem {
    private final LootworksPlugin plugin;
    private final Messages messages;

    public EnchantingSubsystem(LootworksPlugin plugin, Catalog catalog, Challenges challenges) {
        this.plugin = plugin;
        messages = plugin.messages("enchanting");
        plugin.actions()
                .add(
                        "enchanter",
                        (player, unused) -> {
                            catalog.refresh();
                            new EnchantMenu(plugin, player, messages, catalog, challenges).open();
                        });
        plugin.commands().add("coins", "lootworks.coins", this::showCoins).forEveryone();
        plugin.commands()
                .add("coins balance [player]", "lootworks.coins", this::showCoins)
                .forEveryone();
        plugin.commands()
                .add(
                        "coins give <player> <amount>",
                        "lootworks.admin.coins",
                        call ->
                                change(
                                        call,
                                        1,
                                        (enchanting, player, amount) ->
                                                enchanting.giveCoins(
                                                        player,
                                                        GiveCoins.newBuilder()
                                                                .setAmount(amount)
                                                                .setReason("command")
                                                                .build(),
                                                        null)));
        plugin.commands()
                .add(
                        "coins take <player> <amount>",
                        "lootworks.admin.coins",
                        call ->
                                change(
                                        call,
                                        1,
                                        (enchanting, player, amount) ->
                                                enchanting.takeCoins(
                                                        player,
                                                        TakeCoins.newBuilder()
                                                                .setAmount(amount)
                                                                .setReason("command")
                                                                .build(),
                                                        null)));
        plugin.commands()
                .add(
                        "coins set <player> <amount>",
                        "lootworks.admin.coins",
                        call ->
                                change(
                                        call,
                                        0,
                                        (enchanting, player, amount) ->
                                                enchanting.setCoins(
                                                        player,
                                                        SetCoins.newBuilder()
                                                                .setAmount(amount)
                                                                .setReason("command")
                                                                .build(),
                                                        null)));
    }

    @Override
    public void notice(Reply<?> notice) {
        notice.find(EnchantAnnouncement.class)
                .ifPresent(announcement -> plugin.broadcast(Text.coloured(announcement.getText())));
    }

    /** Tells a player how an attempt or a challenge came out. */
    static void tell(Messages messages, GamePlayer player, EnchantReport report) {
        String key =
                switch (report.getOutcome()) {
                    case ENCHANT_OUTCOME_SUCCESS -> "success";
                    case ENCHANT_OUTCOME_CRITICAL_FAILURE -> "destroyed";
                    case ENCHANT_OUTCOME_CHALLENGE -> "challenge";
                    case ENCHANT_OUTCOME_FAILURE -> "failure";
                    default -> "aborted";
                };
        messages.send(
                player,
                "outcome." + key,
                "item",
                Lore.nameOf(report.getItem()),
                "risk",
                messages.number(player, 100 * report.getLossDestroysChance()));
        if (!report.getMessage().isEmpty()) {
            messages.send(player, "outcome.funds", "message", Text.coloured(report.getMessage()));
        }
        player.playSound(
                key.equals("success") ? "block.enchantment_table.use" : "block.anvil.land", 1);
    }

    private void showCoins(Call call) {
        if (plugin.isReachable(call.source())) {
            plugin.targets()
                    .findOne(
                            call,
                            0,
                            target ->
                                    report(
                                            call,
                                            target,
                                            plugin.cluster().enchanting().coins(target.id())));
        }
    }

    private interface Change {
        CompletableFuture<Reply<CoinBalance>> send(
                lootworks.client.Enchanting enchanting, UUID player, long amount);
    }

    private void change(Call call, long least, Change change) {
        long amount = call.number(1, least, Long.MAX_VALUE);
        var enchanting = plugin.cluster().actingFor(call.source().name()).enchanting();
        plugin.targets()
                .forEach(
                        call,
                        0,
                        target ->
                                report(call, target, change.send(enchanting, target.id(), amount)));
    }

    private void report(
            Call call, Targets.Target target, CompletableFuture<Reply<CoinBalance>> request) {
        plugin.onApplied(
                call.source(),
                messages,
                request,
                balance ->
                        messages.send(
                                call.source(),
                                balance.getOutsideEconomy() ? "coins.outside" : "coins.balance",
                                "player",
                                target.name(),
                                "amount",
                                messages.number(call.source(), balance.getCoins()),
                                "currency",
                                Text.coloured(balance.getCurrencyName())));
    }
}
