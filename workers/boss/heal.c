/* Ordinary healing, and the full heal at the end of combat. */
#include <math.h>

#include "workers/boss/encounter.h"

/* It never changes the phase or the damage table, even at full health. */
lw_verdict boss_heal(struct lw_decision *decision)
{
    const HealBoss *heal = LW_COMMAND(decision, HealBoss);
    if (heal->amount < 0)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "Healing cannot be negative.");
    struct encounter encounter;
    LW_TRY(encounter_open_as_host(decision, &encounter));
    EncounterStatus *status = encounter.status;
    if (heal->body != status->body)
        return REFUSAL_WRONG_BODY;

    status->health = fmin(status->max_health, status->health + heal->amount);
    encounter_note(&encounter, ENCOUNTER_CHANGE_HEALED);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}

static const char *why_no_full_heal(const struct encounter *encounter)
{
    if (encounter->status->instanced)
        return "An instanced boss does not heal when combat ends.";
    if (!encounter->row->regenerates)
        return "regenerateCustomBossHealthOnCombatEnd is off.";
    const BossBody *body = script_phase(encounter, encounter->status->phase)->body;
    if (lw_text_equal(body->entity_type, "PHANTOM"))
        return "A phantom does not heal when combat ends.";
    return NULL;
}

lw_verdict boss_end_combat(struct lw_decision *decision)
{
    struct encounter encounter;
    LW_TRY(encounter_open_as_host(decision, &encounter));
    EncounterStatus *status = encounter.status;
    if (LW_COMMAND(decision, EndBossCombat)->body != status->body)
        return REFUSAL_WRONG_BODY;
    if (status->state == ENCOUNTER_STATE_SWITCHING)
        return REFUSAL_SWITCHING;
    if (decision->now_ms < status->grace_until_ms)
        return REFUSAL_IN_GRACE;
    const char *exception = why_no_full_heal(&encounter);
    if (exception != NULL)
        return lw_refuse(decision, REFUSAL_NO_FULL_HEAL, "%s", exception);

    damage_table_close(&encounter, NULL);
    if (status->phase > 1)
        phase_reset(&encounter);
    else
        status->health = status->max_health;
    encounter_note(&encounter, ENCOUNTER_CHANGE_RESET);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}
