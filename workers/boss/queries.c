/* What servers and admins can ask about encounters and bosses. */
#include "decision/realm.h"
#include "game/player.h"
#include "workers/boss/encounter.h"

enum {
    DAMAGERS_PER_PAGE = 500,
    BOSSES_PER_PAGE = 500,
    ENCOUNTERS_PER_PAGE = 100,
};

static void add_damagers(const struct encounter *encounter, const char *after,
                         EncounterDetails *details)
{
    struct lw_arena *arena = encounter->arena;
    const char *prefix = damage_table_prefix(arena, encounter->row->table);
    const char *start = *after != '\0' ? lw_text_format(arena, "%s%s", prefix, after) : "";
    struct lw_page page = lw_rows_list(encounter->decision, prefix, start, DAMAGERS_PER_PAGE);
    for (size_t i = 0; i < page.count; i++) {
        BossDamager *damager =
            LW_UNPACK(arena, EncounterDamagerRow, page.entries[i].value)->damager;
        LW_APPEND(arena, details->damagers, details->n_damagers, damager);
        if (page.next != NULL)
            details->next = damager->player;
    }
}

lw_verdict boss_get_encounter(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, GetEncounter)->after;
    if (*after != '\0' && !lw_player_is_id(after))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "'after' is not the 'next' of a page.");
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    EncounterDetails *details = LW_REPLY(decision, EncounterDetails);
    details->status = encounter.status;
    for (size_t i = 0; i < encounter.row->n_servers; i++)
        LW_APPEND(decision->arena, details->servers, details->n_servers,
                  encounter.row->servers[i]->server_id);
    if (encounter_has_body(&encounter)) {
        details->body = script_phase(&encounter, encounter.status->phase)->body;
        add_damagers(&encounter, after, details);
    }
    return REFUSAL_NONE;
}

lw_verdict boss_list_encounters(struct lw_decision *decision)
{
    struct lw_page page =
        lw_index_read(decision, ENCOUNTER_ROW, LW_ALL_PARTITIONS,
                      LW_COMMAND(decision, ListEncounters)->after, ENCOUNTERS_PER_PAGE);
    EncounterList *list = LW_REPLY(decision, EncounterList);
    list->next = page.next != NULL ? LW_BORROW(page.next) : "";
    list->partial = page.partial;
    for (size_t i = 0; i < page.count; i++) {
        EncounterEntry *entry = LW_NEW(decision->arena, EncounterEntry);
        entry->id = LW_BORROW(page.entries[i].subject);
        entry->status = LW_UNPACK(decision->arena, EncounterRow, page.entries[i].value)->status;
        entry->status->n_loot_permissions = 0;
        LW_APPEND(decision->arena, list->encounters, list->n_encounters, entry);
    }
    return REFUSAL_NONE;
}

lw_verdict boss_list_bosses(struct lw_decision *decision)
{
    const struct boss_config *config = decision->config;
    const char *after = LW_COMMAND(decision, ListBosses)->after;
    BossList *list = LW_REPLY(decision, BossList);
    for (size_t i = 0; i < config->count; i++) {
        if (strcmp(config->all[i]->name, after) <= 0 ||
            (decision->realm[0] != '\0' &&
             !lw_realm_limit_allows(config->all[i]->realms, decision->realm)))
            continue;
        if (list->n_bosses == BOSSES_PER_PAGE) {
            list->next = list->bosses[list->n_bosses - 1]->file;
            break;
        }
        LW_APPEND(decision->arena, list->bosses, list->n_bosses,
                  boss_summary(decision->arena, config->all[i]));
    }
    return REFUSAL_NONE;
}

lw_verdict boss_describe(struct lw_decision *decision)
{
    const DescribeBoss *describe = LW_COMMAND(decision, DescribeBoss);
    const struct boss_file *boss;
    LW_TRY(boss_require(decision, describe->boss, &boss));
    if (describe->level > BOSS_LEVEL_MAX)
        return lw_refuse(decision, REFUSAL_BAD_LEVEL, "A level is at most %d.", BOSS_LEVEL_MAX);
    BossDescription *description = LW_REPLY(decision, BossDescription);
    description->summary = boss_summary(decision->arena, boss);
    description->phases = boss_phase_numbers(decision->arena, decision->config, boss,
                                             describe->level > 0 ? describe->level : 1);
    description->n_phases = boss->phase_count;
    description->spawn_locations = boss->spawn_locations;
    description->n_spawn_locations = boss->spawn_location_count;
    return REFUSAL_NONE;
}
