/* A test as a game server: commands into a cluster, and all that comes out of it. */
#pragma once

#include "base/topic.h"
#include "tests/integration/harness/cluster.h"
#include "tests/support/testbed.h"

/* A command that was sent. */
struct ticket {
    const struct lw_contract *worker;
    const Header *header;
    struct lw_bytes value;
};

/*
 * These take the fields of the testbed's `struct ask`, and give its `struct answer`, so REPLY,
 * assert_applied and assert_refused serve here too. The worker is the one that takes the body.
 */
#define CALL(cluster, ...) cluster_answer((cluster), POST((cluster), __VA_ARGS__))
#define POST(cluster, ...) \
    cluster_post((cluster), cluster_pack((cluster), (struct ask){.body = __VA_ARGS__}))

struct ticket cluster_pack(struct cluster *cluster, struct ask ask);       /* It sends nothing. */
struct ticket cluster_post(struct cluster *cluster, struct ticket ticket); /* Again, if it was. */

/* Waits for a result of that command that no earlier call has returned. */
struct answer cluster_answer(struct cluster *cluster, struct ticket ticket);

/* Waits for a result for that server, with no request id and a body of that type, likewise. */
#define AWAIT_NOTICE(cluster, worker, server, Type) \
    cluster_notice((cluster), (worker), (server), LW_DESCRIPTOR(Type))
struct answer cluster_notice(struct cluster *cluster, const char *worker, const char *server,
                             const ProtobufCMessageDescriptor *type);

/* Any record, to any topic. A partition of -1 is the key's. */
void cluster_append(struct cluster *cluster, const char *worker, enum lw_topic_kind kind,
                    int32_t partition, struct lw_bytes key, struct lw_bytes value);

/* Waits until Kafka has all that was sent. */
void cluster_flush(struct cluster *cluster);

/* All that is committed by now, in each partition's order. Each call reads the topic afresh. */
AuditEvent **cluster_audit(struct cluster *cluster, const char *worker, size_t *count);
CommandEnvelope **cluster_commands(struct cluster *cluster, const char *worker, size_t *count);
DeadLetter **cluster_dead_letters(struct cluster *cluster, size_t *count);
ResultEnvelope **cluster_results(struct cluster *cluster, const char *worker, size_t *count);

/* The UUID of the n-th player, for a test that needs many. PLAYER is 1. */
const char *cluster_player(struct cluster *cluster, size_t n);

/* Closes the connections. The next use opens them again, and goes on where they were. */
void traffic_disconnect(struct cluster *cluster);
