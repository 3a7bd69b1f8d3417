/* Writes and reads the lines. */
#include "tests/sim/archive.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIELDS = 7,
    MARKERS_MAX = 1000, /* After a log's last record. They take offsets, and have no line. */
    BASE64 = sodium_base64_VARIANT_ORIGINAL,
};

static const char *encode(struct lw_arena *arena, struct lw_bytes bytes)
{
    size_t size = sodium_base64_encoded_len(bytes.size, BASE64);
    return bytes.data == NULL ? "-"
                              : sodium_bin2base64(LW_ALLOC(arena, char, size), size, bytes.data,
                                                  bytes.size, BASE64);
}

static struct lw_bytes decode(struct lw_arena *arena, const char *text)
{
    uint8_t *data = LW_ALLOC(arena, uint8_t, strlen(text) + 1);
    size_t size = 0;
    bool present =
        sodium_base642bin(data, strlen(text), text, strlen(text), "\n", &size, NULL, BASE64) == 0;
    return (struct lw_bytes){present ? data : NULL, size};
}

static void write_line(FILE *file, struct lw_arena *arena, const char *worker, size_t topic,
                       const struct lw_record *record)
{
    (void)fprintf(file, "%s %zu %d %lld %lld %s %s\n", worker, topic, record->partition,
                  (long long)record->offset, (long long)record->appended_at_ms,
                  encode(arena, record->key), encode(arena, record->value));
}

bool lab_archive_save(const struct lab_servers *servers, const char *path)
{
    static const enum lw_topic_kind TOPICS[] = {LW_TOPIC_COMMANDS, LW_TOPIC_AUDIT, LW_TOPIC_STATE};
    struct lab *lab = servers->lab;
    FILE *file = fopen(path, "w");
    if (file == NULL)
        return false;
    for (const struct lab_worker *worker = lab->workers; worker < lab->workers + lab->worker_count;
         worker++) {
        for (size_t i = 0; i < LW_COUNT(TOPICS) * LAB_PARTITIONS; i++) {
            enum lw_topic_kind topic = TOPICS[i / LAB_PARTITIONS];
            int64_t offset = 0;
            const struct lw_record *record;
            while ((record = lab_log_next(&worker->logs[topic][i % LAB_PARTITIONS], &offset)) !=
                   NULL)
                write_line(file, &lab->arena, worker->engine.worker->contract->name, topic, record);
        }
    }
    for (size_t i = 0; i < LW_COUNT(servers->servers); i++) {
        const struct lw_client_memory *journal = &servers->servers[i].journal;
        if (journal->size > 0)
            write_line(file, &lab->arena, "client", 0,
                       &(struct lw_record){.value = {journal->data, journal->size}});
    }
    bool written = ferror(file) == 0;
    return fclose(file) == 0 && written;
}

static void read_line(struct lab *lab, char **fields, struct lw_members *journals)
{
    struct lw_record record = {(int32_t)strtol(fields[2], NULL, 10), strtoll(fields[3], NULL, 10),
                               strtoll(fields[4], NULL, 10), decode(&lab->arena, fields[5]),
                               decode(&lab->arena, fields[6])};
    if (lw_text_equal(fields[0], "client")) {
        LW_APPEND(&lab->arena, journals->items, journals->count, record.value);
        return;
    }
    size_t topic = strtoul(fields[1], NULL, 10);
    LW_ASSERT(topic <= LW_TOPIC_STATE && record.partition >= 0 &&
              record.partition < LAB_PARTITIONS);
    struct lab_log *log = &lab_worker_named(lab, fields[0])->logs[topic][record.partition];
    log->high = record.offset;
    lab_log_append(log, &lab->arena, record, NULL);
    log->high += MARKERS_MAX;
    if (record.appended_at_ms > lab->now_ms)
        lab->now_ms = record.appended_at_ms;
}

bool lab_archive_load(struct lab *lab, const char *path, struct lw_members *journals)
{
    FILE *file = fopen(path, "r");
    if (file == NULL)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    size_t count = FIELDS;
    while (count == FIELDS && getline(&line, &capacity, file) > 0) {
        char **fields = lw_text_split(&lab->arena, line, ' ', &count);
        if (count == FIELDS)
            read_line(lab, fields, journals);
    }
    free(line);
    return fclose(file) == 0 && count == FIELDS;
}
