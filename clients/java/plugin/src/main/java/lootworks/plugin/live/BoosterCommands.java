package lootworks.plugin.live;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import lootworks.client.Boosters;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.BoosterList;
import lootworks.v1.EndBooster;
import lootworks.v1.StartBooster;

/** The commands that list, start and end boosters. */
public final class BoosterCommands {
    private static final String ADMIN = "lootworks.admin.boosters";
    private static final long MAX_MINUTES = 366 * 24 * 60;

    private final LootworksPlugin plugin;
    private final BoosterBoard board;
    private final Messages messages;

    public BoosterCommands(LootworksPlugin plugin, BoosterBoard board) {
        this.plugin = plugin;
        this.board = board;
        messages = plugin.messages("events");
    }

    public void add() {
        plugin.commands()
                .add("boosters", "lootworks.boosters", call -> list(call.player()))
                .forEveryone();
        plugin.commands()
                .add("boosters start <target> <multiplier> <minutes> [player]", ADMIN, this::start)
                .completing("target", source -> Boost.TARGETS.stream().map(Boost::wordOf).toList());
        plugin.commands()
                .add("boosters end <id>", ADMIN, this::end)
                .completing(
                        "id",
                        source ->
                                source instanceof GamePlayer player
                                        ? board.of(player.id()).stream()
                                                .map(boost -> boost.booster().getId())
                                                .toList()
                                        : List.of());
        plugin.actions().add("boosters", (player, unused) -> list(player));
    }

    private void list(GamePlayer player) {
        List<Boost> boosts = board.of(player.id());
        if (boosts.isEmpty()) {
            messages.send(player, "booster.none");
        }
        for (Boost boost : boosts) {
            board.describe(
                    player,
                    boost.isInForce(board.nowMs()) ? "booster.running" : "booster.coming",
                    boost);
        }
    }

    private void start(Call call) {
        if (!call.word(1).matches("[0-9]{1,3}([.,][0-9]{1,2})?")) {
            throw new Call.Mistake("command.bad-number", call.word(1));
        }
        StartBooster command =
                StartBooster.newBuilder()
                        .setTarget(
                                Boost.targetOf(call.word(0))
                                        .orElseThrow(
                                                () ->
                                                        new Call.Mistake(
                                                                "command.bad-target",
                                                                call.word(0))))
                        .setMultiplier(Double.parseDouble(call.word(1).replace(',', '.')))
                        .setDurationMs(TimeUnit.MINUTES.toMillis(call.number(2, 1, MAX_MINUTES)))
                        .build();
        Boosters boosters = plugin.cluster().actingFor(call.source().name()).boosters();
        if (call.has(3)) {
            plugin.targets()
                    .forEach(
                            call,
                            3,
                            target ->
                                    report(
                                            call,
                                            "booster.started",
                                            boosters.start(target.id(), command, null)));
        } else {
            report(call, "booster.started", boosters.start(command, null));
        }
    }

    private void end(Call call) {
        EndBooster command =
                EndBooster.newBuilder().setBoosterId(call.word(0)).setReason("command").build();
        report(
                call,
                "booster.stopped",
                plugin.cluster().actingFor(call.source().name()).boosters().end(command));
    }

    private void report(Call call, String key, CompletableFuture<Reply<BoosterList>> request) {
        plugin.onAnswer(
                request,
                reply -> {
                    if (!reply.applied()) {
                        messages.refuse(call.source(), reply);
                    } else if (reply.body().hasChanged()) {
                        board.describe(
                                call.source(),
                                key,
                                Boost.of(reply.body().getChanged(), reply, board.nowMs()));
                    } else {
                        messages.send(call.source(), "booster.over-already");
                    }
                });
    }
}
