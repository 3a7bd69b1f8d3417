/*
 * balances topic= rows=
 *
 * Hashes every player's last stored balances, and counts the decisions that the state includes.
 * With rows=1 the topic is a worker's state topic. With rows=0 it is the peer's changelog, whose
 * keys are players and whose values are heads.
 */
#include <inttypes.h>

#include "proto/state.h"
#include "tests/bench/driver/driver.h"

struct player {
    uint64_t decisions;
    uint64_t hash;
};

/* Takes the head out of a worker's row. Returns false for any other kind of row. */
static bool unwrap(struct lw_arena *arena, struct lw_reader_record *record)
{
    const uint8_t *slash = memchr(record->key.data, '/', record->key.size);
    if (record->key.data[0] == '$' || slash != record->key.data + record->key.size - 1)
        return false;
    const Row *row = LW_UNPACK(arena, Row, record->value);
    if (row == NULL)
        fail("a row does not decode");
    record->key.size--;
    record->value = (struct lw_bytes){row->value.data, row->value.len};
    return true;
}

static struct player read_head(struct lw_arena *arena, const struct lw_reader_record *record)
{
    const Head *head = LW_UNPACK(arena, Head, record->value);
    if (head == NULL)
        fail("a head does not decode");
    struct player player = {.decisions = head->sequence};
    for (size_t i = 0; i < head->n_balances; i++)
        player.hash +=
            salted_hash(lw_message_pack(arena, head->balances[i]), salted_hash(record->key, 0));
    return player;
}

void run_balances(struct driver *driver)
{
    bool rows = number(driver, "rows") != 0;
    struct lw_map players = {0};
    struct player total = {0};
    int64_t records = 0;
    struct scan scan = scan_open(driver, option(driver, "topic"));
    for (; scan_next(&scan); records++) {
        if (rows && !unwrap(&driver->scratch, &scan.record))
            continue;
        const char *id = lw_text_format(&driver->scratch, "%.*s", (int)scan.record.key.size,
                                        (const char *)scan.record.key.data);
        struct lw_map_entry *entry = lw_map_enter(&driver->arena, &players, id);
        if (entry->value == NULL)
            entry->value = LW_ALLOC(&driver->arena, struct player, 1);
        struct player *known = entry->value;
        struct player latest = read_head(&driver->scratch, &scan.record);
        total.decisions += latest.decisions - known->decisions;
        total.hash += latest.hash - known->hash;
        *known = latest;
    }
    lw_reader_close(scan.reader);
    printf("{\"records\":%" PRId64 ",\"players\":%zu,\"decisions\":%" PRIu64
           ",\"hash\":\"%016" PRIx64 "\"}\n",
           records, players.count, total.decisions, total.hash);
}
