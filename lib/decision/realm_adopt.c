/*
 * What a partition takes from realms.yml by itself, before it decides a command under a new file:
 *
 *   - a realm that is new to its stored list;
 *   - the split of a ledger that has no policy yet and no balance anywhere, as in a new cluster.
 *
 * All else needs a ChangeRealms command. The look at other partitions may be a moment behind, so
 * the first to split tells all the others, and a balance that was missed goes to the first realm.
 */
#include "decision/admin.h"

enum {
    /* A partition with more rows than this is taken to have balances, so the look stays bounded. */
    SURVEY_MAX_ROWS = 1000
};

enum finding {
    FOUND_NOTHING,
    FOUND_NO_ANSWER,
    FOUND_BALANCES,
    FOUND_SPLIT, /* The strongest: that partition has already told the others. */
};

struct survey {
    const struct lw_worker *worker;
    struct lw_table *table;
    const char *separable;
};

/* Reads the rows in one request. A row that is absent has an empty value. */
static bool look(const struct survey *survey, int32_t partition, const char *const *keys,
                 size_t count, struct lw_bytes *values)
{
    struct lw_table *table = survey->table;
    bool is_own = partition == table->partition;
    if (is_own)
        lw_table_load(table, keys, count);
    else if (count > 0 &&
             !table->source->read(table->source, partition, false, keys, count, values))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Row *row = is_own                   ? lw_table_get(table, keys[i])
                         : values[i].data != NULL ? LW_UNPACK(table->arena, Row, values[i])
                                                  : NULL;
        values[i] = row != NULL ? lw_message_bytes(row->value) : (struct lw_bytes){0};
    }
    return true;
}

static bool has_any(const struct survey *survey, Balance *const *balances, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct lw_ledger *ledger = lw_worker_ledger(survey->worker, balances[i]->ledger);
        if (ledger != NULL && lw_text_equal(lw_ledger_separable(ledger), survey->separable))
            return true;
    }
    return false;
}

static enum finding look_at_heads(const struct survey *survey, int32_t partition)
{
    struct lw_table *table = survey->table;
    struct lw_range range = lw_range_of_rows(table->arena, "", "", SURVEY_MAX_ROWS);
    struct lw_members found = {0};
    if (partition == table->partition)
        found = lw_table_range(table, range);
    else if (!table->source->range(table->source, partition, false, range, &found))
        return FOUND_NO_ANSWER;
    if (found.count == SURVEY_MAX_ROWS)
        return FOUND_BALANCES;
    const char **keys = LW_ALLOC(table->arena, const char *, found.count);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        keys[count] = lw_index_parse(table->arena, found.items[i]).key;
        count += lw_table_key_is_head(keys[count]);
    }
    struct lw_bytes *values = LW_ALLOC(table->arena, struct lw_bytes, count);
    if (!look(survey, partition, keys, count, values))
        return FOUND_NO_ANSWER;
    for (size_t i = 0; i < count; i++) {
        const Head *head = LW_UNPACK(table->arena, Head, values[i]);
        if (head == NULL || has_any(survey, head->balances, head->n_balances) ||
            has_any(survey, head->debts, head->n_debts))
            return FOUND_BALANCES;
    }
    return FOUND_NOTHING;
}

static bool look_at_state(const struct survey *survey, int32_t partition,
                          const PartitionState **state)
{
    struct lw_arena *arena = survey->table->arena;
    const char *subject = lw_topic_partition_key(arena, partition);
    const char *key = lw_table_key(arena, subject, LW_PARTITION_ROW_NAME);
    struct lw_bytes value = {0};
    if (!look(survey, partition, &key, 1, &value))
        return false;
    *state = LW_UNPACK(arena, PartitionState, value);
    return true;
}

static enum finding look_everywhere(const struct survey *survey, int32_t partition_count)
{
    enum finding strongest = FOUND_NOTHING;
    for (int32_t partition = 0; partition < partition_count; partition++) {
        const PartitionState *state = NULL;
        enum finding found = FOUND_NO_ANSWER;
        if (look_at_state(survey, partition, &state)) {
            const RealmChange *first = lw_policy_first_change(state, survey->separable);
            if (first != NULL)
                found = first->from_file ? FOUND_SPLIT : FOUND_BALANCES;
            else if (strongest < FOUND_BALANCES)
                found = look_at_heads(survey, partition);
        }
        strongest = found > strongest ? found : strongest;
    }
    return strongest;
}

bool lw_realms_survey(const struct lw_engine *engine, struct lw_shard *shard)
{
    const struct lw_realms_file *file = engine->realms;
    struct lw_adoption adoption = {.file_hash = file->hash, .is_due = true};
    for (size_t i = 0; i < LW_COUNT(lw_separable); i++) {
        struct survey survey = {engine->worker, &shard->table, lw_separable[i]};
        const PartitionState *own = NULL;
        if (lw_realms_find(file->separate, survey.separable) == NULL ||
            lw_worker_separable(engine->worker, survey.separable) == NULL ||
            !look_at_state(&survey, shard->table.partition, &own) ||
            lw_policy_first_change(own, survey.separable) != NULL)
            continue;
        enum finding found = look_everywhere(&survey, shard->progress.partition_count);
        if (found == FOUND_NO_ANSWER)
            return false;
        adoption.splits |= (unsigned)(found != FOUND_BALANCES) << i;
        adoption.announced |= (unsigned)(found == FOUND_NOTHING) << i;
    }
    shard->adoption = adoption;
    return true;
}

void lw_realms_adopt(const struct lw_engine *engine, struct lw_batch *batch, struct lw_shard *shard)
{
    Header *header = LW_NEW(batch->arena, Header);
    header->subject = LW_BORROW(lw_topic_partition_key(batch->arena, shard->table.partition));
    struct lw_work work;
    lw_work_begin(&work, engine, batch, shard, header, "adopt_realms");
    for (size_t i = 0; i < LW_COUNT(lw_separable); i++)
        if ((shard->adoption.splits >> i & 1) != 0)
            lw_policy_adopt(&work.decision, lw_separable[i],
                            (shard->adoption.announced >> i & 1) != 0);
    lw_policy_add_realms(&work.decision, engine->realms->realms, true);
    lw_work_finish(&work, lw_work_did_something(&work));
    shard->adoption.is_due = false;
}
