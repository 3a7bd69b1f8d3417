package lootworks.plugin.fragments;

import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.Commands;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Targets;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.FragmentsBalance;
import lootworks.v1.FragmentsTopEntry;
import lootworks.v1.GetFragmentsTop;
import lootworks.v1.GiveFragments;
import lootworks.v1.Good;
import lootworks.v1.SendFragments;
import lootworks.v1.SetFragments;
import lootworks.v1.SpendFragments;
import lootworks.v1.TakeFragments;

/** The commands for fragments: a balance, payments, the leaderboard, and an admin's changes. */
public final class FragmentCommands {
    private static final int TOP_PAGE = 10;
    private static final int TOP_PAGES = 100;
    private static final String ADMIN = "lootworks.admin.fragments";

    private interface Change {
        CompletableFuture<Reply<FragmentsBalance>> send(
                lootworks.client.Fragments fragments, Targets.Target target, long thousandths);
    }

    private final LootworksPlugin plugin;
    private final Messages messages;

    public FragmentCommands(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages("fragments");
    }

    public void add() {
        Commands commands = plugin.commands();
        commands.add("fragments", "lootworks.fragments", this::showBalance).forEveryone();
        commands.add("fragments balance [player]", "lootworks.fragments", this::showBalance)
                .forEveryone();
        commands.add("fragments pay <player> <amount>", "lootworks.fragments.pay", this::pay)
                .forEveryone();
        commands.add("fragments top [page]", "lootworks.fragments.top", this::showTop)
                .forEveryone();
        commands.add(
                "fragments give <player> <amount>",
                ADMIN,
                call ->
                        change(
                                call,
                                (fragments, target, amount) ->
                                        fragments.give(
                                                target.id(),
                                                GiveFragments.newBuilder()
                                                        .setThousandths(amount)
                                                        .setReason("command")
                                                        .build(),
                                                null)));
        commands.add(
                "fragments take <player> <amount>",
                ADMIN,
                call ->
                        change(
                                call,
                                (fragments, target, amount) ->
                                        fragments.take(
                                                target.id(),
                                                TakeFragments.newBuilder()
                                                        .setThousandths(amount)
                                                        .setReason("command")
                                                        .build(),
                                                null)));
        commands.add(
                "fragments set <player> <amount>",
                ADMIN,
                call ->
                        change(
                                call,
                                (fragments, target, amount) ->
                                        fragments.set(
                                                target.id(),
                                                SetFragments.newBuilder()
                                                        .setThousandths(amount)
                                                        .setReason("command")
                                                        .build(),
                                                null)));
        commands.add("fragments charge <player> <amount> <command...>", ADMIN, this::charge);
        commands.alias("fragmentos", "fragments");
        commands.add("rank reload", "lootworks.admin.reload", call -> plugin.reload(call.source()));
    }

    static String amount(Messages messages, CommandSource reader, long thousandths) {
        return messages.number(reader, BigDecimal.valueOf(thousandths, 3));
    }

    /**
     * Reads an amount with a point or a comma before its decimals. "1,000" and "1.000" are one
     * thousand to some players and one to others, so they are refused.
     */
    private static long thousandths(String word) {
        if (word.matches("[1-9][0-9]{0,2}[.,][0-9]{3}")) {
            throw new Call.Mistake("command.ambiguous-number", word);
        }
        if (!word.matches("[0-9]{1,15}([.,][0-9]{1,3}0*)?")) {
            throw new Call.Mistake("command.bad-number", word);
        }
        return new BigDecimal(word.replace(',', '.')).movePointRight(3).longValueExact();
    }

    private void showBalance(Call call) {
        if (plugin.isReachable(call.source())) {
            plugin.targets()
                    .findOne(
                            call,
                            0,
                            target ->
                                    report(
                                            call,
                                            target,
                                            plugin.cluster().fragments().balance(target.id())));
        }
    }

    private void change(Call call, Change change) {
        long amount = thousandths(call.word(1));
        var fragments = plugin.cluster().actingFor(call.source().name()).fragments();
        plugin.targets()
                .forEach(
                        call,
                        0,
                        target -> report(call, target, change.send(fragments, target, amount)));
    }

    /**
     * Sells a console command, such as one that grants a rank. It runs only if the price is paid.
     */
    private void charge(Call call) {
        String command = call.consoleCommand(2);
        change(
                call,
                (fragments, target, amount) -> {
                    var request =
                            fragments.spend(
                                    target.id(),
                                    SpendFragments.newBuilder()
                                            .setThousandths(amount)
                                            .setReason("charge")
                                            .addGoods(
                                                    Good.newBuilder()
                                                            .setConsoleCommand(
                                                                    Targets.fill(command, target)))
                                            .build(),
                                    null);
                    plugin.player(target.id())
                            .ifPresent(
                                    buyer ->
                                            plugin.onApplied(buyer, messages, request, left -> {}));
                    return request;
                });
    }

    private void report(
            Call call, Targets.Target target, CompletableFuture<Reply<FragmentsBalance>> request) {
        plugin.onApplied(
                call.source(),
                messages,
                request,
                balance ->
                        messages.send(
                                call.source(),
                                "balance",
                                "player",
                                target.name(),
                                "amount",
                                amount(messages, call.source(), balance.getThousandths())));
    }

    private void pay(Call call) {
        GamePlayer payer = call.player();
        long amount = thousandths(call.word(1));
        if (amount == 0) {
            throw new Call.Mistake("command.bad-number", call.word(1));
        }
        // Fragments that are sent to a mistyped UUID belong to nobody.
        if (Targets.uuid(call.word(0)).isPresent()) {
            throw new Call.Mistake("command.no-player", call.word(0));
        }
        if (!plugin.isReachable(payer)) {
            return;
        }
        plugin.targets()
                .findOne(
                        call,
                        0,
                        receiver -> {
                            if (receiver.id().equals(payer.id())) {
                                messages.send(payer, "refusal.BAD_RECEIVER");
                            } else if (plugin.cluster()
                                    .cache()
                                    .fragmentThousandths(payer.id())
                                    .filter(balance -> balance < amount)
                                    .isEmpty()) {
                                transfer(payer, receiver, amount);
                            } else {
                                // The cache may be a moment old. A query tells for sure, and stores
                                // nothing.
                                plugin.onApplied(
                                        payer,
                                        messages,
                                        plugin.cluster().fragments().balance(payer.id()),
                                        balance -> {
                                            if (balance.getThousandths() < amount) {
                                                messages.send(payer, "refusal.NOT_ENOUGH");
                                            } else {
                                                transfer(payer, receiver, amount);
                                            }
                                        });
                            }
                        });
    }

    private void transfer(GamePlayer payer, Targets.Target receiver, long amount) {
        SendFragments command =
                SendFragments.newBuilder()
                        .setThousandths(amount)
                        .setTo(receiver.id().toString())
                        .build();
        plugin.onApplied(
                payer,
                messages,
                plugin.cluster().actingFor(payer.name()).fragments().transfer(payer.id(), command),
                left -> {
                    messages.send(
                            payer,
                            "paid",
                            "player",
                            receiver.name(),
                            "amount",
                            amount(messages, payer, amount),
                            "balance",
                            amount(messages, payer, left.getThousandths()));
                    plugin.player(receiver.id())
                            .ifPresent(
                                    player ->
                                            messages.send(
                                                    player,
                                                    "received",
                                                    "player",
                                                    payer.name(),
                                                    "amount",
                                                    amount(messages, player, amount)));
                });
    }

    private void showTop(Call call) {
        CommandSource source = call.source();
        int first = TOP_PAGE * (call.has(0) ? (int) call.number(0, 1, TOP_PAGES) - 1 : 0);
        if (!plugin.isReachable(source)) {
            return;
        }
        plugin.onApplied(
                source,
                messages,
                plugin.cluster()
                        .fragments()
                        .top(GetFragmentsTop.newBuilder().setLimit(first + TOP_PAGE).build()),
                top -> {
                    List<FragmentsTopEntry> page =
                            top.getEntriesList().stream().skip(first).toList();
                    List<CompletableFuture<String>> names =
                            page.stream()
                                    .map(
                                            entry ->
                                                    plugin.targets()
                                                            .nameOf(
                                                                    UUID.fromString(
                                                                            entry.getPlayer())))
                                    .toList();
                    plugin.onAnswer(
                            CompletableFuture.allOf(names.toArray(CompletableFuture<?>[]::new)),
                            unused -> {
                                messages.send(source, page.isEmpty() ? "top.empty" : "top.title");
                                for (int i = 0; i < page.size(); i++) {
                                    messages.send(
                                            source,
                                            "top.line",
                                            "place",
                                            first + i + 1,
                                            "player",
                                            names.get(i).join(),
                                            "amount",
                                            amount(messages, source, page.get(i).getThousandths()));
                                }
                                if (top.getPartial()) {
                                    messages.send(source, "top.partial");
                                }
                            });
                });
    }
}
