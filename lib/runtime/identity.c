/*
 * Detects that a command, result or audit topic was deleted and recreated under the same name.
 *
 * A progress record "dates" each of these topics: it stores a time that is no earlier than the
 * topic's first record. If Kafka says that the first record after that time is at offset 0, the
 * topic has been recreated, whatever its length. A stale leader cannot cause a false alarm, because
 * its log starts with the same records as the real leader's. The query needs no read permission on
 * the topic and writes nothing to it. But a stale leader may lack the record that would show a date
 * to be wrong. So the real leader is asked before a new date is set, and whenever an answer denies
 * a command that has been read.
 */
#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    /* Too short for a topic to be deleted, made again, filled past our offset and fetched. */
    TRUST_US = 10 * 1000,
    BUSY_US = 200 * 1000,
    ROUND_EVERY_US = 2 * 1000 * 1000,
    /* A round holds up every partition, and the next one makes up for it. */
    ROUND_WAIT_MS = 250,
    ANSWER_WAIT_MS = 2000,
};

static const char *const TOPIC_WORDS[] = {"command", "result", "audit"};
static const char *const LOSSES[] = {
    "The commands that waited in it are lost. The new one is read from its start.",
    "The results that nobody had read are lost.",
    "Its events are lost.",
};

static void report(struct lw_runtime *runtime, struct lw_partition *partition,
                   enum lw_topic_kind kind)
{
    const char *message =
        lw_text_format(&runtime->work, "Partition %d finds that the %s topic was made again. %s",
                       partition->number, TOPIC_WORDS[kind], LOSSES[kind]);
    lw_log(LW_LOG_ERROR, "%s No balance is lost. See `lootworks doctor`.", message);
    Progress *progress = &partition->shard.progress;
    struct lw_record gap = {.partition = partition->number, .offset = progress->input_offset};
    lw_engine_dead_letter(&runtime->options.engine, &runtime->batch, &gap, REFUSAL_RECORDS_LOST,
                          message);
    struct lw_topic_date date = lw_progress_date(progress, kind);
    *date.born_by_ms = 0;
    *date.recreated_at_ms = runtime->batch.wall_ms;
    partition->must_commit = true;
    if (kind != LW_TOPIC_COMMANDS) {
        runtime->to_date[kind] = true;
        return;
    }
    progress->input_offset = 0;
    lw_partition_enter(runtime, partition, LW_SERVING, 0);
}

/* The date that the command partition has, or one to try. 0 if it has shown no record yet. */
static int64_t date_of_commands(const struct lw_runtime *runtime,
                                const struct lw_partition *partition)
{
    if (partition->shard.progress.commands_born_by_ms != 0)
        return partition->shard.progress.commands_born_by_ms;
    if (partition->record_count > 0)
        return LW_MAX(partition->records[0].appended_at_ms, (int64_t)0);
    return partition->has_progress && partition->read_offset > 0 ? runtime->batch.wall_ms : 0;
}

static bool is_due(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    bool undated = partition->shard.progress.commands_born_by_ms == 0;
    return partition->proven_end >= 0 ||
           ((partition->record_count > 0 || undated) &&
            lw_runtime_now_us(runtime) >= partition->commands_trusted_until_us);
}

/*
 * Either the end that the restore found or this one may be a stale leader's. A transaction shows
 * where the log really ends, but a partition that seemed unused makes none until a command comes.
 */
static void take_end(struct lw_runtime *runtime, struct lw_partition *partition, int64_t end)
{
    if (partition->has_progress)
        partition->must_commit |= end < partition->state_end;
    else if (end > partition->state_end)
        lw_partition_enter(runtime, partition, LW_TO_RESTORE, 0);
}

static void take_answer(struct lw_runtime *runtime, const struct lw_probe *probe)
{
    struct lw_partition *partition = &runtime->partitions[probe->partition];
    int64_t *born_by_ms = &partition->shard.progress.commands_born_by_ms;
    if (probe->topic == LW_TOPIC_STATE) {
        take_end(runtime, partition, probe->offset);
    } else if (*born_by_ms != 0 && probe->offset == 0) {
        report(runtime, partition, LW_TOPIC_COMMANDS);
    } else if (*born_by_ms == 0 && probe->offset != 0) {
        *born_by_ms = probe->at_ms - 1;
        partition->must_commit = true;
    }
}

static bool denies_a_command(const struct lw_runtime *runtime, const struct lw_probe *probe)
{
    const struct lw_partition *partition = &runtime->partitions[probe->partition];
    bool found_none = probe->topic == LW_TOPIC_COMMANDS && probe->offset < 0;
    for (size_t i = 0; found_none && i < partition->record_count; i++)
        if (partition->records[i].appended_at_ms >= probe->at_ms)
            return true;
    /* The tick was in a log that has been replaced once more. */
    return found_none && partition->proven_end >= 0 && partition->proven_at_ms >= probe->at_ms;
}

static enum lw_io ask(struct lw_runtime *runtime, struct lw_probe *probes, size_t count,
                      int64_t wait_ms, struct lw_error *error)
{
    struct lw_broker *broker = runtime->options.broker;
    enum lw_io io = broker->probe(broker, probes, count, wait_ms, error);
    for (struct lw_probe *probe = probes; probe < probes + count && io == LW_IO_OK; probe++) {
        if (!denies_a_command(runtime, probe))
            continue;
        probe->confirm = true;
        io = broker->probe(broker, probe, 1, wait_ms, error);
        if (io == LW_IO_OK && denies_a_command(runtime, probe)) {
            lw_error_set(error, "Partition %d of the command topic lacks a command that was read",
                         probe->partition);
            io = LW_IO_FAILED;
        }
    }
    return io;
}

/*
 * A round looks at every partition. Otherwise it asks only if some partition's commands are about
 * to count, and then about the other busy ones too, which spares them a round trip each.
 */
static enum lw_io check_inputs(struct lw_runtime *runtime, bool round, struct lw_error *error)
{
    struct lw_probe *probes = NULL;
    size_t count = 0;
    bool any_due = false;
    LW_EACH_PARTITION (runtime, partition)
        any_due |= partition->phase == LW_SERVING && partition->record_count > 0 &&
                   is_due(runtime, partition);
    LW_EACH_PARTITION (runtime, partition) {
        bool is_busy = any_due && partition->shard.progress.commands_born_by_ms != 0 &&
                       lw_runtime_now_us(runtime) - partition->committed_us < BUSY_US;
        if (partition->phase != LW_SERVING || !(round || is_busy || is_due(runtime, partition)))
            continue;
        int64_t date_ms = date_of_commands(runtime, partition);
        if (date_ms != 0)
            LW_APPEND(&runtime->work, probes, count,
                      {LW_TOPIC_COMMANDS, partition->number, date_ms + 1,
                       .confirm = partition->shard.progress.commands_born_by_ms == 0 ||
                                  partition->proven_end >= 0});
        if (round)
            LW_APPEND(&runtime->work, probes, count,
                      {LW_TOPIC_STATE, partition->number, .at_ms = LW_PROBE_END});
    }
    if (count == 0)
        return LW_IO_OK;
    int64_t asked_us = lw_runtime_now_us(runtime);
    enum lw_io io = ask(runtime, probes, count, round ? ROUND_WAIT_MS : ANSWER_WAIT_MS, error);
    for (size_t i = 0; i < count && io == LW_IO_OK; i++) {
        if (probes[i].topic == LW_TOPIC_COMMANDS)
            runtime->partitions[probes[i].partition].commands_trusted_until_us =
                asked_us + TRUST_US;
        take_answer(runtime, &probes[i]);
    }
    return io;
}

/* Most partitions have the same date, which is asked about once. */
static bool check_output(struct lw_runtime *runtime, enum lw_topic_kind kind)
{
    struct lw_broker *broker = runtime->options.broker;
    struct lw_probe probe = {.topic = kind};
    struct lw_error ignored;
    LW_EACH_PARTITION (runtime, partition) {
        struct lw_topic_date date = lw_progress_date(&partition->shard.progress, kind);
        if (partition->phase != LW_SERVING || *date.born_by_ms == 0)
            continue;
        if (probe.at_ms != *date.born_by_ms + 1 || probe.partition != *date.partition) {
            probe = (struct lw_probe){kind, *date.partition, .at_ms = *date.born_by_ms + 1};
            if (broker->probe(broker, &probe, 1, ROUND_WAIT_MS, &ignored) != LW_IO_OK)
                return false;
        }
        if (probe.offset == 0)
            report(runtime, partition, kind);
    }
    return true;
}

static bool lacks_date(struct lw_partition *partition, enum lw_topic_kind kind)
{
    return partition->phase == LW_SERVING && partition->has_progress &&
           *lw_progress_date(&partition->shard.progress, kind).born_by_ms == 0;
}

/* Leaves `to_date` set if it should be tried again. */
static void date_output(struct lw_runtime *runtime, enum lw_topic_kind kind)
{
    bool lacking = false;
    LW_EACH_PARTITION (runtime, partition)
        lacking |= lacks_date(partition, kind);
    struct lw_broker *broker = runtime->options.broker;
    struct lw_probe probe = {.topic = kind, .partition = -1, .confirm = true};
    struct lw_error ignored;
    if (lacking && broker->find_used(broker, kind, false, &probe.partition, &ignored) != LW_IO_OK)
        return;
    probe.at_ms = lw_runtime_wall_ms(runtime) + 1;
    if (probe.partition >= 0 &&
        (broker->probe(broker, &probe, 1, ANSWER_WAIT_MS, &ignored) != LW_IO_OK ||
         probe.offset == 0))
        return;
    runtime->to_date[kind] = false;
    LW_EACH_PARTITION (runtime, partition) {
        if (probe.partition < 0 || !lacks_date(partition, kind))
            continue;
        struct lw_topic_date date = lw_progress_date(&partition->shard.progress, kind);
        *date.born_by_ms = probe.at_ms - 1;
        *date.partition = probe.partition;
        partition->must_commit = true;
    }
}

static void date_outputs(struct lw_runtime *runtime)
{
    if (lw_runtime_now_us(runtime) < runtime->next_dating_us)
        return;
    for (enum lw_topic_kind kind = LW_TOPIC_RESULTS; kind <= LW_TOPIC_AUDIT; kind++) {
        if (runtime->to_date[kind])
            date_output(runtime, kind);
        if (runtime->to_date[kind])
            runtime->next_dating_us = lw_runtime_now_us(runtime) + ROUND_EVERY_US;
    }
}

bool lw_identity_check(struct lw_runtime *runtime)
{
    struct lw_error ignored;
    if (lw_runtime_now_us(runtime) >= runtime->next_round_us) {
        (void)(check_inputs(runtime, true, &ignored) == LW_IO_OK &&
               check_output(runtime, LW_TOPIC_RESULTS) && check_output(runtime, LW_TOPIC_AUDIT));
        runtime->next_round_us = lw_runtime_now_us(runtime) + ROUND_EVERY_US;
    }
    date_outputs(runtime);
    return lw_runtime_ok(runtime, check_inputs(runtime, false, &runtime->error));
}

void lw_identity_note_outputs(struct lw_runtime *runtime, struct lw_outputs outputs)
{
    for (enum lw_topic_kind kind = LW_TOPIC_RESULTS; kind <= LW_TOPIC_AUDIT; kind++) {
        bool lacking = false;
        LW_EACH_PARTITION (runtime, partition)
            lacking |= lacks_date(partition, kind);
        for (size_t i = 0; lacking && !runtime->to_date[kind] && i < outputs.count; i++)
            runtime->to_date[kind] = outputs.items[i].topic == kind;
    }
}

void lw_identity_accept(struct lw_runtime *runtime, struct lw_partition *partition)
{
    LW_EACH_DATED_TOPIC(kind)
    {
        struct lw_topic_date date = lw_progress_date(&partition->shard.progress, kind);
        *date.recreated_at_ms = 0;
        if (kind != LW_TOPIC_COMMANDS) {
            *date.born_by_ms = 0;
            runtime->to_date[kind] = true;
        }
    }
}
