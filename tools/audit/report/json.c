/* The report's figures as JSON. Amounts are in whole units, as on the page. */
#include "base/json.h"
#include "audit/odds_json.h"
#include "base/times.h"
#include "tools/audit/report/sections.h"

static json_t *amount_json(lw_sum amount, int64_t unit)
{
    lw_sum whole = amount / unit;
    if (amount % unit == 0 && whole >= INT64_MIN && whole <= INT64_MAX)
        return json_integer((json_int_t)whole);
    return json_real((double)amount / (double)unit);
}

static json_t *amounts_json(const char *key, const char *value, struct amounts amounts,
                            int64_t unit)
{
    return json_pack("{s:o, s:o, s:o, s:o}", key, lw_json_string(value), "in",
                     amount_json(amounts.in, unit), "out", amount_json(amounts.out, unit), "net",
                     amount_json(amounts.in - amounts.out, unit));
}

static json_t *currency_json(const struct digest *digest, const char *name,
                             const struct currency *currency)
{
    int64_t unit = currency->unit;
    json_t *json = amounts_json("name", name, currency->total, unit);
    json_t *reasons = json_array(), *bars = json_array();
    json_object_set_new(json, "reasons", reasons);
    json_object_set_new(json, "series", bars);

    const struct lw_map_entry *ranked = reasons_ranked(digest->arena, &currency->reasons);
    struct amounts others = currency->reasons.others;
    for (size_t i = 0; i < currency->reasons.amounts.count; i++) {
        struct amounts amounts = *(const struct amounts *)ranked[i].value;
        if (i < REPORT_REASONS_LISTED_MAX)
            json_array_append_new(reasons, amounts_json("reason", ranked[i].key, amounts, unit));
        else
            amounts_merge(&others, amounts);
    }
    if (others.in + others.out > 0)
        json_array_append_new(reasons, amounts_json("reason", "(others)", others, unit));

    const struct timeline *timeline = &digest->timeline;
    const struct series *series = lw_map_get(&timeline->series, name);
    for (size_t bar = 0; bar < timeline_bar_count(timeline); bar++)
        json_array_append_new(
            bars, amounts_json("at", times_iso(digest->arena, timeline_bar_start_ms(timeline, bar)),
                               timeline_bar(timeline, series, bar), unit));
    return json;
}

static json_t *mean_json(double sum, uint64_t count)
{
    return count > 0 ? json_real(sum / (double)count) : json_null();
}

static json_t *boss_json(const char *name, const struct boss_fights *fights)
{
    return json_pack("{s:o, s:I, s:I, s:I, s:o, s:o}", "boss", lw_json_string(name), "fights",
                     (json_int_t)fights->started, "won", (json_int_t)fights->won, "ended_otherwise",
                     (json_int_t)(fights->ended - fights->won), "mean_seconds_to_win",
                     mean_json(fights->won_duration_ms / 1000, fights->won), "mean_damagers",
                     mean_json(fights->won_damagers, fights->won));
}

static json_t *counts_json(const struct digest *digest, const struct lw_map *map, const char *key,
                           const char *first, const char *second)
{
    json_t *list = json_array();
    const struct lw_map_entry *entries = report_ranked(digest->arena, map, NULL);
    for (size_t i = 0; i < map->count; i++) {
        const struct skill_counts *counts = entries[i].value;
        json_array_append_new(
            list, json_pack("{s:o, s:I, s:I}", key, lw_json_string(entries[i].key), first,
                            (json_int_t)counts->first, second, (json_int_t)counts->second));
    }
    return list;
}

static json_t *cases_json(const struct digest *digest)
{
    json_t *list = json_array();
    const struct lw_map_entry *cases = report_ranked(digest->arena, &digest->cases, NULL);
    for (size_t i = 0; i < digest->cases.count; i++) {
        const struct case_record *record = cases[i].value;
        if (record->open)
            json_array_append_new(list, json_pack("{s:o, s:s, s:o, s:o}", "id",
                                                  lw_json_string(cases[i].key), "opened",
                                                  times_iso(digest->arena, record->opened_at_ms),
                                                  "cause", lw_json_string(record->cause), "server",
                                                  lw_json_string(record->server)));
    }
    return list;
}

static json_t *time_json(const struct digest *digest, int64_t at_ms)
{
    return digest->events > 0 ? json_string(times_iso(digest->arena, at_ms)) : json_null();
}

json_t *report_json(const struct digest *digest)
{
    json_t *currencies = json_array(), *bosses = json_array();
    const struct lw_map_entry *entries = report_ranked(digest->arena, &digest->currencies, NULL);
    for (size_t i = 0; i < digest->currencies.count; i++)
        json_array_append_new(currencies, currency_json(digest, entries[i].key, entries[i].value));
    entries = report_ranked(digest->arena, &digest->bosses, NULL);
    for (size_t i = 0; i < digest->bosses.count; i++)
        json_array_append_new(bosses, boss_json(entries[i].key, entries[i].value));
    return json_pack(
        "{s:I, s:I, s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:I, s:o}", "events",
        (json_int_t)digest->events, "refusals", (json_int_t)digest->refusals, "first_at",
        time_json(digest, digest->timeline.first_ms), "last_at",
        time_json(digest, digest->timeline.last_ms), "bucket_ms",
        (json_int_t)timeline_bar_ms(&digest->timeline), "currencies", currencies, "odds",
        odds_json(digest->arena, &digest->odds), "bosses", bosses, "skill_groups",
        counts_json(digest, &digest->groups, "group", "picked", "dropped"), "skills",
        counts_json(digest, &digest->skills, "skill", "uses", "upgrades"), "open_cases",
        (json_int_t)digest_open_cases(digest), "cases", cases_json(digest));
}
