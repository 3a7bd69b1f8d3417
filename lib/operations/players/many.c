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

bool lw_grant_accepted(struct lw_call *call, const struct lw_request *grant, const char *player,
                       bool is_check)
{
    const Refusal *refusal = grant->header->refusal;
    /* A worker that knows no dry runs answers one with TOO_OLD. */
    if (refusal == NULL || lw_was_settled(grant) || (is_check && lw_refused_as(grant, "TOO_OLD")))
        return true;
    lw_fail(call, LW_FAIL_REFUSED, "Refused (%s) for %s, %s: %s", refusal->code, player,
            is_check ? "so nobody got anything" : "though others were paid", refusal->message);
    call->failure.refusal = lw_message_clone(call->arena, refusal);
    return false;
}

static bool grant_each(struct lw_call *call, const struct lw_map *players, const void *body,
                       bool is_check, size_t *paid_before)
{
    *paid_before = 0;
    const struct lw_request *grants = ask_each(call, players, body, is_check);
    for (size_t i = 0; grants != NULL && i < players->count; i++) {
        *paid_before += grants[i].header->repeated ? 1 : 0;
        if (!lw_grant_accepted(call, &grants[i], players->entries[i].value, is_check))
            return false;
    }
    return grants != NULL;
}

bool lw_grant_check_each(struct lw_call *call, const struct lw_map *players, const void *body,
                         size_t *paid_before)
{
    return grant_each(call, players, body, true, paid_before);
}

bool lw_grant_to_each(struct lw_call *call, const struct lw_map *players, const void *body,
                      size_t *paid_before)
{
    return grant_each(call, players, body, true, paid_before) &&
           (call->dry_run || grant_each(call, players, body, false, paid_before));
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
