package lootworks.example;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import lootworks.client.Lootworks;
import lootworks.client.Offer;
import lootworks.client.Reply;
import lootworks.client.Sender;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.BlockBroken;
import lootworks.v1.BossDestination;
import lootworks.v1.ChallengeEnding;
import lootworks.v1.Deposit;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantQuote;
import lootworks.v1.EnchantReport;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.EndChallenge;
import lootworks.v1.GiveCoins;
import lootworks.v1.GiveCustomItem;
import lootworks.v1.GiveKeys;
import lootworks.v1.Good;
import lootworks.v1.Item;
import lootworks.v1.OpeningReserved;
import lootworks.v1.QuoteEnchant;
import lootworks.v1.QuoteSkill;
import lootworks.v1.ReportBossBody;
import lootworks.v1.ReportBossDestination;
import lootworks.v1.ReserveOpening;
import lootworks.v1.RevealOpening;
import lootworks.v1.ScrapItems;
import lootworks.v1.SelectSkillGroup;
import lootworks.v1.SetSkillLevel;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillOffer;
import lootworks.v1.SkillSetting;
import lootworks.v1.SkillStanding;
import lootworks.v1.SpawnBoss;
import lootworks.v1.UpgradeSkill;

/** What a player can do: something in each subsystem, with the content of config/. */
final class Actions {
    static final List<String> NAMES =
            List.of("mine", "crate", "enchant", "repair", "scrap", "skill", "boss");

    private static final String BLADE = "ember_blade.yml";
    private static final String BOOK = "book_sharpness.yml";
    private static final String SCRAP = "elite_scrap_tiny.yml";
    private static final String SKILL = "BrutalStrength";
    private static final List<String> PROVIDERS = List.of("elitemobs");
    private static final int TICKS_PER_ACTION = 3;
    private static final int BLOCKS_PER_TICK = 5;
    private static final double DAMAGE = 40;

    private final Lootworks lootworks;

    /** Whatever a player lacks for an action comes from here, for the next try. */
    private final Sender gifts;

    private final Executor gameThread;
    private final Random random = new Random();

    Actions(Lootworks lootworks, Executor gameThread) {
        this.lootworks = lootworks;
        this.gifts = lootworks.actingFor("example");
        this.gameThread = gameThread;
    }

    void tick(Player player) {
        if (player.fight != null) {
            strike(player);
        }
        // A person, too, waits for answers.
        if (player.playing
                && random.nextInt(TICKS_PER_ACTION) == 0
                && lootworks.status().waiting() < 16) {
            perform(player, NAMES.get(random.nextInt(NAMES.size())));
        }
    }

    boolean perform(Player player, String action) {
        switch (action) {
            case "mine" -> mine(player);
            case "crate" -> openCrate(player);
            case "enchant" ->
                    withItems(player, BOOK, (blade, book) -> enchant(player, blade, book));
            case "repair" ->
                    withItems(player, SCRAP, (blade, scrap) -> repair(player, blade, scrap));
            case "scrap" -> need(player, BLADE).ifPresent(blade -> scrap(player, blade));
            case "skill" -> quoteSkill(player);
            case "boss" -> spawnBoss(player);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void mine(Player player) {
        for (int i = 0; i < BLOCKS_PER_TICK; i++) {
            lootworks
                    .fragments()
                    .blockBroken(
                            player.id,
                            BlockBroken.newBuilder()
                                    .setMaterial("COAL_ORE")
                                    .setWorld("world")
                                    .build());
        }
    }

    private void openCrate(Player player) {
        gifts.crates()
                .giveKeys(
                        player.id,
                        GiveKeys.newBuilder().setCrate("vote").setAmount(1).build(),
                        null);
        ReserveOpening reserve =
                ReserveOpening.newBuilder().setCrate("vote").setPlayerName(player.name).build();
        lootworks
                .crates()
                .reserve(player.id, reserve)
                .thenAccept(ifApplied(player, "crate", opening -> reveal(player, opening)));
    }

    private void reveal(Player player, OpeningReserved opening) {
        RevealOpening reveal =
                RevealOpening.newBuilder().setOpeningId(opening.getOpeningId()).build();
        lootworks
                .crates()
                .reveal(player.id, reveal)
                .thenAccept(
                        tell(player, "crate", revealed -> "wins " + revealed.getPrizes(0).getId()));
    }

    private void enchant(Player player, Item blade, Item book) {
        QuoteEnchant quote =
                QuoteEnchant.newBuilder()
                        .setItem(blade)
                        .setBook(book)
                        .addAllProviders(PROVIDERS)
                        .build();
        lootworks
                .enchanting()
                .quote(player.id, quote)
                .thenAccept(
                        ifApplied(
                                player,
                                "enchant",
                                terms -> attempt(player, terms, player.offer(blade, book))));
    }

    private void attempt(Player player, EnchantQuote terms, Offer offer) {
        gifts.enchanting()
                .giveCoins(
                        player.id,
                        GiveCoins.newBuilder().setAmount(terms.getPrice()).build(),
                        null);
        AttemptEnchant attempt =
                AttemptEnchant.newBuilder()
                        .setPrice(terms.getPrice())
                        .addAllProviders(PROVIDERS)
                        .setPlayerName(player.name)
                        .build();
        lootworks
                .enchanting()
                .attempt(player.id, attempt, offer)
                .thenAccept(ifApplied(player, "enchant", report -> settle(player, report)));
    }

    private void settle(Player player, EnchantReport report) {
        player.say("enchant: ends in " + report.getOutcome());
        if (report.getOutcome() == EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE) {
            EndChallenge end =
                    EndChallenge.newBuilder()
                            .setChallengeId(report.getChallengeId())
                            .setEnding(ChallengeEnding.CHALLENGE_ENDING_UNAVAILABLE)
                            .addAllProviders(PROVIDERS)
                            .build();
            lootworks
                    .enchanting()
                    .endChallenge(player.id, end)
                    .thenAccept(ifApplied(player, "enchant", ended -> settle(player, ended)));
        }
    }

    private void repair(Player player, Item blade, Item scrap) {
        lootworks
                .workshop()
                .repair(player.id, player.offer(blade, scrap))
                .thenAccept(
                        tell(player, "repair", done -> "mends " + done.getRepaired() + " damage"));
    }

    private void scrap(Player player, Item blade) {
        lootworks
                .workshop()
                .scrap(player.id, ScrapItems.getDefaultInstance(), player.offer(blade))
                .thenAccept(
                        tell(
                                player,
                                "scrap",
                                report -> "makes " + report.getSuccesses() + " scrap"));
    }

    private void quoteSkill(Player player) {
        if (lootworks
                .cache()
                .loadout(player.id)
                .map(SkillLoadout::getPrimaryGroup)
                .orElse("")
                .isEmpty()) {
            gifts.skills()
                    .select(
                            player.id,
                            SelectSkillGroup.newBuilder()
                                    .setGroup("Warrior")
                                    .setByAdmin(true)
                                    .build());
        }
        lootworks
                .skills()
                .quote(player.id, QuoteSkill.newBuilder().setSkill(SKILL).build())
                .thenAccept(ifApplied(player, "skill", standing -> upgrade(player, standing)));
    }

    private void upgrade(Player player, SkillStanding standing) {
        long price = standing.getPricePoints();
        if (standing.getOffer() == SkillOffer.SKILL_OFFER_MAXED) {
            gifts.skills()
                    .setLevel(player.id, SetSkillLevel.newBuilder().setSkill(SKILL).build(), null);
        } else if (player.xp < price) {
            gifts.mailbox()
                    .deposit(
                            player.id,
                            Deposit.newBuilder()
                                    .addGoods(Good.newBuilder().setXpPoints(price))
                                    .setReason("gift")
                                    .build(),
                            null);
        } else {
            UpgradeSkill upgrade =
                    UpgradeSkill.newBuilder()
                            .setSkill(SKILL)
                            .setLevel(standing.getLevel() + 1)
                            .build();
            lootworks
                    .skills()
                    .upgrade(player.id, upgrade, player.offerXp(price))
                    .thenAccept(
                            tell(player, "skill", bought -> "reaches level " + bought.getLevel()));
        }
    }

    private void spawnBoss(Player player) {
        if (player.fight == null) {
            String id = "king-" + UUID.randomUUID();
            player.fight =
                    lootworks.bosses().follow(id, gameThread, update -> onBoss(player, id, update));
            lootworks
                    .bosses()
                    .spawn(id, SpawnBoss.newBuilder().setBoss("ember_king.yml").build())
                    .thenAccept(
                            tell(
                                    player,
                                    "boss",
                                    spawned -> "meets " + spawned.getBody().getName()));
        }
    }

    private void strike(Player player) {
        double bonusPercent =
                lootworks.cache().skill(player.id, SKILL).stream()
                        .flatMap(effect -> effect.getSettingsList().stream())
                        .filter(setting -> setting.getName().equals("DamageBonusPercent"))
                        .mapToDouble(SkillSetting::getValue)
                        .sum();
        player.fight.hit(player.id, player.name, DAMAGE * (1 + bonusPercent / 100), node -> false);
    }

    private void onBoss(Player player, String id, EncounterUpdate update) {
        EncounterStatus status = update.getStatus();
        if (update.getChange() == EncounterChange.ENCOUNTER_CHANGE_SWITCH_WAITING) {
            lootworks
                    .bosses()
                    .reportDestination(
                            id,
                            ReportBossDestination.newBuilder()
                                    .setBody(status.getBody())
                                    .setDestination(BossDestination.BOSS_DESTINATION_READY)
                                    .build());
        } else if (update.getChange() == EncounterChange.ENCOUNTER_CHANGE_SWITCHED) {
            player.say("boss: faces phase " + status.getPhase());
            lootworks
                    .bosses()
                    .reportBody(id, ReportBossBody.newBuilder().setBody(status.getBody()).build());
        } else if (update.getChange() == EncounterChange.ENCOUNTER_CHANGE_DIED) {
            player.say("boss: slays it");
        }
        if (status.getState() == EncounterState.ENCOUNTER_STATE_OVER) {
            leaveFight(player);
        }
    }

    void leaveFight(Player player) {
        if (player.fight != null) {
            player.fight.leave();
            player.fight = null;
        }
    }

    private void withItems(Player player, String second, BiConsumer<Item, Item> action) {
        Optional<Item> blade = need(player, BLADE);
        Optional<Item> other = need(player, second);
        if (blade.isPresent() && other.isPresent()) {
            action.accept(blade.get(), other.get());
        }
    }

    private Optional<Item> need(Player player, String id) {
        Optional<Item> item = player.find(id);
        if (item.isEmpty()) {
            player.say("lacks " + id + ", and is sent one");
            gifts.workshop()
                    .giveItem(
                            player.id,
                            GiveCustomItem.newBuilder()
                                    .setCustomItemId(id)
                                    .setAmount(1)
                                    .setLevel(10)
                                    .build(),
                            null);
        }
        return item;
    }

    private static <T> Consumer<Reply<T>> tell(
            Player player, String action, Function<T, String> news) {
        return ifApplied(player, action, body -> player.say(action + ": " + news.apply(body)));
    }

    private static <T> Consumer<Reply<T>> ifApplied(
            Player player, String action, Consumer<T> next) {
        return reply -> {
            if (reply.applied()) {
                next.accept(reply.body());
            } else {
                player.say("cannot " + action + ". " + reply);
            }
        };
    }
}
