package lootworks.plugin.enchanting;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Offer;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.items.InputMenu;
import lootworks.plugin.items.Tags;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.workshop.Catalog;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.CustomItemRole;
import lootworks.v1.EnchantQuote;
import lootworks.v1.MagicWeapon;
import lootworks.v1.QuoteEnchant;
import net.kyori.adventure.text.Component;

/** The enchanter's menu. It quotes each change, and buys only at the terms that it shows. */
final class EnchantMenu extends InputMenu {
    static final int ITEM = 10;
    static final int BOOK = 11;
    static final int TICKET = 12;
    static final int PREVIEW = 14;
    static final int CONFIRM = 16;

    private final Catalog catalog;
    private final Challenges challenges;

    /** Null while there is no item, or the answer about the present picks has not come. */
    private Reply<EnchantQuote> quote;

    private int changes;

    EnchantMenu(
            LootworksPlugin plugin,
            GamePlayer player,
            Messages messages,
            Catalog catalog,
            Challenges challenges) {
        super(plugin, player, messages);
        this.catalog = catalog;
        this.challenges = challenges;
    }

    @Override
    protected void choose(int inventorySlot, GameItem item) {
        boolean isTicket =
                catalog.consumable(item)
                        .filter(
                                entry ->
                                        entry.getRole()
                                                == CustomItemRole.CUSTOM_ITEM_ROLE_LUCKY_TICKET)
                        .isPresent();
        boolean isBook = item.material().equals("ENCHANTED_BOOK") || item.material().equals("BOOK");
        picks.put(isTicket ? TICKET : isBook ? BOOK : ITEM, inventorySlot, item.withAmount(1));
    }

    @Override
    protected void changed() {
        int change = ++changes;
        quote = null;
        if (picks.get(ITEM).isPresent()) {
            plugin.onAnswer(
                    player,
                    ask(),
                    answer -> {
                        if (change == changes) {
                            quote = answer;
                            redraw();
                        }
                    });
        }
        redraw();
    }

    @Override
    protected Menu layout() {
        Menu menu = new Menu(messages.text(player, "menu.title"), 3);
        input(menu, ITEM, "menu.item");
        input(menu, BOOK, "menu.book");
        input(menu, TICKET, "menu.ticket");
        if (quote == null) {
            return menu.icon(
                    CONFIRM,
                    picks.get(ITEM).isPresent()
                            ? icon("CLOCK", "menu.waiting")
                            : icon("GRAY_DYE", "menu.incomplete"));
        }
        if (!quote.applied()) {
            return menu.icon(
                    CONFIRM,
                    icon(
                            "BARRIER",
                            "menu.refused",
                            "reason",
                            messages.reason(player, quote.code(), quote.message())));
        }
        EnchantQuote shown = quote.body();
        if (!challenges.canHost(shown)) {
            return menu.icon(CONFIRM, terms("BARRIER", "menu.no-arena", shown));
        }
        if (picks.get(BOOK).isEmpty()) {
            return menu.icon(CONFIRM, terms("GRAY_DYE", "menu.needs-book", shown));
        }
        GameItem item = picks.get(ITEM).orElseThrow();
        menu.icon(
                PREVIEW,
                plugin.items()
                        .picture(
                                plugin.items().describe(item).toBuilder()
                                        .setBlob(ByteString.copyFrom(item.encode()))
                                        .clearEnchantments()
                                        .addAllEnchantments(shown.getUpgradedList())
                                        .build()));
        boolean affordable = funds(shown) >= shown.getPrice();
        confirm(
                menu,
                CONFIRM,
                terms(
                        affordable ? "LIME_DYE" : "RED_DYE",
                        affordable ? "menu.confirm" : "menu.too-dear",
                        shown),
                this::ask,
                fresh -> buy(shown, fresh.body()));
        return menu;
    }

    private GameItem terms(String material, String headline, EnchantQuote terms) {
        List<Component> lines = new ArrayList<>(messages.lines(player, headline));
        lines.addAll(
                messages.lines(
                        player,
                        "menu.terms",
                        "price",
                        messages.number(player, terms.getPrice()),
                        "balance",
                        messages.number(player, funds(terms)),
                        "currency",
                        Text.coloured(terms.getBalance().getCurrencyName()),
                        "success",
                        terms.getSuccessPercent(),
                        "critical",
                        terms.getCriticalPercent(),
                        "challenge",
                        terms.getChallengePercent(),
                        "failure",
                        terms.getFailurePercent()));
        return plugin.menus().icon(material, lines);
    }

    private long funds(EnchantQuote terms) {
        return terms.getBalance().getOutsideEconomy()
                ? plugin.platform().economy().map(economy -> economy.balance(player)).orElse(0L)
                : terms.getBalance().getCoins();
    }

    private CompletableFuture<Reply<EnchantQuote>> ask() {
        QuoteEnchant.Builder query =
                QuoteEnchant.newBuilder()
                        .addAllProviders(challenges.providers())
                        .setMagicWeapon(magicWeapon());
        picks.get(ITEM).map(plugin.items()::describe).ifPresent(query::setItem);
        picks.get(BOOK).map(plugin.items()::describe).ifPresent(query::setBook);
        picks.get(TICKET).map(plugin.items()::describe).ifPresent(query::setTicket);
        return plugin.cluster().enchanting().quote(player.id(), query.build());
    }

    private MagicWeapon magicWeapon() {
        return switch (Tags.text(picks.get(ITEM).orElseThrow().tags(), Tags.MAGIC_WEAPON)) {
            case "wand" -> MagicWeapon.MAGIC_WEAPON_WAND;
            case "staff" -> MagicWeapon.MAGIC_WEAPON_STAFF;
            default -> MagicWeapon.MAGIC_WEAPON_UNSPECIFIED;
        };
    }

    private CompletableFuture<?> buy(EnchantQuote shown, EnchantQuote fresh) {
        String refusal = obstacle(shown, fresh);
        if (refusal != null) {
            messages.send(player, "refusal." + refusal);
            return null;
        }
        AttemptEnchant attempt =
                AttemptEnchant.newBuilder()
                        .setPrice(fresh.getPrice())
                        .addAllProviders(challenges.providers())
                        .setMagicWeapon(magicWeapon())
                        .setPlayerName(Targets.safeName(player))
                        .build();
        Offer offer = picks.offer(fresh.getBalance().getOutsideEconomy() ? fresh.getPrice() : 0);
        var request = plugin.cluster().enchanting().attempt(player.id(), attempt, offer);
        // The player may have left by then, and a challenge must be settled all the same.
        plugin.onAnswer(request, reply -> challenges.attempted(player, reply));
        return request;
    }

    /** Returns the code of what rules the purchase out, or null. */
    private String obstacle(EnchantQuote shown, EnchantQuote fresh) {
        if (!withoutFunds(shown).equals(withoutFunds(fresh))) {
            return "PRICE_CHANGED";
        }
        if (challenges.isFighting(player)) {
            return "CHALLENGE_OPEN";
        }
        return funds(fresh) < fresh.getPrice() ? "NOT_ENOUGH" : null;
    }

    private static EnchantQuote withoutFunds(EnchantQuote terms) {
        return terms.toBuilder().clearBalance().clearMessage().build();
    }
}
