/* Prints every detail of some events. */
#include "tools/audit/story.h"

#include <inttypes.h>

#include "audit/event.h"
#include "base/times.h"
#include "base/words.h"
#include "game/odds_tally.h"

LW_PRINTF(3, 4)
static void tell(struct cli_call *call, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_text_vformat(call->arena, format, arguments);
    va_end(arguments);
    cli_print(call, "    %-12s%s\n", label, text);
}

static const char *part(struct lw_arena *arena, const char *lead, const char *text)
{
    return text[0] != '\0' ? lw_text_format(arena, "%s%s", lead, text) : "";
}

static void tell_heading(struct cli_call *call, const AuditEvent *event, const char *known_subject)
{
    struct lw_arena *arena = call->arena;
    bool is_known = known_subject != NULL && lw_text_equal(event->subject, known_subject);
    cli_print(call, "%s  %s %s%s%s%s%s\n",
              times_format(arena, "%Y-%m-%d %H:%M:%S", event->decided_at_ms), event->worker,
              event->command, part(arena, ": ", event->outcome),
              part(arena, ", about ", is_known ? "" : event->subject),
              part(arena, ", on ", event->server_id), part(arena, ", by ", event->actor));
    if (event->request_id[0] != '\0' && event->origin[0] == '\0')
        tell(call, "request", "%s", event->request_id);
    else if (event->origin[0] != '\0')
        tell(call, "sent by", "%s", event->request_id);
    if (event->refusal != NULL)
        tell(call, "refused", "%s: %s", event->refusal->code, event->refusal->message);
}

static void tell_facts(struct cli_call *call, const AuditEvent *event)
{
    const char *facts = "";
    for (size_t i = 0; i < event->n_facts; i++) {
        facts = lw_text_format(call->arena, "%s, %s %s", facts, event->facts[i]->name,
                               event->facts[i]->value);
        if (i + 1 == event->n_facts || strlen(facts) > 60) {
            tell(call, "with", "%s", facts + 2);
            facts = "";
        }
    }
}

static void tell_movement(struct cli_call *call, const char *label, const Movement *movement)
{
    struct lw_arena *arena = call->arena;
    tell(call, label, "%s %s%s, leaving %s (%s)", event_balance_name(arena, movement),
         movement->delta > 0 ? "+" : "",
         event_amount_text(arena, movement->ledger, movement->delta),
         event_amount_text(arena, movement->ledger, movement->balance), movement->reason);
}

static void tell_table_draw(struct cli_call *call, const Roll *roll)
{
    for (size_t i = 0; i < roll->table_draw->n_outcomes; i++) {
        const TableOutcome *outcome = roll->table_draw->outcomes[i];
        tell(call, "rolled", "%s: %s, at a chance of %s", roll->purpose,
             outcome->label[0] != '\0' ? outcome->label
                                       : lw_text_format(call->arena, "%" PRIu32, outcome->index),
             words_chance(call->arena, outcome->chance));
    }
}

static void tell_roll(struct cli_call *call, const Roll *roll)
{
    if (roll->table_draw != NULL) {
        tell_table_draw(call, roll);
        return;
    }
    size_t count;
    const struct lw_odds_sample *samples = lw_odds_samples(call->arena, roll, &count);
    for (size_t i = 0; i < count && roll->sides == 0; i++) {
        const char *times = lw_text_format(call->arena, ", %" PRIu64 " times in %" PRIu64,
                                           samples[i].hits, samples[i].throws);
        if (samples[i].hits > 0)
            tell(call, "rolled", "%s: %s, at a chance of %s%s", roll->purpose, samples[i].label,
                 words_chance(call->arena, samples[i].chance), samples[i].throws > 1 ? times : "");
    }
    for (size_t i = 0; i < roll->n_picks && roll->sides != 0; i++)
        tell(call, "rolled", "%s: side %" PRIu32 " of %" PRIu32, roll->purpose, roll->picks[i] + 1,
             roll->sides);
}

static void tell_flow(struct cli_call *call, const AuditEvent *event, const Flow *flow)
{
    /* What a rule makes, it delivers in the same event. */
    if (flow->kind == FLOW_KIND_CREATED)
        return;
    bool is_own = lw_text_equal(flow->player, event->subject);
    tell(call, flow->kind == FLOW_KIND_DELIVERED ? "to mailbox" : event_flow_name(flow->kind),
         "%s%s", event_good_text(call->arena, flow->good),
         part(call->arena, ", for ", is_own ? "" : flow->player));
}

static void tell_step(struct cli_call *call, const DeliveryStep *step)
{
    tell(call, event_step_name(step->kind), "%s%s%s", step->delivery_id,
         part(call->arena, ", server ", step->server_id),
         part(call->arena, ", to the realm ",
              step->kind == DELIVERY_STEP_KIND_MOVED ? step->realm : ""));
    for (size_t i = 0; i < step->n_goods; i++)
        tell(call, "", "%s", event_good_text(call->arena, step->goods[i]));
}

static void tell_event(struct cli_call *call, const AuditEvent *event, const char *known_subject)
{
    tell_heading(call, event, known_subject);
    tell_facts(call, event);
    for (size_t i = 0; i < event->n_rolls; i++)
        tell_roll(call, event->rolls[i]);
    if (event->boost != NULL)
        tell(call, "boosted", "%s times, by %s",
             words_number(call->arena, event->boost->multiplier),
             lw_text_join(call->arena, (const char *const *)event->boost->booster_ids,
                          event->boost->n_booster_ids, ", "));
    for (size_t i = 0; i < event->n_movements; i++)
        tell_movement(call, "balance", event->movements[i]);
    for (size_t i = 0; i < event->n_debts; i++)
        tell_movement(call, "debt", event->debts[i]);
    for (size_t i = 0; i < event->n_flows; i++)
        tell_flow(call, event, event->flows[i]);
    for (size_t i = 0; i < event->n_sent; i++)
        tell(call, "sent", "%s to %s, as %s", event->sent[i]->command, event->sent[i]->worker,
             event->sent[i]->request_id);
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        tell_step(call, event->delivery_steps[i]);
    for (size_t i = 0; i < event->n_case_ids; i++)
        tell(call, "case", "%s", event->case_ids[i]);
}

void story_tell(struct cli_call *call, const struct story *story, const char *known_subject)
{
    json_t *events = json_array();
    cli_put(call, "events", events);
    cli_put(call, "total", json_integer((json_int_t)story->total));
    for (size_t i = 0; i < story->count; i++) {
        if (call->wants_json)
            json_array_append_new(events,
                                  lw_json_from_message(story->events[i], LW_JSON_PROTO_NAMES));
        else
            tell_event(call, story->events[i], known_subject);
    }
    if (story->total > story->count)
        cli_print(call, "\nThese are the latest %zu of %s. --limit shows more.\n", story->count,
                  words_count(call->arena, story->total, "event"));
}
