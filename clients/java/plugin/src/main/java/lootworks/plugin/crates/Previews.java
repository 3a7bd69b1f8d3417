package lootworks.plugin.crates;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Text;
import lootworks.plugin.items.Lore;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.v1.CrateFloatingReward;
import lootworks.v1.CrateOffset;
import lootworks.v1.CratePreview;
import lootworks.v1.GetCratePreview;
import lootworks.v1.Item;
import net.kyori.adventure.text.Component;

/** Shows a crate's rewards in the world, until the player walks away or half a minute passes. */
final class Previews {
    private static final long LIFE_MS = 30_000;

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Terms terms;
    private final Map<UUID, Stage> stages = new ConcurrentHashMap<>();

    Previews(LootworksPlugin plugin, Messages messages, Terms terms) {
        this.plugin = plugin;
        this.messages = messages;
        this.terms = terms;
    }

    void show(GamePlayer player, String crate, int page) {
        fetch(player, crate, page, player.place());
    }

    void remove(GamePlayer player) {
        Optional.ofNullable(stages.remove(player.id())).ifPresent(Stage::clear);
    }

    private void fetch(GamePlayer player, String crate, int page, Place origin) {
        if (plugin.isReachable(player)) {
            GetCratePreview query =
                    GetCratePreview.newBuilder()
                            .setCrate(crate)
                            .setPage(page)
                            .setPermissions(terms.permissions(player, crate))
                            .build();
            plugin.onApplied(
                    player,
                    messages,
                    plugin.cluster().crates().preview(player.id(), query),
                    preview -> draw(player, preview, new Stage(player, origin)));
        }
    }

    private void draw(GamePlayer player, CratePreview preview, Stage stage) {
        remove(player);
        stages.put(player.id(), stage);
        for (CrateFloatingReward reward : preview.getRewardsList()) {
            stage.item(
                    reward.getOffset(),
                    plugin.items().picture(reward.getItem()),
                    () -> describe(player, reward.getItem()));
        }
        if (preview.hasNpc()) {
            stage.figure(preview.getNpc());
        }
        stage.text(
                preview.getHologram().getOffset(),
                0,
                preview.getHologram().getLinesList().stream().map(Text::coloured).toList());
        if (preview.getPage() > 0) {
            button(
                    player,
                    stage,
                    -0.9,
                    "ARROW",
                    "preview.previous",
                    () -> fetch(player, preview.getCrate(), preview.getPage() - 1, stage.origin()));
        }
        if (preview.getPage() + 1 < preview.getPageCount()) {
            button(
                    player,
                    stage,
                    0.9,
                    "ARROW",
                    "preview.next",
                    () -> fetch(player, preview.getCrate(), preview.getPage() + 1, stage.origin()));
        }
        button(player, stage, 0, "BARRIER", "preview.close", () -> remove(player));
        removeWhenUnwatched(player, stage);
    }

    /**
     * A floating item has no tooltip, so a click gives its name and lore, with the odds, in chat.
     */
    private void describe(GamePlayer player, Item item) {
        if (plugin.throttle().allows(player)) {
            messages.send(
                    player,
                    "preview.reward",
                    "reward",
                    Lore.nameOf(item),
                    "amount",
                    item.getAmount());
            item.getLoreList().forEach(line -> player.send(Text.coloured(line)));
        }
    }

    private void button(
            GamePlayer player,
            Stage stage,
            double right,
            String material,
            String key,
            Runnable task) {
        CrateOffset offset = Stage.offset(right, -1.1, 2);
        List<Component> label = messages.lines(player, key);
        stage.item(
                offset,
                plugin.menus().icon(material, label),
                () -> {
                    if (plugin.throttle().allows(player)) {
                        task.run();
                    }
                });
        stage.text(offset, 0.35, label);
    }

    private void removeWhenUnwatched(GamePlayer player, Stage stage) {
        long endMs = plugin.platform().elapsedMs() + LIFE_MS;
        player.scheduler()
                .repeat(
                        10,
                        () -> {
                            if (stage.isLeftBehind() || plugin.platform().elapsedMs() >= endMs) {
                                stages.remove(player.id(), stage);
                                stage.clear();
                            }
                            return stage.equals(stages.get(player.id()));
                        });
    }
}
