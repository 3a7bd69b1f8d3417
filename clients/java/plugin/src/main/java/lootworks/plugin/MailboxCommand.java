package lootworks.plugin;

import java.util.List;
import lootworks.client.Reply;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Delivery;
import lootworks.v1.ListCases;
import lootworks.v1.ListMailbox;

/** Tells players what the mailbox holds for them, and which of their cases are open. */
final class MailboxCommand implements Subsystem {
    /** A server that has just started is still connecting, which is not worth a warning. */
    private static final long CONNECTING_TICKS = 100;

    private final LootworksPlugin plugin;
    private final Messages messages;

    MailboxCommand(LootworksPlugin plugin) {
        this.plugin = plugin;
        messages = plugin.messages();
        plugin.commands()
                .add("mailbox", "lootworks.mailbox", call -> show(call.player()))
                .forEveryone();
    }

    @Override
    public void joined(GamePlayer player) {
        player.scheduler()
                .later(
                        CONNECTING_TICKS,
                        () -> {
                            if (plugin.cluster().status().problem().isPresent()) {
                                messages.send(player, "cluster.away");
                            }
                        });
        tellCases(player, "");
    }

    @Override
    public void notice(Reply<?> notice) {
        String id = notice.header().getCaseId();
        if (!id.isEmpty()) {
            plugin.subjectOf(notice)
                    .ifPresent(player -> messages.send(player, "case.opened", "id", id));
        }
    }

    @Override
    public void recovered(Reply<?> reply) {
        notice(reply);
    }

    private void show(GamePlayer player) {
        boolean needsRoom = plugin.heldGoods().tell(player);
        if (!plugin.isReachable(player)) {
            return;
        }
        plugin.onApplied(
                player,
                messages,
                plugin.cluster().mailbox().list(player.id(), ListMailbox.getDefaultInstance()),
                page -> {
                    String realm = plugin.realm();
                    List<Delivery> owed =
                            page.getDeliveriesList().stream()
                                    .filter(delivery -> delivery.getCaseId().isEmpty())
                                    .toList();
                    long elsewhere =
                            owed.stream()
                                    .filter(
                                            delivery ->
                                                    !delivery.getRealm().isEmpty()
                                                            && !delivery.getRealm()
                                                                    .equalsIgnoreCase(realm))
                                    .count();
                    String more = page.getNext().isEmpty() ? "" : "+";
                    if (!owed.isEmpty()) {
                        messages.send(
                                player,
                                "mailbox.waiting",
                                "count",
                                owed.size() + more,
                                "elsewhere",
                                elsewhere + more);
                    } else if (!needsRoom) {
                        messages.send(player, "mailbox.empty");
                    }
                    tellCases(player, "");
                });
    }

    private void tellCases(GamePlayer player, String after) {
        ListCases query = ListCases.newBuilder().setOfSubject(true).setAfter(after).build();
        plugin.onAnswer(
                player,
                plugin.cluster().mailbox().listCases(player.id(), query),
                reply -> {
                    if (reply.applied()) {
                        reply.body()
                                .getCasesList()
                                .forEach(
                                        open ->
                                                messages.send(
                                                        player,
                                                        "case.open",
                                                        "id",
                                                        open.getCaseId()));
                        if (!reply.body().getNext().isEmpty()) {
                            tellCases(player, reply.body().getNext());
                        }
                    } else if (reply.outcome() != Reply.Outcome.REFUSED) {
                        // The cluster is away. The player must still hear of a case once it is
                        // back.
                        player.scheduler().later(200, () -> tellCases(player, after));
                    }
                });
    }
}
