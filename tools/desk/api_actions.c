/* Previews, limits and approvals, for every kind of change. */
#include "base/checked.h"
#include "operations/orders/order.h"
#include "tools/desk/actions.h"

enum {
    SUMMARY_MAX_BYTES = 1000,
    REQUEST_MAX_BYTES = 16 * 1024,
};

void action_detail(struct action *action, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = lw_text_vformat(action->call->arena, format, arguments);
    va_end(arguments);
    LW_APPEND(action->call->arena, action->details.items, action->details.count, text);
}

void action_cost(struct action *action, const char *unit, int64_t amount)
{
    size_t at = 0;
    while (at < action->cost_count && !lw_text_equal(action->costs[at]->unit, unit))
        at++;
    if (at == action->cost_count)
        LW_APPEND(action->call->arena, action->costs, action->cost_count,
                  LW_NEW(action->call->arena, Allowance));
    action->costs[at]->unit = LW_BORROW(unit);
    action->costs[at]->amount = lw_saturating_add(action->costs[at]->amount, amount);
}

bool action_text(struct action *action, const char *key, const char **text)
{
    *text = "";
    return lw_field_require(action->call, action->fields, key) &&
           lw_field_text(action->call, action->fields, key, text);
}

/* Makes the recorded change, or tries it, in the name of whoever asked for it. */
static bool run(struct desk_request *request, const StaffAction *record, bool dry_run,
                struct action *action)
{
    struct lw_call *call = lw_arena_copy(request->arena, &request->call, sizeof *call);
    *call = (struct lw_call){.session = call->session,
                             .arena = call->arena,
                             .timeout_ms = call->timeout_ms,
                             .actor = record->actor,
                             .request_id = record->id,
                             .reason = "preview",
                             .dry_run = dry_run};
    const struct action_kind *kind = action_kinds;
    while (kind->name != NULL && !lw_text_equal(kind->name, record->kind))
        kind++;
    json_t *fields = lw_fields_parse(call, lw_text_bytes(record->request));
    *action = (struct action){.call = call,
                              .fields = fields,
                              .requested_at_ms = record->requested_at_ms,
                              .summary = "",
                              .player = ""};
    bool ok = fields != NULL && lw_field_text(call, fields, "reason", &call->reason) &&
              lw_field_text(call, fields, "realm", &call->realm);
    if (record->decided_by[0] != '\0')
        call->reason =
            lw_text_format(call->arena, "%s (approved by %s)", call->reason, record->decided_by);
    ok = ok && (kind->name != NULL ? kind->run(action)
                                   : lw_fail(call, LW_FAIL_UNAVAILABLE,
                                             "This desk is too old to carry that action out."));
    json_decref(fields);
    request->call.failure = call->failure;
    request->bad_line = ok ? 0 : action->bad_line;
    return ok;
}

static json_t *action_json(struct lw_arena *arena, const StaffAction *record, const char *state,
                           struct lw_names details)
{
    json_t *fields = json_loads(record->request, 0, NULL);
    json_t *json =
        json_pack("{ss ss ss so so sb ss so so so so so}", "id", record->id, "kind", record->kind,
                  "state", state != NULL ? state : lw_action_state_name(record->state), "summary",
                  lw_json_string(record->summary), "details", lw_json_texts(details),
                  "needs_approval", record->state == ACTION_STATE_PENDING, "actor", record->actor,
                  "reason", lw_json_text(json_string_value(json_object_get(fields, "reason"))),
                  "player", lw_json_text(json_string_value(json_object_get(fields, "player"))),
                  "requested_at", lw_json_time(arena, record->requested_at_ms), "decided_by",
                  lw_json_text(record->decided_by), "note", lw_json_text(record->note));
    json_decref(fields);
    return json;
}

static bool answer(struct desk_request *request, const StaffAction *record, const char *state,
                   struct lw_names details)
{
    bool waits = state == NULL && record->state == ACTION_STATE_PENDING;
    return desk_reply(request, waits ? 202 : 200,
                      action_json(request->arena, record, state, details));
}

static const StaffAction *ask_mailbox(struct desk_request *request, const void *body, bool dry_run)
{
    struct lw_request ask = {
        .subject = LW_DESK_SUBJECT, .body = body, .fresh_id = true, .dry_run = dry_run};
    return lw_ask(&request->call, &ask) ? ask.result : NULL;
}

static const StaffAction *settle(struct desk_request *request, const char *id, ActionState state,
                                 const char *note)
{
    SettleAction *body = LW_NEW(request->arena, SettleAction);
    body->id = LW_BORROW(id);
    body->state = state;
    body->note = lw_text_clip(request->arena, note, SUMMARY_MAX_BYTES);
    return ask_mailbox(request, body, false);
}

/* If the cluster does not answer, the action stays approved, and a repeat finishes it. */
static bool carry_out(struct desk_request *request, const StaffAction *record, const char *note)
{
    struct action action = {0};
    if (record->state != ACTION_STATE_APPROVED)
        return answer(request, record, NULL, action.details);
    if (run(request, record, false, &action)) {
        record = settle(request, record->id, ACTION_STATE_DONE, note);
        return record != NULL && answer(request, record, NULL, action.details);
    }
    struct lw_failure failure = request->call.failure;
    if (failure.kind != LW_FAIL_UNAVAILABLE && failure.kind != LW_FAIL_TIMED_OUT)
        settle(request, record->id, ACTION_STATE_FAILED, failure.message);
    request->call.failure = failure;
    return false;
}

static const StaffAction *request_action(struct desk_request *request, StaffAction *asked,
                                         bool dry_run)
{
    RequestAction *body = LW_NEW(request->arena, RequestAction);
    body->action = asked;
    return ask_mailbox(request, body, dry_run);
}

/* The dry run of a change that has been made may fail, and its retry must still be answered. */
static bool answer_if_known(struct desk_request *request, StaffAction *asked)
{
    struct lw_failure failure = request->call.failure;
    const StaffAction *known =
        failure.kind != LW_FAIL_BAD_INPUT ? request_action(request, asked, true) : NULL;
    request->call.failure = failure;
    return known != NULL && known->summary[0] != '\0' && carry_out(request, known, "");
}

/* The kind is the last fixed part of the route's path: "give", "pause". */
static StaffAction *read_request(struct desk_request *request, bool *preview)
{
    struct lw_call *call = &request->call;
    const char *id = lw_fresh_id(call->session, request->arena), *reason = "";
    if (!lw_field_text(call, request->json, "id", &id) ||
        !lw_field_bool(call, request->json, "preview", preview) ||
        !lw_field_text(call, request->json, "reason", &reason))
        return NULL;
    if (lw_text_trim(request->arena, reason)[0] == '\0') {
        if (!*preview) {
            lw_fail(call, LW_FAIL_BAD_INPUT, "A change needs a reason.");
            return NULL;
        }
        json_object_del(request->json, "reason");
    }
    json_object_del(request->json, "id");
    json_object_del(request->json, "preview");
    if (request->parameter != NULL)
        json_object_set_new(request->json, "of", json_string(request->parameter));
    StaffAction *asked = LW_NEW(request->arena, StaffAction);
    asked->id =
        lw_text_format(request->arena, "%s%s",
                       lw_text_starts_with(id, LW_STAFF_ID_PREFIX) ? "" : LW_STAFF_ID_PREFIX, id);
    asked->kind = LW_BORROW(strrchr(request->route->path, '/') + 1);
    asked->request = lw_json_dump(request->arena, request->json);
    asked->actor = request->caller->name;
    if (id[0] == '\0' || strlen(asked->request) > REQUEST_MAX_BYTES) {
        lw_fail(call, LW_FAIL_BAD_INPUT,
                "A change needs an id that is not empty, and at most 16 KiB.");
        return NULL;
    }
    return asked;
}

bool api_action(struct desk_request *request)
{
    bool preview = false, is_admin = lw_role_named(request->caller->role) == LW_ADMIN;
    StaffAction *asked = read_request(request, &preview);
    struct action action;
    if (asked == NULL)
        return false;
    if (!run(request, asked, preview || !is_admin, &action))
        return !is_admin && !preview && answer_if_known(request, asked);
    asked->summary = lw_text_clip(request->arena, action.summary, SUMMARY_MAX_BYTES);
    asked->player = LW_BORROW(action.player);
    asked->costs = action.costs;
    asked->n_costs = action.cost_count;
    if (is_admin)
        return answer(request, asked, preview ? "preview" : "done", action.details);

    const StaffAction *record = request_action(request, asked, preview);
    if (record == NULL)
        return false;
    return preview ? answer(request, record, "preview", action.details)
                   : carry_out(request, record, "");
}

/* An approver must see all that is given. A summary omits an item's extras, and may be cut off. */
static struct lw_names lines_beyond_summary(struct lw_arena *arena, const StaffAction *record)
{
    struct lw_names details = {0};
    bool is_long = strlen(record->summary) > SUMMARY_MAX_BYTES / 2;
    json_t *fields = json_loads(record->request, 0, NULL);
    const json_t *lines = json_object_get(fields, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (is_long || lw_field_has(line, "name") || lw_field_has(line, "lore") ||
            lw_field_has(line, "enchantments"))
            LW_APPEND(arena, details.items, details.count,
                      lw_text_format(arena, "Line %zu: %s", i + 1, lw_json_dump(arena, line)));
    }
    json_decref(fields);
    return details;
}

bool api_approvals(struct desk_request *request)
{
    const char *cursor = "";
    if (!lw_field_text(&request->call, request->json, "cursor", &cursor))
        return false;
    ListActions *list = LW_NEW(request->arena, ListActions);
    list->after = LW_BORROW(cursor);
    const ActionPage *page = lw_query(&request->call, LW_DESK_SUBJECT, list);
    if (page == NULL)
        return false;
    json_t *approvals = json_array();
    for (size_t i = 0; i < page->n_actions; i++)
        json_array_append_new(approvals,
                              action_json(request->arena, page->actions[i], NULL,
                                          lines_beyond_summary(request->arena, page->actions[i])));
    const DeskToken *caller = request->caller;
    return desk_reply(request, 200,
                      json_pack("{so so so so}", "approvals", approvals, "next",
                                lw_json_text(page->next), "limits",
                                lw_allowances_json(caller->limits, caller->n_limits), "used",
                                lw_allowances_json(page->used, page->n_used)));
}

static bool decide(struct desk_request *request, ActionState state)
{
    const char *note = "";
    if (!lw_field_text(&request->call, request->json, "note", &note))
        return false;
    const StaffAction *record = settle(request, request->parameter, state, note);
    return record != NULL && carry_out(request, record, record->note);
}

bool api_approve(struct desk_request *request)
{
    return decide(request, ACTION_STATE_APPROVED);
}

bool api_reject(struct desk_request *request)
{
    return decide(request, ACTION_STATE_REJECTED);
}
