/* The damage table: a row for each damager, which is paid and deleted in bounded steps. */
#include <float.h>
#include <inttypes.h>

#include "base/checked.h"
#include "game/stake.h"
#include "workers/boss/drops.h"
#include "workers/boss/encounter.h"

enum {
    CLEARED_PER_STEP = 500,
    PAID_PER_STEP = 100,
    STEP_BYTES = 256 * 1024,
    DAMAGER_BYTES = 1024, /* Its fact, its special rolls and its commands to other workers. */
    NAME_GROWTH = 5,      /* PLAYERS_TOKEN can become a UUID. */
};

const char *damage_table_prefix(struct lw_arena *arena, uint64_t table)
{
    return lw_text_format(arena, "damager/%" PRIu64 "/", table);
}

/* Damage only grows, so the top is kept without a look at the rest. The first of equals stays. */
static void rank(struct encounter *encounter, BossDamager *damager)
{
    EncounterStatus *status = encounter->status;
    size_t at = 0;
    while (at < status->n_top_damagers &&
           !lw_text_equal(status->top_damagers[at]->player, damager->player))
        at++;
    if (at == TOP_DAMAGERS && status->top_damagers[--at]->damage >= damager->damage)
        return;
    if (at == status->n_top_damagers)
        LW_APPEND_COPY(encounter->arena, status->top_damagers, status->n_top_damagers, damager);
    for (; at > 0 && status->top_damagers[at - 1]->damage < damager->damage; at--)
        status->top_damagers[at] = status->top_damagers[at - 1];
    status->top_damagers[at] = damager;
}

void damage_table_add(struct encounter *encounter, const EncounterDamagerRow *hit)
{
    const char *name = lw_text_format(encounter->arena, "%s%s",
                                      damage_table_prefix(encounter->arena, encounter->row->table),
                                      hit->damager->player);
    const EncounterDamagerRow *before = LW_ROW(encounter->decision, EncounterDamagerRow, name);
    if (before != NULL)
        hit->damager->damage = fmin(DBL_MAX, before->damager->damage + hit->damager->damage);
    else
        encounter->status->damager_count++;
    lw_row_put(encounter->decision, name, hit);
    rank(encounter, hit->damager);
}

/* As many as one audit event holds even if every roll hits. */
static size_t damagers_per_step(const EncounterLootRow *loot)
{
    if (loot == NULL)
        return CLEARED_PER_STEP;
    size_t bytes = DAMAGER_BYTES;
    for (size_t i = 0; i < loot->n_drops; i++)
        bytes += drop_weight(loot->drops[i]);
    size_t heaviest = 0;
    for (size_t i = 0; i < loot->n_special_drops; i++) {
        heaviest = LW_MAX(heaviest, drop_weight(loot->special_drops[i]));
        bytes += strlen(loot->special_drops[i]->label) + 2 * sizeof(double);
    }
    for (size_t i = 0; i < loot->n_death_commands; i++)
        bytes += DAMAGER_BYTES / 8 + NAME_GROWTH * strlen(loot->death_commands[i]->text);
    return LW_MAX(1, LW_MIN(PAID_PER_STEP, STEP_BYTES / (bytes + heaviest)));
}

static void pay(struct lw_decision *decision, const EncounterPayoutRow *payout,
                const EncounterDamagerRow *line, struct lw_texts *for_host)
{
    const EncounterLootRow *loot = payout->loot;
    const BossDamager *damager = line->damager;
    lw_audit_fact(decision, "damager", "%s %.17g", damager->player, damager->damage);
    drops_pay(decision, loot, payout->boss, line);

    const struct lw_token name = {PLAYERS_TOKEN, damager->player_name};
    for (size_t i = 0; i < loot->n_death_commands; i++) {
        char *command = lw_text_fill(decision->arena, loot->death_commands[i]->text, &name, 1);
        if (strlen(command) > FILLED_LINE_MAX_BYTES)
            continue;
        if (loot->deliver_player_commands)
            lw_deliver_to(decision, damager->player, line->realm,
                          lw_good_console_command(decision->arena, command));
        else
            LW_APPEND(decision->arena, for_host->items, for_host->count, command);
    }
}

/* Returns the commands for the host, and sets *more if damagers are left. */
static struct lw_texts step(struct lw_decision *decision, const EncounterPayoutRow *payout,
                            bool *more)
{
    struct lw_texts for_host = {0};
    struct lw_page page =
        lw_rows_list(decision, damage_table_prefix(decision->arena, payout->table), "",
                     damagers_per_step(payout->loot));
    for (size_t i = 0; i < page.count; i++) {
        const struct lw_entry *entry = &page.entries[i];
        if (payout->loot != NULL)
            pay(decision, payout, LW_UNPACK(decision->arena, EncounterDamagerRow, entry->value),
                &for_host);
        lw_row_delete(decision, entry->name);
    }
    *more = page.next != NULL;
    return for_host;
}

void damage_table_close(struct encounter *encounter, EncounterLootRow *loot)
{
    struct lw_decision *decision = encounter->decision;
    EncounterStatus *status = encounter->status;
    if (status->damager_count == 0)
        return;
    EncounterPayoutRow *payout = LW_NEW(encounter->arena, EncounterPayoutRow);
    payout->table = encounter->row->table;
    payout->loot = loot;
    payout->host = status->host;
    payout->boss = status->boss;

    bool more;
    struct lw_texts commands = step(decision, payout, &more);
    BossHostOrders *orders = encounter->orders;
    for (size_t i = 0; i < commands.count; i++)
        LW_APPEND(encounter->arena, orders->console_commands, orders->n_console_commands,
                  commands.items[i]);
    if (more) {
        const char *name = lw_text_format(encounter->arena, "payout/%" PRIu64, payout->table);
        lw_row_put(decision, name, payout);
        lw_row_wake_at(decision, name, decision->now_ms);
        encounter->row->table++;
    }
    /* After a death, the status goes on showing who won. */
    if (loot == NULL)
        status->damager_count = status->n_top_damagers = 0;
}

lw_verdict boss_payout_due(struct lw_decision *decision)
{
    const EncounterPayoutRow *payout = LW_ROW(decision, EncounterPayoutRow, decision->row);
    bool more;
    struct lw_texts commands = step(decision, payout, &more);
    if (commands.count > 0) {
        BossDeathCommands *notice = LW_NOTIFY(decision, payout->host, BossDeathCommands);
        notice->console_commands = commands.items;
        notice->n_console_commands = commands.count;
    }
    if (more)
        lw_row_wake_at(decision, decision->row, decision->now_ms);
    else
        lw_row_delete(decision, decision->row);
    lw_audit_outcome(decision, payout->loot != NULL ? "paid" : "cleared");
    lw_audit_fact(decision, "boss", "%s", payout->boss);
    return REFUSAL_NONE;
}
