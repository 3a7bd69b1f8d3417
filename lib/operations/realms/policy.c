/* Reads the stored realm policy. */
#include "operations/realms/policy.h"

#include "decision/policy.h"
#include "operations/workers.h"

static void add_new(struct lw_arena *arena, struct lw_texts *to, char *name)
{
    if (lw_realms_find(*to, name) == NULL)
        LW_APPEND(arena, to->items, to->count, name);
}

static void add_worker(struct lw_arena *arena, struct lw_realm_policy *policy,
                       const struct lw_worker *worker, const PartitionState *state)
{
    struct lw_texts in_file = {state->file_realms, state->n_file_realms};
    for (size_t i = 0; i < in_file.count; i++)
        add_new(arena, &policy->realms, in_file.items[i]);
    for (size_t i = 0; i < state->n_realms; i++) {
        add_new(arena, &policy->realms, state->realms[i]);
        if (lw_realms_find(in_file, state->realms[i]) == NULL)
            add_new(arena, &policy->unlisted, state->realms[i]);
    }
    struct lw_texts separate = {state->separate, state->n_separate};
    struct lw_texts wanted = {state->file_separate, state->n_file_separate};
    for (size_t i = 0; i < LW_COUNT(lw_separable); i++) {
        const char *name = lw_separable[i];
        if (lw_worker_separable(worker, name) == NULL)
            continue;
        const RealmChange *first = lw_policy_first_change(state, name);
        LW_APPEND(arena, policy->ledgers, policy->ledger_count,
                  {name, worker->contract->name, lw_realms_find(separate, name) != NULL,
                   lw_realms_find(wanted, name) != NULL, first != NULL,
                   first != NULL && !first->from_file ? first->into : ""});
    }
}

bool lw_realm_policy_of_all(struct lw_call *call, struct lw_names workers,
                            struct lw_realm_policy *policy)
{
    *policy = (struct lw_realm_policy){0};
    struct lw_request *requests = LW_ALLOC(call->arena, struct lw_request, workers.count);
    for (size_t i = 0; i < workers.count; i++)
        requests[i] =
            (struct lw_request){workers.items[i], LW_FIRST_PARTITION,
                                LW_NEW(call->arena, GetPartition), .realm = "", .fresh_id = true};
    bool all_answered = lw_ask_all(call, requests, workers.count);
    for (size_t i = 0; i < workers.count; i++)
        if (requests[i].header != NULL && requests[i].header->refusal == NULL)
            add_worker(call->arena, policy, lw_session_worker(call->session, requests[i].worker),
                       requests[i].result);
    return all_answered && lw_all_applied(call, requests, workers.count);
}

bool lw_realm_policy_of(struct lw_call *call, const char *worker, struct lw_realm_policy *policy)
{
    return lw_realm_policy_of_all(call, (struct lw_names){&worker, 1}, policy);
}

bool lw_realm_policy_read(struct lw_call *call, struct lw_realm_policy *policy)
{
    struct lw_names present, workers = {0};
    *policy = (struct lw_realm_policy){0};
    if (!lw_workers_present(call, &present))
        return false;
    for (size_t i = 0; i < present.count; i++)
        if (lw_session_worker(call->session, present.items[i])->ledger_count > 0)
            LW_APPEND(call->arena, workers.items, workers.count, present.items[i]);
    return lw_realm_policy_of_all(call, workers, policy);
}

bool lw_realm_policy_peek(const struct lw_call *call, struct lw_names workers,
                          struct lw_realm_policy *policy)
{
    struct lw_call aside = {
        .session = call->session, .arena = call->arena, .timeout_ms = LW_PEEK_TIMEOUT_MS};
    return lw_realm_policy_of_all(&aside, workers, policy);
}

const struct lw_ledger_policy *lw_realm_policy_for(const struct lw_realm_policy *policy,
                                                   const struct lw_ledger *ledger)
{
    for (size_t i = 0; i < policy->ledger_count; i++)
        if (lw_text_equal(policy->ledgers[i].name, lw_ledger_separable(ledger)))
            return &policy->ledgers[i];
    return NULL;
}

bool lw_fail_unknown_realm(struct lw_call *call, const char *message)
{
    Refusal *refusal = LW_NEW(call->arena, Refusal);
    refusal->code = LW_BORROW("UNKNOWN_REALM");
    refusal->message = LW_BORROW(message);
    return lw_fail_refused(call, refusal);
}

bool lw_realm_policy_require(struct lw_call *call, const struct lw_realm_policy *policy,
                             const char *realm)
{
    if (policy->realms.count == 0)
        return lw_fail(
            call, LW_FAIL_BAD_INPUT,
            "--realm would have no effect, so nothing was done: the workers have no " LW_REALMS_FILE
            ", and all servers share every balance.");
    return lw_realms_find(policy->realms, realm) != NULL ||
           lw_fail_unknown_realm(call, lw_realms_unknown(call->arena, policy->realms, realm));
}

struct lw_names lw_realm_policy_differences(struct lw_arena *arena,
                                            const struct lw_realm_policy *policy)
{
    struct lw_names sentences = {0};
    for (size_t i = 0; i < policy->ledger_count; i++) {
        const struct lw_ledger_policy *ledger = &policy->ledgers[i];
        if (ledger->separate == ledger->separate_in_file)
            continue;
        const char *sentence =
            ledger->separate
                ? lw_text_format(arena,
                                 "Each realm still has its own %s, though " LW_REALMS_FILE
                                 " does not list them as separate. List them, or run `lootworks "
                                 "realms merge %s`.",
                                 ledger->name, ledger->name)
                : lw_text_format(arena,
                                 "All realms still share %s, though " LW_REALMS_FILE
                                 " lists them as separate. To say where the existing balances go, "
                                 "run `lootworks realms split %s --into REALM`.",
                                 ledger->name, ledger->name);
        LW_APPEND(arena, sentences.items, sentences.count, sentence);
    }
    for (size_t i = 0; i < policy->unlisted.count; i++)
        LW_APPEND(arena, sentences.items, sentences.count,
                  lw_text_format(arena,
                                 "The realm '%s' keeps its balances, though " LW_REALMS_FILE
                                 " does not list it. List it, or run `lootworks realms retire %s "
                                 "--into REALM`.",
                                 policy->unlisted.items[i], policy->unlisted.items[i]));
    return sentences;
}
