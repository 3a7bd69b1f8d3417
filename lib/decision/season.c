/* What rules can ask about seasons. */
#include "decision/season.h"

#include "decision/admin.h"

uint32_t lw_season_number(struct lw_decision *decision)
{
    return (uint32_t)lw_partition_state(decision->work)->n_seasons + 1;
}

bool lw_season_reset_since(struct lw_decision *decision, uint32_t number, const char *ledger,
                           const char *id)
{
    const Head then = {.seasons = number > 0 ? number - 1 : 0};
    const Balance balance = {.ledger = LW_BORROW(ledger), .id = LW_BORROW(id)};
    return lw_season_taking(lw_partition_state(decision->work), &then, &balance) != NULL;
}
