/* Observed against published odds, as JSON. */
#include "audit/odds_json.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/json.h"
#include "base/text.h"

/* One purpose's outcomes. */
struct die {
    const char *name;
    const struct lw_odds_tally **tallies;
    size_t count;
    uint64_t throws;
    bool is_implausible;
};

static int by_concern(const void *left, const void *right)
{
    const struct die *a = ((const struct lw_map_entry *)left)->value;
    const struct die *b = ((const struct lw_map_entry *)right)->value;
    if (a->is_implausible != b->is_implausible)
        return a->is_implausible ? -1 : 1;
    if (a->throws != b->throws)
        return a->throws > b->throws ? -1 : 1;
    return strcmp(a->name, b->name);
}

static int by_expected(const void *left, const void *right)
{
    const struct lw_odds_tally *a = *(const struct lw_odds_tally *const *)left;
    const struct lw_odds_tally *b = *(const struct lw_odds_tally *const *)right;
    if (a->expected != b->expected)
        return a->expected > b->expected ? -1 : 1;
    return strcmp(a->label, b->label);
}

static json_t *outcome_json(const struct lw_odds_table *table, const struct lw_odds_tally *tally)
{
    double throws = (double)tally->throws;
    double margin = lw_odds_margin(tally, ODDS_OUTSIDE_BAND_CHANCE);
    return json_pack("{s:o, s:I, s:f, s:f, s:f, s:f, s:b}", "label", lw_json_string(tally->label),
                     "hits", (json_int_t)tally->hits, "published", tally->expected / throws,
                     "observed", (double)tally->hits / throws, "low",
                     LW_MAX(tally->expected - margin, 0) / throws, "high",
                     LW_MIN(tally->expected + margin, throws) / throws, "implausible",
                     lw_odds_is_implausible(table, tally));
}

static json_t *die_json(const struct lw_odds_table *table, struct die *die)
{
    qsort(die->tallies, die->count, sizeof(*die->tallies), by_expected);
    json_t *outcomes = json_array();
    for (size_t i = 0; i < die->count; i++)
        json_array_append_new(outcomes, outcome_json(table, die->tallies[i]));
    return json_pack("{s:o, s:o, s:I, s:b, s:o}", "worker", lw_json_string(die->tallies[0]->worker),
                     "purpose", lw_json_string(die->tallies[0]->purpose), "throws",
                     (json_int_t)die->throws, "implausible", die->is_implausible, "outcomes",
                     outcomes);
}

json_t *odds_json(struct lw_arena *arena, const struct lw_odds_table *table)
{
    struct lw_map dice = {0};
    for (size_t i = 0; i < table->tallies.count; i++) {
        const struct lw_odds_tally *tally = table->tallies.entries[i].value;
        if (tally->throws == 0)
            continue;
        struct lw_map_entry *entry = lw_map_enter(
            arena, &dice, lw_text_format(arena, "%s: %s", tally->worker, tally->purpose));
        if (entry->value == NULL)
            entry->value = LW_ALLOC(arena, struct die, 1);
        struct die *die = entry->value;
        die->name = entry->key;
        LW_APPEND(arena, die->tallies, die->count, tally);
        die->throws += tally->hits;
        die->is_implausible |= lw_odds_is_implausible(table, tally);
    }
    if (dice.count > 1)
        qsort(dice.entries, dice.count, sizeof(*dice.entries), by_concern);
    json_t *list = json_array();
    for (size_t i = 0; i < dice.count; i++)
        json_array_append_new(list, die_json(table, dice.entries[i].value));
    return list;
}
