/* Giving and removing virtual keys. */
#include <inttypes.h>

#include "decision/realm.h"
#include "game/contracts.h"
#include "game/player.h"
#include "workers/crates/rules.h"

enum {
    TARGETS_MAX = 1000,
    REASON_MAX_BYTES = 200,
};

static lw_verdict check_amount(struct lw_decision *decision, int64_t amount)
{
    if (amount >= 1)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                     "The number of keys must be at least 1, not %" PRId64 ".", amount);
}

static const char *reason_or(struct lw_arena *arena, const char *reason, const char *fallback)
{
    return reason[0] != '\0' ? lw_text_clip(arena, reason, REASON_MAX_BYTES) : fallback;
}

/* A crate that is broken, disabled or paused still takes keys: someone may have paid for them. */
static lw_verdict check_gift(struct lw_decision *decision, const GiveKeys *give,
                             const struct crate **crate)
{
    LW_TRY(crates_permit(decision, give->sender, "give"));
    LW_TRY(crates_known(decision, give->crate, crate));
    return check_amount(decision, give->amount);
}

lw_verdict crates_give_keys(struct lw_decision *decision)
{
    const GiveKeys *give = LW_COMMAND(decision, GiveKeys);
    const struct crate *crate;
    LW_TRY(check_gift(decision, give, &crate));
    LW_TRY(lw_ledger_credit(decision, KEYS_LEDGER, crate->id, give->amount,
                            reason_or(decision->arena, give->reason, "give")));
    lw_reply(decision, crates_stats(decision, crate->id));
    return REFUSAL_NONE;
}

lw_verdict crates_give_keys_to_many(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const GiveKeysToMany *many = LW_COMMAND(decision, GiveKeysToMany);
    if (many->keys == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The command does not say which keys.");
    const struct crate *crate;
    LW_TRY(check_gift(decision, many->keys, &crate));
    LW_TRY(lw_realm_require_for(decision, KEYS_LEDGER));
    if (many->n_players < 1 || many->n_players > TARGETS_MAX)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "Name 1 to %d players, not %zu.", TARGETS_MAX,
                         many->n_players);

    GiveKeys *give = LW_NEW(arena, GiveKeys);
    give->crate = LW_BORROW(crate->id);
    give->amount = many->keys->amount;
    give->reason = LW_BORROW(reason_or(arena, many->keys->reason, ""));
    struct lw_map served = {0};
    for (size_t i = 0; i < many->n_players; i++) {
        const char *player = many->players[i];
        if (!lw_player_is_id(player))
            return lw_refuse(decision, REFUSAL_BAD_FIELD,
                             "Player %zu is not a UUID in lower case, so nobody got keys.", i + 1);
        if (lw_map_get(&served, player) == NULL)
            lw_send_order(decision, &lw_crates_contract, player, give,
                          lw_order_of(decision->header));
        lw_map_put(arena, &served, player, player);
    }
    return REFUSAL_NONE;
}

lw_verdict crates_remove_keys(struct lw_decision *decision)
{
    const RemoveKeys *remove = LW_COMMAND(decision, RemoveKeys);
    const char *id;
    LW_TRY(crates_permit(decision, remove->sender, "remove"));
    LW_TRY(crates_held(decision, remove->crate, &id));
    LW_TRY(check_amount(decision, remove->amount));

    CrateStats *stats = lw_reply(decision, crates_stats(decision, id));
    if (remove->amount > stats->keys - stats->keys_reserved)
        return lw_refuse(decision, REFUSAL_NOT_ENOUGH,
                         "Cannot remove %" PRId64 " from the player's %" PRId64 " keys for '%s'%s.",
                         remove->amount, stats->keys, id,
                         stats->keys_reserved > 0 ? ", as an opening has reserved some" : "");
    LW_TRY(lw_ledger_debit(decision, KEYS_LEDGER, id, remove->amount,
                           reason_or(decision->arena, remove->reason, "remove")));
    stats->keys -= remove->amount;
    return REFUSAL_NONE;
}
