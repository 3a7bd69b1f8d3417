/* What every worker holds for one player, asked for all at once. */
#include "operations/players/overview.h"

#include "operations/mailbox/cases.h"
#include "operations/mailbox/deliveries.h"
#include "operations/player.h"
#include "operations/realms/policy.h"

enum {
    PAGE_DELIVERIES = 1000,
};

/* Moves the call's failure to the overview's problems. */
static void note_failure(struct lw_call *call, struct lw_overview *overview)
{
    struct lw_names *problems = &overview->problems;
    if (!lw_names_have(*problems, call->failure.message))
        LW_APPEND(call->arena, problems->items, problems->count, call->failure.message);
    call->failure = (struct lw_failure){0};
}

/* A request that is refused or unanswered loses its result. */
static void check(struct lw_call *call, struct lw_overview *overview, struct lw_request *request)
{
    if (request->header != NULL && request->header->refusal == NULL)
        return;
    if (request->header == NULL)
        lw_fail(call, LW_FAIL_UNAVAILABLE, "%s", request->failure);
    else
        lw_fail(call, LW_FAIL_REFUSED, "The %s worker refused: %s", request->worker,
                request->header->refusal->message);
    note_failure(call, overview);
    request->result = NULL;
}

static struct lw_request *queries_in(struct lw_arena *arena, struct lw_overview *overview,
                                     const char *realm, size_t query_count)
{
    for (size_t i = 0; i < overview->realm_count; i++)
        if (lw_text_equal(overview->realms[i].name, realm))
            return overview->realms[i].queries;
    struct lw_request *queries = LW_ALLOC(arena, struct lw_request, query_count);
    LW_APPEND(arena, overview->realms, overview->realm_count, {realm, queries});
    return queries;
}

static void ask_in_each_realm(struct lw_call *call, struct lw_overview *overview,
                              struct lw_overview_request request, size_t at)
{
    const struct lw_request *refused = &request.queries[at];
    struct lw_realm_policy policy;
    if (!lw_realm_policy_of(call, refused->worker, &policy)) {
        note_failure(call, overview);
        return;
    }
    struct lw_request *asked = LW_ALLOC(call->arena, struct lw_request, policy.realms.count);
    for (size_t i = 0; i < policy.realms.count; i++)
        asked[i] = (struct lw_request){refused->worker, refused->subject, refused->body,
                                       .realm = policy.realms.items[i], .fresh_id = true};
    (void)lw_ask_all(call, asked, policy.realms.count);
    for (size_t i = 0; i < policy.realms.count; i++) {
        check(call, overview, &asked[i]);
        queries_in(call->arena, overview, asked[i].realm, request.query_count)[at] = asked[i];
    }
}

/* The first pages nearly always hold everything. */
static void read_further_pages(struct lw_call *call, bool all_deliveries,
                               struct lw_overview *overview)
{
    if (overview->mailbox != NULL && *overview->mailbox->next != '\0' && all_deliveries &&
        (overview->mailbox = lw_deliveries_list(call, overview->player, "", SIZE_MAX)) == NULL)
        note_failure(call, overview);
    if (overview->cases != NULL && *overview->cases->next != '\0' &&
        (overview->cases = lw_cases_list(call, overview->player, false)) == NULL)
        note_failure(call, overview);
}

bool lw_player_overview(struct lw_call *call, struct lw_overview_request request,
                        struct lw_overview *overview)
{
    struct lw_arena *arena = call->arena;
    *overview = (struct lw_overview){.debts = *LW_NEW(arena, DebtPage)};
    if (!lw_player_find(call, request.player, &overview->player))
        return false;
    ListMailbox *deliveries = LW_NEW(arena, ListMailbox);
    deliveries->limit = PAGE_DELIVERIES;
    ListCases *cases = LW_NEW(arena, ListCases);
    cases->of_subject = true;

    struct lw_request *asked = NULL;
    size_t count = 0;
    for (size_t i = 0; i < request.query_count; i++)
        LW_APPEND(arena, asked, count, request.queries[i]);
    for (const struct lw_worker *const *worker = call->session->workers; *worker != NULL; worker++)
        if (lw_worker_has_currency(*worker))
            LW_APPEND(arena, asked, count,
                      {(*worker)->contract->name, .body = LW_NEW(arena, ListDebts)});
    size_t debts_end = count;
    LW_APPEND(arena, asked, count, {.body = deliveries});
    LW_APPEND(arena, asked, count, {.body = cases});
    for (size_t i = 0; i < count; i++) {
        asked[i].subject = overview->player;
        asked[i].fresh_id = true;
    }
    if (!lw_ask_all(call, asked, count) && call->failure.kind == LW_FAIL_BAD_INPUT)
        return false;

    for (size_t i = 0; i < count; i++)
        if (!lw_refused_as(&asked[i], "NO_REALM"))
            check(call, overview, &asked[i]);
    for (size_t i = 0; i < request.query_count; i++) {
        request.queries[i] = asked[i];
        if (lw_refused_as(&asked[i], "NO_REALM"))
            ask_in_each_realm(call, overview, request, i);
    }
    for (size_t i = request.query_count; i < debts_end; i++) {
        const DebtPage *page = asked[i].result;
        for (size_t j = 0; page != NULL && j < page->n_debts; j++)
            LW_APPEND(arena, overview->debts.debts, overview->debts.n_debts, page->debts[j]);
    }
    overview->mailbox = asked[debts_end].result;
    overview->cases = asked[debts_end + 1].result;
    read_further_pages(call, request.all_deliveries, overview);
    return true;
}
