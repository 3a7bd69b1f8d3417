/* What encounters' rows say about a player, for the export and the erasure of that player's data.
 */
#include "base/text.h"
#include "proto/boss.h"
#include "proto/boss_state.h"
#include "workers/boss/boss.h"

static bool may_mention(const char *key, const char *player)
{
    return lw_text_ends_with(key, player) || lw_text_ends_with(key, "/encounter") ||
           lw_text_ends_with(key, "/switch");
}

/* An encounter's own row is about other players too, so only this one's place is shown. */
static const void *part_about(const ProtobufCMessage *value, const char *player)
{
    if (value->descriptor != LW_DESCRIPTOR(EncounterRow))
        return value;
    const EncounterStatus *status = ((const EncounterRow *)value)->status;
    for (size_t i = 0; status != NULL && i < status->n_top_damagers; i++)
        if (lw_text_equal(status->top_damagers[i]->player, player))
            return status->top_damagers[i];
    return NULL;
}

static const void *forget(struct lw_arena *arena, const char *player, const char *reason,
                          bool dry_run)
{
    ForgetDamager *command = LW_NEW(arena, ForgetDamager);
    command->player = LW_BORROW(player);
    command->reason = LW_BORROW(reason);
    command->dry_run = dry_run;
    return command;
}

const struct lw_mentions boss_mentions = {may_mention, part_about, forget};
