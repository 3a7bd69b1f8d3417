/*
 * Workers in one process, on the real engine and an in-memory store, with a clock that the test
 * moves. A command that one sends to another is decided at once, if that worker was started.
 *
 *     struct testbed *bed = testbed_open();
 *     testbed_file(bed, "crates/vote.yml", "...");
 *     testbed_start(bed, &crates_worker);
 *     GiveKeys *give = LW_NEW(&bed->arena, GiveKeys);
 *     ...
 *     assert_applied(ASK(bed, give));
 *     assert_refused(ASK(bed, reserve, .subject = OTHER_PLAYER, .server = "b"), "NO_KEY");
 *     testbed_close(bed);
 *
 * After every decision the bed checks that sequences and balances follow on, and that the goods
 * that came in went out.
 */
#pragma once

#include "base/message.h"
#include "decision/worker.h"
#include "files/report.h"
#include "proto/audit.h"
#include "tests/support/test.h"

#define PLAYER "00000000-0000-4000-8000-000000000001"
#define OTHER_PLAYER "00000000-0000-4000-8000-000000000002"

enum {
    TESTBED_PARTITIONS = 3
};

/* What is left NULL or 0 takes its default. */
struct ask {
    const void *body;
    const char *subject; /* PLAYER */
    const Stake *stake;
    const char *request_id; /* A new one. "" for none. */
    int64_t issued_at_ms;   /* Now. */
    const char *server;     /* "a", which is the reply address too. */
    const char *realm;
    const char *actor;
    const char *order_id;
    const char *reason;
    const char *spelling;
    bool dry_run;
    bool keep_receipt;
    int64_t called_off_from_ms;     /* Makes it the call-off of a request that was issued then. */
    const struct lw_worker *worker; /* The first started one that takes the body. */
};

struct answer {
    const char *server; /* The result's key. */
    const ResultHeader *header;
    const void *envelope; /* LW_BODY(answer.envelope, Type) */
};

struct sent_command {
    const char *worker;
    const Header *header;
    const void *envelope;
    struct lw_bytes record;
};

/* What the last ask, raw record or advance led to. It lasts until testbed_forget. */
struct outputs {
    struct answer *results; /* Notices too. */
    size_t result_count;
    AuditEvent **events;
    size_t event_count;
    struct sent_command *sent;
    size_t sent_count;
    DeadLetter **dead_letters;
    size_t dead_letter_count;
    /* What it cost. */
    size_t rows_read;
    size_t arena_bytes;
};

/* What a decision sees when it looks at another partition. */
enum testbed_view {
    TESTBED_CURRENT,
    TESTBED_BEHIND, /* Its indexes are empty. */
    TESTBED_RESTORING,
};

struct testbed {
    struct lw_arena arena; /* For the test's own messages. It lasts until the bed is closed. */
    int64_t now_ms;
    enum testbed_view other_partitions;
    struct outputs last;
    struct testbed_private *own;
};

struct testbed *testbed_open(void);
void testbed_close(struct testbed *bed);

/* Adds or replaces a file in the config folder. A subsystem with no file takes our defaults. */
void testbed_file(struct testbed *bed, const char *path, const char *text);

/* Takes the config from a folder on disk instead. */
void testbed_folder(struct testbed *bed, const char *path);

/* Loads the worker's config, or loads it again and keeps its rows. Returns what loading said. */
const struct lw_report *testbed_start(struct testbed *bed, const struct lw_worker *worker);

/* Makes the started workers' partitions like a new cluster's, which release 0.1.0 never served. */
void testbed_never_upgraded(struct testbed *bed);

/* As after a rebuild: every partition serves while its heads are still being indexed. */
void testbed_heads_pending(struct testbed *bed, bool pending);

/* Makes the dice differ from those of the default seed, 0. */
void testbed_seed(struct testbed *bed, uint64_t seed);

/* Adds a dice secret after the one that rolls. */
void testbed_add_secret(struct testbed *bed, uint64_t seed);

/* Sends the body to the started worker that takes it. Fails the test if no result comes. */
#define ASK(bed, ...) testbed_ask((bed), (struct ask){.body = __VA_ARGS__})
struct answer testbed_ask(struct testbed *bed, struct ask ask);

/* The same for a command whose result may come later or never. It is NULL if none came. */
const struct answer *testbed_send(struct testbed *bed, struct ask ask);

/* Appends any bytes, to the partition of the key. */
void testbed_raw(struct testbed *bed, const struct lw_worker *worker, const char *key,
                 struct lw_bytes value);

/* Moves the clock, and runs each wake-up that falls due, at its own time. */
void testbed_advance(struct testbed *bed, int64_t ms);

/* Frees all outputs so far. A long loop calls it now and then. */
void testbed_forget(struct testbed *bed);

/* The last outputs' body of that type, or NULL: a result for that server, or a command. */
#define NOTICE(bed, server, Type) ((Type *)testbed_result((bed), (server), LW_DESCRIPTOR(Type)))
#define SENT(bed, subject, Type) ((Type *)testbed_sent((bed), (subject), LW_DESCRIPTOR(Type)))
void *testbed_result(const struct testbed *bed, const char *server,
                     const ProtobufCMessageDescriptor *type);
void *testbed_sent(const struct testbed *bed, const char *subject,
                   const ProtobufCMessageDescriptor *type);

/*
 * A balance by the audit log, and how many rows of a subject start with a prefix. A realm's ledger
 * is written "fragments@skyblock".
 */
int64_t testbed_balance(const struct testbed *bed, const char *subject, const char *ledger,
                        const char *id);
size_t testbed_row_count(struct testbed *bed, const struct lw_worker *worker, const char *subject,
                         const char *prefix);

/* "" if the command was applied. */
static inline const char *refusal_of(struct answer answer)
{
    return answer.header->refusal != NULL ? answer.header->refusal->code : "";
}

#define assert_applied(answer) assert_string_equal(refusal_of(answer), "")
#define assert_refused(answer, code) assert_string_equal(refusal_of(answer), code)

/* The answer's body. Fails the test unless it is a Type. */
#define REPLY(answer, Type) ((const Type *)testbed_reply((answer), LW_DESCRIPTOR(Type)))
__attribute__((returns_nonnull)) const void *testbed_reply(struct answer answer,
                                                           const ProtobufCMessageDescriptor *type);
