package lootworks.plugin;

import java.util.UUID;
import java.util.concurrent.Executor;
import lootworks.client.Game;
import lootworks.client.Reply;
import lootworks.client.Worker;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Good;
import lootworks.v1.Handover;

/** The plugin as the client sees it: gives deliveries, saves players and passes results on. */
final class Courier implements Game {
    private final LootworksPlugin plugin;
    private final Deliveries deliveries;

    Courier(LootworksPlugin plugin, Deliveries deliveries) {
        this.deliveries = deliveries;
        this.plugin = plugin;
    }

    @Override
    public Executor executor() {
        return plugin.platform().global();
    }

    @Override
    public Executor executor(UUID player) {
        return plugin.player(player).map(GamePlayer::scheduler).orElse(plugin.platform().global());
    }

    @Override
    public void give(UUID player, Handover handover) {
        deliveries.give(plugin.player(player).orElseThrow(), handover.getGoodsList());
    }

    @Override
    public void storeEvidence(UUID player, byte[] evidence) {
        plugin.player(player).orElseThrow().setData(GamePlayer.EVIDENCE, evidence);
    }

    @Override
    public boolean savedWithPlayer(Good good) {
        return deliveries.isSavedWithPlayer(good);
    }

    @Override
    public void saveWanted(UUID player) {
        plugin.player(player).ifPresent(plugin::save);
    }

    @Override
    public void notice(Reply<?> notice) {
        plugin.each(subsystem -> subsystem.notice(notice));
    }

    @Override
    public void recovered(Reply<?> reply) {
        plugin.each(subsystem -> subsystem.recovered(reply));
    }

    @Override
    public void slow(Worker worker, String subject) {
        Targets.uuid(subject)
                .flatMap(plugin::player)
                .ifPresent(player -> plugin.messages().send(player, "cluster.slow"));
    }
}
