/* What keeps a player from a crate or a reward: its window, its permissions and its stock. */
#include <inttypes.h>

#include "base/duration.h"
#include "decision/boost.h"
#include "game/player.h"
#include "workers/crates/odds.h"
#include "workers/crates/rules.h"

static bool holds_any(const CratePermissions *permissions, struct lw_texts nodes)
{
    for (size_t i = 0; i < nodes.count; i++)
        if (lw_player_has_permission(permissions->held, permissions->n_held, nodes.items[i]))
            return true;
    return false;
}

bool crate_gate_permits(const struct crate_gate *gate, const CratePermissions *permissions)
{
    if (permissions == NULL)
        return gate->allowed_by.count + gate->blocked_by.count == 0;
    return (gate->allowed_by.count == 0 || holds_any(permissions, gate->allowed_by)) &&
           !holds_any(permissions, gate->blocked_by);
}

CratePermissions *crates_relevant_permissions(struct lw_arena *arena, const struct crate *crate,
                                              const CratePermissions *sent)
{
    if (sent == NULL)
        return NULL;
    CratePermissions *kept = LW_NEW(arena, CratePermissions);
    for (size_t i = 0; i < crate->permission_nodes.count; i++)
        if (lw_player_has_permission(sent->held, sent->n_held, crate->permission_nodes.items[i]))
            LW_APPEND(arena, kept->held, kept->n_held, crate->permission_nodes.items[i]);
    return kept;
}

/* A server's list of nodes may be older than the config. */
static lw_verdict require_tested(struct lw_decision *decision, const struct crate *crate,
                                 const CratePermissions *sent)
{
    if (sent == NULL || sent->lacks_all_others)
        return REFUSAL_NONE;
    for (size_t i = 0; i < crate->permission_nodes.count; i++) {
        const char *node = crate->permission_nodes.items[i];
        if (!lw_player_has_permission(sent->held, sent->n_held, node) &&
            !lw_player_has_permission(sent->lacked, sent->n_lacked, node))
            return lw_refuse(decision, REFUSAL_NO_PERMISSION,
                             "The server did not say whether you have the permission %s.", node);
    }
    return REFUSAL_NONE;
}

lw_verdict crates_check_gate(struct lw_decision *decision, const struct crate *crate,
                             const CrateStats *stats, const CratePermissions *permissions)
{
    struct lw_arena *arena = decision->arena;
    const struct crate_gate *gate = &crate->gate;
    if (stats->closed && stats->opens_at_ms == 0)
        return lw_refuse(decision, REFUSAL_CRATE_CLOSED,
                         "This crate has closed. Your keys are kept.");
    if (stats->closed)
        return lw_refuse(decision, REFUSAL_CRATE_CLOSED,
                         "This crate opens in %s, at %s. Your keys are kept.",
                         lw_duration_text(arena, stats->opens_at_ms - decision->now_ms),
                         lw_zone_format(arena, gate->window.zone, stats->opens_at_ms));
    LW_TRY(require_tested(decision, crate, permissions));
    if (crate_gate_permits(gate, permissions))
        return REFUSAL_NONE;
    if (gate->allowed_by.count > 0 &&
        (permissions == NULL || !holds_any(permissions, gate->allowed_by)))
        return lw_refuse(decision, REFUSAL_NO_PERMISSION, "You need the permission %s.",
                         lw_text_join(arena, (const char *const *)gate->allowed_by.items,
                                      gate->allowed_by.count, " or "));
    return lw_refuse(decision, REFUSAL_NO_PERMISSION, "You may not open this crate%s.",
                     permissions == NULL ? " on a server that does not send permissions" : "");
}

/* The format is in docs/crate-events.md. */
void crates_audit_window(struct lw_decision *decision, const struct crate_window *window,
                         int64_t at_ms, const char *kind, const char *id)
{
    if (!crate_window_is_set(window))
        return;
    struct lw_arena *arena = decision->arena;
    const char **spans = LW_ALLOC(arena, const char *, window->span_count);
    for (size_t i = 0; i < window->span_count; i++)
        spans[i] = lw_text_format(arena, "%" PRId64 "-%" PRId64, window->spans[i].start_ms / 1000,
                                  (window->spans[i].end_ms + 999) / 1000);
    lw_audit_fact(decision, "window", "%" PRId64 " %" PRId64 " %" PRId64 " %s %s %s %s",
                  at_ms != decision->now_ms ? at_ms : 0, window->opens_at_ms, window->closes_at_ms,
                  lw_zone_name(window->zone),
                  window->span_count > 0 ? lw_text_join(arena, spans, window->span_count, ",")
                                         : "-",
                  kind, id);
}

CrateRewardBar crates_bar_of(const struct crate_reward *reward, const RewardStock *stock,
                             struct crate_viewer viewer)
{
    if (stock != NULL && stock->limit > 0 && stock->left == 0)
        return CRATE_REWARD_BAR_SOLD_OUT;
    if (crate_window_at(&reward->gate.window, viewer.at_ms).closed)
        return CRATE_REWARD_BAR_CLOSED;
    if (!crate_gate_permits(&reward->gate, viewer.permissions))
        return CRATE_REWARD_BAR_NO_PERMISSION;
    return stock != NULL && stock->ready_at_ms != 0 ? CRATE_REWARD_BAR_COOLDOWN
                                                    : CRATE_REWARD_BAR_UNSPECIFIED;
}

void crates_apply_gates(struct lw_decision *decision, const struct crate *crate,
                        struct crate_viewer viewer, struct crate_luck *luck)
{
    luck->boost = lw_boost_find(decision, crate->id);
    if (!crate->has_reward_gates && !crate->has_stock)
        return;
    luck->stocks = crates_stocks(decision, crate);
    for (size_t i = 0; i < crate->reward_count; i++) {
        const struct crate_reward *reward = &crate->rewards[i];
        const RewardStock *stock = luck->stocks[i];
        if (crates_bar_of(reward, stock, viewer) != CRATE_REWARD_BAR_UNSPECIFIED)
            luck->wins_left[i] = 0;
        else if (reward->stock_cooldown_ms > 0)
            luck->wins_left[i] = LW_MIN(luck->wins_left[i], 1U);
        else if (stock != NULL)
            luck->wins_left[i] = (uint32_t)LW_MIN(luck->wins_left[i], stock->left);
    }
}

struct crate_luck crates_luck(struct lw_decision *decision, const struct crate *crate,
                              const CratePermissions *permissions)
{
    struct crate_luck luck = crate_luck_of(decision->arena, crate,
                                           crates_history(decision, crate->id), decision->now_ms);
    crates_apply_gates(decision, crate, (struct crate_viewer){permissions, decision->now_ms},
                       &luck);
    return luck;
}
