/* Redis and Valkey servers that a test sets up for itself. */
#pragma once

#include "tests/integration/harness/harness.h"

#define REDIS_PROGRAM "redis-server"
#define VALKEY_PROGRAM "tests/integration/valkey"

/* The path of a file in the cluster's config folder. */
const char *config_path(struct cluster *cluster, const char *name);

const char *address_of(struct cluster *cluster, const struct child *server);

/* `port_key` is "port" or "tls-port". If the settings start with "sentinel", it is a Sentinel. */
struct child *start_server(struct cluster *cluster, const char *program, const char *port_key,
                           const char *settings);

/* The manual's line for the ACL user, with this password and the cluster's prefix. */
const char *acl_user_from_manual(struct cluster *cluster, const char *password);

/* Waits until the worker gives this reason for not being ready. */
void await_reason(struct child *worker, const char *reason);
