/* What can go wrong with whole topics: a broker that reports their old ends, and their deletion. */
#include "base/checked.h"
#include "runtime/progress.h"
#include "tests/sim/lab.h"

enum {
    /* From a topic's deletion until a consumer fetches from its successor. */
    RECREATION_MS = 250
};

void lab_cut_off_broker(struct lab *lab)
{
    for (struct lab_worker *worker = lab->workers; worker < lab->workers + lab->worker_count;
         worker++) {
        memcpy(worker->stale_committed, worker->committed, sizeof worker->committed);
        for (size_t i = 0; i < (size_t)LW_TOPIC_DEAD_LETTERS * LAB_PARTITIONS; i++) {
            struct lab_log *log = &worker->logs[i / LAB_PARTITIONS][i % LAB_PARTITIONS];
            log->stale_high = log->high;
        }
    }
}

bool lab_meets_stale_broker(struct lab *lab)
{
    return lab->now_ms < lab->stale_until_ms && lab_random(lab, 100) < lab->stale_percent;
}

struct lab_log lab_log_as_told(const struct lab_log *log, bool stale)
{
    struct lab_log told = *log;
    if (stale) {
        told.high = LW_MAX(log->stale_high, log->origin);
        told.low = LW_MIN(told.low, told.high);
        while (told.count > 0 && told.entries[told.count - 1].record.offset >= told.high)
            told.count--;
    }
    return told;
}

void lab_expire_offsets(struct lab_worker *worker)
{
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        worker->committed[i] = worker->stale_committed[i] = (struct lw_committed){-1, 0};
}

void lab_recreate(struct lab *lab, struct lab_worker *worker, enum lw_topic_kind topic)
{
    lab_trace(lab, "%s: topic %d is made again", worker->engine.worker->contract->name, topic);
    lab->recreations++;
    if (topic == LW_TOPIC_STATE)
        memcpy(worker->lost_state, worker->logs[topic], sizeof worker->lost_state);
    if (topic == LW_TOPIC_COMMANDS)
        lab_expire_offsets(worker);
    for (struct lab_log *log = worker->logs[topic]; log < worker->logs[topic] + LAB_PARTITIONS;
         log++) {
        if (topic == LW_TOPIC_COMMANDS || topic == LW_TOPIC_STATE)
            *log = (struct lab_log){.readable_at_ms = lab->now_ms + RECREATION_MS};
        log->origin = log->high;
        if (topic == LW_TOPIC_RESULTS)
            lab_log_truncate(log, log->high);
    }
}

struct lw_last_progress lab_last_progress(struct lw_arena *arena, const struct lab_log *log)
{
    for (size_t i = log->count; i > 0; i--) {
        const struct lab_entry *entry = &log->entries[i - 1];
        if ((entry->fate == NULL || *entry->fate == LAB_COMMITTED) &&
            lw_text_equal((const char *)entry->record.key.data, LW_PROGRESS_KEY))
            return (struct lw_last_progress){lw_progress_unpack(arena, entry->record.value),
                                             entry->record.offset};
    }
    return (struct lw_last_progress){0};
}

void lab_mend_state(struct lab *lab, struct lab_worker *worker)
{
    lab_trace(lab, "%s: an operator mends the state", worker->engine.worker->contract->name);
    worker->mend_at_ms = 0;
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        struct lab_log *log = &worker->logs[LW_TOPIC_STATE][i];
        Progress *progress = lab_last_progress(&lab->arena, &worker->lost_state[i]).progress;
        if (lab_last_progress(&lab->arena, log).progress != NULL)
            lab_problem(lab, "%s has served from a state topic that was made again",
                        worker->engine.worker->contract->name);
        if (progress == NULL)
            continue;
        lab_log_compact(&worker->lost_state[i], &lab->arena, INT64_MAX);
        int64_t offset = 0;
        for (const struct lw_record *record;
             (record = lab_log_next(&worker->lost_state[i], &offset)) != NULL;)
            if (!lw_text_equal((const char *)record->key.data, LW_PROGRESS_KEY))
                lab_log_append(log, &lab->arena, *record, NULL);
        progress->lineage = lab_random(lab, UINT64_MAX) | 1;
        lab_log_append(log, &lab->arena,
                       (struct lw_record){(int32_t)i, 0, lab->now_ms,
                                          lw_text_bytes(LW_PROGRESS_KEY),
                                          lw_progress_pack(&lab->arena, progress)},
                       NULL);
    }
}
