/*
 * Support's daily limits, and the approval of what is above them. One subject holds all of it, so
 * any number of desks agree exactly.
 *
 *   requested --within the limits--> approved --> done, or failed
 *       +--above them--> pending --a second person--> approved, or rejected
 */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/input.h"
#include "game/desk.h"
#include "proto/admin.h"
#include "workers/mailbox/desk.h"

#define DAY_MS INT64_C(86400000)
#define ACTION_LIFE_MS (30 * DAY_MS)

enum {
    CURSOR_MAX_BYTES = 4096,
    ACTION_MAX_BYTES = 24 * 1024,
    PAGE_MAX_ACTIONS = 8,
};

bool desk_is_id(const char *id)
{
    return id[0] != '\0' && lw_text_is_label(id, LW_HEADER_TEXT_MAX_BYTES);
}

static const char *action_row(struct lw_decision *decision, const char *id)
{
    return lw_text_format(decision->arena, ACTION_INDEX "/%s", id);
}

static const char *used_row(struct lw_decision *decision, const char *name)
{
    return lw_text_format(decision->arena, "used/%s", name);
}

/* A clock that goes back over midnight does not renew the limits. */
static UsedAllowanceRow *used_today(struct lw_decision *decision, const char *name)
{
    UsedAllowanceRow *row = LW_ROW(decision, UsedAllowanceRow, used_row(decision, name));
    if (row == NULL || row->day < decision->now_ms / DAY_MS) {
        row = LW_NEW(decision->arena, UsedAllowanceRow);
        row->day = decision->now_ms / DAY_MS;
    }
    return row;
}

static Allowance *find_unit(Allowance *const *list, size_t count, const char *unit)
{
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(list[i]->unit, unit))
            return list[i];
    return NULL;
}

static int64_t amount_of(Allowance *const *list, size_t count, const char *unit)
{
    const Allowance *found = find_unit(list, count, unit);
    return found != NULL ? found->amount : 0;
}

/* NULL, or which limit the action would pass. */
static char *excess(struct lw_decision *decision, const DeskToken *token, const StaffAction *action)
{
    const UsedAllowanceRow *today = used_today(decision, token->name);
    for (size_t i = 0; i < action->n_costs; i++) {
        const Allowance *cost = action->costs[i];
        int64_t limit = amount_of(token->limits, token->n_limits, cost->unit);
        int64_t used = amount_of(today->used, today->n_used, cost->unit);
        if (cost->amount > 0 && cost->amount > limit - used)
            return lw_text_format(decision->arena,
                                  "The daily limit of %s is %" PRId64 ". %s has used %" PRId64
                                  ", and this needs %" PRId64 ".",
                                  cost->unit, limit, token->name, used, cost->amount);
    }
    return NULL;
}

/* The sign is 1 to use the action's costs up, and -1 to give them back. */
static void count_costs(struct lw_decision *decision, const StaffAction *action, int sign)
{
    UsedAllowanceRow *today = used_today(decision, action->actor);
    for (size_t i = 0; i < action->n_costs; i++) {
        const Allowance *cost = action->costs[i];
        if (cost->amount == 0)
            continue;
        Allowance *used = find_unit(today->used, today->n_used, cost->unit);
        if (used == NULL) {
            used = LW_NEW(decision->arena, Allowance);
            used->unit = cost->unit;
            LW_APPEND_COPY(decision->arena, today->used, today->n_used, used);
        }
        used->amount = LW_MAX(used->amount + sign * cost->amount, INT64_C(0));
    }
    lw_row_put(decision, used_row(decision, action->actor), today);
}

static bool is_open(const StaffAction *action)
{
    return action->state == ACTION_STATE_PENDING || action->state == ACTION_STATE_APPROVED;
}

static lw_verdict store(struct lw_decision *decision, StaffAction *action)
{
    const char *row = action_row(decision, action->id);
    lw_row_put(decision, row, action);
    lw_row_wake_at(decision, row, decision->now_ms + ACTION_LIFE_MS);
    if (is_open(action))
        lw_row_score(decision, row, ACTION_INDEX, -action->requested_at_ms);
    else
        lw_row_unscore(decision, row, ACTION_INDEX);
    lw_audit_outcome(decision, lw_action_state_name(action->state));
    lw_audit_fact(decision, "request", "%s", action->id);
    lw_audit_fact(decision, "action", "%s", action->summary);
    if (action->player[0] != '\0')
        lw_audit_fact(decision, "player", "%s", action->player);
    if (action->note[0] != '\0')
        lw_audit_fact(decision, "note", "%s", action->note);
    lw_reply(decision, action);
    return REFUSAL_NONE;
}

lw_verdict request_action_decide(struct lw_decision *decision)
{
    const StaffAction *asked = LW_COMMAND(decision, RequestAction)->action;
    LW_TRY(desk_check_subject(decision));
    if (asked == NULL || !desk_is_id(asked->id))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "An action needs an id.");
    if (lw_message_size(asked) > ACTION_MAX_BYTES)
        return REFUSAL_TOO_LARGE;
    LW_TRY(desk_check_allowances(decision, asked->costs, asked->n_costs));
    const DeskToken *token = token_named(decision, decision->header->actor);
    if (token == NULL)
        return REFUSAL_NO_SUCH_TOKEN;

    StaffAction *action = LW_ROW(decision, StaffAction, action_row(decision, asked->id));
    if (action != NULL) {
        if (!lw_text_equal(action->actor, token->name) ||
            !lw_text_equal(action->kind, asked->kind) ||
            !lw_text_equal(action->request, asked->request))
            return REFUSAL_ID_REUSED;
        lw_reply(decision, action);
        return REFUSAL_NONE;
    }
    action = lw_message_clone(decision->arena, asked);
    action->actor = token->name;
    action->requested_at_ms = decision->now_ms;
    action->decided_by = "";
    char *why = excess(decision, token, action);
    action->note = why != NULL ? why : "";
    action->state = why != NULL ? ACTION_STATE_PENDING : ACTION_STATE_APPROVED;
    if (why == NULL)
        count_costs(decision, action, 1);
    return store(decision, action);
}

/* Whoever asked may withdraw the request, by rejecting it. */
static lw_verdict decide_pending(struct lw_decision *decision, StaffAction *action, ActionState to)
{
    const DeskToken *decider = token_named(decision, decision->header->actor);
    if (decider == NULL || (lw_role_named(decider->role) & (LW_SUPPORT | LW_ADMIN)) == 0)
        return lw_refuse(decision, REFUSAL_NO_SUCH_TOKEN, "Only support or an admin decides this.");
    if (to == ACTION_STATE_APPROVED && lw_text_equal(decider->name, action->actor))
        return REFUSAL_OWN_ACTION;
    if (to == ACTION_STATE_APPROVED && token_named(decision, action->actor) == NULL)
        return lw_refuse(decision, REFUSAL_NO_SUCH_TOKEN,
                         "The token of %s, who asked for this, has been revoked.", action->actor);
    action->decided_by = decider->name;
    return REFUSAL_NONE;
}

lw_verdict settle_action_decide(struct lw_decision *decision)
{
    const SettleAction *settle = LW_COMMAND(decision, SettleAction);
    LW_TRY(desk_check_subject(decision));
    StaffAction *action = desk_is_id(settle->id)
                              ? LW_ROW(decision, StaffAction, action_row(decision, settle->id))
                              : NULL;
    if (action == NULL)
        return REFUSAL_NO_SUCH_ACTION;
    ActionState from = action->state, to = settle->state;
    if (from == to || (from == ACTION_STATE_DONE && to == ACTION_STATE_APPROVED)) {
        lw_reply(decision, action);
        return REFUSAL_NONE;
    }
    bool decides = to == ACTION_STATE_APPROVED || to == ACTION_STATE_REJECTED;
    bool ends = to == ACTION_STATE_DONE || to == ACTION_STATE_FAILED;
    if (from == ACTION_STATE_PENDING ? !decides : from != ACTION_STATE_APPROVED || !ends)
        return lw_refuse(decision, REFUSAL_ALREADY_DECIDED, "This action is %s.",
                         lw_action_state_name(from));
    if (decides)
        LW_TRY(decide_pending(decision, action, to));
    if (to == ACTION_STATE_FAILED && action->decided_by[0] == '\0' &&
        action->requested_at_ms / DAY_MS == used_today(decision, action->actor)->day)
        count_costs(decision, action, -1);
    action->state = to;
    action->note = lw_text_clip(decision->arena, settle->note, REASON_MAX_BYTES);
    return store(decision, action);
}

lw_verdict redact_action_decide(struct lw_decision *decision)
{
    const RedactAction *redact = LW_COMMAND(decision, RedactAction);
    const StaffAction *texts = redact->action;
    LW_TRY(desk_check_subject(decision));
    if (texts == NULL || !desk_is_id(texts->id))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "An action needs an id.");
    if (lw_message_size(texts) > ACTION_MAX_BYTES)
        return REFUSAL_TOO_LARGE;
    SubjectErased *erased = LW_REPLY(decision, SubjectErased);
    const char *row = action_row(decision, texts->id);
    StaffAction *action = LW_ROW(decision, StaffAction, row);
    if (action == NULL)
        return REFUSAL_NONE;
    LW_TRY(lw_begin_change(decision, redact->reason, redact->dry_run));
    lw_audit_fact(decision, "request", "%s", action->id);
    action->request = texts->request;
    action->summary = texts->summary;
    action->note = texts->note;
    if (redact->withdraws)
        action->player = "";
    if (redact->withdraws && is_open(action)) {
        action->state = ACTION_STATE_REJECTED;
        action->note = "The player was erased.";
        lw_row_unscore(decision, row, ACTION_INDEX);
    }
    lw_row_put(decision, row, action);
    erased->rows = 1;
    return REFUSAL_NONE;
}

lw_verdict list_actions_decide(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, ListActions)->after;
    LW_TRY(desk_check_subject(decision));
    if (strlen(after) > CURSOR_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    struct lw_page page =
        lw_index_read(decision, ACTION_INDEX, LW_THIS_PARTITION, after, PAGE_MAX_ACTIONS);
    ActionPage *reply = LW_REPLY(decision, ActionPage);
    for (size_t i = 0; i < page.count; i++) {
        StaffAction *action = LW_UNPACK(decision->arena, StaffAction, page.entries[i].value);
        LW_ASSERT(action != NULL);
        LW_APPEND(decision->arena, reply->actions, reply->n_actions, action);
    }
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    const UsedAllowanceRow *today = used_today(decision, decision->header->actor);
    reply->used = today->used;
    reply->n_used = today->n_used;
    return REFUSAL_NONE;
}
