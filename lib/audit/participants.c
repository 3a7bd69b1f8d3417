/* Who did something in a period. */
#include "audit/participants.h"

#include <stdlib.h>

#include "audit/event.h"
#include "game/player.h"

/* Besides grants and admin commands, staff can send these about a player who is offline. */
static bool is_staff_command(const char *command)
{
    static const char *const commands[] = {
        "resolve_case",     "reissue",   "revoke_delivery",    "move_delivery",
        "set_daily_streak", "set_coins", "replay_dead_letter", "clear_skill_cooldowns",
    };
    for (size_t i = 0; i < LW_COUNT(commands); i++)
        if (lw_text_equal(command, commands[i]))
            return true;
    return false;
}

static bool is_play(const AuditEvent *event)
{
    if (event->refusal != NULL || event->origin[0] != '\0' ||
        lw_text_starts_with(event->command, "wake:"))
        return false;
    return lw_text_equal(event->outcome, "earned") ||
           !(event_is_adjustment(event) || is_staff_command(event->command));
}

/* An opening counts when its rewards are paid, whether the player or a time-out revealed it. */
static bool counts(const struct audit_query *query, const AuditEvent *event)
{
    if (query->crate == NULL)
        return is_play(event);
    const char *crate = event_fact(event, "crate");
    return lw_text_equal(event->outcome, "revealed") && crate != NULL &&
           lw_text_equal_any_case(crate, query->crate);
}

static int by_player(const void *left, const void *right)
{
    return strcmp(((const struct audit_participant *)left)->player,
                  ((const struct audit_participant *)right)->player);
}

bool audit_find_participants(struct lw_arena *arena, const struct audit_query *query,
                             struct audit_participants *found, struct lw_error *error)
{
    struct lw_map players = {0};
    struct audit_query of_present = *query;
    of_present.omits_erased = true;
    struct audit_log log = audit_log_open(&of_present);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        if (!lw_player_is_id(event->subject) || !counts(query, event))
            continue;
        struct lw_map_entry *entry = lw_map_enter(arena, &players, event->subject);
        if (entry->value == NULL)
            entry->value = LW_ALLOC(arena, struct audit_participant, 1);
        struct audit_participant *participant = entry->value;
        participant->player = entry->key;
        if (participant->count++ > 0 && event->decided_at_ms < participant->last_at_ms)
            continue;
        participant->last_at_ms = event->decided_at_ms;
        if (participant->realm == NULL || !lw_text_equal(participant->realm, event->realm))
            participant->realm = lw_text_copy(arena, event->realm);
    }
    *found = (struct audit_participants){LW_ALLOC(arena, struct audit_participant, players.count),
                                         players.count};
    for (size_t i = 0; i < players.count; i++)
        found->items[i] = *(struct audit_participant *)players.entries[i].value;
    qsort(found->items, found->count, sizeof(*found->items), by_player);
    return audit_log_close(&log, error);
}
