/*
 * The audit log as the desk's pages show it. Each view is answered from the index, so its cost
 * follows the size of the answer and not the length of the log.
 *
 * Each function returns a JSON object that the caller owns, or NULL after setting the error. Any
 * thread may call it. Times are ISO 8601 text in UTC. Amounts are numbers in whole units, so
 * fragments may have decimals. All text may come from players, and must be escaped in a page.
 * A player who was erased appears in no view, apart from what they have done since.
 */
#pragma once

#include <jansson.h>

#include "audit/log.h"

/*
 * Looks for a name or its first three letters or more, a UUID with or without dashes, an item's
 * serial, or the id of an order, request, case or delivery. The latest 20 hits come, exact first.
 *
 *     {"hits": [{"kind": "player|order|request|case|delivery|serial|encounter", "id",
 *                "player": UUID or null, "name": text or null, "at", "sentence"}]}
 */
json_t *audit_view_search(struct audit_store *store, const char *text, struct lw_error *error);

struct audit_timeline_request {
    /* It needs a store, and a player, an actor or a crate. Its other filters apply too. */
    struct audit_query query;
    const char *item;   /* Only the story of the player's items that have this in their name. */
    const char *cursor; /* NULL, or the "next" of the page before. */
    size_t limit;       /* 0 means 50, and 500 is the most. */
};

/* Returns a sentence that says what is wrong with the request, or NULL if nothing is. */
const char *audit_timeline_fault(const struct audit_timeline_request *request);

/*
 * One page, newest first. Where filters match rarely, a page may be short and still have a "next".
 *
 *     {"player", "name", "next": cursor or null,
 *      "events": [{"at", "sentence", "worker", "command", "outcome", "refusal", "subject", "name",
 *                  "request_id", "order_id", "actor", "realm", "server", "trace", "undo"}]}
 *
 * "trace" is the id to trace the event by, and "undo" the id that undoes it. Either may be null.
 */
json_t *audit_view_timeline(const struct audit_timeline_request *request, struct lw_error *error);

/*
 * What led to an id and what came of it, oldest first. An unknown id has no events.
 *
 *     {"id", "total", "events": [as in a timeline],
 *      "deliveries", "cases", "items": [{"id", "state", "detail", "since"}]}
 */
json_t *audit_view_trace(struct audit_store *store, const char *id, struct lw_error *error);

/* Sources and sinks are kept by the hour and all else by the day, so the period is rounded out. */
struct audit_period {
    int64_t from_ms;   /* 0 means 7 days before the end. */
    int64_t to_ms;     /* 0 means now. */
    const char *realm; /* NULL means all. */
};

/*
 *     {"from", "to", "bucket_ms",
 *      "currencies": [{"name": "coins", "keys/vote" or "fragments@skyblock", "in", "out",
 *                      "series": [{"at", "in", "out"}], "reasons": [{"reason", "in", "out"}],
 *                      "top_earners": [{"player", "name", "earned", "by_play"}]}],
 *      "odds": [{"worker", "purpose", "throws", "implausible",
 *                "outcomes": [{"label", "hits", "published", "observed", "low", "high",
 *                              "implausible"}]}]}
 *
 * Chances are from 0 to 1. Fair dice stay between "low" and "high" at least 95 times in 100.
 */
json_t *audit_view_economy(struct audit_store *store, struct audit_period period,
                           struct lw_error *error);

/*
 *     {"from", "to", "players": [{"kind": "earning_rate|luck|transfer_ring|repeated_serial",
 *                                 "player", "name", "why", "trace": id or null,
 *                                 "others": [{"player", "name"}]}]}
 */
json_t *audit_view_outliers(struct audit_store *store, struct audit_period period,
                            struct lw_error *error);

/* Refreshes the index, and describes it: {"file", "events", "bytes"}. The listener may be NULL. */
json_t *audit_view_index(struct audit_store *store, const struct audit_listener *listener,
                         struct lw_error *error);
