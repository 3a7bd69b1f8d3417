/*
 * A player's "window" in one realm lists the deliveries that servers hold, and the hand-overs and
 * stakes in doubt that wait for a save. Its size limits how much an unresponsive server can leave
 * in doubt, and its rows are what the next visit is asked about.
 */
#include "workers/mailbox/rules.h"

static const char *window_row(struct lw_arena *arena, const char *realm)
{
    return lw_text_format(arena, CLAIM_ROW "/window/%s", lw_text_lower(arena, realm));
}

void window_want(struct lw_needs *needs)
{
    lw_row_want(needs, window_row(needs->arena, needs->header->realm));
}

PlayerClaimRow *window_get(struct lw_decision *decision, const char *realm)
{
    PlayerClaimRow *window = LW_ROW(decision, PlayerClaimRow, window_row(decision->arena, realm));
    return window != NULL ? window : LW_NEW(decision->arena, PlayerClaimRow);
}

static void window_put(struct lw_decision *decision, const char *realm,
                       const PlayerClaimRow *window)
{
    if (window->n_out > 0)
        lw_row_put(decision, window_row(decision->arena, realm), window);
    else
        lw_row_delete(decision, window_row(decision->arena, realm));
}

/* False if the list lacks the row. */
static bool strike(char **rows, size_t *count, const char *row)
{
    size_t kept = 0, before = *count;
    for (size_t i = 0; i < before; i++)
        if (!lw_text_equal(rows[i], row))
            rows[kept++] = rows[i];
    *count = kept;
    return kept < before;
}

char **window_with(struct lw_arena *arena, char **rows, size_t *count, const char *row)
{
    strike(rows, count, row);
    char **longer = LW_ALLOC(arena, char *, *count + 1);
    for (size_t i = 0; i < *count; i++)
        longer[i] = rows[i];
    longer[(*count)++] = LW_BORROW(row);
    return longer;
}

void window_enter(struct lw_decision *decision, const char *realm, const char *row, bool unstarted)
{
    PlayerClaimRow *window = window_get(decision, realm);
    window->out = window_with(decision->arena, window->out, &window->n_out, row);
    if (unstarted)
        window->unstarted =
            window_with(decision->arena, window->unstarted, &window->n_unstarted, row);
    window_put(decision, realm, window);
}

void window_start(struct lw_decision *decision, const char *realm, const char *row)
{
    PlayerClaimRow *window = window_get(decision, realm);
    if (strike(window->unstarted, &window->n_unstarted, row))
        window_put(decision, realm, window);
}

void window_leave(struct lw_decision *decision, const char *realm, const char *row)
{
    PlayerClaimRow *window = window_get(decision, realm);
    bool was_full = window->n_out >= WINDOW_MAX_ROWS;
    if (!strike(window->out, &window->n_out, row))
        return;
    strike(window->unstarted, &window->n_unstarted, row);
    window_put(decision, realm, window);

    const PlayerClaimRow *claim = was_full ? claim_in(decision, realm) : NULL;
    if (claim != NULL && claim->backlog)
        lw_row_wake_at(decision, CLAIM_ROW, decision->now_ms + 1);
}

void window_leave_delivery(struct lw_decision *decision, Delivery *delivery)
{
    window_leave(decision, delivery_terms(decision, delivery)->realm,
                 delivery_row(decision->arena, decision->subject, delivery->delivery_id));
}
