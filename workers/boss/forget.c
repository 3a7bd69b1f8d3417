/* Takes an erased player out of an encounter. */
#include "game/player.h"
#include "workers/boss/encounter.h"
#include "workers/boss/payday.h"

static void forget_in_table(struct lw_decision *decision, uint64_t table, const char *player,
                            SubjectErased *erased)
{
    const char *name = damage_table_row(decision->arena, table, player);
    if (LW_ROW(decision, EncounterDamagerRow, name) == NULL)
        return;
    lw_row_delete(decision, name);
    erased->rows++;
}

/* The place stays taken, since nothing remembers who came next. */
static void forget_in_top(struct lw_decision *decision, EncounterRow *row, const char *player,
                          SubjectErased *erased)
{
    for (size_t i = 0; i < row->status->n_top_damagers; i++) {
        BossDamager *damager = row->status->top_damagers[i];
        if (!lw_text_equal(damager->player, player))
            continue;
        damager->player = LW_BORROW("");
        damager->player_name = LW_BORROW("?");
        lw_row_put(decision, ENCOUNTER_ROW, row);
        erased->rows++;
    }
}

static void forget_in_switch(struct lw_decision *decision, const char *player,
                             SubjectErased *erased)
{
    EncounterSwitchRow *waiting = LW_ROW(decision, EncounterSwitchRow, SWITCH_ROW);
    if (waiting == NULL || waiting->crossing_hit == NULL ||
        !lw_text_equal(waiting->crossing_hit->damager->player, player))
        return;
    waiting->crossing_hit = NULL;
    lw_row_put(decision, SWITCH_ROW, waiting);
    erased->rows++;
}

lw_verdict boss_forget_damager(struct lw_decision *decision)
{
    const ForgetDamager *forget = LW_COMMAND(decision, ForgetDamager);
    if (!lw_player_is_id(forget->player))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The player must be a UUID in lower case.");
    SubjectErased *erased = LW_REPLY(decision, SubjectErased);
    EncounterRow *row = LW_ROW(decision, EncounterRow, ENCOUNTER_ROW);
    if (row != NULL) {
        forget_in_table(decision, row->table, forget->player, erased);
        forget_in_top(decision, row, forget->player, erased);
    }
    forget_in_switch(decision, forget->player, erased);
    struct lw_page closed = lw_rows_list(decision, "payout/", "", LW_PAGE_MAX_ROWS);
    for (size_t i = 0; i < closed.count; i++) {
        EncounterPayoutRow *payout =
            LW_UNPACK(decision->arena, EncounterPayoutRow, closed.entries[i].value);
        LW_ASSERT(payout != NULL);
        forget_in_table(decision, payout->table, forget->player, erased);
        if (group_remove(payout->group, &payout->n_group, forget->player)) {
            lw_row_put(decision, closed.entries[i].name, payout);
            erased->rows++;
        }
    }
    erased->rows += votes_forget(decision, forget->player);
    return erased->rows > 0 ? lw_begin_change(decision, forget->reason, forget->dry_run)
                            : REFUSAL_NONE;
}
