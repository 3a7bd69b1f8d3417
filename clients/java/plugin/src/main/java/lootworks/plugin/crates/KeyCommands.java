package lootworks.plugin.crates;

import lootworks.plugin.Call;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Targets;
import lootworks.v1.CrateStats;
import lootworks.v1.GiveKeys;
import lootworks.v1.GiveToOnline;
import lootworks.v1.RemoveKeys;

/** The staff's commands that give and take keys. */
final class KeyCommands {
    private final LootworksPlugin plugin;
    private final Messages messages;

    KeyCommands(LootworksPlugin plugin, Messages messages) {
        this.plugin = plugin;
        this.messages = messages;
    }

    /** Gives to everyone who is online, in the network or in the realm that is named. */
    void giveToAll(Call call) {
        long amount = call.has(1) ? call.number(1, 1, Long.MAX_VALUE) : 1;
        GiveToOnline gift =
                GiveToOnline.newBuilder()
                        .setRealm(call.has(2) ? call.word(2) : "")
                        .setGiveKeys(keys(call.word(0), amount))
                        .build();
        plugin.onApplied(
                call.source(),
                messages,
                plugin.cluster().actingFor(call.source().name()).mailbox().giveToOnline(gift, null),
                unused ->
                        messages.send(
                                call.source(),
                                "keys.given-to-all",
                                "crate",
                                call.word(0),
                                "amount",
                                amount));
    }

    private static GiveKeys keys(String crate, long amount) {
        return GiveKeys.newBuilder().setCrate(crate).setAmount(amount).setReason("command").build();
    }

    /** The amount may be left out, so a second word that is not a number names the targets. */
    void change(Call call, boolean give) {
        boolean hasAmount = call.has(2) || (call.has(1) && call.word(1).matches("[-+]?[0-9.,]+"));
        long amount = hasAmount ? call.number(1, 1, Long.MAX_VALUE) : 1;
        String crate = call.word(0);
        var crates = plugin.cluster().actingFor(call.source().name()).crates();
        plugin.targets()
                .forEach(
                        call,
                        hasAmount ? 2 : 1,
                        target ->
                                plugin.onApplied(
                                        call.source(),
                                        messages,
                                        give
                                                ? crates.giveKeys(
                                                        target.id(), keys(crate, amount), null)
                                                : crates.removeKeys(
                                                        target.id(),
                                                        RemoveKeys.newBuilder()
                                                                .setCrate(crate)
                                                                .setAmount(amount)
                                                                .setReason("command")
                                                                .build(),
                                                        null),
                                        stats -> tellOfKeys(call, target, give, amount, stats)));
    }

    private void tellOfKeys(
            Call call, Targets.Target target, boolean given, long amount, CrateStats stats) {
        Object[] values = {
            "amount",
            amount,
            "crate",
            stats.getCrate(),
            "player",
            target.name(),
            "keys",
            stats.getKeys()
        };
        messages.send(call.source(), given ? "keys.given" : "keys.removed", values);
        plugin.player(target.id())
                .filter(player -> given && !player.equals(call.source()))
                .ifPresent(player -> messages.send(player, "keys.received", values));
    }
}
