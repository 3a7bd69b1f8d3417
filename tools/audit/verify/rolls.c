/*
 * Checks that no roll is skipped, that each value matches the dice, that each outcome follows from
 * its value, and that the outcomes fit the odds.
 */
#include <math.h>

#include "tools/audit/verify/checks.h"

#define CHANCE_SUM_TOLERANCE 1e-6

static const char *shape_fault(const Roll *roll)
{
    if (roll->n_values != roll->n_picks)
        return "has not as many picks as values";
    for (size_t i = 0; i < roll->n_values; i++) {
        if (!(roll->values[i] >= 0 && roll->values[i] < 1))
            return "has a value outside [0, 1)";
    }
    if (roll->sides != 0)
        return roll->n_chances == 0 ? NULL : "has both sides and chances";
    if (roll->n_labels != 0 && roll->n_labels != roll->n_chances)
        return "has not as many labels as chances";
    double sum = 0;
    for (size_t i = 0; i < roll->n_chances; i++) {
        if (!(roll->chances[i] >= 0))
            return "has a chance below 0";
        sum += roll->chances[i];
    }
    return fabs(sum - 1) <= CHANCE_SUM_TOLERANCE ? NULL : "has chances that do not add up to 1";
}

/* From the text of audit.proto, not from the workers' code. */
static size_t pick_for(const Roll *roll, double value)
{
    if (roll->sides != 0)
        return (size_t)floor(value * roll->sides);
    double sum = 0;
    size_t last_possible = 0;
    for (size_t i = 0; i < roll->n_chances; i++) {
        sum += roll->chances[i];
        if (sum > value)
            return i;
        if (roll->chances[i] > 0)
            last_possible = i;
    }
    return last_possible;
}

static void check_counter(struct lw_verifier *verifier, const Roll *roll)
{
    struct subject *subject = verifier->subject;
    if (subject->dice_counter_known && roll->first_counter != subject->dice_counter)
        violate(verifier, "roll",
                "The roll for '%s' starts at counter %" PRIu64 " where %" PRIu64
                " is next, so rolls were skipped or used twice.",
                roll->purpose, roll->first_counter, subject->dice_counter);
    subject->dice_counter = roll->first_counter + roll->n_values;
    subject->dice_counter_known = true;
}

static void check_values(struct lw_verifier *verifier, const Roll *roll, struct lw_dice *dice)
{
    for (size_t i = 0; i < roll->n_values; i++) {
        double value = roll->values[i];
        double rolled = dice != NULL ? lw_dice_roll(dice, roll->first_counter + i) : value;
        size_t pick = pick_for(roll, value);
        /* The message leaves out the true value, which may be one that is still to come. */
        if (rolled != value)
            violate(verifier, "roll",
                    "The roll for '%s' has a value that the key '%s' does not give.", roll->purpose,
                    verifier->event->dice_key_id);
        else if (pick != roll->picks[i])
            violate(verifier, "roll",
                    "The roll for '%s' picked outcome %" PRIu32 ", but its value %g picks %zu.",
                    roll->purpose, roll->picks[i], value, pick);
        else
            continue;
        return;
    }
}

/* NULL if the event's rolls cannot be recomputed. */
static const struct lw_dice_key *key_of(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    struct lw_map_entry *entry = lw_map_enter(
        &verifier->arena, &verifier->roll_keys,
        lw_text_format(&verifier->scratch, "%s\n%s", event->worker, event->dice_key_id));
    if (entry->value == NULL)
        entry->value = (void *)lw_roll_key_find(&verifier->arena, verifier->options.keys,
                                                verifier->options.published, event->worker,
                                                event->dice_key_id);
    const struct lw_roll_key *found = entry->value;
    if (event->dice_key_id[0] == '\0')
        violate(verifier, "roll", "This event has rolls and names no dice secret.");
    else if (found->is_uncommitted)
        violate(verifier, "roll", "The key '%s' is not among that day's commitments.",
                event->dice_key_id);
    if (found->key == NULL && verifier->why_no_key == NULL)
        verifier->why_no_key = found->why_not;

    /* An ended period's key may be public, so whoever sent the command could have known the roll.
     */
    struct subject *subject = verifier->subject;
    if (found->has_period && (found->period < subject->dice_period ||
                              found->period < lw_dice_period_at(event->decided_at_ms)))
        violate(verifier, "roll", "This event rolls with the key '%s', whose period had ended.",
                event->dice_key_id);
    subject->dice_period = found->has_period ? found->period : 0;
    return found->key;
}

/* What can be checked with no table: each value is in the range that its outcome claims. */
static const char *draw_fault(const Roll *roll)
{
    const TableDraw *draw = roll->table_draw;
    if (draw->n_outcomes != roll->n_values)
        return "has not as many outcomes as values";
    for (size_t i = 0; i < roll->n_values; i++) {
        const TableOutcome *outcome = draw->outcomes[i];
        double value = roll->values[i], end = outcome->start + outcome->chance;
        bool is_last = fabs(end - 1) <= CHANCE_SUM_TOLERANCE;
        if (!(outcome->chance > 0 && value >= outcome->start && (value < end || is_last)))
            return "has a value outside the range of its outcome";
    }
    return NULL;
}

static const char *table_fault(const Roll *roll, const Roll *full)
{
    const char *fault = full != NULL ? shape_fault(full) : "does not fit its table of odds";
    for (size_t i = 0; fault == NULL && i < roll->n_values; i++) {
        const TableOutcome *outcome = roll->table_draw->outcomes[i];
        size_t pick = pick_for(full, roll->values[i]);
        double start = 0;
        for (size_t j = 0; j < pick; j++)
            start += full->chances[j];
        if (outcome->index != pick || outcome->chance != full->chances[pick] ||
            outcome->start != start ||
            !lw_text_equal(outcome->label, full->n_labels != 0 ? full->labels[pick] : ""))
            fault = "has an outcome that its table of odds does not give";
    }
    return fault;
}

/* The roll with all its chances. NULL if it has a fault, or if its table has not been seen. */
static const Roll *check_table_draw(struct lw_verifier *verifier, const Roll *roll)
{
    const struct lw_known_tables *tables = &verifier->tables;
    if (lw_known_tables_find(tables, roll) == NULL)
        tables = verifier->options.tables;
    const char *fault = draw_fault(roll);
    if (fault == NULL && lw_known_tables_find(tables, roll) == NULL) {
        verifier->draws_without_table += roll->n_values;
        return NULL;
    }
    const Roll *full = lw_known_tables_expand(tables, &verifier->scratch, roll);
    if (fault == NULL)
        fault = table_fault(roll, full);
    if (fault == NULL)
        return full;
    violate(verifier, "roll", "The roll for '%s' %s.", roll->purpose, fault);
    return NULL;
}

void check_rolls(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    if (event->n_rolls == 0)
        return;
    if (!lw_known_tables_learn(&verifier->tables, &verifier->scratch, event))
        violate(verifier, "roll", "This event has a table of odds that does not match its id.");
    const struct lw_dice_key *key = key_of(verifier);
    struct lw_dice dice;
    if (key != NULL)
        lw_dice_init(&dice, key, event->worker, event->subject);

    for (size_t i = 0; i < event->n_rolls; i++) {
        const Roll *roll = event->rolls[i];
        check_counter(verifier, roll);
        const char *fault = shape_fault(roll);
        if (fault != NULL) {
            violate(verifier, "roll", "The roll for '%s' %s.", roll->purpose, fault);
            continue;
        }
        check_values(verifier, roll, key != NULL ? &dice : NULL);
        verifier->result.rolls += roll->n_values;
        const Roll *full = roll->table_draw != NULL ? check_table_draw(verifier, roll) : roll;
        /* Someone who gives published odds must not hear that such a roll is confirmed. */
        if (full == NULL && verifier->options.published_odds.count > 0)
            verifier->why_no_key = "their table of odds is not among these events";
        else if (key != NULL)
            verifier->result.rolls_recomputed += roll->n_values;
        if (full == NULL)
            continue;
        check_published_odds(verifier, full);
        lw_odds_add_roll(&verifier->arena, &verifier->scratch, &verifier->odds, event->worker,
                         full);
    }
}

void finish_odds(struct lw_verifier *verifier)
{
    for (size_t i = 0; i < verifier->odds.tallies.count; i++) {
        const struct lw_odds_tally *odds = verifier->odds.tallies.entries[i].value;
        if (lw_odds_is_implausible(&verifier->odds, odds))
            violate_at(verifier, subject_named(verifier, odds->worker, ""), 0, "odds",
                       "'%s' gave '%s' %" PRIu64 " times in %" PRIu64
                       " throws. Its published odds give about %.1f.",
                       odds->purpose, odds->label, odds->hits, odds->throws, odds->expected);
    }
}
