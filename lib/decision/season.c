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
    const PartitionState *state = lw_partition_state(decision->work);
    for (size_t i = number > 0 ? number - 1 : 0; i < state->n_seasons; i++) {
        const char *realm = decision->realm[0] != '\0'
                                ? decision->realm
                                : lw_realm_of_shared_balances(decision, ledger);
        if (lw_season_resets(state->seasons[i], ledger, id, realm))
            return true;
    }
    return false;
}
