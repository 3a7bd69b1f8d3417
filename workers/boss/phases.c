/* Phase switches and resets: the wait for a destination, the new body, and the event. */
#include <inttypes.h>

#include "workers/boss/encounter.h"

enum {
    GRACE_MS = 20 * TICK_MS,
    DESTINATION_WAIT_MS = 100 * TICK_MS,
    UNREPORTED_MAX = 16,
};

void phase_enter(struct encounter *encounter, uint32_t number, const EncounterPhaseRow *phase)
{
    EncounterStatus *status = encounter->status;
    status->state = ENCOUNTER_STATE_ALIVE;
    status->body++;
    status->phase = number;
    status->phase_file = phase->body->file;
    status->level = phase->body->level;
    status->max_health = phase->body->max_health;
    status->health = phase->fraction * phase->body->max_health;
    status->next_fraction = phase->next_fraction;
    encounter->update->body = phase->body;
    if (phase->song[0] != '\0' && !lw_text_equal(phase->song, status->song))
        encounter->update->play_song = status->song = phase->song;

    BossHostOrders *orders = encounter->orders;
    orders->rearm_once_summons = true;
    for (size_t i = 0; i < phase->n_spawn_commands; i++) {
        char *command = line_of_command(encounter, phase, phase->spawn_commands[i]);
        if (command != NULL)
            LW_APPEND(encounter->arena, orders->console_commands, orders->n_console_commands,
                      command);
    }
}

/* The phase's spawn location with its world filled in, or NULL. */
static BossLocation *destination_of(const struct encounter *encounter, EncounterPhaseRow *phase)
{
    BossLocation *destination = phase->destination;
    if (destination != NULL && destination->world[0] == '\0' && encounter->row->location != NULL)
        destination->world = encounter->row->location->world;
    return destination;
}

void phase_publish_switches(struct encounter *encounter, uint64_t body)
{
    EncounterRow *row = encounter->row;
    for (; row->n_unreported > 0 && row->unreported[0]->body <= body; row->n_unreported--)
        lw_notify(encounter->decision, LW_ALL_SERVERS, *row->unreported++);
}

static void await_body(struct encounter *encounter, uint32_t from_phase)
{
    EncounterRow *row = encounter->row;
    const EncounterStatus *status = encounter->status;
    if (row->n_unreported == UNREPORTED_MAX)
        phase_publish_switches(encounter, row->unreported[0]->body);
    BossPhaseSwitched *event = LW_NEW(encounter->arena, BossPhaseSwitched);
    event->boss = status->boss;
    event->body = status->body;
    event->from_phase = from_phase;
    event->to_phase = status->phase;
    event->phase_file = status->phase_file;
    event->health = status->health;
    event->max_health = status->max_health;
    event->reset = status->phase == 1;
    LW_APPEND_COPY(encounter->arena, row->unreported, row->n_unreported, event);
}

static void replace_body(struct encounter *encounter, const EncounterPhaseRow *old,
                         uint32_t to_phase, const EncounterPhaseRow *next)
{
    uint32_t from_phase = encounter->status->phase;
    encounter->orders->remove_mount = old->body->mount[0] != '\0';
    phase_enter(encounter, to_phase, next);
    encounter->update->silent = true;
    encounter->status->grace_until_ms = encounter->decision->published_ms + GRACE_MS;
    await_body(encounter, from_phase);
}

static void move_home(struct encounter *encounter, BossLocation *location)
{
    if (location != NULL)
        encounter->status->home = encounter->row->location = encounter->update->location = location;
}

void phase_reset(struct encounter *encounter)
{
    encounter->orders->cull_reinforcements = true;
    move_home(encounter, encounter->row->spawn->location);
    replace_body(encounter, script_phase(encounter, encounter->status->phase), 1,
                 script_phase(encounter, 1));
}

static void advance(struct encounter *encounter, const EncounterDamagerRow *hit)
{
    uint32_t to_phase = encounter->status->phase + 1;
    const EncounterPhaseRow *old = script_phase(encounter, encounter->status->phase);
    EncounterPhaseRow *next = script_phase(encounter, to_phase);
    if (hit != NULL)
        damage_table_add(encounter, hit);
    encounter->orders->cull_reinforcements = old->cull_reinforcements;
    arena_order_blocks(encounter, old->removal_blocks);
    move_home(encounter, destination_of(encounter, next));
    arena_order_blocks(encounter, next->spawn_blocks);
    replace_body(encounter, old, to_phase, next);
    encounter_note(encounter, ENCOUNTER_CHANGE_SWITCHED);
}

void phase_switch(struct encounter *encounter, EncounterDamagerRow *hit)
{
    struct lw_decision *decision = encounter->decision;
    uint32_t to_phase = encounter->status->phase + 1;
    BossLocation *destination = destination_of(encounter, script_phase(encounter, to_phase));
    if (destination == NULL) {
        advance(encounter, hit);
        return;
    }
    EncounterSwitchRow *waiting = LW_NEW(encounter->arena, EncounterSwitchRow);
    waiting->crossing_hit = hit;
    lw_row_put(decision, SWITCH_ROW, waiting);
    lw_row_wake_at(decision, SWITCH_ROW, decision->published_ms + DESTINATION_WAIT_MS);
    encounter->status->state = ENCOUNTER_STATE_SWITCHING;
    encounter->update->location = destination;
    encounter_note(encounter, ENCOUNTER_CHANGE_SWITCH_WAITING);
}

void phase_cancel_switch(struct encounter *encounter)
{
    if (encounter->status->state != ENCOUNTER_STATE_SWITCHING)
        return;
    lw_row_delete(encounter->decision, SWITCH_ROW);
    encounter->status->state = ENCOUNTER_STATE_ALIVE;
}

static void end_wait(struct encounter *encounter, BossDestination report)
{
    const EncounterSwitchRow *waiting = LW_ROW(encounter->decision, EncounterSwitchRow, SWITCH_ROW);
    LW_ASSERT(waiting != NULL);
    phase_cancel_switch(encounter);
    if (report == BOSS_DESTINATION_READY) {
        advance(encounter, waiting->crossing_hit);
    } else {
        EncounterPhaseRow *next = script_phase(encounter, encounter->status->phase + 1);
        const char *cause = report == BOSS_DESTINATION_WORLD_NOT_LOADED
                                ? "is not loaded"
                                : "did not have the chunk ready within 100 ticks";
        encounter->update->warning = lw_text_format(
            encounter->arena,
            "%s stays in phase %" PRIu32 ": the world '%s' in the phaseSpawnLocation of %s %s.",
            encounter->status->boss, encounter->status->phase,
            destination_of(encounter, next)->world, next->body->file, cause);
        encounter_note(encounter, ENCOUNTER_CHANGE_SWITCH_REFUSED);
    }
    encounter_publish(encounter);
}

lw_verdict boss_report_destination(struct lw_decision *decision)
{
    const ReportBossDestination *report = LW_COMMAND(decision, ReportBossDestination);
    if (report->destination == BOSS_DESTINATION_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The report has no destination.");
    struct encounter encounter;
    LW_TRY(encounter_open_as_host(decision, &encounter));
    if (report->body != encounter.status->body)
        return REFUSAL_WRONG_BODY;
    if (encounter.status->state != ENCOUNTER_STATE_SWITCHING)
        return REFUSAL_NOT_SWITCHING;
    end_wait(&encounter, report->destination);
    return REFUSAL_NONE;
}

lw_verdict boss_switch_overdue(struct lw_decision *decision)
{
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    end_wait(&encounter, BOSS_DESTINATION_CHUNK_NOT_READY);
    return REFUSAL_NONE;
}

lw_verdict boss_report_body(struct lw_decision *decision)
{
    uint64_t body = LW_COMMAND(decision, ReportBossBody)->body;
    struct encounter encounter;
    LW_TRY(encounter_open_as_host(decision, &encounter));
    if (body == 0 || body > encounter.status->body)
        return REFUSAL_WRONG_BODY;
    /* The grace is the body's, so it starts again now that the body is there. */
    if (body == encounter.status->body && encounter.row->n_unreported > 0)
        encounter.status->grace_until_ms = decision->published_ms + GRACE_MS;
    phase_publish_switches(&encounter, body);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}
