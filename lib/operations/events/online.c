/* Asks the mailbox about its claims. */
#include "operations/events/online.h"

#include "base/clock.h"
#include "game/name.h"

enum {
    POLL_MS = 20
};

static const char *realm_of(const struct lw_call *call)
{
    return call->realm != NULL ? call->realm : "";
}

bool lw_online_list(struct lw_call *call, struct lw_online *online)
{
    *online = (struct lw_online){0};
    const char *realm = realm_of(call);
    ListOnline *query = LW_NEW(call->arena, ListOnline);
    do {
        const OnlinePage *page = lw_query(call, LW_ONLINE_SUBJECT, query);
        if (page == NULL)
            return false;
        if (page->partial)
            return lw_fail(call, LW_FAIL_UNAVAILABLE,
                           "A mailbox partition is being restored. Try again in a moment.");
        for (size_t i = 0; i < page->n_players; i++)
            if (realm[0] == '\0' || lw_text_equal_any_case(realm, page->players[i]->realm))
                LW_APPEND(call->arena, online->players, online->count, page->players[i]);
        query->after = page->next;
    } while (query->after[0] != '\0');
    return true;
}

/*
 * A grant that its worker refuses would open a case for every player, so it is tried first. With no
 * realm, each player is paid in their own, so a separate ledger is no obstacle.
 */
static bool could_be_paid(struct lw_call *call, const void *grant)
{
    struct lw_request trial = {
        .subject = LW_NOBODY, .body = grant, .fresh_id = true, .dry_run = true};
    return lw_ask_all(call, &trial, 1) &&
           (trial.header->refusal == NULL || lw_refused_as(&trial, "NO_REALM") ||
            lw_fail_refused(call, trial.header->refusal));
}

static bool wait_for_partitions(struct lw_call *call, const OnlineGift *gift, size_t *players)
{
    GetOnlineGift *query = LW_NEW(call->arena, GetOnlineGift);
    query->gift_id = gift->gift_id;
    int64_t deadline_ms = lw_clock_monotonic_ms() +
                          (call->timeout_ms > 0 ? call->timeout_ms : LW_CALL_TIMEOUT_DEFAULT_MS);
    while ((gift = lw_query(call, LW_ONLINE_SUBJECT, query)) != NULL) {
        *players = gift->players;
        if (gift->partitions_left == 0)
            return true;
        if (lw_clock_left_ms(deadline_ms) == 0)
            return lw_fail(call, LW_FAIL_TIMED_OUT,
                           "The gift has reached %zu players, and will reach the rest when the "
                           "mailbox's partitions are served. Repeat the request id to see how far "
                           "it is.",
                           *players);
        lw_clock_sleep_ms(POLL_MS);
    }
    return false;
}

bool lw_online_give(struct lw_call *call, const void *grant, struct lw_request *request,
                    size_t *players)
{
    GiveToOnline *give = LW_NEW(call->arena, GiveToOnline);
    give->realm = LW_BORROW(realm_of(call));
    lw_message_set_body(give, grant);
    *request = (struct lw_request){.subject = LW_ONLINE_SUBJECT, .body = give};
    *players = 0;
    if (!could_be_paid(call, grant) || !lw_ask(call, request))
        return false;
    if (!call->dry_run || request->header->repeated)
        return wait_for_partitions(call, request->result, players);
    struct lw_online online;
    bool listed = lw_online_list(call, &online);
    *players = online.count;
    return listed;
}

bool lw_online_release(struct lw_call *call, const char *server, struct lw_request *request)
{
    ReleaseServer *release = LW_NEW(call->arena, ReleaseServer);
    release->server_id = LW_BORROW(server);
    *request = (struct lw_request){.subject = LW_ONLINE_SUBJECT, .body = release};
    if (server[0] == '\0')
        return lw_fail(call, LW_FAIL_BAD_INPUT, "The server's id is empty.");
    return lw_ask(call, request);
}
