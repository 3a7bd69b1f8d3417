/*
 * A regional boss's cooldown belongs to its "place": its realm, its file and the block at which it
 * spawns. An encounter may be in any partition, so each adds itself to an index that is named for
 * its place, and a spawn reads that index in all partitions.
 *
 * That read may be a moment behind, so two simultaneous spawns can both succeed. The later
 * encounter ends itself when it next checks the index, at the latest just before its death would
 * pay loot.
 */
#include <math.h>

#include "workers/boss/encounter.h"

enum {
    ENCOUNTERS_PER_READ = 8
};

static bool has_a_place(const struct encounter *encounter)
{
    return encounter->status->regional && !encounter->status->instanced;
}

static void enter_place(struct encounter *encounter)
{
    struct lw_arena *arena = encounter->arena;
    EncounterRow *row = encounter->row;
    const BossLocation *at =
        row->spawn->location != NULL ? row->spawn->location : LW_NEW(arena, BossLocation);
    /* Adding 0 turns -0 into 0. No realm or world has a line break. */
    row->place =
        lw_text_caseless(arena, lw_text_format(arena, "place\n%s\n%s\n%.10g %.10g %.10g\n%s",
                                               encounter->decision->realm, at->world,
                                               floor(at->x) + 0, floor(at->y) + 0, floor(at->z) + 0,
                                               boss_key(arena, row->spawn->boss)));
    lw_row_put(encounter->decision, ENCOUNTER_ROW, row);
    lw_row_score(encounter->decision, ENCOUNTER_ROW, row->place, -row->spawned_at_ms);
}

/* The earliest encounter at the place, or NULL. Sets *partial if a partition could not be read. */
static EncounterEntry *holder_of(const struct encounter *encounter, bool counts_itself,
                                 bool *partial)
{
    struct lw_decision *decision = encounter->decision;
    for (const char *after = ""; after != NULL;) {
        struct lw_page page = lw_index_read(decision, encounter->row->place, LW_ALL_PARTITIONS,
                                            after, ENCOUNTERS_PER_READ);
        *partial |= page.partial;
        for (size_t i = 0; i < page.count; i++) {
            const EncounterRow *row =
                LW_UNPACK(decision->arena, EncounterRow, page.entries[i].value);
            if ((row->status->state == ENCOUNTER_STATE_OVER && !row->closes_place) ||
                (!counts_itself && lw_text_equal(page.entries[i].subject, decision->subject)))
                continue;
            EncounterEntry *holder = LW_NEW(decision->arena, EncounterEntry);
            holder->id = LW_BORROW(page.entries[i].subject);
            holder->status = row->status;
            return holder;
        }
        after = page.next;
    }
    return NULL;
}

lw_verdict place_claim(struct encounter *encounter)
{
    struct lw_decision *decision = encounter->decision;
    if (!has_a_place(encounter))
        return REFUSAL_NONE;
    encounter->row->placed_at_ms = decision->now_ms;
    enter_place(encounter);
    bool partial = false;
    EncounterEntry *holder = holder_of(encounter, false, &partial);
    if (holder == NULL)
        return partial ? REFUSAL_PLACE_UNKNOWN : REFUSAL_NONE;
    lw_reply(decision, holder);
    return lw_refuse(decision, REFUSAL_PLACE_TAKEN,
                     holder->status->state == ENCOUNTER_STATE_OVER
                         ? "%s died for good at this place, in the encounter %s."
                         : "%s already has the encounter %s at this place. Join that one.",
                     encounter->status->boss, holder->id);
}

void place_adopt(struct encounter *encounter)
{
    if (has_a_place(encounter) && encounter->row->place[0] == '\0')
        enter_place(encounter);
}

bool place_yield(struct encounter *encounter)
{
    if (encounter->row->place[0] == '\0')
        return false;
    bool partial = false;
    const EncounterEntry *holder = holder_of(encounter, true, &partial);
    if (holder == NULL || lw_text_equal(holder->id, encounter->decision->subject))
        return false;
    encounter->update->warning =
        lw_text_format(encounter->arena, "%s has the earlier encounter %s at this place.",
                       encounter->status->boss, holder->id);
    encounter->row->respawn_cooldown_ms = -1;
    encounter_abandon(encounter);
    return true;
}
