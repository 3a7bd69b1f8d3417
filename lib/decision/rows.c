/* A rule's reads and writes of its subject's rows. */
#include "decision/rows.h"

#include "base/checked.h"
#include "decision/policy.h"

static struct lw_table *table_of(const struct lw_decision *decision)
{
    return &decision->work->shard->table;
}

static const struct lw_row_kind *kind_of(const struct lw_decision *decision, const char *name)
{
    const struct lw_row_kind *kind = lw_worker_row_kind(decision->worker, name);
    LW_ASSERT(kind != NULL);
    return kind;
}

/* With no realm to be found this is the shared row's key, and the decision will be refused. */
static const char *key_of(struct lw_decision *decision, const char *name, bool to_change)
{
    if (decision->work->realm_changes == 0)
        return lw_table_key(decision->arena, decision->subject, name);
    const struct lw_worker *worker = decision->worker;
    const char *realm = NULL;
    for (size_t i = 0; i < worker->ledger_count; i++)
        if (worker->ledgers[i].rows != NULL &&
            lw_text_equal(worker->ledgers[i].rows, kind_of(decision, name)->name))
            realm = lw_realm_resolve(decision->work, &worker->ledgers[i], to_change);
    return lw_table_key(decision->arena, decision->subject,
                        realm != NULL ? lw_realm_row(decision->arena, name, realm) : name);
}

void lw_row_want(struct lw_needs *needs, const char *name)
{
    struct lw_arena *arena = needs->arena;
    const Header *header = needs->header;
    if (strlen(name) > LW_ROW_NAME_MAX_BYTES)
        return;
    LW_APPEND(arena, needs->keys, needs->key_count, lw_table_key(arena, header->subject, name));
    if (needs->has_realms && header->realm[0] != '\0' && name[0] != '\0' && name[0] != '$')
        LW_APPEND(arena, needs->keys, needs->key_count,
                  lw_table_key(arena, header->subject,
                               lw_realm_row(arena, name, lw_text_lower(arena, header->realm))));
}

static void *read_row(struct lw_decision *decision, const char *key, const char *name,
                      const ProtobufCMessageDescriptor *type)
{
    LW_ASSERT(kind_of(decision, name)->type == type);
    const Row *row = lw_table_get(table_of(decision), key);
    if (row == NULL)
        return NULL;
    void *message = lw_message_unpack(decision->arena, type, lw_message_bytes(row->value));
    LW_ASSERT(message != NULL);
    return message;
}

void *lw_row_get(struct lw_decision *decision, const char *name,
                 const ProtobufCMessageDescriptor *type)
{
    return read_row(decision, key_of(decision, name, false), name, type);
}

void *lw_partition_row_get(struct lw_decision *decision, const char *name,
                           const ProtobufCMessageDescriptor *type)
{
    const char *subject = lw_topic_partition_key(decision->arena, table_of(decision)->partition);
    return read_row(decision, lw_table_key(decision->arena, subject, name), name, type);
}

void lw_row_put(struct lw_decision *decision, const char *name, const void *message)
{
    LW_ASSERT(kind_of(decision, name)->type == ((const ProtobufCMessage *)message)->descriptor);
    struct lw_slot *slot = lw_table_slot(table_of(decision), key_of(decision, name, true));
    Row *row = lw_slot_draft(table_of(decision), slot);
    row->value = lw_message_field(lw_message_pack(decision->arena, message));
    decision->work->too_large |=
        row->value.len > LW_OUTPUT_MAX_BYTES || strlen(name) > LW_ROW_NAME_MAX_BYTES;
    lw_slot_put(table_of(decision), slot, row);
}

void lw_row_delete(struct lw_decision *decision, const char *name)
{
    kind_of(decision, name);
    lw_table_put(table_of(decision), key_of(decision, name, true), NULL);
}

/* Puts a copy of an existing row, for the caller to change before anything reads it. */
static Row *revise(struct lw_decision *decision, const char *name)
{
    const char *key = key_of(decision, name, true);
    LW_ASSERT(lw_table_get(table_of(decision), key) != NULL);
    Row *row = lw_table_draft(table_of(decision), key);
    lw_table_put(table_of(decision), key, row);
    return row;
}

void lw_row_wake_at(struct lw_decision *decision, const char *name, int64_t at_ms)
{
    LW_ASSERT(kind_of(decision, name)->wake != NULL);
    lw_shard_wake_at(decision->work->shard, revise(decision, name), at_ms);
}

static void drop_score(struct lw_arena *arena, Row *row, const char *index)
{
    Row old = *row;
    row->scores = NULL;
    row->n_scores = 0;
    for (size_t i = 0; i < old.n_scores; i++)
        if (!lw_text_equal(old.scores[i]->index, index))
            LW_APPEND(arena, row->scores, row->n_scores, old.scores[i]);
}

void lw_row_unscore(struct lw_decision *decision, const char *name, const char *index)
{
    drop_score(decision->arena, revise(decision, name), index);
}

void lw_row_score(struct lw_decision *decision, const char *name, const char *index, int64_t score)
{
    Row *row = revise(decision, name);
    drop_score(decision->arena, row, index);
    RowScore *added = LW_NEW(decision->arena, RowScore);
    added->index = lw_text_copy(decision->arena, index);
    added->score = score;
    LW_APPEND(decision->arena, row->scores, row->n_scores, added);
}
