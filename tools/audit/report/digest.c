/* What a report says, summed from events. */
#include "tools/audit/report/digest.h"

#include <stdlib.h>

#include "audit/event.h"
#include "game/workers.h"

#define ENTRY(digest, map, name, type) ((type *)entry((digest), (map), (name), sizeof(type)))

static const char *bounded(const struct lw_map *map, const char *name)
{
    return map->count < DIGEST_NAMES_MAX || lw_map_get(map, name) != NULL ? name : "(others)";
}

static void *entry(struct digest *digest, struct lw_map *map, const char *name, size_t size)
{
    name = bounded(map, name);
    void *value = lw_map_get(map, name);
    if (value == NULL) {
        value = lw_arena_alloc(digest->arena, 1, size);
        lw_map_put(digest->arena, map, name, value);
    }
    return value;
}

static void add_amount(struct digest *digest, const AuditEvent *event, const char *name,
                       int64_t unit, const char *reason, int64_t delta)
{
    name = bounded(&digest->currencies, name);
    struct currency *currency = ENTRY(digest, &digest->currencies, name, struct currency);
    currency->unit = unit;
    amounts_add(&currency->total, delta);
    reasons_add(&currency->reasons, reason, delta);
    timeline_add(digest->arena, &digest->timeline, name, event->decided_at_ms, delta);
}

/* XP and outside money have no ledger here, but what the cluster makes and takes of them shows. */
static void add_flow(struct digest *digest, const AuditEvent *event, const Flow *flow)
{
    bool made = flow->kind == FLOW_KIND_CREATED;
    if (flow->good == NULL || !(made || flow->kind == FLOW_KIND_CONSUMED))
        return;
    bool is_money = flow->good->kind_case == GOOD__KIND_MONEY;
    int64_t amount = is_money                                        ? flow->good->money
                     : flow->good->kind_case == GOOD__KIND_XP_POINTS ? flow->good->xp_points
                                                                     : 0;
    if (amount > 0)
        add_amount(digest, event, is_money ? "outside money" : "XP points", 1, event->command,
                   made ? amount : -amount);
}

static double number_fact(const AuditEvent *event, const char *name)
{
    const char *text = event_fact(event, name);
    return text != NULL ? (double)strtoull(text, NULL, 10) : 0;
}

static void add_boss(struct digest *digest, const AuditEvent *event, const char *boss)
{
    bool starts =
        lw_text_equal(event->outcome, "spawned") || lw_text_equal(event->outcome, "respawned");
    if (!starts && event_fact(event, "duration_ms") == NULL)
        return;
    struct boss_fights *fights = ENTRY(digest, &digest->bosses, boss, struct boss_fights);
    fights->started += starts;
    fights->ended += !starts;
    if (lw_text_equal(event->outcome, "died")) {
        fights->won++;
        fights->won_duration_ms += number_fact(event, "duration_ms");
        fights->won_damagers += number_fact(event, "damagers");
    }
}

static void add_skill(struct digest *digest, const AuditEvent *event)
{
    static const struct {
        const char *command;
        bool of_group;
        struct skill_counts adds;
    } counted[] = {
        {"select_skill_group", true, {1, 0}}, {"deselect_skill_group", true, {0, 1}},
        {"activate_skill", false, {1, 0}},    {"skill_triggered", false, {1, 0}},
        {"roll_skill_drops", false, {1, 0}},  {"upgrade_skill", false, {0, 1}},
    };
    for (size_t i = 0; i < LW_COUNT(counted); i++) {
        const char *name = event_fact(event, counted[i].of_group ? "group" : "skill");
        if (name == NULL || !lw_text_equal(event->command, counted[i].command))
            continue;
        struct lw_map *map = counted[i].of_group ? &digest->groups : &digest->skills;
        struct skill_counts *counts = ENTRY(digest, map, name, struct skill_counts);
        counts->first += counted[i].adds.first;
        counts->second += counted[i].adds.second;
    }
}

void digest_add(struct digest *digest, struct lw_arena *scratch, const AuditEvent *event)
{
    digest->events++;
    digest->refusals += event->refusal != NULL;
    timeline_reach(&digest->timeline, event->decided_at_ms);
    if (event->refusal != NULL)
        return;
    for (size_t i = 0; i < event->n_movements; i++) {
        const Movement *movement = event->movements[i];
        if (event_is_source_or_sink(event, movement) &&
            event_movement_is_in_realm(movement, digest->realm))
            add_amount(digest, event, event_balance_name(scratch, movement),
                       lw_ledger_unit(movement->ledger), movement->reason, movement->delta);
    }
    for (size_t i = 0; i < event->n_flows; i++)
        add_flow(digest, event, event->flows[i]);
    for (size_t i = 0; i < event->n_rolls; i++) {
        const Roll *roll = lw_known_tables_expand(digest->tables, scratch, event->rolls[i]);
        if (roll != NULL)
            lw_odds_add_roll(digest->arena, scratch, &digest->odds, event->worker, roll);
    }
    if (lw_text_equal(event->worker, "boss") && event_fact(event, "boss") != NULL)
        add_boss(digest, event, event_fact(event, "boss"));
    if (lw_text_equal(event->worker, "skills"))
        add_skill(digest, event);
}

void digest_add_cases(struct digest *digest, const AuditEvent *event)
{
    bool opens = lw_text_equal(event->outcome, "case_opened");
    if (!lw_text_equal(event->worker, "mailbox") ||
        !(opens || lw_text_equal(event->outcome, "case_closed")))
        return;
    for (size_t i = 0; i < event->n_case_ids; i++) {
        struct case_record *record = lw_map_get(&digest->cases, event->case_ids[i]);
        if (record == NULL) {
            record = LW_ALLOC(digest->arena, struct case_record, 1);
            record->opened_at_ms = event->decided_at_ms;
            lw_map_put(digest->arena, &digest->cases, event->case_ids[i], record);
        }
        const char *cause = event_fact(event, "cause");
        const char *server =
            event->n_delivery_steps > 0 ? event->delivery_steps[0]->server_id : event->server_id;
        record->open = opens;
        record->cause = lw_text_copy(digest->arena, cause != NULL ? cause : "");
        record->server = lw_text_copy(digest->arena, server);
    }
}

size_t digest_open_cases(const struct digest *digest)
{
    size_t count = 0;
    for (size_t i = 0; i < digest->cases.count; i++)
        count += ((const struct case_record *)digest->cases.entries[i].value)->open;
    return count;
}

void digest_deinit(struct digest *digest)
{
    for (size_t i = 0; i < digest->currencies.count; i++)
        reasons_deinit(&((struct currency *)digest->currencies.entries[i].value)->reasons);
}
