package lootworks.plugin.crates;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.Text;
import lootworks.plugin.items.Lore;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CrateCards;
import lootworks.v1.CrateOffset;
import lootworks.v1.CratePrize;
import lootworks.v1.GetCratePreview;
import lootworks.v1.OpeningReserved;
import net.kyori.adventure.text.Component;

/** What a player sees between reserving a key and its reveal: a spin, or cards to turn. */
final class Show {
    private static final long SPIN_MS = 2_000;
    private static final long STEP_TICKS = 4;
    private static final long PRIZE_TICKS = 60;
    private static final CrateOffset CENTRE = Stage.offset(0, 0, 2);

    private final LootworksPlugin plugin;
    private final Messages messages;
    private final GamePlayer player;
    private final OpeningReserved opening;
    private final Consumer<Integer> reveal;
    private final Stage stage;
    private List<GameItem> faces;
    private CrateOffset prizeAt = CENTRE;
    private boolean over;
    private int step;

    /** The reveal is asked for once, with the number of the card that was turned, or 0. */
    Show(
            LootworksPlugin plugin,
            Messages messages,
            GamePlayer player,
            OpeningReserved opening,
            Consumer<Integer> reveal) {
        this.plugin = plugin;
        this.messages = messages;
        this.player = player;
        this.opening = opening;
        this.reveal = reveal;
        stage = new Stage(player, player.place());
        faces = List.of(plugin.platform().item("CHEST", ""));
    }

    static Component nameOf(CratePrize prize) {
        if (!prize.getName().isEmpty()) {
            return Text.coloured(prize.getName());
        }
        return prize.hasItem() ? Lore.nameOf(prize.getItem()) : Component.text(prize.getId());
    }

    String openingId() {
        return opening.getOpeningId();
    }

    /** Starts the show. It ends by itself within half the time after which the key is refunded. */
    void start(long lifeMs) {
        long endMs =
                plugin.platform().elapsedMs()
                        + Math.min(lifeMs / 2, opening.hasCards() ? Long.MAX_VALUE : SPIN_MS);
        if (opening.hasCards()) {
            deal(opening.getCards());
        } else {
            fetchFaces();
            spin();
        }
        player.scheduler()
                .repeat(
                        STEP_TICKS,
                        () -> {
                            if (plugin.platform().elapsedMs() >= endMs || stage.isLeftBehind()) {
                                turn(0);
                            } else if (!over && !opening.hasCards()) {
                                spin();
                            }
                            return !over;
                        });
    }

    void stop() {
        over = true;
        stage.clear();
    }

    /** Shows the prize for a moment, now that it is paid. */
    void finish(Optional<CratePrize> prize) {
        stop();
        prize.ifPresent(
                won -> {
                    stage.item(
                            prizeAt,
                            won.hasItem()
                                    ? plugin.items().picture(won.getItem())
                                    : plugin.platform().item("PAPER", ""),
                            null);
                    stage.text(prizeAt, 0.5, List.of(nameOf(won)));
                    // The global scheduler still runs this if the player leaves first.
                    plugin.platform().global().later(PRIZE_TICKS, stage::clear);
                });
    }

    private void deal(CrateCards cards) {
        GameItem back = plugin.items().picture(cards.getBack());
        for (int i = 0; i < cards.getCardsCount(); i++) {
            int card = i + 1;
            stage.item(cards.getCards(i), back, () -> turn(card));
        }
        messages.send(player, "opening.pick-a-card");
    }

    private void turn(int card) {
        if (!over) {
            over = true;
            prizeAt = card == 0 ? CENTRE : opening.getCards().getCards(card - 1);
            reveal.accept(card);
        }
    }

    /**
     * The spin runs through the first page of the preview, which is the same whatever was drawn.
     */
    private void fetchFaces() {
        GetCratePreview query = GetCratePreview.newBuilder().setCrate(opening.getCrate()).build();
        plugin.onAnswer(
                player,
                plugin.cluster().crates().preview(player.id(), query),
                reply -> {
                    if (reply.applied() && reply.body().getRewardsCount() > 0) {
                        faces =
                                reply.body().getRewardsList().stream()
                                        .map(reward -> plugin.items().picture(reward.getItem()))
                                        .toList();
                    }
                });
    }

    private void spin() {
        stage.clear();
        stage.item(CENTRE, faces.get(step % faces.size()), () -> turn(0));
        player.playSound("block.note_block.hat", 0.8f + 0.08f * step);
        step++;
    }
}
