/* Asks the crates worker about daily rewards. */
#include "operations/events/daily.h"

const DailyList *lw_daily_list(struct lw_call *call, const char *player)
{
    struct lw_request request = {.body = LW_NEW(call->arena, ListDailies), .fresh_id = true};
    return lw_ask_about(call, player, &request) ? request.result : NULL;
}

bool lw_daily_claim(struct lw_call *call, const char *player, const char *daily,
                    struct lw_request *request)
{
    ClaimDaily *claim = LW_NEW(call->arena, ClaimDaily);
    *request = (struct lw_request){.body = claim};
    const DailyList *list = lw_daily_list(call, player);
    if (list == NULL)
        return false;
    claim->daily = LW_BORROW(daily);
    if (lw_player_parse_id(call->arena, player) == NULL)
        claim->player_name = LW_BORROW(player);
    for (size_t i = 0; i < list->n_dailies; i++)
        if (list->dailies[i]->permission[0] != '\0')
            LW_APPEND(call->arena, claim->permissions, claim->n_permissions,
                      list->dailies[i]->permission);
    return lw_ask_about(call, player, request);
}

bool lw_daily_set_streak(struct lw_call *call, const char *player, const char *daily,
                         uint32_t streak, struct lw_request *request)
{
    SetDailyStreak *set = LW_NEW(call->arena, SetDailyStreak);
    set->daily = LW_BORROW(daily);
    set->streak = streak;
    set->reason = lw_call_reason(call);
    *request = (struct lw_request){.body = set};
    return lw_ask_about(call, player, request);
}
