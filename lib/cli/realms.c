/* What --realm does for every verb. */
#include "cli/realms.h"

#include "operations/realms/policy.h"
#include "operations/workers.h"

static void warn(struct cli_call *call, const char *warning)
{
    cli_note(call, "%s", warning);
    cli_put(call, "warning", lw_json_string(warning));
}

bool realms_check_delivery(struct cli_call *call, const char *realm)
{
    const char *doubt;
    if (!lw_realm_check_delivery(call->op, realm, &doubt))
        return false;
    if (doubt != NULL)
        warn(call, lw_text_format(call->arena,
                                  "%s What is owed there waits for such a server. "
                                  "`lootworks mailbox move` sends it elsewhere.",
                                  doubt));
    return true;
}

static bool read_policy(struct cli_call *call, struct lw_realm_policy *policy)
{
    const struct lw_worker *worker;
    LW_ASSERT(lw_separable_find(call->op->session, call->verb->ledger, &worker) != NULL);
    return lw_realm_policy_of(call->op, worker->contract->name, policy);
}

/* Somebody who has listed a ledger as separate must not change the shared one unawares. */
bool realms_check_balances(struct cli_call *call)
{
    struct lw_realm_policy policy;
    if (!read_policy(call, &policy) || !lw_realm_policy_require(call->op, &policy, call->op->realm))
        return false;
    struct lw_names differences = lw_realm_policy_differences(call->arena, &policy);
    if (differences.count > 0)
        warn(call, differences.items[0]);
    return true;
}

/* The JSON has each realm's object under "realms". */
static bool run_for_each_realm(struct cli_call *call)
{
    struct lw_realm_policy policy;
    call->op->failure = (struct lw_failure){0};
    if (!read_policy(call, &policy))
        return false;
    json_t *whole = call->json, *realms = json_object();
    json_object_set_new(whole, "realms", realms);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < policy.realms.count; i++) {
        call->op->realm = policy.realms.items[i];
        call->json = json_object();
        json_object_set_new(realms, call->op->realm, call->json);
        cli_print(call, i > 0 ? "\nIn %s:\n" : "In %s:\n", call->op->realm);
        succeeded = call->verb->run(call);
    }
    call->json = whole;
    return succeeded;
}

bool realms_run_verb(struct cli_call *call)
{
    const struct cli_verb *verb = call->verb;
    const struct lw_call *op = call->op;
    if (op->realm != NULL && verb->reach >= CLI_DELIVERS)
        return realms_check_delivery(call, op->realm) && verb->run(call);
    if (op->realm != NULL && verb->ledger != NULL)
        return realms_check_balances(call) && verb->run(call);
    if (verb->run(call))
        return true;
    bool lacks_realm =
        op->failure.refusal != NULL && lw_text_equal(op->failure.refusal->code, "NO_REALM");
    return lacks_realm && verb->ledger != NULL && verb->reach == CLI_ASKS &&
           run_for_each_realm(call);
}
