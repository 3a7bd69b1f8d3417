/*
 * Splitting a ledger, merging one, and retiring a realm. Like a season, a change is one entry in
 * the partition's row. Each subject's balances move when it is next loaded, and a background sweep
 * loads them all.
 */
#include "decision/admin.h"

enum {
    CHANGES_MAX = 200
};

static bool is_separate(const PartitionState *state, const char *separable)
{
    return lw_policy_split(state, state->n_realm_changes, separable) != NULL;
}

static bool has_effect(const PartitionState *state, const RealmChange *change)
{
    if (change->kind == REALM_CHANGE_KIND_RETIRE) {
        struct lw_texts realms = {state->realms, state->n_realms};
        return lw_realms_find(realms, change->retired) != NULL &&
               lw_realms_find((struct lw_texts){change->realms, change->n_realms}, change->into) !=
                   NULL;
    }
    /* The file only sets a ledger's first policy, so a late copy cannot undo a merge. */
    if (change->from_file && lw_policy_first_change(state, change->ledger) != NULL)
        return false;
    return is_separate(state, change->ledger) != (change->kind == REALM_CHANGE_KIND_SPLIT);
}

/* Brings `separate` and `realms` up to date with the state's last change. */
static void summarize(struct lw_arena *arena, PartitionState *state, const RealmChange *change)
{
    state->separate = NULL;
    state->n_separate = 0;
    for (size_t i = 0; i < LW_COUNT(lw_separable); i++)
        if (is_separate(state, lw_separable[i]))
            LW_APPEND(arena, state->separate, state->n_separate, LW_BORROW(lw_separable[i]));

    struct lw_texts realms = {0};
    for (size_t i = 0; state->n_separate > 0 && i < state->n_realms + change->n_realms; i++) {
        char *name = i < state->n_realms ? state->realms[i] : change->realms[i - state->n_realms];
        if (!lw_text_equal(name, change->retired) && lw_realms_find(realms, name) == NULL)
            LW_APPEND(arena, realms.items, realms.count, name);
    }
    state->realms = realms.items;
    state->n_realms = realms.count;
}

static PartitionState *with_change(struct lw_decision *decision, const RealmChange *asked)
{
    struct lw_arena *arena = decision->arena;
    const PartitionState *before = lw_partition_state(decision->work);
    PartitionState *state = lw_arena_copy(arena, before, sizeof *before);
    RealmChange *change = lw_message_clone(arena, asked);
    change->after_seasons = (uint32_t)state->n_seasons;
    change->actor = decision->header->actor;
    change->at_ms = 0;
    LW_APPEND_COPY(arena, state->realm_changes, state->n_realm_changes, change);
    summarize(arena, state, change);
    return state;
}

static void audit_change(struct lw_decision *decision, const RealmChange *change)
{
    static const char *const outcomes[] = {
        [REALM_CHANGE_KIND_SPLIT] = "split",
        [REALM_CHANGE_KIND_MERGE] = "merged",
        [REALM_CHANGE_KIND_RETIRE] = "retired",
    };
    lw_audit_outcome(decision, outcomes[change->kind]);
    if (change->kind == REALM_CHANGE_KIND_RETIRE)
        lw_audit_fact(decision, "retired", "%s", change->retired);
    else
        lw_audit_fact(decision, "ledger", "%s", change->ledger);
    if (change->kind != REALM_CHANGE_KIND_MERGE)
        lw_audit_fact(decision, "into", "%s", change->copy ? "every realm" : change->into);
}

static void store_change(struct lw_decision *decision, const RealmChange *change)
{
    PartitionState *state = with_change(decision, change);
    state->realm_changes[state->n_realm_changes - 1]->at_ms = decision->now_ms;
    lw_sweep_start(decision, state);
}

void lw_policy_adopt(struct lw_decision *decision, const char *separable, bool announce)
{
    const struct lw_realms_file *file = decision->work->engine->realms;
    ChangeRealms *command = LW_NEW(decision->arena, ChangeRealms);
    RealmChange *change = command->change = LW_NEW(decision->arena, RealmChange);
    change->kind = REALM_CHANGE_KIND_SPLIT;
    change->ledger = LW_BORROW(separable);
    change->realms = file->realms.items;
    change->n_realms = file->realms.count;
    change->into = file->realms.items[0];
    change->from_file = true;
    command->reason = LW_BORROW(LW_REALMS_FILE);
    audit_change(decision, change);
    store_change(decision, change);
    if (announce)
        lw_send_to_partitions(decision, command);
}

void lw_policy_add_realms(struct lw_decision *decision, struct lw_texts realms, bool announce)
{
    PartitionState state = *lw_partition_state(decision->work);
    size_t known = state.n_realms;
    for (size_t i = 0; known > 0 && i < realms.count; i++) {
        if (lw_realms_find((struct lw_texts){state.realms, known}, realms.items[i]) != NULL)
            continue;
        LW_APPEND_COPY(decision->arena, state.realms, state.n_realms, realms.items[i]);
        lw_audit_fact(decision, "new_realm", "%s", realms.items[i]);
    }
    if (state.n_realms == known)
        return;
    lw_partition_store(decision, &state);
    if (!announce)
        return;
    ChangeRealms *command = LW_NEW(decision->arena, ChangeRealms);
    command->change = LW_NEW(decision->arena, RealmChange);
    command->change->kind = REALM_CHANGE_KIND_ADD;
    command->change->realms = state.realms + known;
    command->change->n_realms = state.n_realms - known;
    lw_send_to_partitions(decision, command);
}

static lw_verdict check_into(struct lw_decision *decision, RealmChange *change)
{
    struct lw_texts realms = {change->realms, change->n_realms};
    if (realms.count == 0)
        return lw_refuse(decision, REFUSAL_NO_REALM,
                         "List the realms in " LW_REALMS_FILE ", and reload or push it first.");
    if (change->into[0] == '\0' && !change->copy)
        return lw_refuse(decision, REFUSAL_NO_REALM,
                         "Name the realm that takes the existing balances. The realms are: %s.",
                         lw_realms_join(decision->arena, realms));
    const char *into =
        change->into[0] != '\0' ? lw_realms_find(realms, change->into) : realms.items[0];
    if (into == NULL)
        return lw_refuse(decision, REFUSAL_UNKNOWN_REALM, "%s",
                         lw_realms_unknown(decision->arena, realms, change->into));
    change->into = LW_BORROW(into);
    return REFUSAL_NONE;
}

static lw_verdict check_retirement(struct lw_decision *decision, RealmChange *change)
{
    const struct lw_realms_file *file = decision->work->engine->realms;
    change->ledger = LW_BORROW("");
    change->copy = false;
    change->retired = lw_text_caseless(decision->arena, change->retired);
    LW_TRY(check_into(decision, change));
    if (lw_text_equal(change->retired, change->into))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A realm cannot be retired into itself.");
    if (file != NULL && lw_realms_find(file->realms, change->retired) != NULL)
        return lw_refuse(decision, REFUSAL_IN_USE,
                         "Take '%s' out of " LW_REALMS_FILE ", and reload or push it first.",
                         change->retired);
    return REFUSAL_NONE;
}

/* Runs only where the command enters, so that every partition stores the same change. */
static lw_verdict complete(struct lw_decision *decision, RealmChange *change)
{
    struct lw_texts listed = lw_realms_listed(decision);
    change->realms = listed.items;
    change->n_realms = listed.count;
    change->from_file = false;
    if (lw_partition_state(decision->work)->n_realm_changes >= CHANGES_MAX)
        return lw_refuse(decision, REFUSAL_OVERFLOW, "A worker has at most %d realm changes.",
                         CHANGES_MAX);
    if (change->kind == REALM_CHANGE_KIND_RETIRE)
        return check_retirement(decision, change);

    change->retired = LW_BORROW("");
    const struct lw_ledger *ledger = lw_worker_separable(decision->worker, change->ledger);
    if (ledger == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The %s worker keeps no '%.60s'.",
                         decision->worker->contract->name, change->ledger);
    if (change->kind == REALM_CHANGE_KIND_MERGE) {
        change->into = LW_BORROW("");
        change->copy = false;
        return REFUSAL_NONE;
    }
    if (change->copy && ledger->currency)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "Players can spend %s, so a copy in every realm would pay them twice. "
                         "Name the one realm that takes them.",
                         change->ledger);
    return check_into(decision, change);
}

lw_verdict lw_admin_change_realms(struct lw_decision *decision)
{
    ChangeRealms *command = lw_message_clone(decision->arena, LW_COMMAND(decision, ChangeRealms));
    RealmChange *change = command->change;
    decision->body = &command->base;
    decision->work->dry_run |= command->dry_run;
    if (change == NULL || change->kind == REALM_CHANGE_KIND_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This needs a change, with its kind.");
    if (change->kind == REALM_CHANGE_KIND_ADD) {
        if (!decision->work->input->internal)
            return lw_refuse(decision, REFUSAL_BAD_FIELD,
                             "Add the realm to " LW_REALMS_FILE " and reload.");
        lw_policy_add_realms(decision, (struct lw_texts){change->realms, change->n_realms}, false);
        return REFUSAL_NONE;
    }
    if (!decision->work->input->internal)
        LW_TRY(complete(decision, change));
    if (!has_effect(lw_partition_state(decision->work), change))
        return lw_admin_get_partition(decision);

    LW_TRY(lw_begin_change(decision, command->reason, command->dry_run));
    audit_change(decision, change);
    if (lw_partition_pass_on(decision))
        lw_reply(decision, with_change(decision, change));
    else
        store_change(decision, change);
    return REFUSAL_NONE;
}
