/*
 * A range of the index must show what Redis lacks, so each stretch logs the members that came and
 * went. Heads' scores are the exception, because they change with nearly every command and are
 * seldom read. A stretch only names their indexes, and a read works the members out from the rows.
 */
#include "runtime/unsaved.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    MALLOC_OVERHEAD_BYTES = 12, /* On average. */
    /* Comparing two rows takes about as long as looking at this many members. */
    MEMBERS_PER_ROW = 16,
    PREFETCH_AHEAD = 8,
};

struct waiting_row {
    STAILQ_ENTRY(waiting_row) link;
    struct lw_cached *cached;
    uint32_t place; /* Among the changes of the last batch that changed it. */
    /* The row that Redis has, packed with only what the index shows. */
    uint32_t indexed_size : 31;
    bool is_stored : 1;
    uint8_t indexed[];
};

/* An index member, or the name of an index with its NUL. */
struct note {
    STAILQ_ENTRY(note) link;
    uint32_t size;
    bool is_gained;
    uint8_t bytes[];
};

STAILQ_HEAD(notes, note);

struct stretch {
    STAILQ_ENTRY(stretch) link;
    int32_t partition;
    STAILQ_HEAD(, waiting_row) rows;
    struct notes members;
    struct notes rankings;
    struct note *progress; /* Once it is sealed. */
    struct lw_mark mark;   /* Once it has committed. */
    int64_t committed_us;
};

STAILQ_HEAD(stretches, stretch);

struct change {
    struct waiting_row *row;
    struct lw_bytes before; /* The batch's first change. */
    int32_t partition;
};

struct batch {
    struct stretch **stretches; /* By partition. */
    struct change *changes;
    size_t count;
    size_t capacity;
    struct lw_arena arena;
    size_t value_bytes;
};

struct lw_unsaved {
    struct lw_cache *cache;
    int32_t partition_count;
    struct batch open;
    struct batch sealed;
    size_t position_count; /* The sealed batch's. */
    struct stretches committed;
    struct lw_arena scratch; /* For one row that is being saved. */
    size_t bytes;
};

struct lw_unsaved *lw_unsaved_new(struct lw_cache *cache, int32_t partition_count)
{
    struct lw_unsaved *unsaved = lw_calloc(1, sizeof *unsaved);
    unsaved->cache = cache;
    unsaved->partition_count = partition_count;
    unsaved->open.stretches = lw_calloc((size_t)partition_count, sizeof(struct stretch *));
    unsaved->sealed.stretches = lw_calloc((size_t)partition_count, sizeof(struct stretch *));
    STAILQ_INIT(&unsaved->committed);
    return unsaved;
}

static void *take_memory(struct lw_unsaved *unsaved, size_t size)
{
    void *memory = malloc(size);
    LW_ASSERT(memory != NULL && "out of memory");
    unsaved->bytes += size + MALLOC_OVERHEAD_BYTES;
    return memory;
}

static void give_back(struct lw_unsaved *unsaved, void *memory, size_t size)
{
    unsaved->bytes -= size + MALLOC_OVERHEAD_BYTES;
    free(memory);
}

static struct note *new_note(struct lw_unsaved *unsaved, struct lw_bytes bytes, bool is_gained)
{
    struct note *note = take_memory(unsaved, sizeof *note + bytes.size);
    *note = (struct note){.size = (uint32_t)bytes.size, .is_gained = is_gained};
    memcpy(note->bytes, bytes.data, bytes.size);
    return note;
}

static struct lw_bytes bytes_of(const struct note *note)
{
    return (struct lw_bytes){note->bytes, note->size};
}

static void free_notes(struct lw_unsaved *unsaved, struct notes *notes)
{
    for (struct note *note; (note = STAILQ_FIRST(notes)) != NULL;) {
        STAILQ_REMOVE_HEAD(notes, link);
        give_back(unsaved, note, sizeof *note + note->size);
    }
}

static struct stretch *stretch_of(struct lw_unsaved *unsaved, struct batch *batch,
                                  int32_t partition)
{
    struct stretch *stretch = batch->stretches[partition];
    if (stretch != NULL)
        return stretch;
    stretch = batch->stretches[partition] = take_memory(unsaved, sizeof *stretch);
    *stretch = (struct stretch){.partition = partition};
    STAILQ_INIT(&stretch->rows);
    STAILQ_INIT(&stretch->members);
    STAILQ_INIT(&stretch->rankings);
    return stretch;
}

static void free_row(struct lw_unsaved *unsaved, struct waiting_row *row)
{
    give_back(unsaved, row, sizeof *row + row->indexed_size);
}

/* Its rows stay in the cache, as rows that Redis has. */
static void free_stretch(struct lw_unsaved *unsaved, struct stretch *stretch)
{
    for (struct waiting_row *row; (row = STAILQ_FIRST(&stretch->rows)) != NULL;) {
        STAILQ_REMOVE_HEAD(&stretch->rows, link);
        lw_cache_pin(unsaved->cache, row->cached, NULL);
        free_row(unsaved, row);
    }
    free_notes(unsaved, &stretch->members);
    free_notes(unsaved, &stretch->rankings);
    if (stretch->progress != NULL)
        give_back(unsaved, stretch->progress, sizeof(struct note) + stretch->progress->size);
    give_back(unsaved, stretch, sizeof *stretch);
}

static struct waiting_row *enqueue(struct lw_unsaved *unsaved, struct lw_arena *arena,
                                   struct stretch *stretch, struct lw_cached *cached,
                                   const Row *stored)
{
    struct lw_bytes indexed = {0};
    if (stored != NULL) {
        Row *shown = LW_NEW(arena, Row);
        shown->wake_at_ms = stored->wake_at_ms;
        shown->scores = stored->scores;
        shown->n_scores = stored->n_scores;
        indexed = lw_message_pack(arena, shown);
    }
    struct waiting_row *row = take_memory(unsaved, sizeof *row + indexed.size);
    *row = (struct waiting_row){
        .cached = cached, .indexed_size = indexed.size & INT32_MAX, .is_stored = stored != NULL};
    if (indexed.size > 0)
        memcpy(row->indexed, indexed.data, indexed.size);
    STAILQ_INSERT_TAIL(&stretch->rows, row, link);
    lw_cache_pin(unsaved->cache, cached, row);
    return row;
}

static const Row *unpack(struct lw_arena *arena, struct lw_bytes value)
{
    return value.data != NULL ? LW_UNPACK(arena, Row, value) : NULL;
}

static const Row *stored_of(struct lw_arena *arena, const struct waiting_row *row)
{
    return unpack(arena,
                  (struct lw_bytes){row->is_stored ? row->indexed : NULL, row->indexed_size});
}

static struct change *change_in(const struct batch *batch, const struct waiting_row *row)
{
    bool is_there = row->place < batch->count && batch->changes[row->place].row == row;
    return is_there ? &batch->changes[row->place] : NULL;
}

static void list_change(struct batch *batch, int32_t partition, struct waiting_row *row)
{
    batch->changes =
        lw_heap_grow(batch->changes, batch->count, &batch->capacity, sizeof *batch->changes);
    row->place = (uint32_t)batch->count++;
    batch->changes[row->place] = (struct change){
        row, lw_arena_copy_bytes(&batch->arena, lw_cached_value(row->cached)), partition};
}

static void note_rankings(struct lw_unsaved *unsaved, struct stretch *stretch, const Row *row,
                          const Row *other)
{
    for (size_t i = 0; row != NULL && i < row->n_scores; i++) {
        const char *index = row->scores[i]->index;
        struct note *note;
        STAILQ_FOREACH(note, &stretch->rankings, link)
        if (lw_text_equal((const char *)note->bytes, index))
            break;
        if (note != NULL || lw_row_has_score(other, row->scores[i]))
            continue;
        note =
            new_note(unsaved, (struct lw_bytes){(const uint8_t *)index, strlen(index) + 1}, true);
        STAILQ_INSERT_TAIL(&stretch->rankings, note, link);
    }
}

static void note_members(struct lw_unsaved *unsaved, struct stretch *stretch,
                         struct lw_members members, bool are_gained)
{
    for (size_t i = 0; i < members.count; i++) {
        struct note *note = new_note(unsaved, members.items[i], are_gained);
        STAILQ_INSERT_TAIL(&stretch->members, note, link);
    }
}

static void note_index(struct lw_unsaved *unsaved, struct lw_arena *arena, struct stretch *stretch,
                       const struct lw_slot *slot)
{
    const Row *rows[] = {slot->before, slot->after};
    Row unscored[LW_COUNT(rows)];
    for (size_t i = 0; i < LW_COUNT(rows) && lw_table_key_is_head(slot->key); i++) {
        note_rankings(unsaved, stretch, rows[i], i == 0 ? slot->after : slot->before);
        unscored[i] = (Row){.wake_at_ms = rows[i] != NULL ? rows[i]->wake_at_ms : 0};
        rows[i] = rows[i] != NULL ? &unscored[i] : NULL;
    }
    struct lw_members gained = {0};
    struct lw_members lost = {0};
    lw_index_diff(arena, slot->key, rows[0], rows[1], &gained, &lost);
    note_members(unsaved, stretch, lost, false);
    note_members(unsaved, stretch, gained, true);
}

static struct lw_bytes pack(struct lw_arena *arena, const Row *row)
{
    return row != NULL ? lw_message_pack(arena, row) : (struct lw_bytes){0};
}

int64_t lw_unsaved_take(struct lw_unsaved *unsaved, const struct lw_table *table)
{
    struct lw_arena *arena = table->arena;
    struct lw_cached **found = LW_ALLOC(arena, struct lw_cached *, table->written_count);
    for (size_t i = 0; i < table->written_count; i++) {
        found[i] =
            lw_cache_find(unsaved->cache, lw_cache_key(unsaved->cache, table->written[i]->key));
        LW_ASSERT(found[i] != NULL); /* The table has read it, and no trim has come since. */
        __builtin_prefetch(found[i]->pin);
    }
    int64_t more_rows = 0;
    for (size_t i = 0; i < table->written_count; i++) {
        const struct lw_slot *slot = table->written[i];
        if (slot->after == slot->before)
            continue;
        struct stretch *stretch = stretch_of(unsaved, &unsaved->open, table->partition);
        struct waiting_row *row = found[i]->pin;
        if (row == NULL)
            row = enqueue(unsaved, arena, stretch, found[i], slot->before);
        if (change_in(&unsaved->open, row) == NULL)
            list_change(&unsaved->open, table->partition, row);
        else
            unsaved->open.value_bytes -= found[i]->key_size + found[i]->value_size;
        row->cached = lw_cache_set(unsaved->cache, found[i], pack(arena, slot->after));
        unsaved->open.value_bytes += row->cached->key_size + row->cached->value_size;
        note_index(unsaved, arena, stretch, slot);
        more_rows += (slot->after != NULL) - (slot->before != NULL);
    }
    return more_rows;
}

size_t lw_unsaved_open_rows(const struct lw_unsaved *unsaved)
{
    return unsaved->open.count;
}

size_t lw_unsaved_open_bytes(const struct lw_unsaved *unsaved)
{
    return unsaved->open.value_bytes + unsaved->open.arena.used_bytes;
}

void lw_unsaved_each_change(const struct lw_unsaved *unsaved,
                            void (*visit)(void *context, int32_t partition, struct lw_bytes key,
                                          struct lw_bytes value),
                            void *context)
{
    const struct change *changes = unsaved->open.changes;
    size_t count = unsaved->open.count;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(changes[LW_MIN(i + (size_t)PREFETCH_AHEAD * 2, count - 1)].row);
        __builtin_prefetch(changes[LW_MIN(i + PREFETCH_AHEAD, count - 1)].row->cached->key);
        const struct lw_cached *cached = changes[i].row->cached;
        if (cached->exists || changes[i].before.data != NULL)
            visit(context, changes[i].partition,
                  (struct lw_bytes){(const uint8_t *)cached->key, cached->key_size},
                  lw_cached_value(cached));
    }
}

void lw_unsaved_seal(struct lw_unsaved *unsaved, const struct lw_position *positions,
                     const struct lw_bytes *progress_records, size_t count)
{
    LW_ASSERT(unsaved->position_count == 0);
    for (size_t i = 0; i < count; i++)
        stretch_of(unsaved, &unsaved->open, positions[i].partition)->progress =
            new_note(unsaved, progress_records[i], true);
    for (int32_t i = 0; i < unsaved->partition_count; i++)
        LW_ASSERT(unsaved->open.stretches[i] == NULL ||
                  unsaved->open.stretches[i]->progress != NULL);
    struct batch empty = unsaved->sealed;
    unsaved->sealed = unsaved->open;
    unsaved->open = empty;
    unsaved->position_count = count;
}

static void end_batch(struct batch *batch)
{
    batch->count = batch->value_bytes = 0;
    lw_arena_reset(&batch->arena);
}

void lw_unsaved_commit(struct lw_unsaved *unsaved, const struct lw_position *positions,
                       int64_t wall_ms, int64_t now_us)
{
    for (size_t i = 0; i < unsaved->position_count; i++) {
        struct stretch *stretch = unsaved->sealed.stretches[positions[i].partition];
        unsaved->sealed.stretches[positions[i].partition] = NULL;
        stretch->mark = (struct lw_mark){
            .lineage = positions[i].lineage, .offset = positions[i].state_offset, .at_ms = wall_ms};
        stretch->committed_us = now_us;
        STAILQ_INSERT_TAIL(&unsaved->committed, stretch, link);
    }
    unsaved->position_count = 0;
    end_batch(&unsaved->sealed);
}

static void undo(struct lw_unsaved *unsaved, struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct waiting_row *row = batch->changes[i].row;
        row->cached = lw_cache_set(unsaved->cache, row->cached, batch->changes[i].before);
    }
    for (int32_t i = 0; i < unsaved->partition_count; i++) {
        if (batch->stretches[i] != NULL)
            free_stretch(unsaved, batch->stretches[i]);
        batch->stretches[i] = NULL;
    }
    end_batch(batch);
}

void lw_unsaved_roll_back(struct lw_unsaved *unsaved)
{
    undo(unsaved, &unsaved->open);
    undo(unsaved, &unsaved->sealed);
    unsaved->position_count = 0;
}

void lw_unsaved_clear(struct lw_unsaved *unsaved)
{
    lw_unsaved_roll_back(unsaved);
    for (struct stretch *stretch; (stretch = STAILQ_FIRST(&unsaved->committed)) != NULL;) {
        STAILQ_REMOVE_HEAD(&unsaved->committed, link);
        free_stretch(unsaved, stretch);
    }
    lw_cache_clear(unsaved->cache);
}

static void free_batch(struct batch *batch)
{
    free(batch->stretches);
    free(batch->changes);
    lw_arena_deinit(&batch->arena);
}

void lw_unsaved_free(struct lw_unsaved *unsaved)
{
    lw_unsaved_clear(unsaved);
    free_batch(&unsaved->open);
    free_batch(&unsaved->sealed);
    lw_arena_deinit(&unsaved->scratch);
    free(unsaved);
}

static bool ranks_in(const struct stretch *stretch, struct lw_range range)
{
    const struct note *note;
    STAILQ_FOREACH(note, &stretch->rankings, link)
    if (lw_range_is_of_index(range, (const char *)note->bytes))
        return true;
    return false;
}

static size_t overlay_members(const struct stretch *stretch, struct lw_arena *arena,
                              struct lw_overlay *overlay)
{
    size_t work = 1;
    const struct note *note;
    STAILQ_FOREACH(note, &stretch->members, link)
    {
        lw_overlay_note(arena, overlay, bytes_of(note), note->is_gained);
        work++;
    }
    return work;
}

static size_t overlay_heads(const struct stretch *stretch, struct lw_arena *arena,
                            struct lw_overlay *overlay)
{
    struct lw_arena scratch = {0};
    size_t work = 0;
    const struct waiting_row *row;
    STAILQ_FOREACH(row, &stretch->rows, link)
    {
        if (!lw_table_key_is_head(row->cached->key))
            continue;
        struct lw_members gained = {0};
        struct lw_members lost = {0};
        lw_arena_reset(&scratch);
        lw_index_diff(&scratch, row->cached->key, stored_of(&scratch, row),
                      unpack(&scratch, lw_cached_value(row->cached)), &gained, &lost);
        for (size_t i = 0; i < lost.count + gained.count; i++) {
            struct lw_bytes member = i < lost.count ? lost.items[i] : gained.items[i - lost.count];
            if (lw_range_has(overlay->range, member))
                lw_overlay_note(arena, overlay, lw_arena_copy_bytes(arena, member),
                                i >= lost.count);
        }
        work += MEMBERS_PER_ROW;
    }
    lw_arena_deinit(&scratch);
    return work;
}

size_t lw_unsaved_overlay(const struct lw_unsaved *unsaved, struct lw_arena *arena,
                          int32_t partition, struct lw_overlay *overlay)
{
    const struct stretch **own = NULL;
    size_t count = 0;
    const struct stretch *stretch;
    STAILQ_FOREACH(stretch, &unsaved->committed, link)
    if (stretch->partition == partition)
        LW_APPEND(arena, own, count, stretch);
    if (unsaved->sealed.stretches[partition] != NULL)
        LW_APPEND(arena, own, count, unsaved->sealed.stretches[partition]);
    if (unsaved->open.stretches[partition] != NULL)
        LW_APPEND(arena, own, count, unsaved->open.stretches[partition]);

    size_t work = 0;
    bool has_heads = false;
    for (size_t i = 0; i < count; i++) {
        work += overlay_members(own[i], arena, overlay);
        has_heads |= ranks_in(own[i], overlay->range);
    }
    for (size_t i = 0; i < count && has_heads; i++)
        work += overlay_heads(own[i], arena, overlay);
    return work;
}

bool lw_unsaved_row_may_roll_back(const struct lw_unsaved *unsaved, const char *key)
{
    const struct lw_cached *cached =
        lw_cache_find(unsaved->cache, lw_cache_key(unsaved->cache, key));
    return cached != NULL && cached->pin != NULL &&
           (change_in(&unsaved->open, cached->pin) != NULL ||
            change_in(&unsaved->sealed, cached->pin) != NULL);
}

static bool touches(const struct stretch *stretch, struct lw_range range)
{
    if (stretch == NULL)
        return false;
    const struct note *note;
    STAILQ_FOREACH(note, &stretch->members, link)
    if (lw_range_has(range, bytes_of(note)))
        return true;
    return ranks_in(stretch, range);
}

bool lw_unsaved_range_may_roll_back(const struct lw_unsaved *unsaved, int32_t partition,
                                    struct lw_range range)
{
    return touches(unsaved->open.stretches[partition], range) ||
           touches(unsaved->sealed.stretches[partition], range);
}

size_t lw_unsaved_bytes(const struct lw_unsaved *unsaved)
{
    return unsaved->bytes;
}

int64_t lw_unsaved_oldest_us(const struct lw_unsaved *unsaved)
{
    const struct stretch *oldest = STAILQ_FIRST(&unsaved->committed);
    return oldest != NULL ? oldest->committed_us : INT64_MAX;
}

/* A row that the sealed batch has changed is written as it was before, and waits again. */
static void pop_row(struct lw_unsaved *unsaved, struct lw_arena *arena, struct waiting_row *row,
                    struct lw_write *write)
{
    struct change *later = change_in(&unsaved->sealed, row);
    struct lw_bytes value = later != NULL ? later->before : lw_cached_value(row->cached);
    lw_arena_reset(&unsaved->scratch);
    const Row *saved = unpack(&unsaved->scratch, value);
    const char *key = lw_arena_copy(arena, row->cached->key, row->cached->key_size);
    if (saved != NULL || row->is_stored)
        LW_APPEND(arena, write->changes, write->change_count,
                  {key, lw_arena_copy_bytes(arena, value)});
    lw_index_diff(arena, key, stored_of(&unsaved->scratch, row), saved, &write->gained,
                  &write->lost);
    if (later != NULL) {
        later->row = enqueue(unsaved, &unsaved->scratch,
                             unsaved->sealed.stretches[later->partition], row->cached, saved);
        later->row->place = row->place;
    } else {
        lw_cache_pin(unsaved->cache, row->cached, NULL);
    }
    free_row(unsaved, row);
}

size_t lw_unsaved_pop(struct lw_unsaved *unsaved, struct lw_arena *arena, struct lw_write *writes)
{
    struct stretch *stretch = STAILQ_FIRST(&unsaved->committed);
    LW_ASSERT(stretch != NULL && unsaved->open.count == 0);
    STAILQ_REMOVE_HEAD(&unsaved->committed, link);
    struct lw_write *write = &writes[stretch->partition];
    size_t count = 0;
    for (struct waiting_row *row; (row = STAILQ_FIRST(&stretch->rows)) != NULL; count++) {
        STAILQ_REMOVE_HEAD(&stretch->rows, link);
        if (!STAILQ_EMPTY(&stretch->rows))
            __builtin_prefetch(STAILQ_FIRST(&stretch->rows)->cached->key);
        pop_row(unsaved, arena, row, write);
    }
    write->progress = lw_arena_copy_bytes(arena, bytes_of(stretch->progress));
    write->mark.lineage = stretch->mark.lineage;
    write->mark.offset = stretch->mark.offset;
    write->mark.at_ms = stretch->mark.at_ms;
    free_stretch(unsaved, stretch);
    return count;
}
