/* A merge sort. Runs of one level are merged as they pile up, so few files are ever open. */
#include "operations/state/sorter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

enum {
    FAN_IN = 16,
    RUNS_MAX = FAN_IN * 16,
};

struct held {
    struct sorted record;
    size_t number;
};

struct run {
    FILE *file;
    unsigned level;
    struct lw_arena arena; /* Holds its next record. */
    struct sorted next;    /* No key: it has ended. */
};

struct sorter {
    size_t memory_bytes;
    struct lw_arena arena;
    struct held *held;
    size_t held_count;
    size_t held_at; /* Without runs, the records are read from memory. */
    struct run runs[RUNS_MAX];
    size_t run_count;
    struct run *taken; /* The run whose record was handed out last. */
    bool failed;
    struct lw_error error;
};

static const char *folder(void)
{
    const char *named = getenv("TMPDIR");
    return named != NULL && named[0] != '\0' ? named : "/tmp";
}

static void fail(struct sorter *sorter)
{
    if (!sorter->failed)
        lw_error_set(&sorter->error, "Cannot sort in %s: %s. TMPDIR names another folder.",
                     folder(), strerror(errno));
    sorter->failed = true;
}

FILE *sorter_temporary_file(struct lw_arena *arena)
{
    char *path = lw_text_format(arena, "%s/lootworks-XXXXXX", folder());
    int descriptor = mkstemp(path);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (file == NULL && descriptor >= 0)
        close(descriptor);
    return file;
}

static FILE *new_file(struct sorter *sorter)
{
    FILE *file = sorter_temporary_file(&sorter->arena);
    if (file == NULL)
        fail(sorter);
    return file;
}

static void write_record(struct sorter *sorter, FILE *file, const struct sorted *record)
{
    size_t key_bytes = strlen(record->key);
    uint32_t sizes[2] = {(uint32_t)key_bytes, (uint32_t)record->value.size};
    if (fwrite(sizes, sizeof sizes, 1, file) != 1 ||
        fwrite(record->key, 1, key_bytes + 1, file) != key_bytes + 1 ||
        fwrite(record->value.data, 1, sizes[1], file) != sizes[1])
        fail(sorter);
}

static void advance(struct sorter *sorter, struct run *run)
{
    run->next.key = NULL;
    uint32_t sizes[2];
    if (fread(sizes, sizeof sizes, 1, run->file) != 1) {
        if (ferror(run->file))
            fail(sorter);
        return;
    }
    lw_arena_reset(&run->arena);
    size_t size = (size_t)sizes[0] + 1 + sizes[1];
    uint8_t *data = LW_ALLOC(&run->arena, uint8_t, size);
    if (fread(data, 1, size, run->file) == size)
        run->next = (struct sorted){(char *)data, {data + sizes[0] + 1, sizes[1]}};
    else
        fail(sorter);
}

static void start_runs(struct sorter *sorter, size_t first)
{
    sorter->taken = NULL;
    for (struct run *run = sorter->runs + first; run < sorter->runs + sorter->run_count; run++) {
        if (fflush(run->file) != 0 || fseek(run->file, 0, SEEK_SET) != 0)
            fail(sorter);
        advance(sorter, run);
    }
}

/* Of equal keys the earlier run's comes first, which keeps their order. */
static const struct sorted *least(struct sorter *sorter, size_t first)
{
    if (sorter->taken != NULL)
        advance(sorter, sorter->taken);
    struct run *best = NULL;
    for (struct run *run = sorter->runs + first; run < sorter->runs + sorter->run_count; run++)
        if (run->next.key != NULL && (best == NULL || strcmp(run->next.key, best->next.key) < 0))
            best = run;
    sorter->taken = best;
    return best != NULL && !sorter->failed ? &best->next : NULL;
}

static void drop_runs(struct sorter *sorter, size_t first)
{
    while (sorter->run_count > first) {
        struct run *run = &sorter->runs[--sorter->run_count];
        (void)fclose(run->file);
        lw_arena_deinit(&run->arena);
    }
}

static void merge_full_levels(struct sorter *sorter)
{
    while (sorter->run_count >= FAN_IN) {
        size_t first = sorter->run_count - FAN_IN;
        unsigned level = sorter->runs[first].level;
        FILE *file = level == sorter->runs[sorter->run_count - 1].level ? new_file(sorter) : NULL;
        if (file == NULL)
            return;
        start_runs(sorter, first);
        for (const struct sorted *record; (record = least(sorter, first)) != NULL;)
            write_record(sorter, file, record);
        drop_runs(sorter, first);
        sorter->runs[sorter->run_count++] = (struct run){.file = file, .level = level + 1};
    }
}

static int compare(const void *first, const void *second)
{
    const struct held *a = first, *b = second;
    int order = strcmp(a->record.key, b->record.key);
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

static void sort_held(struct sorter *sorter)
{
    if (sorter->held_count > 0)
        qsort(sorter->held, sorter->held_count, sizeof *sorter->held, compare);
}

static void spill(struct sorter *sorter)
{
    FILE *file = sorter->failed ? NULL : new_file(sorter);
    if (file != NULL) {
        sort_held(sorter);
        for (size_t i = 0; i < sorter->held_count; i++)
            write_record(sorter, file, &sorter->held[i].record);
        LW_ASSERT(sorter->run_count < RUNS_MAX);
        sorter->runs[sorter->run_count++] = (struct run){.file = file};
        merge_full_levels(sorter);
    }
    lw_arena_reset(&sorter->arena);
    sorter->held = NULL;
    sorter->held_count = 0;
}

struct sorter *sorter_open(size_t memory_bytes)
{
    struct sorter *sorter = lw_calloc(1, sizeof *sorter);
    sorter->memory_bytes = memory_bytes;
    return sorter;
}

void sorter_add(struct sorter *sorter, const char *key, struct lw_bytes value)
{
    struct lw_arena *arena = &sorter->arena;
    struct sorted copy = {lw_text_copy(arena, key),
                          {lw_arena_copy(arena, value.data, value.size), value.size}};
    LW_APPEND(arena, sorter->held, sorter->held_count, {copy, sorter->held_count});
    if (arena->used_bytes > sorter->memory_bytes)
        spill(sorter);
}

void sorter_rewind(struct sorter *sorter)
{
    if (sorter->run_count > 0 && sorter->held_count > 0)
        spill(sorter);
    sort_held(sorter);
    sorter->held_at = 0;
    start_runs(sorter, 0);
}

bool sorter_next(struct sorter *sorter, struct sorted *record)
{
    const struct sorted *next = sorter->held_at < sorter->held_count
                                    ? &sorter->held[sorter->held_at++].record
                                    : least(sorter, 0);
    if (next == NULL || sorter->failed)
        return false;
    *record = *next;
    return true;
}

const char *sorter_failure(const struct sorter *sorter)
{
    return sorter->failed ? sorter->error.text : NULL;
}

void sorter_close(struct sorter *sorter)
{
    drop_runs(sorter, 0);
    lw_arena_deinit(&sorter->arena);
    free(sorter);
}
