/* One request for each of several players. */
#include "operations/players/many.h"

#include "proto/mailbox.h"

bool lw_players_find(struct lw_call *call, struct lw_names typed, struct lw_map *players)
{
    struct lw_request *look_ups = NULL;
    size_t count = 0;
    const char **uuids = LW_ALLOC(call->arena, const char *, typed.count), *name;
    for (size_t i = 0; i < typed.count; i++) {
        if (!lw_player_parse(call, typed.items[i], &uuids[i], &name))
            return false;
        if (name != NULL)
            LW_APPEND(call->arena, look_ups, count, lw_player_look_up(call->arena, typed.items[i]));
    }
    if (!lw_ask_all(call, look_ups, count))
        return false;
    *players = (struct lw_map){0};
    for (size_t i = 0, next = 0; i < typed.count; i++) {
        if (uuids[i] == NULL && !lw_player_found(call, &look_ups[next++], &uuids[i]))
            return false;
        lw_map_put(call->arena, players, uuids[i], typed.items[i]);
    }
    return true;
}

static struct lw_request *ask_each(struct lw_call *call, const struct lw_map *players,
                                   const void *body, bool dry_run)
{
    struct lw_request *requests = LW_ALLOC(call->arena, struct lw_request, players->count);
    for (size_t i = 0; i < players->count; i++)
        requests[i] = (struct lw_request){.subject = players->entries[i].key,
                                          .body = body,
                                          .request_id = lw_call_request_id(call),
                                          .dry_run = dry_run};
    return lw_ask_all(call, requests, players->count) ? requests : NULL;
}

struct lw_request *lw_ask_each(struct lw_call *call, const struct lw_map *players, const void *body)
{
    return ask_each(call, players, body, false);
}

static bool refuse(struct lw_call *call, const struct lw_request *request, const char *typed,
                   const char *consequence)
{
    const Refusal *refusal = request->header->refusal;
    lw_fail(call, LW_FAIL_REFUSED, "Refused (%s) for %s, %s: %s", refusal->code, typed, consequence,
            refusal->message);
    call->failure.refusal = refusal;
    return false;
}

bool lw_grant_check_each(struct lw_call *call, const struct lw_map *players, const void *body,
                         size_t *paid_before)
{
    *paid_before = 0;
    const struct lw_request *checks = ask_each(call, players, body, true);
    for (size_t i = 0; checks != NULL && i < players->count; i++) {
        *paid_before += checks[i].header->repeated ? 1 : 0;
        /* TOO_OLD comes from a worker that knows no dry runs. */
        if (checks[i].header->refusal != NULL && !lw_was_settled(&checks[i]) &&
            !lw_refused_as(&checks[i], "TOO_OLD"))
            return refuse(call, &checks[i], players->entries[i].value, "so nobody got anything");
    }
    return checks != NULL;
}

bool lw_grant_to_each(struct lw_call *call, const struct lw_map *players, const void *body,
                      size_t *paid_before)
{
    if (!lw_grant_check_each(call, players, body, paid_before))
        return false;
    if (call->dry_run)
        return true;
    const struct lw_request *grants = lw_ask_each(call, players, body);
    for (size_t i = 0; grants != NULL && i < players->count; i++)
        if (grants[i].header->refusal != NULL && !lw_was_settled(&grants[i]))
            return refuse(call, &grants[i], players->entries[i].value, "though others were paid");
    return grants != NULL;
}

bool lw_player_names(struct lw_call *call, struct lw_names players, const char ***names)
{
    ListMailbox *list = LW_NEW(call->arena, ListMailbox);
    list->limit = 1;
    struct lw_request *requests = LW_ALLOC(call->arena, struct lw_request, players.count);
    for (size_t i = 0; i < players.count; i++)
        requests[i] =
            (struct lw_request){.subject = players.items[i], .body = list, .fresh_id = true};
    bool answered = lw_ask_all(call, requests, players.count);
    *names = LW_ALLOC(call->arena, const char *, players.count);
    for (size_t i = 0; i < players.count; i++) {
        const MailboxPage *page = requests[i].result;
        (*names)[i] = page != NULL ? page->name : "";
    }
    return answered;
}
