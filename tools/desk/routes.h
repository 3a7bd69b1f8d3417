/* The table of endpoints. openapi.yaml describes the same ones, and a test compares the two. */
#pragma once

#include "tools/desk/desk.h"

/* How a route differs from the usual. */
enum {
    DESK_FOR_SHOPS = 1 << 0, /* It has the higher rate limit. */
    DESK_RAW_BODY = 1 << 1,  /* The handler parses the body, once it has checked its signature. */
    /*
     * While the mailbox is down, the route still answers a caller whom the mailbox confirmed
     * earlier.
     */
    DESK_IN_OUTAGE = 1 << 2,
};

struct desk_route {
    const char *method;
    const char *path; /* At most one part is a {parameter}. */
    unsigned roles;   /* 0 means that it needs no token. */
    desk_handler *handle;
    const char *fields; /* Of the query or the body, with spaces between. NULL leaves it open. */
    unsigned flags;
};

/* Ends with a NULL method. */
extern const struct desk_route desk_routes[];

/*
 * Finds the route, and decodes its parameter. Returns NULL if there is none. Then *allowed lists
 * the methods that the path does have, and may be empty.
 */
const struct desk_route *desk_route_find(struct lw_arena *arena, const char *method,
                                         const char *path, const char **parameter,
                                         const char **allowed);

/* Undoes percent-encoding. Returns NULL unless the result is UTF-8 without NUL. */
char *desk_url_decode(struct lw_arena *arena, const char *text, size_t size);

desk_handler api_sign_in, api_session, api_sign_out;             /* api_session.c */
desk_handler api_place_order, api_get_order, api_refund_order;   /* api_orders.c */
desk_handler api_tebex;                                          /* api_tebex.c */
desk_handler api_player, api_cases, api_case;                    /* api_players.c */
desk_handler api_action, api_approvals, api_approve, api_reject; /* api_actions.c */
desk_handler api_events, api_odds;                               /* api_events.c */
desk_handler api_search, api_trace, api_timeline, api_economy, api_outliers, api_balances,
    api_export;                                /* api_audit.c */
desk_handler api_health;                       /* api_health.c */
desk_handler api_ready, api_openapi, api_file; /* api_files.c */
