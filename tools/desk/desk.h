/*
 * The desk: an HTTP API and staff pages on top of lib/operations. The way of a request:
 *
 *     server.c    libmicrohttpd: TLS, size limits, one thread for each connection
 *     dispatch.c  the Host check, the route, the caller and their role, the rate limit
 *     routes.c    the table of endpoints
 *     api_*.c     one function for each endpoint
 *
 * It stores nothing. Orders, tokens, sessions and approvals are rows of the mailbox worker.
 */
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "base/json.h"
#include "base/log.h"
#include "base/map.h"
#include "operations/fields.h"
#include "operations/tokens.h"

enum {
    DESK_BODY_MAX_BYTES = 256 * 1024,
    DESK_TIMEOUT_MS = 10 * 1000,       /* How long a worker may stay silent. */
    DESK_GLANCE_TIMEOUT_MS = 5 * 1000, /* The same for a page that can do without a worker. */
};

/* Shared by all threads. Each part has its own lock. */
struct desk {
    const struct lw_settings *settings;
    const struct lw_desk_settings *options;
    struct lw_session *session;
    struct lw_health *health;
    struct desk_network *network;
    struct desk_credentials *credentials;
    struct desk_limiter *limiter;
    struct desk_metrics *metrics;
    const char *tebex_secret; /* NULL if Tebex is not set up. */

    pthread_mutex_t odds_lock;
    json_t *odds; /* The public odds as they were last read, or NULL. */
    int64_t odds_fresh_until_ms;
};

struct desk_response {
    unsigned status;
    const char *type;
    struct lw_bytes body;
    FILE *file; /* In place of the body. The server closes it. */
    struct lw_token *headers;
    size_t header_count;
};

/* Everything in it lasts until the response has been queued. */
struct desk_request {
    struct desk *desk;
    struct lw_arena *arena;

    const char *method;
    const char *path;      /* Not yet percent-decoded. */
    const char *client;    /* The sender's address. */
    struct lw_map headers; /* By their names in lower case. */
    struct lw_map query;   /* Not yet percent-decoded. */
    const char *cookie;    /* The session cookie's value, or NULL. */
    struct lw_bytes body;

    const struct desk_route *route;
    const char *parameter; /* What the {part} of the route's path matched. */
    json_t *json;          /* The query of a GET as an object of texts, or else the body. */
    const DeskToken *caller;
    bool in_session;     /* The caller came with the cookie, and not with a token. */
    struct lw_call call; /* In the caller's name. */
    size_t bad_line;     /* Goes into the answer if the call fails. */

    struct desk_response response;
};

/* An endpoint. If it returns false with no response, the call's failure becomes the response. */
typedef bool desk_handler(struct desk_request *request);

/* Always leaves a response. */
void desk_dispatch(struct desk_request *request);

/* reply.c */

/* Takes the reference, and returns true. */
bool desk_reply(struct desk_request *request, unsigned status, json_t *json);

/* Both answer with {"error": {"code", "message"}}, and return false. */
bool desk_refuse(struct desk_request *request, unsigned status, const char *code,
                 const char *format, ...) LW_PRINTF(4, 5);
bool desk_reply_failure(struct desk_request *request);

/* Answers 200 with the JSON, or 503 with the error if the JSON is NULL. */
bool desk_reply_view(struct desk_request *request, json_t *json, const struct lw_error *error);

/* The value must be the desk's own text, never a sender's. */
void desk_add_header(struct desk_request *request, const char *name, const char *value);

/* "" if the request has no such header. */
const char *desk_header(const struct desk_request *request, const char *name);
