/* Each crate's rewards, milestones and limits, with the odds that the draw itself uses. */
#include "workers/crates/explain.h"

#include <inttypes.h>

#include "base/duration.h"
#include "game/boosters.h"
#include "workers/crates/rules.h"

#define SECTION "Crates"

static void add_part(struct lw_arena *arena, const char **text, const char *part)
{
    *text = (*text)[0] != '\0' ? lw_text_format(arena, "%s, %s", *text, part) : part;
}

/* Commands and triggers are only counted, since this may be published. */
const char *crate_payout_text(struct lw_arena *arena, const CratePayout *payout)
{
    const char *text = "";
    size_t actions = 0;
    for (size_t i = 0; i < payout->n_goods; i++) {
        const Good *good = payout->goods[i];
        if (good->kind_case == GOOD__KIND_ITEM)
            add_part(arena, &text,
                     lw_text_format(arena, "%" PRIu32 " %s", good->item->amount,
                                    lw_text_lower(arena, good->item->material)));
        else if (good->kind_case == GOOD__KIND_XP_POINTS)
            add_part(arena, &text, lw_text_format(arena, "%" PRId64 " XP", good->xp_points));
        else if (good->kind_case == GOOD__KIND_MONEY)
            add_part(arena, &text, lw_text_format(arena, "%" PRId64 " money", good->money));
        else
            actions++;
    }
    if (payout->coins > 0)
        add_part(arena, &text, lw_text_format(arena, "%" PRId64 " coins", payout->coins));
    if (payout->fragment_thousandths > 0)
        add_part(
            arena, &text,
            lw_text_format(arena, "%.15g fragments", (double)payout->fragment_thousandths / 1000));
    for (size_t i = 0; i < payout->n_keys; i++)
        add_part(arena, &text,
                 lw_text_format(arena, "%" PRId64 " %s key%s", payout->keys[i]->amount,
                                payout->keys[i]->crate, payout->keys[i]->amount > 1 ? "s" : ""));
    for (size_t i = 0; i < payout->n_boosters; i++) {
        const StartBooster *start = payout->boosters[i]->start;
        add_part(arena, &text,
                 lw_text_format(
                     arena, "%s for %s%s",
                     lw_booster_text(arena, start->target, start->multiplier, start->crate, ""),
                     lw_duration_text(arena, start->duration_ms),
                     start->for_everyone ? " for everyone" : ""));
    }
    if (actions > 0)
        add_part(arena, &text,
                 lw_text_format(arena, "%zu server action%s", actions, actions > 1 ? "s" : ""));
    return text[0] != '\0' ? text : "nothing";
}

static void start_table(struct lw_sheet *sheet, const struct crate *crate, const char *part,
                        const char *rows)
{
    struct lw_arena *arena = sheet->arena;
    lw_sheet_table(
        sheet, (struct lw_sheet_heading){
                   .section = SECTION,
                   .id = part != NULL ? lw_text_format(arena, "%s %s", crate->id, part) : crate->id,
                   .title = part != NULL ? lw_text_format(arena, "%s: %s", crate->name, part)
                                         : crate->name,
                   .rows = rows,
                   .unpublished = crate->state != CRATE_READY,
               });
}

static void explain_nodes(struct lw_sheet *sheet, const char *column, struct lw_texts nodes)
{
    if (nodes.count > 0)
        lw_sheet_text(
            sheet, column, "%s",
            lw_text_join(sheet->arena, (const char *const *)nodes.items, nodes.count, " or "));
}

static void explain_gate(struct lw_sheet *sheet, const struct crate_gate *gate)
{
    if (crate_window_is_set(&gate->window))
        lw_sheet_text(sheet, "Available", "%s", crate_window_describe(sheet->arena, &gate->window));
    explain_nodes(sheet, "Needs", gate->allowed_by);
    explain_nodes(sheet, "Not with", gate->blocked_by);
}

static void explain_rewards(const struct crate *crate, struct lw_sheet *sheet)
{
    struct lw_arena *arena = sheet->arena;
    struct crate_luck luck = crate_luck_of(arena, crate, NULL, 0);
    const double *chances = crate_next_odds(arena, crate, &luck).chances;
    const double *long_run = crate_long_run_chances(arena, crate, &luck);
    luck.pity_misses = crate->pity_after;
    const double *guaranteed = crate_next_odds(arena, crate, &luck).chances;

    start_table(sheet, crate, NULL, "Reward");
    if (crate->state == CRATE_DISABLED)
        lw_sheet_note(sheet, "This crate is disabled.");
    if (crate->pity_after > 0)
        lw_sheet_note(sheet,
                      "After %" PRIu32 " misses in a row, the next draw has the odds under "
                      "\"On pity\". \"Long run\" counts both kinds of draw.",
                      crate->pity_after);
    bool limited = false;
    for (size_t i = 0; i < crate->reward_count; i++) {
        const struct crate_reward *reward = &crate->rewards[i];
        const CratePrize *prize = reward->draw->prize;
        lw_sheet_row(sheet, reward->id, prize->name[0] != '\0' ? prize->name : NULL);
        if (prize->rarity[0] != '\0')
            lw_sheet_text(sheet, "Rarity", "%s", prize->rarity);
        lw_sheet_chance(sheet, "Chance", chances[i]);
        if (crate->pity_after > 0) {
            lw_sheet_chance(sheet, "On pity", guaranteed[i]);
            lw_sheet_chance(sheet, "Long run", long_run[i]);
        }
        lw_sheet_text(sheet, "Gives", "%s", crate_payout_text(arena, reward->draw->payout));
        if (reward->win_limit > 0)
            lw_sheet_number(sheet, "Win limit", reward->win_limit);
        if (reward->cooldown_ms > 0)
            lw_sheet_number(sheet, "Cooldown (s)", (double)reward->cooldown_ms / 1000);
        limited |= reward->draw->limited;
        if (reward->stock_limit > 0)
            lw_sheet_number(sheet, "Stock", (double)reward->stock_limit);
        if (reward->stock_cooldown_ms > 0)
            lw_sheet_number(sheet, "Network cooldown (s)",
                            (double)reward->stock_cooldown_ms / 1000);
        explain_gate(sheet, &reward->gate);
    }
    if (crate->has_stock || crate->has_reward_gates)
        lw_sheet_note(sheet,
                      "These odds hold while every reward can be won. One that is sold out, closed "
                      "or not for the player leaves the draw, and the others%s share its chance.",
                      crate->keeps_rarity_odds ? " of its rarity" : "");
    if (limited)
        lw_sheet_note(
            sheet,
            "A reward at its limit or in its cooldown leaves that player's draws, and the "
            "others%s share its chance.",
            crate->keeps_rarity_odds ? " of its rarity" : "");
}

static void explain_opening(struct lw_sheet *sheet, const struct crate *crate)
{
    if (crate->keys_per_opening == 1 && crate->rewards_per_opening == 1 &&
        crate->opening_limit == 0 && crate->cost_coins + crate->cost_fragment_thousandths == 0 &&
        !crate_window_is_set(&crate->gate.window) && crate_gate_permits(&crate->gate, NULL) &&
        crate->realms.count == 0)
        return;
    start_table(sheet, crate, "opening", "Opening");
    lw_sheet_row(sheet, "opening", "Each opening");
    lw_sheet_number(sheet, "Keys", crate->keys_per_opening);
    lw_sheet_number(sheet, "Rewards", crate->rewards_per_opening);
    if (crate->opening_limit > 0)
        lw_sheet_number(sheet, "Limit for each player", (double)crate->opening_limit);
    if (crate->cost_coins > 0)
        lw_sheet_price(sheet, "Coins", crate->cost_coins, "coins");
    if (crate->cost_fragment_thousandths > 0)
        lw_sheet_number(sheet, "Fragments", (double)crate->cost_fragment_thousandths / 1000);
    explain_gate(sheet, &crate->gate);
    explain_nodes(sheet, "Realms", crate->realms);
}

void crate_explain(struct lw_sheet *sheet, const struct crate *crate)
{
    explain_rewards(crate, sheet);
    if (crate->milestone_count > 0)
        start_table(sheet, crate, "milestones", "Openings");
    for (size_t i = 0; i < crate->milestone_count; i++) {
        const CrateMilestone *milestone = crate->milestones[i];
        lw_sheet_row(sheet, lw_text_format(sheet->arena, "%" PRId64, milestone->openings), NULL);
        lw_sheet_text(sheet, "Gives", "%s", crate_payout_text(sheet->arena, milestone->payout));
    }
    if (crate->milestones_repeat)
        lw_sheet_note(sheet, "After the last milestone they start again.");
    explain_opening(sheet, crate);
    if (crate->cooldown_ms > 0) {
        start_table(sheet, crate, "cooldown", "Wait");
        lw_sheet_row(sheet, "cooldown", "Between openings");
        lw_sheet_number(sheet, "Seconds", (double)crate->cooldown_ms / 1000);
    }
}

void crates_explain(struct lw_sheet *sheet, const void *config)
{
    const struct lw_map *crates = &((const struct crates_config *)config)->crates;
    for (size_t i = 0; i < crates->count; i++) {
        const struct crate *crate = crates->entries[i].value;
        if (crate->state != CRATE_BROKEN)
            crate_explain(sheet, crate);
    }
}
