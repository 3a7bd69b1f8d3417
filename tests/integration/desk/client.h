/*
 * A real desk on a test's cluster, and requests to it. Every answer is held to the OpenAPI file.
 *
 *     struct web *desk = web_start(cluster);
 *     const char *shop = web_token(cluster, "webshop", "shop");
 *     json_t *placed = EXPECT(201, desk, "POST /v1/orders", shop, "{'id': 'a', ...}");
 */
#pragma once

#include "tests/integration/harness/harness.h"

struct web {
    struct cluster *cluster;
    struct child *child;
    const char *url;
    const char *authority; /* For TLS: the file of the certificate's authority. */
};

struct web_request {
    const char *line;  /* "GET /v1/search?q=a" */
    const char *token; /* Optional. */
    const char *body;  /* Optional. Each ' in it is sent as ". */
    const char *headers[3];
};

/* In the cluster's arena. */
struct web_answer {
    long status; /* 0 if nothing answered. */
    const char *head;
    const char *body;
    json_t *json; /* NULL if the body is not JSON. */
};

/* Starts one more desk, and waits until it is ready. The mailbox must run. */
struct web *web_start(struct cluster *cluster);

/* Makes a token with the CLI, and returns it. */
const char *web_token(struct cluster *cluster, const char *name, const char *role);

/* The body as it is sent. */
const char *web_quoted(struct cluster *cluster, const char *body);

#define SEND(web, ...) web_send((web), (struct web_request){.line = __VA_ARGS__})
struct web_answer web_send(struct web *web, struct web_request request);

/* Returns the JSON. It sends again after a 429 or a 503, and fails the test on another status. */
#define EXPECT(status, web, ...) \
    web_expect((web), (status), (struct web_request){.line = __VA_ARGS__})
json_t *web_expect(struct web *web, long status, struct web_request request);

/* The value at a path such as "parts.0.actor". A text comes as it is, and all else as JSON. */
const char *web_at(struct cluster *cluster, const json_t *json, const char *path);

/* The sum of a player's movements in one ledger, by that worker's audit log. */
int64_t web_balance(struct cluster *cluster, const char *worker, const char *player,
                    const char *ledger);
