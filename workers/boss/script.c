/* The rows that an encounter copies from the config: its phases, their blocks, and its loot. */
#include <inttypes.h>

#include "workers/boss/drops.h"
#include "workers/boss/encounter.h"

static const char *row_name(const struct encounter *encounter, const char *kind, uint32_t number)
{
    return lw_text_format(encounter->arena, "%s/%" PRIu32, kind, number);
}

/* Only a regional boss has transitive blocks, and phase 1 says whether it is one. */
static BossBlockRows *write_blocks(struct encounter *encounter, struct boss_block_runs runs)
{
    if (!encounter->status->regional || runs.count == 0)
        return NULL;
    BossBlockRows *rows = LW_NEW(encounter->arena, BossBlockRows);
    rows->first = encounter->row->block_row_count;
    rows->count = (uint32_t)runs.count;
    for (size_t i = 0; i < runs.count; i++)
        lw_row_put(encounter->decision,
                   row_name(encounter, "blocks", encounter->row->block_row_count++), runs.items[i]);
    return rows;
}

static void write_phase(struct encounter *encounter, const struct boss_file *boss,
                        BossPhaseSummary *const *numbers, uint32_t index)
{
    const struct boss_file *file = boss->phases[index].file;
    BossBody body = *file->as_phase->body;
    body.level = numbers[index]->level;
    body.max_health = numbers[index]->max_health;
    body.name = LW_BORROW(boss_fill_name(encounter->arena, body.name, body.level));

    EncounterPhaseRow phase = *file->as_phase;
    phase.body = &body;
    phase.fraction = numbers[index]->fraction;
    phase.next_fraction = index + 1 < boss->phase_count ? numbers[index + 1]->fraction : 0;
    phase.spawn_blocks = write_blocks(encounter, file->spawn_blocks);
    phase.removal_blocks = write_blocks(encounter, file->removal_blocks);
    lw_row_put(encounter->decision, row_name(encounter, "phase", index + 1), &phase);
}

void script_write(struct encounter *encounter, const struct boss_file *boss)
{
    const SpawnBoss *spawn = encounter->row->spawn;
    BossPhaseSummary **numbers =
        boss_phase_numbers(encounter->arena, encounter->config, boss, spawn->level);
    encounter->status->phase_count = (uint32_t)boss->phase_count;
    for (uint32_t i = 0; i < boss->phase_count; i++)
        write_phase(encounter, boss, numbers, i);

    /* No hit skips a phase, so only the last one can die. */
    size_t last = boss->phase_count - 1;
    EncounterLootRow *loot =
        drops_of_boss(encounter->arena, encounter->config, boss->phases[last].file, numbers[last],
                      encounter->status);
    lw_row_put(encounter->decision, LOOT_ROW, loot);
    struct lw_texts permissions = drops_permissions(encounter->arena, loot);
    encounter->status->loot_permissions = permissions.items;
    encounter->status->n_loot_permissions = permissions.count;
}

void script_delete(struct encounter *encounter)
{
    for (uint32_t i = 1; i <= encounter->status->phase_count; i++)
        lw_row_delete(encounter->decision, row_name(encounter, "phase", i));
    for (uint32_t i = 0; i < encounter->row->block_row_count; i++)
        lw_row_delete(encounter->decision, row_name(encounter, "blocks", i));
    encounter->row->block_row_count = 0;
    encounter->row->n_block_steps = 0;
    lw_row_delete(encounter->decision, LOOT_ROW);
    encounter->status->n_loot_permissions = 0;
}

EncounterPhaseRow *script_phase(const struct encounter *encounter, uint32_t number)
{
    EncounterPhaseRow *phase =
        LW_ROW(encounter->decision, EncounterPhaseRow, row_name(encounter, "phase", number));
    LW_ASSERT(phase != NULL);
    return phase;
}

BossBlocks *script_blocks(const struct encounter *encounter, uint32_t number)
{
    BossBlocks *run =
        LW_ROW(encounter->decision, BossBlocks, row_name(encounter, "blocks", number));
    LW_ASSERT(run != NULL);
    return run;
}
