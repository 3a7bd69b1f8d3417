package lootworks.plugin.live;

import java.util.List;
import lootworks.client.Worker;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.platform.CommandSource;
import lootworks.v1.DicePeriod;
import lootworks.v1.GetDicePeriods;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.event.ClickEvent;

/** Shows a player the commitments to the dice, to keep, and the keys that have been revealed. */
public final class FairnessCommand {
    private FairnessCommand() {}

    public static void add(LootworksPlugin plugin) {
        Messages messages = plugin.messages("events");
        plugin.commands()
                .add(
                        "fairness",
                        "lootworks.fairness",
                        call -> {
                            CommandSource source = call.source();
                            if (!plugin.isReachable(source)) {
                                return;
                            }
                            messages.send(source, "fairness.title");
                            for (Worker worker : List.of(Worker.CRATES, Worker.ENCHANT)) {
                                plugin.onApplied(
                                        source,
                                        messages,
                                        plugin.cluster()
                                                .dicePeriods(
                                                        worker,
                                                        GetDicePeriods.getDefaultInstance()),
                                        answer ->
                                                answer.getPeriodsList()
                                                        .forEach(
                                                                period ->
                                                                        show(
                                                                                messages, source,
                                                                                period)));
                            }
                        })
                .forEveryone();
    }

    private static void show(Messages messages, CommandSource source, DicePeriod period) {
        messages.send(
                source,
                period.getKey().isEmpty() ? "fairness.committed" : "fairness.revealed",
                "worker",
                period.getWorker(),
                "day",
                period.getDay(),
                "commitment",
                copyable(period.getCommitment()),
                "key",
                copyable(period.getKey()));
    }

    private static Component copyable(String hex) {
        return Component.text(hex).clickEvent(ClickEvent.copyToClipboard(hex));
    }
}
