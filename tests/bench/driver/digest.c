/*
 * digest worker=
 *
 * Counts and hashes a worker's results and audit events, so that two programs can be compared.
 * Times are left out, and so is the order between subjects.
 */
#include <inttypes.h>

#include "proto/audit.h"
#include "tests/bench/driver/driver.h"

typedef const void *read_record(struct lw_arena *arena, const struct lw_contract *worker,
                                struct lw_bytes value);

static const void *read_result(struct lw_arena *arena, const struct lw_contract *worker,
                               struct lw_bytes value)
{
    ResultEnvelope *result = lw_message_unpack(arena, worker->result, value);
    if (result == NULL || result->header == NULL)
        fail("a result does not decode");
    if (result->header->refusal != NULL)
        fail("%s was refused: %s", result->header->command, result->header->refusal->message);
    result->header->decided_at_ms = 0;
    return result;
}

static const void *read_audit(struct lw_arena *arena, const struct lw_contract *worker,
                              struct lw_bytes value)
{
    (void)worker;
    AuditEvent *event = LW_UNPACK(arena, AuditEvent, value);
    if (event == NULL)
        fail("an audit event does not decode");
    event->decided_at_ms = 0;
    return event;
}

static void print_topic(struct driver *driver, const struct lw_contract *worker,
                        enum lw_topic_kind kind, read_record *read)
{
    struct lw_arena *scratch = &driver->scratch;
    struct scan scan = scan_open(driver, topic(driver, worker, kind));
    int64_t records = 0;
    uint64_t hash = 0;
    for (; scan_next(&scan); records++)
        hash += salted_hash(lw_message_pack(scratch, read(scratch, worker, scan.record.value)),
                            salted_hash(scan.record.key, 0));
    lw_reader_close(scan.reader);
    printf("{\"records\":%" PRId64 ",\"hash\":\"%016" PRIx64 "\"}", records, hash);
}

void run_digest(struct driver *driver)
{
    const struct lw_contract *worker = lw_contract_named(option(driver, "worker"));
    if (worker == NULL)
        fail("there is no worker '%s'", option(driver, "worker"));
    printf("{\"results\":");
    print_topic(driver, worker, LW_TOPIC_RESULTS, read_result);
    printf(",\"audit\":");
    print_topic(driver, worker, LW_TOPIC_AUDIT, read_audit);
    printf("}\n");
}
