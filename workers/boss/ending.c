/* The ways that a life ends. Only a death pays. */
#include <inttypes.h>

#include "base/checked.h"
#include "game/stake.h"
#include "workers/boss/encounter.h"

enum {
    /* For so long, late commands hear how it ended, and the id cannot be used again. */
    OVER_KEPT_MS = 24 * 60 * 60 * 1000
};

void encounter_finish(struct encounter *encounter)
{
    encounter->status->state = ENCOUNTER_STATE_OVER;
    encounter->status->respawns_at_ms = 0;
    encounter->row->forgotten_at_ms =
        encounter->row->closes_place ? 0 : encounter->decision->now_ms + OVER_KEPT_MS;
}

static void remove_body(struct encounter *encounter, EncounterLootRow *loot)
{
    EncounterStatus *status = encounter->status;
    encounter->orders->cull_reinforcements =
        script_phase(encounter, status->phase)->cull_reinforcements;
    lw_audit_fact(encounter->decision, "duration_ms", "%" PRId64,
                  encounter->decision->now_ms - encounter->row->spawned_at_ms);
    lw_audit_fact(encounter->decision, "damagers", "%" PRIu64, status->damager_count);
    phase_cancel_switch(encounter);
    damage_table_close(encounter, loot);
    script_delete(encounter);
    if (status->escapes_at_ms != 0)
        lw_row_delete(encounter->decision, ESCAPE_ROW);
    encounter->update->stop_song = status->song[0] != '\0';
    encounter->row->n_unreported = 0;
    status->song = "";
    status->escapes_at_ms = status->grace_until_ms = 0;
}

/* A negative cooldown ends the encounter. */
static void end_life(struct encounter *encounter, EncounterChange change, EncounterLootRow *loot,
                     int64_t cooldown_ms)
{
    if (encounter_has_body(encounter))
        remove_body(encounter, loot);
    encounter_note(encounter, change);
    if (cooldown_ms < 0) {
        encounter_finish(encounter);
        return;
    }
    int64_t at_ms = lw_saturating_add(encounter->decision->now_ms, cooldown_ms);
    encounter->status->state = ENCOUNTER_STATE_RESPAWNING;
    encounter->status->respawns_at_ms = at_ms;
    encounter->row->forgotten_at_ms = lw_saturating_add(at_ms, encounter->config->unloaded_kept_ms);
}

static void deliver_command(struct encounter *encounter, const BossDamager *damager,
                            const char *command)
{
    const EncounterDamagerRow *line =
        LW_ROW(encounter->decision, EncounterDamagerRow,
               damage_table_row(encounter->arena, encounter->row->table, damager->player));
    /* An erased player has no line, and gets nothing. */
    if (line != NULL)
        lw_deliver_to(encounter->decision, damager->player, line->realm,
                      lw_good_console_command(encounter->arena, command));
}

/* Sends off the commands that run once, and leaves in the loot those that run for each damager. */
static void order_death_commands(struct encounter *encounter, const EncounterPhaseRow *phase,
                                 EncounterLootRow *loot)
{
    BossHostOrders *orders = encounter->orders;
    size_t kept = 0;
    for (size_t i = 0; i < loot->n_death_commands; i++) {
        BossCommandTemplate *command = loot->death_commands[i];
        const BossDamager *damager = line_sole_damager(encounter, command->text);
        command->rolls_for_each = strstr(command->text, PLAYERS_TOKEN) != NULL;
        command->text = line_of_command(encounter, phase, command);
        if (command->text == NULL)
            continue;
        if (command->rolls_for_each)
            loot->death_commands[kept++] = command;
        else if (damager != NULL && loot->deliver_player_commands)
            deliver_command(encounter, damager, command->text);
        else
            LW_APPEND(encounter->arena, orders->console_commands, orders->n_console_commands,
                      command->text);
    }
    loot->n_death_commands = kept;
}

void encounter_die(struct encounter *encounter)
{
    EncounterRow *row = encounter->row;
    if (row->placed_at_ms != 0 && place_yield(encounter))
        return;
    place_adopt(encounter);
    row->closes_place = row->place[0] != '\0' && row->respawn_cooldown_ms < 0;
    const EncounterPhaseRow *phase = script_phase(encounter, encounter->status->phase);
    EncounterLootRow *loot = LW_ROW(encounter->decision, EncounterLootRow, LOOT_ROW);
    /* A body that was killed was there, whether or not the host had said so. */
    phase_publish_switches(encounter, encounter->status->body);
    arena_order_blocks(encounter, phase->removal_blocks);
    order_death_commands(encounter, phase, loot);
    if (encounter->status->damager_count > 0)
        line_announce_death(encounter, phase);
    end_life(encounter, ENCOUNTER_CHANGE_DIED, loot, encounter->row->respawn_cooldown_ms);
}

lw_verdict boss_kill(struct lw_decision *decision)
{
    bool for_good = LW_COMMAND(decision, KillBoss)->for_good;
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    bool keeps_place =
        encounter.status->state != ENCOUNTER_STATE_OVER || encounter.row->closes_place;
    if (!encounter_has_body(&encounter) && !(for_good && keeps_place))
        return REFUSAL_NOT_ALIVE;
    encounter.row->closes_place = false;
    if (encounter_is_alive(&encounter))
        arena_order_blocks(&encounter,
                           script_phase(&encounter, encounter.status->phase)->removal_blocks);
    end_life(&encounter, ENCOUNTER_CHANGE_KILLED, NULL,
             for_good ? -1 : encounter.row->respawn_cooldown_ms);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}

lw_verdict boss_escape(struct lw_decision *decision)
{
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    const EncounterPhaseRow *phase = script_phase(&encounter, encounter.status->phase);
    line_announce(&encounter, phase, &phase->escape_message, phase->escape_message[0] != '\0');
    encounter.orders->remove_mount = phase->body->mount[0] != '\0';
    end_life(&encounter, ENCOUNTER_CHANGE_ESCAPED, NULL, encounter.row->respawn_cooldown_ms);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}

/* It was not defeated, so a regional boss owes no cooldown. */
void encounter_abandon(struct encounter *encounter)
{
    end_life(encounter, ENCOUNTER_CHANGE_ABANDONED, NULL,
             LW_MIN(0, encounter->row->respawn_cooldown_ms));
}
