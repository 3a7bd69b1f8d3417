/*
 * Dice periods: which key a partition rolls with, and which keys a worker may reveal.
 *
 * A partition's period is in its progress record and only rises. A key is revealed once every
 * partition has stored a later period. So no clock, however wrong, can make a worker roll with a
 * key that is public.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "base/dice_period.h"
#include "decision/admin.h"
#include "decision/progress_record.h"

enum {
    DAYS_DEFAULT = 3,
    DAYS_MAX = 100,
};

/*
 * A partition with a past and no period comes from a backup or from an older release. Some of
 * today's keys may be public already, so it starts with tomorrow's.
 */
void lw_dice_period_advance(Progress *progress, int64_t earlier_now_ms)
{
    uint32_t period = lw_dice_period_at(progress->now_ms);
    if (progress->dice_period == 0 && earlier_now_ms != 0)
        period += LW_DICE_PARTS;
    progress->dice_period = LW_MAX(progress->dice_period, period);
}

/* Deriving a key takes a hundred hashes, so the shard keeps the last. */
const struct lw_dice_key *lw_dice_running_key(struct lw_work *work)
{
    struct lw_period_key *kept = &work->shard->period_key;
    const struct lw_dice_key *secret = work->engine->dice_key;
    uint32_t period = work->shard->progress.dice_period;
    if (kept->period != period || memcmp(&kept->secret, secret, sizeof *secret) != 0) {
        kept->period = period;
        kept->secret = *secret;
        lw_dice_period_key(&kept->key, secret, work->decision.worker->contract->name, period);
    }
    return &kept->key;
}

/* Redis may be behind another partition, which only keeps a key secret for longer. 0 if unknown. */
static uint32_t period_of(struct lw_work *work, int32_t partition)
{
    struct lw_table *table = &work->shard->table;
    if (partition == table->partition)
        return work->shard->progress.dice_period;
    const char *key = LW_PROGRESS_KEY;
    struct lw_bytes stored = {0};
    if (!table->source->read(table->source, partition, false, &key, 1, &stored))
        return 0;
    const Progress *progress = lw_progress_unpack(table->arena, stored);
    return progress != NULL && !progress->restoring ? progress->dice_period : 0;
}

/* The draws are read after the periods, so none that was made in an ended period is missed. */
static void survey(struct lw_decision *decision, DicePeriods *periods)
{
    periods->oldest_running = UINT32_MAX;
    for (int32_t i = 0; i < decision->work->shard->progress.partition_count; i++) {
        uint32_t period = period_of(decision->work, i);
        periods->running = LW_MAX(periods->running, period);
        periods->oldest_running = LW_MIN(periods->oldest_running, period);
    }
    periods->first_secret = periods->oldest_running;
    struct lw_page draws = lw_index_read(decision, LW_DRAWS_INDEX, LW_ALL_PARTITIONS, "", 1);
    /* An empty page with a `next` means that the oldest draw ended just now, and others remain. */
    if (draws.partial || (draws.count == 0 && draws.next != NULL))
        periods->first_secret = 0;
    else if (draws.count > 0)
        periods->first_secret = LW_MIN(periods->first_secret, (uint32_t)-draws.entries[0].score);
}

static DicePeriod *describe(struct lw_decision *decision, const struct lw_dice_key *secret,
                            uint32_t day, uint32_t first_secret)
{
    struct lw_arena *arena = decision->arena;
    DicePeriod *period = LW_NEW(arena, DicePeriod);
    period->worker = LW_BORROW(decision->worker->contract->name);
    period->secret = LW_BORROW(secret->id);
    period->day = LW_ALLOC(arena, char, LW_DICE_DAY_TEXT_BYTES);
    lw_dice_day_text(period->day, day);
    uint32_t first = day * LW_DICE_PARTS;
    if (first_secret > first)
        period->revealed_parts = LW_MIN(first_secret - first, (uint32_t)LW_DICE_PARTS);

    uint32_t part = LW_MAX(period->revealed_parts, 1U) - 1;
    struct lw_dice_key key;
    lw_dice_period_key(&key, secret, period->worker, first + part);
    if (period->revealed_parts > 0)
        period->key = lw_text_hex(arena, (struct lw_bytes){key.key, sizeof key.key});
    lw_dice_step_back(key.key, part + 1);
    period->commitment = lw_text_hex(arena, (struct lw_bytes){key.key, sizeof key.key});
    return period;
}

lw_verdict lw_admin_get_dice_periods(struct lw_decision *decision)
{
    const GetDicePeriods *get = LW_COMMAND(decision, GetDicePeriods);
    uint32_t today = lw_dice_period_at(decision->now_ms) / LW_DICE_PARTS;
    uint32_t first = get->first_day != 0 ? get->first_day : LW_MAX(today, 1U) - 1;
    uint32_t days = get->days != 0 ? get->days : DAYS_DEFAULT;
    if (days > DAYS_MAX || first > LW_DICE_DAY_MAX - days)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "Ask for at most %d days at once, before the year 10000.", DAYS_MAX);
    DicePeriods *periods = LW_REPLY(decision, DicePeriods);
    survey(decision, periods);
    const struct lw_dice_keys *secrets = decision->work->engine->seal_keys;
    for (uint32_t day = first; day < first + days; day++)
        for (size_t i = 0; i < secrets->count; i++)
            LW_APPEND(decision->arena, periods->periods, periods->n_periods,
                      describe(decision, &secrets->keys[i], day, periods->first_secret));
    return REFUSAL_NONE;
}

lw_verdict lw_admin_end_dice_period(struct lw_decision *decision)
{
    uint32_t next = LW_COMMAND(decision, EndDicePeriod)->next;
    Progress *progress = &decision->work->shard->progress;
    if (next <= progress->dice_period)
        return REFUSAL_NONE;
    DicePeriods *known = LW_NEW(decision->arena, DicePeriods);
    survey(decision, known);
    if (next > known->running + LW_DICE_PARTS || next / LW_DICE_PARTS > LW_DICE_DAY_MAX)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The period %" PRIu32 " is far beyond the running one, %" PRIu32 ".", next,
                         known->running);
    lw_audit_fact(decision, "period", "%" PRIu32, next);
    /* A dry run undoes rows, but not the progress record. */
    if (!decision->work->dry_run)
        progress->dice_period = next;
    return REFUSAL_NONE;
}
