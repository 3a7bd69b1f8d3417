/* Adds changed rows to audit events, and stores such rows in a restored cluster. */
#include "decision/logged_rows.h"

#include "decision/admin.h"
#include "decision/seal.h"
#include "decision/stored.h"

/* No row has this name. The value of its Row is a BoosterList. */
#define BOOSTERS_NAME "$boosters"
/* In a seal, in place of a worker's name, so that no row's seal fits a command. */
#define SEAL_PURPOSE "$row"

enum {
    ROW_MAX_BYTES = 200 * 1024, /* It must fit in a command. */
    EVENT_ROWS_MAX_BYTES = 2 * 1024 * 1024,
};

/* What a row's seal covers: "<worker>\0<subject>\0<name>\0<row>". */
static struct lw_bytes sealed_bytes(const struct lw_decision *decision, const LoggedRow *logged)
{
    const char *worker = decision->worker->contract->name;
    size_t size =
        strlen(worker) + strlen(decision->subject) + strlen(logged->name) + 3 + logged->row.len;
    char *start = LW_ALLOC(decision->arena, char, size);
    char *end = stpcpy(stpcpy(stpcpy(start, worker) + 1, decision->subject) + 1, logged->name) + 1;
    if (logged->row.len > 0)
        memcpy(end, logged->row.data, logged->row.len);
    return (struct lw_bytes){(const uint8_t *)start, size};
}

struct listing {
    struct lw_decision *decision;
    struct lw_map names;
    LoggedRow **rows;
    size_t count;
    size_t bytes;
};

static void add(struct listing *listing, const char *name, const Row *row)
{
    struct lw_decision *decision = listing->decision;
    LoggedRow *logged = LW_NEW(decision->arena, LoggedRow);
    logged->name = LW_BORROW(name);
    struct lw_bytes packed =
        row != NULL ? lw_message_pack(decision->arena, row) : (struct lw_bytes){0};
    logged->too_large =
        packed.size > ROW_MAX_BYTES || listing->bytes + packed.size > EVENT_ROWS_MAX_BYTES;
    if (!logged->too_large) {
        listing->bytes += packed.size;
        logged->row = lw_message_field(packed);
        logged->seal = lw_message_field(
            lw_seal_of(decision->work, SEAL_PURPOSE, sealed_bytes(decision, logged)));
    }
    LW_APPEND(decision->arena, listing->rows, listing->count, logged);
}

static bool is_logged(const struct lw_worker *worker, const char *name)
{
    static const char *const OF_EVERY_WORKER[] = {"$import", "$revoked", NULL};
    size_t length = strcspn(name, "/");
    for (const char *const *kind = name[0] == '$' ? OF_EVERY_WORKER : worker->logged_rows;
         kind != NULL && *kind != NULL; kind++)
        if (strncmp(*kind, name, length) == 0 && (*kind)[length] == '\0')
            return true;
    return false;
}

struct lw_bytes lw_log_rows(struct lw_work *work, struct lw_bytes event)
{
    struct lw_decision *decision = &work->decision;
    struct lw_arena *arena = decision->arena;
    const struct lw_table *table = &work->shard->table;
    /* An erasure deletes every row, and its event should not say which there were. */
    if (decision->subject[0] == '$' || lw_text_equal(decision->audit->outcome, "erased"))
        return event;
    struct listing listing = {.decision = decision};
    for (size_t i = work->undo_count; i < table->undo_count; i++) {
        const struct lw_slot *slot = table->undo[i].slot;
        const char *name = strchr(slot->key, '/') + 1;
        if (!is_logged(decision->worker, name) || lw_map_get(&listing.names, name) != NULL)
            continue;
        lw_map_put(arena, &listing.names, name, name);
        add(&listing, name, slot->after);
    }
    if (decision->audit->boosters != NULL) {
        Row *row = LW_NEW(arena, Row);
        row->format = LW_ROW_FORMAT_SHARED;
        row->value = lw_message_field(lw_message_pack(arena, decision->audit->boosters));
        add(&listing, BOOSTERS_NAME, row);
    }
    if (listing.count == 0)
        return event;

    /* Two packed messages in a row read as one, so the rest need not be packed again. */
    AuditEvent *rest = LW_NEW(arena, AuditEvent);
    rest->rows = listing.rows;
    rest->n_rows = listing.count;
    struct lw_bytes tail = lw_message_pack(arena, rest);
    uint8_t *whole = LW_ALLOC(arena, uint8_t, event.size + tail.size);
    memcpy(mempcpy(whole, event.data, event.size), tail.data, tail.size);
    return (struct lw_bytes){whole, event.size + tail.size};
}

static lw_verdict restore_row(struct lw_decision *decision, const LoggedRow *logged)
{
    struct lw_arena *arena = decision->arena;
    struct lw_work *work = decision->work;
    if (!lw_seal_holds(work->engine, SEAL_PURPOSE, sealed_bytes(decision, logged),
                       lw_message_bytes(logged->seal)))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The row '%.100s' is not sealed with any of this worker's dice secrets. "
                         "Give the restored cluster the old cluster's secrets.",
                         logged->name);
    Row *row = logged->row.len > 0 ? LW_UNPACK(arena, Row, lw_message_bytes(logged->row)) : NULL;
    const BoosterList *boosters = row != NULL && lw_text_equal(logged->name, BOOSTERS_NAME)
                                      ? LW_UNPACK(arena, BoosterList, lw_message_bytes(row->value))
                                      : NULL;
    if (boosters != NULL) {
        lw_boosters_replace(decision, boosters);
        return REFUSAL_NONE;
    }
    const char *key = lw_table_key(arena, decision->subject, logged->name);
    if (!is_logged(decision->worker, logged->name) ||
        lw_stored_fault(arena, decision->worker, key, row) != NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This release cannot store the row '%.100s'.",
                         logged->name);
    if (row != NULL) {
        row->format = lw_table_draft(&work->shard->table, key)->format;
        lw_shard_wake_at(work->shard, row, row->wake_at_ms);
    }
    lw_table_put(&work->shard->table, key, row);
    return REFUSAL_NONE;
}

lw_verdict lw_admin_restore_rows(struct lw_decision *decision)
{
    const RestoreRows *restore = LW_COMMAND(decision, RestoreRows);
    if (restore->n_rows > LW_PAGE_MAX_ROWS)
        return REFUSAL_TOO_LARGE;
    for (size_t i = 0; i < restore->n_rows; i++)
        LW_TRY(restore_row(decision, restore->rows[i]));
    return REFUSAL_NONE;
}
