/* Resolves a decision's realm against the stored policy. */
#include "decision/realm.h"

#include "decision/admin.h"

static struct lw_texts stored_realms(const PartitionState *state)
{
    return (struct lw_texts){state->realms, state->n_realms};
}

/* While anything is separate, the stored list has every realm that the file has ever had. */
struct lw_texts lw_realms_listed(struct lw_decision *decision)
{
    const PartitionState *state = lw_partition_state(decision->work);
    const struct lw_realms_file *file = decision->work->engine->realms;
    return state->n_realms > 0 || file == NULL ? stored_realms(state) : file->realms;
}

lw_verdict lw_realm_check(struct lw_decision *decision, const char *realm)
{
    if (realm[0] == '\0')
        return REFUSAL_NONE;
    struct lw_texts listed = lw_realms_listed(decision);
    if (listed.count == 0 || lw_realms_find(listed, realm) != NULL)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_UNKNOWN_REALM, "%s",
                     lw_realms_unknown(decision->arena, listed, realm));
}

/* A command that settles something passes, so that a misconfigured server strands nothing. */
lw_verdict lw_realm_admit(struct lw_work *work)
{
    const struct lw_input *input = work->input;
    const struct lw_command *command = input->command;
    bool is_checked = command->kind == LW_QUERY || command->kind == LW_GRANT || command->pausable ||
                      command->checks_realm;
    return is_checked && !input->internal ? lw_realm_check(&work->decision, input->header->realm)
                                          : REFUSAL_NONE;
}

lw_verdict lw_realm_limit_check(struct lw_decision *decision, struct lw_texts limit,
                                const char *what)
{
    if (lw_realm_limit_allows(limit, decision->realm))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_WRONG_REALM, "%s is only available in: %s.", what,
                     lw_realms_join(decision->arena, limit));
}

static lw_verdict refuse_no_realm(struct lw_decision *decision, const char *separable)
{
    return lw_refuse(decision, REFUSAL_NO_REALM,
                     "Each realm has its own %s, so this needs a realm. The realms are: %s.",
                     separable, lw_realms_join(decision->arena, lw_realms_listed(decision)));
}

lw_verdict lw_realm_require_for(struct lw_decision *decision, const char *separable)
{
    struct lw_work *work = decision->work;
    const struct lw_realms_file *file = work->engine->realms;
    if (decision->realm[0] != '\0' || (file == NULL && work->realm_changes == 0))
        return REFUSAL_NONE;
    bool is_separate =
        lw_worker_separable(decision->worker, separable) != NULL
            ? lw_policy_split(lw_partition_state(work), work->realm_changes, separable) != NULL
            : file != NULL && lw_realms_find(file->separate, separable) != NULL;
    return is_separate ? refuse_no_realm(decision, separable) : REFUSAL_NONE;
}

/* The name's listed spelling. A retired realm leads to the one that took its balances. */
static const char *listed_name(const struct lw_work *work, const PartitionState *state,
                               const char *name)
{
    for (size_t i = 0;; i++) {
        const char *listed = lw_realms_find(stored_realms(state), name);
        if (listed != NULL || i == state->n_realm_changes)
            return listed;
        const RealmChange *change = state->realm_changes[i];
        if (change->kind != REALM_CHANGE_KIND_RETIRE ||
            !lw_text_equal_any_case(change->retired, name))
            continue;
        if (i >= work->realm_changes)
            return change->retired;
        name = change->into;
    }
}

/* Value that was on its way with no realm when the ledger was split goes where the balances went.
 */
static bool left_before(const struct lw_work *work, const RealmChange *split)
{
    const Header *header = work->decision.header;
    int64_t earned_at_ms = header->earned_at_ms != 0 ? header->earned_at_ms : header->issued_at_ms;
    return work->input != NULL && work->input->internal && !split->from_file &&
           earned_at_ms <= split->at_ms;
}

const char *lw_realm_resolve(struct lw_work *work, const struct lw_ledger *ledger, bool to_change)
{
    if (work->realm_changes == 0)
        return "";
    const PartitionState *state = lw_partition_state(work);
    const RealmChange *split =
        lw_policy_split(state, work->realm_changes, lw_ledger_separable(ledger));
    if (split == NULL)
        return "";
    const char *named = work->decision.realm;
    if (named[0] == '\0' && left_before(work, split))
        named = split->into;
    const char *realm = named[0] != '\0' ? listed_name(work, state, named) : NULL;
    /* A subject that is catching up may be in a realm whose ledgers have all been merged since. */
    if (realm == NULL && named[0] != '\0' && work->realm_changes < state->n_realm_changes)
        realm = named;
    if (realm != NULL) {
        /* `verify` would otherwise find a balance moved in another realm than the command's. */
        if (to_change && !work->noted_retired && !lw_text_equal_any_case(realm, named)) {
            lw_audit_fact(&work->decision, "retired_realm", "%s", named);
            work->noted_retired = true;
        }
        work->used_realm = realm;
        return realm;
    }
    work->unresolved.ledger = ledger;
    work->unresolved.realm = named;
    work->unresolved.changed |= to_change;
    return NULL;
}

lw_verdict lw_realm_refusal(struct lw_work *work)
{
    struct lw_decision *decision = &work->decision;
    if (work->unresolved.realm[0] == '\0')
        return refuse_no_realm(decision, lw_ledger_separable(work->unresolved.ledger));
    return lw_refuse(
        decision, REFUSAL_UNKNOWN_REALM, "%s",
        lw_realms_unknown(decision->arena, lw_realms_listed(decision), work->unresolved.realm));
}

const char *lw_realm_of_shared_balances(struct lw_decision *decision, const char *ledger)
{
    return lw_realm_follow(decision->work, lw_worker_ledger(decision->worker, ledger), "",
                           INT64_MAX);
}

const char *lw_realm_follow(struct lw_work *work, const struct lw_ledger *ledger, const char *realm,
                            int64_t since_ms)
{
    const PartitionState *state = lw_partition_state(work);
    const char *separable = lw_ledger_separable(ledger);
    const RealmChange *split = lw_policy_split(state, work->realm_changes, separable);
    if (split == NULL)
        return "";
    for (size_t i = 0; i < work->realm_changes; i++) {
        const RealmChange *change = state->realm_changes[i];
        const char *target = lw_change_target(change, separable, realm);
        if (change->at_ms >= since_ms && target != NULL)
            realm = target;
    }
    const char *listed = listed_name(work, state, realm[0] != '\0' ? realm : split->into);
    return listed != NULL ? listed : realm;
}

const char *lw_realm_row(struct lw_arena *arena, const char *name, const char *realm)
{
    return realm[0] != '\0' ? lw_text_format(arena, "%s/@%s", name, realm) : name;
}
