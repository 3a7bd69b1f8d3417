/*
 * digest worker=
 *
 * Sums up all that a worker has written, so that two programs can be compared. Times are left out,
 * and so is the order between subjects.
 */
#include <inttypes.h>

#include <sodium.h>

#include "proto/audit.h"
#include "tests/bench/driver/driver.h"

struct tally {
    int64_t records;
    int64_t key_bytes;
    int64_t value_bytes;
    uint64_t hash;
};

struct digest {
    struct driver *driver;
    const struct lw_contract *worker;
    struct lw_map balances; /* By subject, ledger and id. */
};

static uint64_t hash_of(struct lw_bytes bytes, int64_t salt)
{
    uint8_t key[crypto_shorthash_KEYBYTES] = {0};
    memcpy(key, &salt, sizeof salt);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, bytes.data, bytes.size, key);
    return hash;
}

static const void *read_result(struct digest *digest, struct lw_bytes value)
{
    ResultEnvelope *result =
        lw_message_unpack(&digest->driver->scratch, digest->worker->result, value);
    if (result == NULL || result->header == NULL)
        fail("a result does not decode");
    if (result->header->refusal != NULL)
        fail("%s was refused: %s", result->header->command, result->header->refusal->message);
    result->header->decided_at_ms = 0;
    return result;
}

static const void *read_audit(struct digest *digest, struct lw_bytes value)
{
    struct driver *driver = digest->driver;
    AuditEvent *event = LW_UNPACK(&driver->scratch, AuditEvent, value);
    if (event == NULL)
        fail("an audit event does not decode");
    for (size_t i = 0; i < event->n_movements; i++) {
        const Movement *movement = event->movements[i];
        const char *name = lw_text_format(&driver->scratch, "%s/%s/%s", event->subject,
                                          movement->ledger, movement->id);
        int64_t *balance = lw_map_get(&digest->balances, name);
        if (balance == NULL) {
            balance = LW_ALLOC(&driver->arena, int64_t, 1);
            lw_map_put(&driver->arena, &digest->balances, name, balance);
        }
        *balance += movement->delta;
        if (*balance != movement->balance)
            fail("the movements of %s do not add up to its balance", name);
    }
    event->decided_at_ms = 0;
    return event;
}

/* Without a way to read them, records are only counted. */
static void print_topic(struct digest *digest, const char *name, enum lw_topic_kind kind,
                        const void *(*read)(struct digest *digest, struct lw_bytes value))
{
    struct driver *driver = digest->driver;
    struct lw_reader_source source = {.topic = topic(driver, digest->worker, kind)};
    struct lw_reader *reader =
        lw_reader_open(&driver->settings, "bench", &source, 1, &driver->error);
    require(driver, reader != NULL);
    struct tally tally = {0};
    struct lw_reader_record record;
    enum lw_reader_status status;
    while ((status = lw_reader_next_to_end(reader, &record, &driver->error)) == LW_READER_RECORD) {
        lw_arena_reset(&driver->scratch);
        tally.records++;
        tally.key_bytes += (int64_t)record.key.size;
        tally.value_bytes += (int64_t)record.value.size;
        if (read != NULL)
            tally.hash += hash_of(lw_message_pack(&driver->scratch, read(digest, record.value)),
                                  (int64_t)hash_of(record.key, 0));
    }
    require(driver, status == LW_READER_IDLE);
    lw_reader_close(reader);
    printf("\"%s\":{\"records\":%" PRId64 ",\"key_bytes\":%" PRId64 ",\"value_bytes\":%" PRId64
           ",\"hash\":\"%016" PRIx64 "\"},",
           name, tally.records, tally.key_bytes, tally.value_bytes, tally.hash);
}

void run_digest(struct driver *driver)
{
    struct digest digest = {driver, lw_contract_named(option(driver, "worker")), {0}};
    if (digest.worker == NULL)
        fail("there is no worker '%s'", option(driver, "worker"));
    printf("{");
    print_topic(&digest, "results", LW_TOPIC_RESULTS, read_result);
    print_topic(&digest, "audit", LW_TOPIC_AUDIT, read_audit);
    print_topic(&digest, "state", LW_TOPIC_STATE, NULL);
    uint64_t hash = 0;
    for (size_t i = 0; i < digest.balances.count; i++) {
        const struct lw_map_entry *entry = &digest.balances.entries[i];
        hash += hash_of(lw_text_bytes(entry->key), *(const int64_t *)entry->value);
    }
    printf("\"balances\":{\"count\":%zu,\"hash\":\"%016" PRIx64 "\"}}\n", digest.balances.count,
           hash);
}
