package lootworks.plugin.bosses;

import lootworks.plugin.Call;
import lootworks.plugin.Text;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.BossDamager;
import lootworks.v1.BossLootLot;
import lootworks.v1.BossLootVote;
import lootworks.v1.VoteBossLoot;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.event.ClickEvent;

/** Lets players say that they need a piece of the gear that their group has won. */
final class LootVotes {
    private final BossFights fights;

    LootVotes(BossFights fights) {
        this.fights = fights;
        fights.plugin
                .commands()
                .add("boss need <encounter> <vote> <lot>", "lootworks.boss.vote", this::need)
                .forEveryone();
    }

    void heard(String encounter, BossLootVote vote) {
        for (BossDamager voter : vote.getPlayersList()) {
            fights.player(voter.getPlayer()).ifPresent(player -> show(player, encounter, vote));
        }
    }

    private void show(GamePlayer player, String encounter, BossLootVote vote) {
        for (int i = 0; i < vote.getLotsCount(); i++) {
            BossLootLot lot = vote.getLots(i);
            Component item =
                    Text.coloured(
                            lot.getItem().getName().isEmpty()
                                    ? lot.getItem().getMaterial()
                                    : lot.getItem().getName());
            if (vote.getClosed()) {
                vote.getPlayersList().stream()
                        .filter(voter -> voter.getPlayer().equals(lot.getWinner()))
                        .forEach(
                                winner ->
                                        fights.messages.send(
                                                player,
                                                "vote.won",
                                                "item",
                                                item,
                                                "player",
                                                winner.getPlayerName()));
            } else if (!lot.getBarredList().contains(player.id().toString())) {
                String command = "/boss need " + encounter + " " + vote.getVote() + " " + (i + 1);
                player.send(
                        fights.messages
                                .text(player, "vote.open", "item", item)
                                .clickEvent(ClickEvent.runCommand(command)));
            }
        }
    }

    private void need(Call call) {
        GamePlayer player = call.player();
        VoteBossLoot vote =
                VoteBossLoot.newBuilder()
                        .setVote(call.word(1))
                        .setPlayer(player.id().toString())
                        .setLot((int) call.number(2, 1, Integer.MAX_VALUE) - 1)
                        .setNeed(true)
                        .build();
        if (fights.plugin.isReachable(player)) {
            fights.plugin.onAnswer(
                    fights.cluster().vote(call.word(0), vote),
                    reply -> BossCommands.tell(fights, player, reply, "vote.counted"));
        }
    }
}
