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

/* The roll before the one that was just thrown, or NULL. */
static Roll *earlier_roll(const AuditEvent *audit)
{
    return audit->n_rolls > 1 ? audit->rolls[audit->n_rolls - 2] : NULL;
}

/* Throws in a row at the same odds share one entry, which keeps a mass opening small. */
static void merge_into(struct lw_decision *decision, Roll *earlier, const Roll *roll)
{
    decision->audit->n_rolls--;
    LW_APPEND_COPY(decision->arena, earlier->values, earlier->n_values, roll->values[0]);
    LW_APPEND_COPY(decision->arena, earlier->picks, earlier->n_picks, roll->picks[0]);
}

static const struct lw_hashed_odds *table_of(struct lw_arena *arena, struct lw_odds odds)
{
    OddsTable *table = LW_NEW(arena, OddsTable);
    table->n_weights = odds.count;
    table->n_labels = odds.labels != NULL ? odds.count : 0;
    table->weights = lw_arena_copy(arena, odds.chances, odds.count * sizeof(double));
    table->labels = lw_arena_copy(arena, odds.labels, table->n_labels * sizeof(char *));
    return lw_odds_table_hash(arena, table);
}

/* Describes the chances as factors of the table's weights. */
static TableDraw *draw_on(struct lw_arena *arena, const struct lw_hashed_odds *hashed,
                          const double *chances)
{
    const OddsTable *table = hashed->table;
    TableDraw *draw = LW_NEW(arena, TableDraw);
    draw->table_id = lw_message_field((struct lw_bytes){hashed->id, sizeof hashed->id});
    draw->n_factors = 1;
    for (size_t i = 0; i < table->n_groups; i++)
        draw->n_factors = LW_MAX(draw->n_factors, (size_t)table->groups[i] + 1);
    draw->factors = LW_ALLOC(arena, double, draw->n_factors);
    for (size_t i = 0; i < table->n_weights; i++) {
        double *factor = &draw->factors[table->n_groups != 0 ? table->groups[i] : 0];
        if (*factor == 0 && chances[i] > 0)
            *factor = chances[i] / table->weights[i];
    }
    for (uint32_t i = 0; i < table->n_weights; i++)
        if (chances[i] == 0 && table->weights[i] > 0 &&
            draw->factors[table->n_groups != 0 ? table->groups[i] : 0] > 0)
            LW_APPEND(arena, draw->left_out, draw->n_left_out, i);
    return draw;
}

static bool same_items(const void *a, size_t a_count, const void *b, size_t b_count, size_t size)
{
    return a_count == b_count && (a_count == 0 || memcmp(a, b, a_count * size) == 0);
}

static bool has_draw(const Roll *roll, const char *purpose, const TableDraw *b)
{
    const TableDraw *a = roll->table_draw;
    return a != NULL && lw_text_equal(roll->purpose, purpose) &&
           same_items(a->table_id.data, a->table_id.len, b->table_id.data, b->table_id.len, 1) &&
           same_items(a->factors, a->n_factors, b->factors, b->n_factors, sizeof(double)) &&
           same_items(a->left_out, a->n_left_out, b->left_out, b->n_left_out, sizeof(uint32_t));
}

/* Picks with the chances that a reader will work out, which may differ in the last bit. */
static size_t pick_from_long_table(struct lw_decision *decision, const char *purpose,
                                   const struct lw_hashed_odds *hashed, const double *given)
{
    struct lw_arena *arena = decision->arena;
    const OddsTable *table = hashed->table;
    TableDraw *draw = draw_on(arena, hashed, given);
    const double *chances = lw_odds_table_chances(arena, table, draw);
    Roll *roll = throw_dice(decision, purpose, 1);
    roll->sides = 2;
    roll->picks[0] = (uint32_t)(roll->values[0] * roll->sides);

    TableOutcome *outcome = LW_NEW(arena, TableOutcome);
    outcome->index = pick(chances, table->n_weights, roll->values[0]);
    outcome->chance = chances[outcome->index];
    if (table->n_labels != 0)
        outcome->label = table->labels[outcome->index];
    for (size_t i = 0; i < outcome->index; i++)
        outcome->start += chances[i];

    Roll *earlier = earlier_roll(decision->audit);
    if (earlier != NULL && has_draw(earlier, purpose, draw)) {
        merge_into(decision, earlier, roll);
        draw = earlier->table_draw;
    } else {
        if (lw_odds_table_is_due(decision->work, draw))
            draw->table = (OddsTable *)table;
        roll->table_draw = draw;
    }
    LW_APPEND(arena, draw->outcomes, draw->n_outcomes, outcome);
    return outcome->index;
}

size_t lw_roll_pick(struct lw_decision *decision, const char *purpose, struct lw_odds odds)
{
    if (odds.count > LW_ODDS_LISTED_MAX)
        return pick_from_long_table(decision, purpose, table_of(decision->arena, odds),
                                    odds.chances);
    struct lw_arena *arena = decision->arena;
    Roll *roll = throw_dice(decision, purpose, 1);
    roll->picks[0] = pick(odds.chances, odds.count, roll->values[0]);
    Roll *earlier = earlier_roll(decision->audit);
    if (earlier != NULL && has_odds(earlier, purpose, odds)) {
        merge_into(decision, earlier, roll);
    } else {
        roll->n_chances = odds.count;
        roll->n_labels = odds.labels != NULL ? odds.count : 0;
        roll->chances = lw_arena_copy(arena, odds.chances, odds.count * sizeof(double));
        roll->labels = lw_arena_copy(arena, odds.labels, roll->n_labels * sizeof(char *));
    }
    return roll->picks[0];
}

size_t lw_roll_pick_from(struct lw_decision *decision, const char *purpose,
                         const struct lw_hashed_odds *table, const double *chances)
{
    size_t count = table->table->n_weights;
    if (count > LW_ODDS_LISTED_MAX)
        return pick_from_long_table(decision, purpose, table, chances);
    const char *const *labels = (const char *const *)table->table->labels;
    return lw_roll_pick(decision, purpose, (struct lw_odds){labels, chances, count});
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
