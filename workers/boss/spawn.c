/* The start of an encounter, and of each new life of a regional boss. */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/realm.h"
#include "workers/boss/encounter.h"

static const char *why_no_level(struct lw_arena *arena, const struct boss_file *boss,
                                uint32_t level)
{
    if (boss->level != BOSS_LEVEL_DYNAMIC || (level >= 1 && level <= BOSS_LEVEL_MAX))
        return NULL;
    return lw_text_format(arena,
                          "The level of %s is dynamic, so the spawn must give one from 1 to %d.",
                          boss->name, BOSS_LEVEL_MAX);
}

/* What phase 1 decides for every phase. */
static void set_terms(struct encounter *encounter, const struct boss_file *boss)
{
    EncounterRow *row = encounter->row;
    EncounterStatus *status = encounter->status;
    status->boss = LW_BORROW(boss->name);
    status->regional = boss->regional;
    status->instanced = boss->instanced || row->spawn->instanced;
    status->normalized_combat =
        boss->normalized_combat ||
        (encounter->config->normalizes_regional && (status->regional || status->instanced));
    status->leash_radius = boss->regional ? boss->leash_radius : 0;
    status->difficulty_id = row->spawn->difficulty_id;
    status->home = row->location = row->spawn->location;
    status->respawns_at_ms = 0;
    status->damager_count = status->n_top_damagers = 0;
    row->spawned_at_ms = encounter->decision->now_ms;
    row->persistent = boss->persistent || boss->regional;
    row->regenerates = encounter->config->regenerates;
    row->respawn_cooldown_ms =
        boss->regional && !status->instanced ? boss->respawn_cooldown_ms : -1;
}

static void begin_life(struct encounter *encounter, const struct boss_file *boss, bool silent)
{
    struct lw_decision *decision = encounter->decision;
    script_write(encounter, boss);
    arena_begin(encounter);
    const EncounterPhaseRow *first = script_phase(encounter, 1);
    arena_order_blocks(encounter, first->spawn_blocks);
    phase_enter(encounter, 1, first);
    encounter->update->location = encounter->status->home;
    encounter->update->silent = silent;
    if (!silent)
        line_announce(encounter, first, &first->spawn_message, first->spawn_message[0] != '\0');
    lw_audit_fact(decision, "level", "%" PRIu32, encounter->status->level);

    if (boss->timeout_ms > 0) {
        encounter->status->escapes_at_ms =
            lw_saturating_add(decision->published_ms, boss->timeout_ms);
        lw_row_put(decision, ESCAPE_ROW, LW_NEW(encounter->arena, EncounterEscapeRow));
        lw_row_wake_at(decision, ESCAPE_ROW, encounter->status->escapes_at_ms);
    }
}

static lw_verdict check_fields(struct lw_decision *decision, const SpawnBoss *spawn)
{
    if (strlen(spawn->difficulty_id) > BOSS_NAME_MAX_BYTES ||
        strlen(spawn->host) > BOSS_NAME_MAX_BYTES || lw_text_has_control(spawn->host) ||
        lw_text_equal(spawn->host, LW_ALL_SERVERS))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The difficulty and the host have at most %d bytes, and the host names "
                         "one server.",
                         BOSS_NAME_MAX_BYTES);
    return encounter_check_location(decision, spawn->location);
}

lw_verdict boss_require(struct lw_decision *decision, const char *name,
                        const struct boss_file **boss)
{
    *boss = boss_find(decision->arena, decision->config, name);
    const char *fault = boss_why_not(decision->arena, decision->config, name);
    if (*boss != NULL && fault == NULL)
        return REFUSAL_NONE;
    lw_verdict verdict = *boss == NULL ? REFUSAL_UNKNOWN_BOSS : REFUSAL_BOSS_DISABLED;
    lw_refuse(decision, verdict, "%s", fault);
    return verdict;
}

static bool pays_coins(const struct boss_file *boss)
{
    for (size_t phase = 0; phase < boss->phase_count; phase++)
        for (size_t i = 0; i < boss->phases[phase].file->loot_count; i++)
            if (boss->phases[phase].file->loot[i].drop->coins > 0)
                return true;
    return false;
}

lw_verdict boss_spawn(struct lw_decision *decision)
{
    const SpawnBoss *spawn = LW_COMMAND(decision, SpawnBoss);
    const struct boss_config *config = decision->config;
    LW_TRY(check_fields(decision, spawn));
    if (LW_ROW(decision, EncounterRow, ENCOUNTER_ROW) != NULL)
        return REFUSAL_ENCOUNTER_EXISTS;
    const struct boss_file *boss;
    LW_TRY(boss_require(decision, spawn->boss, &boss));
    LW_TRY(lw_realm_limit_check(decision, boss->realms, boss->name));
    if (pays_coins(boss))
        LW_TRY(lw_realm_require_for(decision, "coins"));
    const char *fault = why_no_level(decision->arena, boss, spawn->level);
    if (fault != NULL)
        return lw_refuse(decision, REFUSAL_BAD_LEVEL, "%s", fault);

    EncounterRow *row = LW_NEW(decision->arena, EncounterRow);
    row->status = LW_NEW(decision->arena, EncounterStatus);
    row->status->lease_ms = config->lease_ms;
    row->spawn = lw_message_clone(decision->arena, spawn);
    row->spawn->boss = LW_BORROW(boss->name);
    struct encounter encounter = encounter_of_row(decision, row);
    if (spawn->host[0] == '\0' || lw_text_equal(spawn->host, decision->header->server_id))
        LW_TRY(encounter_admit_sender(&encounter, spawn->takes_orders));
    else
        LW_TRY(encounter_admit(&encounter, spawn->host));
    set_terms(&encounter, boss);
    LW_TRY(place_claim(&encounter));
    begin_life(&encounter, boss, spawn->silent);
    encounter_note(&encounter, ENCOUNTER_CHANGE_SPAWNED);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}

void encounter_respawn(struct encounter *encounter)
{
    if (place_yield(encounter))
        return;
    const SpawnBoss *spawn = encounter->row->spawn;
    const struct boss_file *boss = boss_find(encounter->arena, encounter->config, spawn->boss);
    const char *fault = boss_why_not(encounter->arena, encounter->config, spawn->boss);
    if (fault == NULL)
        fault = why_no_level(encounter->arena, boss, spawn->level);
    if (fault != NULL) {
        encounter->update->warning = LW_BORROW(fault);
        encounter_finish(encounter);
        encounter_note(encounter, ENCOUNTER_CHANGE_ABANDONED);
        return;
    }
    set_terms(encounter, boss);
    begin_life(encounter, boss, false);
    encounter_note(encounter, ENCOUNTER_CHANGE_RESPAWNED);
}
