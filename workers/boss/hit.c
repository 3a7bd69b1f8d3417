/* Hits. Each reads and writes the encounter's row and its attacker's, however many others fight. */
#include <math.h>

#include "game/player.h"
#include "workers/boss/encounter.h"

enum {
    HITS_MAX = 1000,
    FAMILIES_MAX = 32,
    FAMILY_MAX_BYTES = 32,
};

/* Which table is in use is not known before the encounter is read. Most fights have only one. */
void boss_hit_needs(struct lw_needs *needs)
{
    const HitBoss *batch = LW_COMMAND(needs, HitBoss);
    lw_row_want(needs, ENCOUNTER_ROW);
    for (size_t i = 0; i < batch->n_hits && i < HITS_MAX; i++)
        if (lw_player_is_id(batch->hits[i]->player))
            lw_row_want(needs, damage_table_row(needs->arena, 0, batch->hits[i]->player));
}

static bool has_sound_company(const BossHit *hit)
{
    bool sound = strlen(hit->party) <= BOSS_NAME_MAX_BYTES && hit->n_class_families <= FAMILIES_MAX;
    for (size_t i = 0; sound && i < hit->n_class_families; i++)
        sound = strlen(hit->class_families[i]) <= FAMILY_MAX_BYTES;
    return sound;
}

static lw_verdict check(struct lw_decision *decision, const HitBoss *batch)
{
    if (batch->n_hits > HITS_MAX)
        return lw_refuse(decision, REFUSAL_TOO_LARGE, "A batch has at most %d hits.", HITS_MAX);
    for (size_t i = 0; i < batch->n_hits; i++) {
        const BossHit *hit = batch->hits[i];
        if (hit->damage < 0)
            return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "Hit %zu has negative damage.", i + 1);
        if (hit->player[0] != '\0' && !lw_player_is_id(hit->player))
            return lw_refuse(decision, REFUSAL_BAD_FIELD,
                             "The player of hit %zu is not a UUID in lower case.", i + 1);
        if (!has_sound_company(hit))
            return lw_refuse(decision, REFUSAL_BAD_FIELD,
                             "Hit %zu may have a party of %d bytes, and %d class families of %d.",
                             i + 1, BOSS_NAME_MAX_BYTES, FAMILIES_MAX, FAMILY_MAX_BYTES);
    }
    return encounter_check_location(decision, batch->location);
}

/* The hit as a line of the damage table, or NULL if no player dealt it. */
static EncounterDamagerRow *line_of_hit(const struct encounter *encounter, const BossHit *hit)
{
    if (hit->player[0] == '\0')
        return NULL;
    EncounterDamagerRow *line = LW_NEW(encounter->arena, EncounterDamagerRow);
    line->damager = LW_NEW(encounter->arena, BossDamager);
    line->damager->player = hit->player;
    char *name = lw_player_name(encounter->arena, hit->player_name);
    line->damager->player_name = name != NULL ? name : hit->player;
    /* Damage beyond the boss's health would buy a share of the loot with one last blow. */
    line->damager->damage = fmin(hit->damage, encounter->status->health);
    line->party = hit->party;
    line->class_families = hit->class_families;
    line->n_class_families = hit->n_class_families;
    line->realm = encounter->decision->header->realm;
    for (size_t i = 0; i < encounter->status->n_loot_permissions; i++) {
        char *node = encounter->status->loot_permissions[i];
        if (lw_player_has_permission(hit->permissions, hit->n_permissions, node))
            LW_APPEND(encounter->arena, line->permissions, line->n_permissions, node);
    }
    return line;
}

/* A hit that would cross the next threshold is cancelled, and advances exactly one phase. */
static void strike(struct encounter *encounter, const BossHit *hit)
{
    EncounterStatus *status = encounter->status;
    EncounterDamagerRow *line = line_of_hit(encounter, hit);
    double left = fmax(0, status->health - hit->damage);
    if (status->phase < status->phase_count && left / status->max_health <= status->next_fraction) {
        phase_switch(encounter, line);
        return;
    }
    if (line != NULL)
        damage_table_add(encounter, line);
    status->health = left;
    if (left == 0)
        encounter_die(encounter);
}

/* A location with no world is in the world that the boss was in. */
static void follow(struct encounter *encounter, const BossLocation *location)
{
    const BossLocation *before = encounter->row->location;
    encounter->row->location = lw_message_clone(encounter->arena, location);
    if (location->world[0] == '\0' && before != NULL)
        encounter->row->location->world = before->world;
}

lw_verdict boss_hit(struct lw_decision *decision)
{
    const HitBoss *batch = LW_COMMAND(decision, HitBoss);
    LW_TRY(check(decision, batch));
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    if (!encounter_is_alive(&encounter))
        return REFUSAL_NOT_ALIVE;
    LW_TRY(encounter_check_realm(&encounter));
    LW_TRY(encounter_admit_sender(&encounter, batch->takes_orders));
    if (batch->location != NULL &&
        lw_text_equal(encounter.status->host, decision->header->server_id))
        follow(&encounter, batch->location);

    EncounterUpdate *update = encounter.update;
    /* An update describes one change, so a batch ends at its first switch or at the death. */
    for (size_t i = 0; i < batch->n_hits && update->change == ENCOUNTER_CHANGE_UNSPECIFIED; i++) {
        const BossHit *hit = batch->hits[i];
        if (hit->body != encounter.status->body || hit->damage == 0 ||
            encounter.status->state != ENCOUNTER_STATE_ALIVE)
            continue;
        strike(&encounter, hit);
        update->hits_counted += update->change != ENCOUNTER_CHANGE_SWITCH_WAITING;
    }
    update->hits_dropped = (uint32_t)batch->n_hits - update->hits_counted;
    if (update->change == ENCOUNTER_CHANGE_UNSPECIFIED && update->hits_counted > 0)
        encounter_note(&encounter, ENCOUNTER_CHANGE_DAMAGED);
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}
