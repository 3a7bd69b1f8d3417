/* Daily rewards and streaks. A player has one row for each, whichever server or realm they are in.
 */
#include "workers/crates/daily.h"

#include <inttypes.h>

#include "base/suggest.h"
#include "base/times.h"
#include "decision/realm.h"
#include "game/player.h"
#include "workers/crates/rules.h"

/* A claim that seems to lie further ahead than this was made while the clocks were wrong. */
static const int64_t CLAIM_AHEAD_MAX_MS = 3 * LW_DAY_MS;

/* One player with one daily reward, at the time of the decision. */
struct standing {
    const struct daily *daily;
    const char *row_name;
    DailyRow *row;
    int64_t today;
};

static int64_t day_start_ms(const struct daily *daily, int64_t day)
{
    return lw_zone_utc_ms(daily->zone, day * LW_DAY_MS + daily->day_starts_at_ms);
}

static struct standing standing_of(struct lw_decision *decision, const struct daily *daily)
{
    struct standing standing = {
        .daily = daily,
        .row_name = lw_text_format(decision->arena, DAILY_ROW "/%s", daily->id),
        .today = lw_zone_day(daily->zone, decision->now_ms),
    };
    standing.today -= decision->now_ms < day_start_ms(daily, standing.today);
    standing.row = LW_ROW(decision, DailyRow, standing.row_name);
    if (standing.row == NULL)
        standing.row = LW_NEW(decision->arena, DailyRow);
    return standing;
}

static bool is_ready(const struct lw_decision *decision, const struct standing *standing)
{
    int64_t wait_ms = standing->row->claimed_until_ms - decision->now_ms;
    return wait_ms <= 0 || wait_ms > CLAIM_AHEAD_MAX_MS;
}

/* Today does not count as missed until it is over. */
static uint32_t streak_now(const struct standing *standing)
{
    const struct daily *daily = standing->daily;
    int64_t missed = standing->today - standing->row->streak_day - 1 - daily->grace_days;
    int64_t lost = LW_MAX(missed, 0) * daily->missed_day_costs;
    return (uint32_t)LW_MAX(standing->row->streak - lost, 0);
}

static bool is_paid_on(const struct daily *daily, const struct daily_reward *reward,
                       uint32_t streak)
{
    uint32_t day = daily->repeat_after != 0 ? (streak - 1) % daily->repeat_after + 1 : streak;
    return day >= reward->first_day && day <= reward->last_day;
}

static char **texts_for(struct lw_arena *arena, const struct daily *daily, uint32_t streak,
                        size_t *count)
{
    char **texts = NULL;
    for (size_t i = 0; i < daily->reward_count; i++)
        if (is_paid_on(daily, &daily->rewards[i], streak))
            LW_APPEND(arena, texts, *count, LW_BORROW(daily->rewards[i].name));
    return texts;
}

static DailyStatus *status_of(struct lw_decision *decision, const struct standing *standing)
{
    const struct daily *daily = standing->daily;
    const DailyRow *row = standing->row;
    DailyStatus *status = LW_NEW(decision->arena, DailyStatus);
    status->daily = LW_BORROW(daily->id);
    status->name = LW_BORROW(daily->name);
    status->permission = LW_BORROW(daily->permission);
    status->auto_claim = daily->auto_claim;
    status->ready = is_ready(decision, standing);
    status->next_day_at_ms =
        status->ready ? day_start_ms(daily, standing->today + 1) : row->claimed_until_ms;
    status->streak = streak_now(standing);
    status->best_streak = row->best_streak;
    if (status->streak > 0 && daily->missed_day_costs > 0)
        status->streak_lasts_until_ms = day_start_ms(
            daily, LW_MAX(row->streak_day + 1 + daily->grace_days, standing->today) + 1);
    status->next_rewards =
        texts_for(decision->arena, daily, status->streak + 1, &status->n_next_rewards);
    return status;
}

static bool is_open(const struct lw_decision *decision, const struct daily *daily)
{
    return daily->state == CRATE_READY && daily->opens_at_ms <= decision->now_ms &&
           decision->now_ms < daily->closes_at_ms;
}

static const struct lw_map *dailies_of(const struct lw_decision *decision)
{
    return &((const struct crates_config *)decision->config)->dailies;
}

/* Returns NULL after refusing with UNKNOWN_DAILY. */
static const struct daily *find(struct lw_decision *decision, const char *written)
{
    struct lw_arena *arena = decision->arena;
    const struct lw_map *dailies = dailies_of(decision);
    const char *id = lw_text_caseless(arena, lw_text_clip(arena, written, 2 * CRATE_ID_MAX_BYTES));
    const struct daily *daily =
        id[0] == '\0' && dailies->count == 1 ? dailies->entries[0].value : lw_map_get(dailies, id);
    if (daily != NULL && daily->state != CRATE_BROKEN)
        return daily;
    if (daily != NULL)
        lw_refuse(decision, REFUSAL_UNKNOWN_DAILY, "The file of '%s' has an error.", daily->id);
    else if (dailies->count == 0)
        lw_refuse(decision, REFUSAL_UNKNOWN_DAILY, "This network has no daily rewards.");
    else if (id[0] == '\0')
        lw_refuse(decision, REFUSAL_UNKNOWN_DAILY, "Name one of the daily rewards, such as '%s'.",
                  dailies->entries[0].key);
    else
        lw_refuse(decision, REFUSAL_UNKNOWN_DAILY, "There is no daily reward '%s'%s", id,
                  lw_suggest_key(arena, id, dailies));
    return NULL;
}

static lw_verdict check_claim(struct lw_decision *decision, const struct standing *standing)
{
    const ClaimDaily *claim = LW_COMMAND(decision, ClaimDaily);
    const struct daily *daily = standing->daily;
    if (!is_open(decision, daily))
        return REFUSAL_DAILY_CLOSED;
    LW_TRY(lw_realm_limit_check(decision, daily->realms, "This daily reward"));
    if (daily->permission[0] != '\0' &&
        !lw_player_has_permission(claim->permissions, claim->n_permissions, daily->permission))
        return REFUSAL_NO_PERMISSION;
    LW_TRY(crates_check_name(decision, claim->player_name));
    if (is_ready(decision, standing))
        return REFUSAL_NONE;
    lw_reply(decision, status_of(decision, standing));
    return lw_refuse(decision, REFUSAL_ALREADY_CLAIMED,
                     "You have claimed this today. The next one is ready at %s.",
                     lw_zone_format(decision->arena, daily->zone, standing->row->claimed_until_ms));
}

static void store(struct lw_decision *decision, const struct standing *standing, uint32_t streak,
                  int64_t day)
{
    DailyRow *row = standing->row;
    row->streak = streak;
    row->best_streak = LW_MAX(row->best_streak, streak);
    row->streak_day = day;
    lw_row_put(decision, standing->row_name, row);
    lw_audit_fact(decision, "daily", "%s", standing->daily->id);
    lw_audit_fact(decision, "streak", "%" PRIu32, streak);
}

lw_verdict daily_claim(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const ClaimDaily *claim = LW_COMMAND(decision, ClaimDaily);
    const struct daily *daily = find(decision, claim->daily);
    if (daily == NULL)
        return REFUSAL_UNKNOWN_DAILY;
    struct standing standing = standing_of(decision, daily);
    LW_TRY(check_claim(decision, &standing));

    uint32_t streak = streak_now(&standing) + 1;
    const CratePayout **payouts = NULL;
    size_t count = 0;
    for (size_t i = 0; i < daily->reward_count; i++) {
        if (!is_paid_on(daily, &daily->rewards[i], streak))
            continue;
        LW_TRY(crates_require_realm_for(decision, daily->rewards[i].payout));
        LW_APPEND(arena, payouts, count, daily->rewards[i].payout);
    }
    LW_TRY(crates_pay(decision, payouts, count, claim->player_name,
                      lw_text_format(arena, "daily:%s", daily->id), false));

    standing.row->claimed_until_ms = day_start_ms(daily, standing.today + 1);
    store(decision, &standing, streak, standing.today);
    lw_audit_fact(decision, "day_ends", "%s", times_iso(arena, standing.row->claimed_until_ms));
    DailyStatus *status = lw_reply(decision, status_of(decision, &standing));
    status->rewards = texts_for(arena, daily, streak, &status->n_rewards);
    return REFUSAL_NONE;
}

lw_verdict daily_list(struct lw_decision *decision)
{
    const struct lw_map *dailies = dailies_of(decision);
    DailyList *list = LW_REPLY(decision, DailyList);
    for (size_t i = 0; i < dailies->count; i++) {
        const struct daily *daily = dailies->entries[i].value;
        if (!is_open(decision, daily) ||
            (decision->realm[0] != '\0' && !lw_realm_limit_allows(daily->realms, decision->realm)))
            continue;
        struct standing standing = standing_of(decision, daily);
        LW_APPEND(decision->arena, list->dailies, list->n_dailies, status_of(decision, &standing));
    }
    return REFUSAL_NONE;
}

lw_verdict daily_set_streak(struct lw_decision *decision)
{
    const SetDailyStreak *set = LW_COMMAND(decision, SetDailyStreak);
    const struct daily *daily = find(decision, set->daily);
    if (daily == NULL)
        return REFUSAL_UNKNOWN_DAILY;
    if (set->streak > DAILY_DAYS_MAX)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "A streak is at most %d days.",
                         DAILY_DAYS_MAX);
    LW_TRY(lw_begin_change(decision, set->reason, false));
    struct standing standing = standing_of(decision, daily);
    store(decision, &standing, set->streak, standing.today - is_ready(decision, &standing));
    lw_reply(decision, status_of(decision, &standing));
    return REFUSAL_NONE;
}
