/* Rolls, and their record in the audit event. */
#include "decision/roll.h"

#include "base/checked.h"
#include "decision/admin.h"

/* Throws the dice `times` times. The caller fills in the odds and the picks. */
static Roll *throw_dice(struct lw_decision *decision, const char *purpose, uint32_t times)
{
    struct lw_work *work = decision->work;
    const struct lw_dice_key *key = lw_dice_running_key(work);
    if (!work->has_dice)
        lw_dice_init(&work->dice, key, decision->audit->worker, decision->subject);
    work->has_dice = true;
    decision->audit->dice_key_id = LW_BORROW(key->id);

    Roll *roll = LW_NEW(decision->arena, Roll);
    roll->purpose = LW_BORROW(purpose);
    roll->first_counter = work->head->dice_counter;
    roll->n_values = roll->n_picks = times;
    roll->values = LW_ALLOC(decision->arena, double, times);
    roll->picks = LW_ALLOC(decision->arena, uint32_t, times);
    for (uint32_t i = 0; i < times; i++)
        roll->values[i] = lw_dice_roll(&work->dice, work->head->dice_counter++);
    LW_APPEND(decision->arena, decision->audit->rolls, decision->audit->n_rolls, roll);
    return roll;
}

static uint32_t pick(const double *chances, size_t count, double value)
{
    double sum = 0;
    size_t picked = count;
    for (size_t i = 0; i < count && value >= sum; i++) {
        sum += chances[i];
        if (chances[i] > 0)
            picked = i;
    }
    LW_ASSERT(picked < count);
    return (uint32_t)picked;
}

static bool has_odds(const Roll *roll, const char *purpose, struct lw_odds odds)
{
    if (odds.labels == NULL || roll->n_labels != odds.count ||
        !lw_text_equal(roll->purpose, purpose))
        return false;
    for (size_t i = 0; i < odds.count; i++)
        if (roll->chances[i] != odds.chances[i] || !lw_text_equal(roll->labels[i], odds.labels[i]))
            return false;
    return true;
}

size_t lw_roll_pick(struct lw_decision *decision, const char *purpose, struct lw_odds odds)
{
    struct lw_arena *arena = decision->arena;
    AuditEvent *audit = decision->audit;
    Roll *roll = throw_dice(decision, purpose, 1);
    roll->picks[0] = pick(odds.chances, odds.count, roll->values[0]);

    /* Throws in a row at the same odds share one entry, which keeps a mass opening small. */
    Roll *earlier = audit->n_rolls > 1 ? audit->rolls[audit->n_rolls - 2] : NULL;
    if (earlier != NULL && has_odds(earlier, purpose, odds)) {
        audit->n_rolls--;
        LW_APPEND_COPY(arena, earlier->values, earlier->n_values, roll->values[0]);
        LW_APPEND_COPY(arena, earlier->picks, earlier->n_picks, roll->picks[0]);
    } else {
        roll->n_chances = odds.count;
        roll->n_labels = odds.labels != NULL ? odds.count : 0;
        roll->chances = lw_arena_copy(arena, odds.chances, odds.count * sizeof(double));
        roll->labels = lw_arena_copy(arena, odds.labels, roll->n_labels * sizeof(char *));
    }
    return roll->picks[0];
}

uint32_t lw_roll_hits(struct lw_decision *decision, const char *purpose, double chance,
                      uint32_t times)
{
    decision->work->too_large |= times > LW_OUTPUT_MAX_BYTES / sizeof(double);
    if (times == 0 || decision->work->too_large)
        return 0;
    Roll *roll = throw_dice(decision, purpose, times);
    roll->n_chances = 2;
    roll->chances = LW_ALLOC(decision->arena, double, 2);
    roll->chances[0] = chance > 0 ? LW_MIN(chance, 1) : 0;
    roll->chances[1] = 1 - roll->chances[0];

    uint32_t hits = 0;
    for (uint32_t i = 0; i < times; i++) {
        roll->picks[i] = pick(roll->chances, 2, roll->values[i]);
        hits += roll->picks[i] == 0;
    }
    return hits;
}

bool lw_roll_chance(struct lw_decision *decision, const char *purpose, double chance)
{
    return lw_roll_hits(decision, purpose, chance, 1) == 1;
}

uint32_t lw_roll_below(struct lw_decision *decision, const char *purpose, uint32_t sides)
{
    LW_ASSERT(sides > 0);
    Roll *roll = throw_dice(decision, purpose, 1);
    roll->sides = sides;
    roll->picks[0] = LW_MIN((uint32_t)(roll->values[0] * sides), sides - 1);
    return roll->picks[0];
}

void lw_roll_keep_secret(struct lw_decision *decision, const char *row)
{
    if (decision->audit->n_rolls > 0)
        lw_row_score(decision, row, LW_DRAWS_INDEX,
                     -(int64_t)decision->work->shard->progress.dice_period);
}
