/* The damage table: a row for each damager, which is paid and deleted in bounded steps. */
#include <float.h>
#include <inttypes.h>

#include "base/checked.h"
#include "decision/roll.h"
#include "game/stake.h"
#include "workers/boss/encounter.h"
#include "workers/boss/payday.h"

enum {
    CLEARED_PER_STEP = 500,
    PAID_PER_STEP = 100,
    STEP_BYTES = 256 * 1024,
    DAMAGER_BYTES = 1024, /* Its fact, its special rolls and its commands to other workers. */
    CLASS_PROFILE_BYTES = 32 * 1024, /* The rolls that enchant one piece of class loot. */
    NAME_GROWTH = 5,                 /* PLAYERS_TOKEN can become a UUID. */
};

const char *damage_table_prefix(struct lw_arena *arena, uint64_t table)
{
    return lw_text_format(arena, "damager/%" PRIu64 "/", table);
}

const char *damage_table_row(struct lw_arena *arena, uint64_t table, const char *player)
{
    return lw_text_format(arena, "damager/%" PRIu64 "/%s", table, player);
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
    const char *name =
        damage_table_row(encounter->arena, encounter->row->table, hit->damager->player);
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
    bytes += loot->n_class_profiles > 0 ? CLASS_PROFILE_BYTES : 0;
    size_t heaviest = 0;
    for (size_t i = 0; i < loot->n_special_drops; i++) {
        heaviest = LW_MAX(heaviest, drop_weight(loot->special_drops[i]));
        bytes += strlen(loot->special_drops[i]->label) + 2 * sizeof(double);
    }
    for (size_t i = 0; i < loot->n_death_commands; i++)
        bytes += DAMAGER_BYTES / 8 + NAME_GROWTH * strlen(loot->death_commands[i]->text);
    return LW_MAX(1, LW_MIN(PAID_PER_STEP, STEP_BYTES / (bytes + heaviest)));
}

static void pay(struct payday *payday, const EncounterDamagerRow *line, BossHostOrders *for_host)
{
    struct lw_decision *decision = payday->decision;
    const EncounterLootRow *loot = payday->payout->loot;
    const BossDamager *damager = line->damager;
    lw_audit_fact(decision, "damager", "%s %.17g", damager->player, damager->damage);
    payday_pay(payday, line);

    const struct lw_token names[] = {{PLAYERS_TOKEN, damager->player_name},
                                     {PLAYER_NAMES_TOKEN, damager->player_name}};
    for (size_t i = 0; i < loot->n_death_commands; i++) {
        const BossCommandTemplate *each = loot->death_commands[i];
        char *command = lw_text_fill(decision->arena, each->text, names, LW_COUNT(names));
        if (strlen(command) > FILLED_LINE_MAX_BYTES ||
            (each->rolls_for_each && each->chance < 1 &&
             !lw_roll_chance(decision, "command", each->chance)))
            continue;
        if (loot->deliver_player_commands)
            lw_deliver_to(decision, damager->player, line->realm,
                          lw_good_console_command(decision->arena, command));
        else
            LW_APPEND(decision->arena, for_host->console_commands, for_host->n_console_commands,
                      command);
    }
}

/* Adds any commands for the host, and returns whether damagers are left. */
static bool step(struct lw_decision *decision, const EncounterPayoutRow *payout,
                 BossHostOrders *for_host)
{
    struct payday payday = {.decision = decision, .payout = payout};
    struct lw_page page =
        lw_rows_list(decision, damage_table_prefix(decision->arena, payout->table), "",
                     damagers_per_step(payout->loot));
    for (size_t i = 0; i < page.count; i++) {
        const struct lw_entry *entry = &page.entries[i];
        if (payout->loot != NULL)
            pay(&payday, LW_UNPACK(decision->arena, EncounterDamagerRow, entry->value), for_host);
        lw_row_delete(decision, entry->name);
    }
    votes_open(&payday);
    return page.next != NULL;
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
    payout->host_takes_orders = encounter_host_takes_orders(encounter);
    if (loot != NULL)
        votes_gather_group(decision, payout, status->damager_count);

    if (step(decision, payout, encounter->orders)) {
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
    BossHostOrders *orders = LW_NEW(decision->arena, BossHostOrders);
    bool more = step(decision, payout, orders);
    if (payout->host_takes_orders) {
        orders_keep_commands(decision, 0, payout->host, payout->boss, orders);
    } else if (orders->n_console_commands > 0) {
        BossDeathCommands *notice = LW_NOTIFY(decision, payout->host, BossDeathCommands);
        notice->console_commands = orders->console_commands;
        notice->n_console_commands = orders->n_console_commands;
    }
    if (more)
        lw_row_wake_at(decision, decision->row, decision->now_ms);
    else
        lw_row_delete(decision, decision->row);
    lw_audit_outcome(decision, payout->loot != NULL ? "paid" : "cleared");
    lw_audit_fact(decision, "boss", "%s", payout->boss);
    return REFUSAL_NONE;
}
