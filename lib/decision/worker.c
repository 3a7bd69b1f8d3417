/* Look-ups in a worker's tables. */
#include "decision/worker.h"

#include "base/text.h"
#include "decision/admin.h"

const struct lw_refusal lw_shared_refusals[] = {LW_SHARED_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_command *lw_worker_command(const struct lw_worker *worker,
                                           const ProtobufCMessageDescriptor *type)
{
    for (size_t i = 0; i < worker->command_count; i++)
        if (worker->commands[i].type == type)
            return &worker->commands[i];
    for (size_t i = 0; i < lw_admin_command_count; i++)
        if (lw_admin_commands[i].type == type)
            return &lw_admin_commands[i];
    return NULL;
}

const struct lw_row_kind *lw_worker_row_kind(const struct lw_worker *worker, const char *row_name)
{
    size_t length = strcspn(row_name, "/");
    bool shared = row_name[0] == '$';
    const struct lw_row_kind *kinds = shared ? lw_admin_row_kinds : worker->row_kinds;
    for (size_t i = 0; i < (shared ? lw_admin_row_kind_count : worker->row_kind_count); i++) {
        const char *kind = kinds[i].name;
        if (strncmp(kind, row_name, length) == 0 && kind[length] == '\0')
            return &kinds[i];
    }
    return NULL;
}

const struct lw_ledger *lw_worker_ledger(const struct lw_worker *worker, const char *name)
{
    for (size_t i = 0; i < worker->ledger_count; i++)
        if (lw_balance_part_is(worker->ledgers[i].name, name))
            return &worker->ledgers[i];
    return NULL;
}

bool lw_worker_has_currency(const struct lw_worker *worker)
{
    for (size_t i = 0; i < worker->ledger_count; i++)
        if (worker->ledgers[i].currency)
            return true;
    return false;
}

bool lw_worker_sends_to(const struct lw_worker *worker, const struct lw_contract *to)
{
    if (to == worker->contract || to == worker->custody->keeper)
        return true;
    for (size_t i = 0; worker->sends_to != NULL && worker->sends_to[i] != NULL; i++)
        if (worker->sends_to[i] == to)
            return true;
    return false;
}

const struct lw_refusal *lw_worker_refusal(const struct lw_worker *worker, lw_verdict verdict)
{
    LW_ASSERT(verdict != REFUSAL_NONE);
    if (verdict < LW_SHARED_REFUSALS_END)
        return &lw_shared_refusals[verdict - 1];
    size_t own = (size_t)verdict - LW_SHARED_REFUSALS_END - 1;
    LW_ASSERT(own < worker->refusal_count);
    return &worker->refusals[own];
}

struct lw_bytes lw_command_pack(struct lw_arena *arena, const struct lw_contract *contract,
                                const Header *header, const Stake *stake, const void *body)
{
    /* Every worker's command message begins as this one does. */
    CommandEnvelope *command = lw_message_wrap(arena, contract->command, body);
    command->header = (Header *)header;
    command->stake = (Stake *)stake;
    return lw_message_pack(arena, command);
}
