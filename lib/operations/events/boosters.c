/* Sends each booster command to the worker and the subject that keep the booster. */
#include "operations/events/boosters.h"

#include <stdlib.h>

#include "base/checked.h"
#include "game/player.h"
#include "operations/workers.h"

bool lw_booster_start(struct lw_call *call, const char *player, const StartBooster *start,
                      struct lw_request *request)
{
    const struct lw_contract *contract = lw_booster_contract(start->target);
    *request = (struct lw_request){.subject = LW_BOOSTERS_SUBJECT, .body = start};
    if (contract == NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "A booster multiplies fragments, coins, scrap or rare.");
    request->worker = contract->name;
    if (player != NULL)
        return lw_grant(call, player, request);
    return lw_ask(call, request);
}

bool lw_booster_end(struct lw_call *call, const char *id, const Booster **ended)
{
    *ended = NULL;
    size_t count;
    char **parts = lw_text_split(call->arena, id, ':', &count);
    const struct lw_worker *worker = lw_session_worker(call->session, parts[0]);
    if (count != 4 || worker == NULL || worker->boosts == BOOST_TARGET_UNSPECIFIED ||
        !(lw_text_equal(parts[1], LW_BOOSTERS_SUBJECT) || lw_player_is_id(parts[1])))
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "'%s' is not a booster's id. An id looks like fragments:network:1:1.", id);
    EndBooster *end = LW_NEW(call->arena, EndBooster);
    end->booster_id = LW_BORROW(id);
    end->reason = lw_call_reason(call);
    struct lw_request request = {.worker = parts[0], .subject = parts[1], .body = end};
    if (!lw_ask(call, &request))
        return false;
    *ended = ((const BoosterList *)request.result)->changed;
    return true;
}

static int by_start(const void *first, const void *second)
{
    const Booster *a = *(Booster *const *)first, *b = *(Booster *const *)second;
    if (a->starts_at_ms != b->starts_at_ms)
        return a->starts_at_ms < b->starts_at_ms ? -1 : 1;
    return strcmp(a->id, b->id);
}

static void add_boosters(struct lw_call *call, const struct lw_request *answered,
                         struct lw_boosters *boosters)
{
    const BoosterList *list = answered->result;
    boosters->now_ms = LW_MAX(boosters->now_ms, answered->header->decided_at_ms);
    for (size_t i = 0; i < list->n_boosters; i++) {
        const char *realm = list->boosters[i]->realm;
        if (call->realm == NULL || call->realm[0] == '\0' || realm[0] == '\0' ||
            lw_text_equal_any_case(realm, call->realm))
            LW_APPEND(call->arena, boosters->items, boosters->count, list->boosters[i]);
    }
}

bool lw_boosters_list(struct lw_call *call, const char *player, struct lw_boosters *boosters)
{
    *boosters = (struct lw_boosters){0};
    const char *subject = LW_BOOSTERS_SUBJECT;
    if (player != NULL && !lw_player_find(call, player, &subject))
        return false;
    struct lw_request *requests = NULL;
    size_t count = 0;
    for (const struct lw_worker *const *worker = call->session->workers; *worker != NULL; worker++)
        if ((*worker)->boosts != BOOST_TARGET_UNSPECIFIED)
            LW_APPEND(call->arena, requests, count,
                      {.worker = (*worker)->contract->name,
                       .subject = subject,
                       .body = LW_NEW(call->arena, ListBoosters),
                       .fresh_id = true});
    bool answered = lw_ask_present(call, requests, count) && lw_all_applied(call, requests, count);
    for (size_t i = 0; i < count; i++)
        if (requests[i].result != NULL)
            add_boosters(call, &requests[i], boosters);
    if (boosters->count > 1)
        qsort(boosters->items, boosters->count, sizeof(Booster *), by_start);
    return answered;
}
