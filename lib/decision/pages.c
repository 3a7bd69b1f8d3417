/* A rule's reads of many rows: by name, and through an index. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "decision/rows.h"
#include "decision/work.h"

static size_t page_size(size_t limit)
{
    return LW_MIN(LW_MAX(limit, 1), LW_PAGE_MAX_ROWS);
}

static void append_entry(struct lw_arena *arena, struct lw_page *page, struct lw_member member,
                         const Row *row)
{
    size_t subject_bytes = strcspn(member.key, "/");
    LW_APPEND(arena, page->entries, page->count,
              {.subject = lw_arena_copy(arena, member.key, subject_bytes),
               .name = member.key + subject_bytes + 1,
               .score = member.number,
               .value = lw_message_bytes(row->value)});
}

/* Another partition's row may have gone since its member was read. Then it is left out. */
static const Row *peek(struct lw_table *table, int32_t partition, const char *key,
                       struct lw_page *page)
{
    struct lw_bytes value = {0};
    page->partial |= !table->source->read(table->source, partition, false, &key, 1, &value);
    return value.data != NULL ? LW_UNPACK(table->arena, Row, value) : NULL;
}

/* Fills the page from the first `limit` members. Returns the last of them if more follow. */
static const struct lw_member *fill(struct lw_shard *shard, struct lw_members found, size_t limit,
                                    struct lw_page *page)
{
    struct lw_table *table = &shard->table;
    size_t count = LW_MIN(found.count, limit);
    struct lw_member *members = LW_ALLOC(table->arena, struct lw_member, count);
    int32_t *homes = LW_ALLOC(table->arena, int32_t, count);
    const char **own_keys = LW_ALLOC(table->arena, const char *, count);
    size_t own_count = 0;
    for (size_t i = 0; i < count; i++) {
        members[i] = lw_index_parse(table->arena, found.items[i]);
        struct lw_bytes subject = {(const uint8_t *)members[i].key, strcspn(members[i].key, "/")};
        homes[i] = lw_topic_partition(subject, shard->progress.partition_count);
        if (homes[i] == table->partition)
            own_keys[own_count++] = members[i].key;
    }
    lw_table_load(table, own_keys, own_count);

    for (size_t i = 0; i < count; i++) {
        const Row *row = homes[i] == table->partition ? lw_table_get(table, members[i].key)
                                                      : peek(table, homes[i], members[i].key, page);
        if (row != NULL)
            append_entry(table->arena, page, members[i], row);
    }
    return found.count > limit ? &members[limit - 1] : NULL;
}

struct lw_page lw_rows_list(struct lw_decision *decision, const char *prefix, const char *after,
                            size_t limit)
{
    struct lw_arena *arena = decision->arena;
    struct lw_shard *shard = decision->work->shard;
    limit = page_size(limit);
    struct lw_range range =
        lw_range_of_rows(arena, lw_table_key(arena, decision->subject, prefix),
                         lw_table_key(arena, decision->subject, after), limit + 1);
    struct lw_page page = {0};
    const struct lw_member *last = fill(shard, lw_table_range(&shard->table, range), limit, &page);
    if (last != NULL)
        page.next = last->key + strlen(decision->subject) + 1;
    return page;
}

static struct lw_members range_everywhere(struct lw_shard *shard, struct lw_range range,
                                          struct lw_page *page)
{
    struct lw_table *table = &shard->table;
    struct lw_members all = {0};
    for (int32_t partition = 0; partition < shard->progress.partition_count; partition++) {
        struct lw_members found = {0};
        if (partition != table->partition)
            page->partial |= !table->source->range(table->source, partition, false, range, &found);
        else if (shard->heads_pending)
            page->partial = true;
        else
            found = lw_table_range(table, range);
        for (size_t i = 0; i < found.count; i++)
            LW_APPEND(table->arena, all.items, all.count, found.items[i]);
    }
    lw_index_sort(all);
    return all;
}

/* A cursor is "<score> <key>". Any other text is the start. */
struct lw_page lw_index_read(struct lw_decision *decision, const char *index, enum lw_scope scope,
                             const char *after, size_t limit)
{
    struct lw_shard *shard = decision->work->shard;
    limit = page_size(limit);
    char *end;
    struct lw_member cursor = {.number = strtoll(after, &end, 10)};
    cursor.key = *end == ' ' ? end + 1 : NULL;
    struct lw_range range =
        lw_range_of_index(decision->arena, index, cursor.key != NULL ? &cursor : NULL, limit + 1);

    struct lw_page page = {0};
    struct lw_members found = scope == LW_THIS_PARTITION ? lw_table_range(&shard->table, range)
                                                         : range_everywhere(shard, range, &page);
    const struct lw_member *last = fill(shard, found, limit, &page);
    if (last != NULL)
        page.next = lw_text_format(decision->arena, "%" PRId64 " %s", last->number, last->key);
    return page;
}
