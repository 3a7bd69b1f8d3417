/* A player's page, and cases. */
#include "audit/event.h"
#include "audit/views.h"
#include "game/player.h"
#include "game/workers.h"
#include "operations/mailbox/advice.h"
#include "operations/mailbox/cases.h"
#include "operations/players/many.h"
#include "operations/players/overview.h"
#include "operations/workers.h"
#include "tools/desk/routes.h"

static json_t *goods_json(struct lw_arena *arena, Good *const *goods, size_t count)
{
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, lw_json_string(event_good_text(arena, goods[i])));
    return json;
}

static json_t *case_json(struct lw_arena *arena, const Case *open, const char *name)
{
    struct lw_case_advice advice = lw_case_advice(open);
    const Refusal *cause = open->cause != NULL ? open->cause : LW_NEW(arena, Refusal);
    return json_pack(
        "{ss ss ss so so so so so s{ss ss} s{ss? ss}}", "id", open->case_id, "kind",
        lw_enum_word(arena, &case_kind__descriptor, open->kind), "subject", open->subject, "player",
        lw_json_text(lw_player_is_id(open->subject) ? open->subject : NULL), "name",
        lw_json_text(name), "realm", lw_json_text(open->realm), "server",
        lw_json_text(open->server_id), "opened_at", lw_json_time(arena, open->opened_at_ms),
        "cause", "code", cause->code, "message", cause->message, "suggestion", "resolution",
        advice.resolution != CASE_RESOLUTION_UNSPECIFIED
            ? lw_enum_word(arena, &case_resolution__descriptor, advice.resolution)
            : NULL,
        "why", advice.why);
}

static json_t *balance_json(const char *ledger, const char *id, const char *realm, int64_t amount)
{
    return json_pack("{ss so so so}", "ledger", ledger, "id", lw_json_text(id), "realm",
                     lw_json_text(realm), "amount", lw_json_amount(amount, lw_ledger_unit(ledger)));
}

/* Counters such as a crate's openings are balances too, but nothing that a player holds. */
static void add_holdings(json_t *holdings, const BalanceList *list)
{
    for (size_t i = 0; list != NULL && i < list->n_balances; i++) {
        const Balance *each = list->balances[i];
        if (lw_ledger_is_currency(each->ledger) || lw_text_equal(each->ledger, "skill"))
            json_array_append_new(holdings,
                                  balance_json(each->ledger, each->id, each->realm, each->amount));
    }
}

static void add_mailbox(struct lw_arena *arena, json_t *json, const MailboxPage *mailbox)
{
    json_object_set_new(json, "name", lw_json_text(mailbox->name));
    if (mailbox->server_id[0] != '\0')
        json_object_set_new(json, "online",
                            json_pack("{ss so}", "server", mailbox->server_id, "realm",
                                      lw_json_text(mailbox->realm)));
    for (size_t i = 0; i < mailbox->n_deliveries; i++) {
        const Delivery *each = mailbox->deliveries[i];
        json_array_append_new(
            json_object_get(json, "deliveries"),
            json_pack(
                "{ss ss so so so so so}", "id", each->delivery_id, "state",
                lw_enum_word(arena, &delivery_state__descriptor, each->state), "realm",
                lw_json_text(each->realm), "goods", goods_json(arena, each->goods, each->n_goods),
                "reason", lw_json_text(each->reason), "since",
                lw_json_time(arena, each->deposited_at_ms), "case", lw_json_text(each->case_id)));
    }
    if (mailbox->next[0] != '\0')
        json_array_append_new(json_object_get(json, "problems"),
                              json_string("More deliveries wait than are shown."));
}

bool api_player(struct desk_request *request)
{
    struct lw_arena *arena = request->arena;
    struct lw_overview_request asked = {.player = request->parameter};
    for (const struct lw_worker *const *worker = lw_workers; *worker != NULL; worker++)
        if ((*worker)->ledger_count > 0)
            LW_APPEND(arena, asked.queries, asked.query_count,
                      {(*worker)->contract->name, .body = LW_NEW(arena, ListBalances)});
    struct lw_overview overview;
    request->call.timeout_ms = DESK_GLANCE_TIMEOUT_MS;
    if (!lw_player_overview(&request->call, asked, &overview))
        return false;
    json_t *json = json_pack("{ss sn sn s[] s[] s[] s[] so}", "player", overview.player, "name",
                             "online", "holdings", "debts", "deliveries", "cases", "problems",
                             lw_json_texts(overview.problems));
    for (size_t i = 0; i < asked.query_count; i++)
        add_holdings(json_object_get(json, "holdings"), asked.queries[i].result);
    for (size_t i = 0; i < overview.debts.n_debts; i++) {
        const Debt *debt = overview.debts.debts[i];
        json_array_append_new(json_object_get(json, "debts"),
                              balance_json(debt->ledger, debt->id, debt->realm, debt->amount));
    }
    if (overview.mailbox != NULL)
        add_mailbox(arena, json, overview.mailbox);
    for (size_t i = 0; overview.cases != NULL && i < overview.cases->n_cases; i++)
        json_array_append_new(json_object_get(json, "cases"),
                              case_json(arena, overview.cases->cases[i],
                                        overview.mailbox != NULL ? overview.mailbox->name : NULL));
    return desk_reply(request, 200, json);
}

/* A name that cannot be read is left empty. */
static json_t *cases_json(struct lw_call *call, const Case *const *cases, size_t count)
{
    struct lw_names players = {LW_ALLOC(call->arena, const char *, count), count};
    const char **names;
    for (size_t i = 0; i < count; i++)
        players.items[i] = lw_player_is_id(cases[i]->subject) ? cases[i]->subject : LW_NOBODY;
    (void)lw_player_names(call, players, &names);
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, case_json(call->arena, cases[i], names[i]));
    return json;
}

bool api_cases(struct desk_request *request)
{
    const char *cursor = "";
    if (!lw_field_text(&request->call, request->json, "cursor", &cursor))
        return false;
    ListCases *list = LW_NEW(request->arena, ListCases);
    list->after = LW_BORROW(cursor);
    const CasePage *page = lw_query(&request->call, "cases", list);
    return page != NULL &&
           desk_reply(request, 200,
                      json_pack("{so so sb}", "cases",
                                cases_json(&request->call, (const Case *const *)page->cases,
                                           page->n_cases),
                                "next", lw_json_text(page->next), "partial", page->partial));
}

bool api_case(struct desk_request *request)
{
    const Case *open = lw_case_get(&request->call, request->parameter);
    if (open == NULL)
        return false;
    struct lw_error error;
    json_t *trace = audit_view_trace(request->desk->session->audit, open->case_id, &error);
    if (trace == NULL)
        return lw_fail_unavailable(&request->call, &error);
    json_t *cases = cases_json(&request->call, &open, 1);
    desk_reply(request, 200,
               json_pack("{sO so sO}", "case", json_array_get(cases, 0), "goods",
                         goods_json(request->arena, open->goods, open->n_goods), "evidence",
                         json_object_get(trace, "events")));
    json_decref(trace);
    json_decref(cases);
    return true;
}
