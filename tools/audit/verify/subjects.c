/* A hash table of subjects, with open addressing. */
#include "tools/audit/verify/subjects.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"
#include "game/player.h"

enum {
    FIRST_SLOT_COUNT = 64,
    UUID_BYTES = 16,
};

void subjects_init(struct subjects *subjects)
{
    *subjects = (struct subjects){.slot_count = FIRST_SLOT_COUNT};
    subjects->slots = lw_calloc(FIRST_SLOT_COUNT, sizeof(struct subject *));
    TAILQ_INIT(&subjects->open);
}

static struct lw_bytes name_of(const struct subject *subject)
{
    return subject->is_uuid ? (struct lw_bytes){subject->name, UUID_BYTES}
                            : lw_text_bytes((const char *)subject->name);
}

static struct subject **slot_of(const struct subjects *subjects, uint16_t worker, bool is_uuid,
                                struct lw_bytes name)
{
    for (size_t at = lw_map_hash(name) + worker * UINT64_C(0x9E3779B97F4A7C15);; at++) {
        struct subject **slot = &subjects->slots[at & (subjects->slot_count - 1)];
        if (*slot == NULL)
            return slot;
        struct lw_bytes other = name_of(*slot);
        if ((*slot)->worker == worker && (*slot)->is_uuid == is_uuid && other.size == name.size &&
            memcmp(other.data, name.data, name.size) == 0)
            return slot;
    }
}

static void grow(struct subjects *subjects)
{
    struct subject **old = subjects->slots;
    size_t old_count = subjects->slot_count;
    subjects->slot_count *= 2;
    subjects->slots = lw_calloc(subjects->slot_count, sizeof(struct subject *));
    for (size_t i = 0; i < old_count; i++)
        if (old[i] != NULL)
            *slot_of(subjects, old[i]->worker, old[i]->is_uuid, name_of(old[i])) = old[i];
    free(old);
}

/* Only a damaged log names more than a few workers. Those past the limit share the last number. */
static uint16_t worker_number(struct subjects *subjects, const char *worker)
{
    const struct lw_map_entry *entry = lw_map_enter(&subjects->arena, &subjects->workers, worker);
    return (uint16_t)LW_MIN(entry - subjects->workers.entries, (ptrdiff_t)UINT16_MAX);
}

struct subject *subjects_enter(struct subjects *subjects, const char *worker, const char *name)
{
    if (4 * subjects->count >= 3 * subjects->slot_count)
        grow(subjects);
    uint8_t uuid[UUID_BYTES];
    struct lw_bytes key = lw_text_bytes(name);
    bool is_uuid = lw_player_is_id(name) &&
                   sodium_hex2bin(uuid, sizeof uuid, name, key.size, "-", NULL, NULL) == 0;
    if (is_uuid)
        key = (struct lw_bytes){uuid, sizeof uuid};
    uint16_t number = worker_number(subjects, worker);
    struct subject **slot = slot_of(subjects, number, is_uuid, key);
    if (*slot == NULL) {
        *slot = lw_arena_alloc(&subjects->arena, 1, sizeof **slot + key.size + !is_uuid);
        (*slot)->worker = number;
        (*slot)->is_uuid = is_uuid;
        memcpy((*slot)->name, key.data, key.size);
        subjects->count++;
    }
    return *slot;
}

const char *subjects_worker(const struct subjects *subjects, const struct subject *subject)
{
    return subjects->workers.entries[subject->worker].key;
}

const char *subjects_name(struct lw_arena *arena, const struct subject *subject)
{
    if (!subject->is_uuid)
        return (const char *)subject->name;
    const char *hex = lw_text_hex(arena, name_of(subject));
    return lw_text_format(arena, "%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16,
                          hex + 20);
}

#define LISTS_OF(open)                                                           \
    {                                                                            \
        &(open)->deliveries, &(open)->held, &(open)->accounts, &(open)->opening, \
            &(open)->sent_here, &(open)->applied_here                            \
    }

struct open_lists *subjects_open(struct subjects *subjects, struct subject *subject)
{
    LW_APPEND(&subjects->touched_arena, subjects->touched, subjects->touched_count, subject);
    if (subject->open != NULL)
        return subject->open;
    struct open_lists *open = subject->open = lw_calloc(1, sizeof *open);
    open->subject = subject;
    struct open_list *lists[] = LISTS_OF(open);
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        TAILQ_INIT(lists[i]);
    TAILQ_INSERT_TAIL(&subjects->open, open, link);
    return open;
}

struct extras *subjects_extras(struct subjects *subjects, struct subject *subject)
{
    if (subject->extras == NULL)
        subject->extras = LW_ALLOC(&subjects->arena, struct extras, 1);
    return subject->extras;
}

static bool is_empty(const struct open_lists *open)
{
    const struct open_list *lists[] = LISTS_OF(open);
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        if (!TAILQ_EMPTY(lists[i]))
            return false;
    return true;
}

static void free_lists(struct subjects *subjects, struct subject *subject)
{
    struct open_list *lists[] = LISTS_OF(subject->open);
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        open_list_clear(lists[i]);
    TAILQ_REMOVE(&subjects->open, subject->open, link);
    free(subject->open);
    subject->open = NULL;
}

void subjects_tidy(struct subjects *subjects)
{
    for (size_t i = 0; i < subjects->touched_count; i++) {
        struct subject *subject = subjects->touched[i];
        if (subject->open != NULL && is_empty(subject->open))
            free_lists(subjects, subject);
    }
    subjects->touched_count = 0;
    lw_arena_reset(&subjects->touched_arena);
}

void subjects_deinit(struct subjects *subjects)
{
    for (size_t i = 0; i < subjects->slot_count; i++) {
        struct subject *subject = subjects->slots[i];
        if (subject == NULL)
            continue;
        if (subject->open != NULL)
            free_lists(subjects, subject);
        free(subject->ids);
    }
    free(subjects->slots);
    lw_arena_deinit(&subjects->touched_arena);
    lw_arena_deinit(&subjects->arena);
}
