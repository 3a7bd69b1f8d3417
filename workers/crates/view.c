/* Fills a crate's texts for one player. */
#include "workers/crates/view.h"

#include <inttypes.h>
#include <math.h>

#include "base/checked.h"
#include "base/duration.h"
#include "game/goods.h"
#include "workers/crates/odds.h"

enum {
    PERCENT_DECIMALS_MIN = 2,
    PERCENT_DECIMALS_MAX = 30,
};

static struct lw_token number_token(struct lw_arena *arena, const char *name, int64_t value)
{
    return (struct lw_token){name, lw_text_format(arena, "%" PRId64, value)};
}

static struct crate_luck luck_of(const struct crate_view *view)
{
    return crates_luck(view->decision, view->crate, view->permissions);
}

static void find_tokens(struct crate_view *view)
{
    struct lw_arena *arena = view->decision->arena;
    const CrateStats *stats = crates_stats(view->decision, view->crate->id);
    struct crate_luck luck = luck_of(view);
    const struct lw_token tokens[VIEW_PLAYER_TOKENS] = {
        number_token(arena, "{openings}", stats->openings),
        number_token(arena, "{keys}", stats->keys),
        number_token(arena, "{keys_used}", stats->keys_used),
        number_token(arena, "{last_open}", stats->last_open),
        number_token(arena, "{milestone}", stats->milestone),
        number_token(arena, "{pity}", crate_draws_to_pity(view->crate, &luck)),
    };
    memcpy(view->tokens, tokens, sizeof tokens);
}

char *view_text(struct crate_view *view, const char *text)
{
    if (view->crate == NULL || strchr(text, '{') == NULL)
        return LW_BORROW(text);
    if (view->tokens[0].name == NULL)
        find_tokens(view);
    return lw_text_fill(view->decision->arena, text, view->tokens, VIEW_PLAYER_TOKENS);
}

Item *view_item(struct crate_view *view, const Item *item)
{
    struct lw_arena *arena = view->decision->arena;
    Item *shown = lw_item_with_amount(arena, item, item->amount);
    shown->name = view_text(view, item->name);
    shown->lore = NULL;
    shown->n_lore = 0;
    for (size_t i = 0; i < item->n_lore; i++)
        LW_APPEND(arena, shown->lore, shown->n_lore, view_text(view, item->lore[i]));
    return shown;
}

/*
 * "0.33", "70". It takes more decimals where two would leave under two significant digits, of the
 * chance or of what it lacks to 100, so nothing possible shows as 0 and nothing unsure as 100.
 */
static const char *percent(struct lw_arena *arena, double chance)
{
    double nearest_end = 100 * LW_MIN(chance, 1 - chance);
    int decimals = nearest_end > 0 ? 1 - (int)floor(log10(nearest_end)) : 0;
    decimals = LW_MIN(LW_MAX(decimals, PERCENT_DECIMALS_MIN), PERCENT_DECIMALS_MAX);
    char *text = lw_text_format(arena, "%.*f", decimals, 100 * chance);
    char *last = text + strlen(text) - 1;
    while (*last == '0')
        *last-- = '\0';
    if (*last == '.')
        *last = '\0';
    return text;
}

static void find_odds(struct crate_view *view)
{
    struct lw_arena *arena = view->decision->arena;
    struct crate_luck luck = luck_of(view);
    view->chances = crate_next_odds(arena, view->crate, &luck).chances;
    view->long_run_chances = crate_long_run_chances(arena, view->crate, &luck);
    view->stocks = luck.stocks;
}

static void add_line(struct crate_view *view, size_t position, const char *line, Item *item)
{
    struct lw_arena *arena = view->decision->arena;
    const struct lw_token tokens[] = {
        {"{chance}", percent(arena, view->chances[position])},
        {"{long_run_chance}", percent(arena, view->long_run_chances[position])},
        {"{rarity}", view->crate->rewards[position].draw->prize->rarity},
    };
    LW_APPEND(arena, item->lore, item->n_lore,
              lw_text_fill(arena, view_text(view, line), tokens, LW_COUNT(tokens)));
}

static void add_status(struct crate_view *view, enum status_lore which,
                       const struct lw_token *tokens, size_t token_count, Item *item)
{
    struct lw_arena *arena = view->decision->arena;
    const char *line = view->crate->menu.status_lore[which];
    if (line[0] != '\0')
        LW_APPEND(arena, item->lore, item->n_lore,
                  lw_text_fill(arena, view_text(view, line), tokens, token_count));
}

static void add_countdown(struct crate_view *view, enum status_lore which, int64_t at_ms,
                          Item *item)
{
    struct lw_token time = {
        "{time}", lw_duration_text(view->decision->arena, at_ms - view->decision->now_ms)};
    add_status(view, which, &time, 1, item);
}

static void add_gate(struct crate_view *view, const struct crate_gate *gate, Item *item)
{
    struct window_state window = crate_window_at(&gate->window, view->decision->now_ms);
    if (window.opens_at_ms != 0)
        add_countdown(view, LORE_OPENS, window.opens_at_ms, item);
    else if (window.closes_at_ms != 0)
        add_countdown(view, LORE_CLOSES, window.closes_at_ms, item);
    else if (window.closed)
        add_status(view, LORE_ENDED, NULL, 0, item);
    if (!crate_gate_permits(gate, view->permissions))
        add_status(view, LORE_LOCKED, NULL, 0, item);
}

static void add_stock(struct crate_view *view, const RewardStock *stock, Item *item)
{
    struct lw_arena *arena = view->decision->arena;
    const struct lw_token tokens[] = {number_token(arena, "{left}", stock->left),
                                      number_token(arena, "{stock}", stock->left + stock->won)};
    bool sold_out = stock->limit > 0 && stock->left == 0;
    if (stock->limit > 0)
        add_status(view, sold_out ? LORE_SOLD_OUT : LORE_STOCK, tokens, LW_COUNT(tokens), item);
    if (stock->ready_at_ms != 0 && !sold_out)
        add_countdown(view, LORE_OPENS, stock->ready_at_ms, item);
}

Item *view_entrance(struct crate_view *view, const Item *item)
{
    const struct crate *crate = view->crate;
    Item *shown = view_item(view, item);
    struct lw_token cost = {"{cost}", crate_cost_text(view->decision->arena, crate->cost_coins,
                                                      crate->cost_fragment_thousandths)};
    if (cost.value[0] != '\0')
        add_status(view, LORE_COST, &cost, 1, shown);
    add_gate(view, &crate->gate, shown);
    return shown;
}

Item *view_reward(struct crate_view *view, size_t position)
{
    const struct crate_reward *reward = &view->crate->rewards[position];
    const struct reward_menu *menu = &view->crate->menu;
    const CratePrize *prize = reward->draw->prize;
    if (view->chances == NULL)
        find_odds(view);

    Item *item;
    if (prize->item != NULL) {
        item = view_item(view, prize->item);
    } else {
        item = lw_item_new(view->decision->arena, "PAPER", 1);
        item->name = prize->id;
    }
    if (prize->name[0] != '\0')
        item->name = view_text(view, prize->name);
    for (size_t i = 0; i < reward->lore.count; i++)
        add_line(view, position, reward->lore.items[i], item);
    if (menu->chance_lore[0] != '\0')
        add_line(view, position, menu->chance_lore, item);
    if (menu->rarity_lore[0] != '\0' && prize->rarity[0] != '\0')
        add_line(view, position, menu->rarity_lore, item);
    if (view->stocks != NULL && view->stocks[position] != NULL)
        add_stock(view, view->stocks[position], item);
    add_gate(view, &reward->gate, item);
    return item;
}
