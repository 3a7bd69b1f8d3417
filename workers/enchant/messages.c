/* Fills the configured messages, and writes reports and announcements. */
#include "workers/enchant/messages.h"

#include <inttypes.h>

#include "elitemobs/loot.h"
#include "game/player.h"
#include "workers/enchant/coins.h"

enum {
    ANNOUNCED_ABOVE_WEIGHT = 10,
    ITEM_NAME_MAX_BYTES = 256,
};

/* Players name items at an anvil, and a line break would let one forge a line of chat. */
static const char *item_name(struct lw_arena *arena, const Item *item)
{
    const char *name = item->name[0] != '\0' ? item->name : item->material;
    char *shown = lw_text_clip(arena, name, ITEM_NAME_MAX_BYTES);
    for (char *at = shown; *at != '\0'; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = ' ';
    return shown;
}

char *message_fill(struct lw_decision *decision, const char *template,
                   const struct wording *wording)
{
    struct lw_arena *arena = decision->arena;
    const struct enchant_config *config = decision->config;
    const struct lw_token tokens[] = {
        {"$player",
         lw_player_name(arena, wording->player_name) != NULL ? wording->player_name : "A player"},
        {"$itemName", item_name(arena, wording->item)},
        {"$price", lw_text_format(arena, "%" PRId64, wording->price)},
        {"$currentAmount", lw_text_format(arena, "%" PRId64, wording->funds)},
        {"$currencyName", config->currency_name},
    };
    return lw_text_fill(arena, template, tokens, LW_COUNT(tokens));
}

char *message_announcement(struct lw_decision *decision, const char *template,
                           const struct wording *wording, uint64_t weight)
{
    const struct enchant_config *config = decision->config;
    if (!config->announces || weight <= ANNOUNCED_ABOVE_WEIGHT)
        return LW_BORROW("");
    return message_fill(decision, template, wording);
}

void message_announce(struct lw_decision *decision, const char *text, const EnchantReport *report)
{
    if (text[0] == '\0')
        return;
    EnchantAnnouncement *announcement = LW_NOTIFY(decision, LW_ALL_SERVERS, EnchantAnnouncement);
    announcement->text = LW_BORROW(text);
    announcement->outcome = report->outcome;
    announcement->item = report->item;
}

EnchantReport *message_report(struct lw_decision *decision, EnchantOutcome outcome,
                              const Item *item, int64_t price)
{
    EnchantReport *report = LW_NEW(decision->arena, EnchantReport);
    report->outcome = outcome;
    report->item = lw_loot_describe(decision->arena, item);
    report->item->amount = 1;
    report->price = price;
    report->balance = coins_balance(decision);
    return report;
}
