/* The list of all workers, and look-ups across their tables. */
#include "game/workers.h"

#include "base/text.h"

#define DECLARE_WORKER(name) extern const struct lw_worker name##_worker;
LW_EACH_WORKER(DECLARE_WORKER)

#define LIST_WORKER(name) &name##_worker,
const struct lw_worker *const lw_workers[] = {LW_EACH_WORKER(LIST_WORKER) NULL};

const struct lw_worker *lw_worker_named(const char *name)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (lw_text_equal(lw_workers[i]->contract->name, name))
            return lw_workers[i];
    return NULL;
}

const struct lw_ledger *lw_ledger_named(const char *name, const struct lw_worker **owner)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const struct lw_ledger *ledger = lw_worker_ledger(lw_workers[i], name);
        if (ledger == NULL)
            continue;
        if (owner != NULL)
            *owner = lw_workers[i];
        return ledger;
    }
    return NULL;
}

int64_t lw_ledger_unit(const char *name)
{
    const struct lw_ledger *ledger = lw_ledger_named(name, NULL);
    return ledger != NULL ? ledger->unit : 1;
}

bool lw_ledger_is_currency(const char *name)
{
    const struct lw_ledger *ledger = lw_ledger_named(name, NULL);
    return ledger != NULL && ledger->currency;
}
