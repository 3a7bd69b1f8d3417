/* Reads a topic from its start, for the jobs that check or copy what a program wrote. */
#include <sodium.h>

#include "tests/bench/driver/driver.h"

struct scan scan_open(struct driver *driver, const char *topic_name)
{
    struct lw_reader_source source = {.topic = topic_name};
    struct lw_reader *reader =
        lw_reader_open(&driver->settings, "bench", &source, 1, &driver->error);
    require(driver, reader != NULL);
    return (struct scan){.driver = driver, .reader = reader};
}

bool scan_next(struct scan *scan)
{
    struct driver *driver = scan->driver;
    lw_arena_reset(&driver->scratch);
    enum lw_reader_status status =
        lw_reader_next_to_end(scan->reader, &scan->record, &driver->error);
    require(driver, status != LW_READER_FAILED);
    return status == LW_READER_RECORD;
}

uint64_t salted_hash(struct lw_bytes bytes, uint64_t salt)
{
    uint8_t key[crypto_shorthash_KEYBYTES] = {0};
    memcpy(key, &salt, sizeof salt);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, bytes.data, bytes.size, key);
    return hash;
}
