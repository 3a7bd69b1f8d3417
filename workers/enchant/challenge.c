/*
 * A challenge holds an attempt's inputs while its server runs the fight.
 *
 *     won, unavailable, cancelled ---------------> success
 *     lost --------------------------------------> a roll: the item is destroyed, or comes back
 *     aborted, not renewed, a provider is gone --> everything comes back
 *
 * A player can cause a loss, so nothing turns one into an abort.
 */
#include "workers/enchant/challenge.h"

#include <inttypes.h>

#include "base/checked.h"
#include "decision/realm.h"
#include "decision/roll.h"
#include "decision/season.h"
#include "elitemobs/loot.h"
#include "game/stake.h"
#include "workers/enchant/coins.h"
#include "workers/enchant/messages.h"
#include "workers/enchant/upgrade.h"

enum {
    RENEWALS_PER_TIMEOUT = 3 /* So that one late renewal loses nothing. */
};

static const char *const ending_names[] = {
    [CHALLENGE_ENDING_WON] = "won",
    [CHALLENGE_ENDING_LOST] = "lost",
    [CHALLENGE_ENDING_UNAVAILABLE] = "unavailable",
    [CHALLENGE_ENDING_CANCELLED] = "cancelled",
    [CHALLENGE_ENDING_ABORTED] = "aborted",
};

static EnchantReport *report_on(struct lw_decision *decision, const ChallengeRow *challenge,
                                EnchantOutcome outcome, const Item *item)
{
    lw_audit_fact(decision, "challenge", "%s", challenge->challenge_id);
    EnchantReport *report = message_report(decision, outcome, item, challenge->price);
    report->challenge_id = challenge->challenge_id;
    return report;
}

static EnchantReport *keep_open(struct lw_decision *decision, ChallengeRow *challenge)
{
    challenge->expires_at_ms = lw_saturating_add(decision->published_ms, challenge->timeout_ms);
    lw_row_put(decision, CHALLENGE_ROW, challenge);
    EnchantReport *report =
        report_on(decision, challenge, ENCHANT_OUTCOME_CHALLENGE, challenge->held[0]->item);
    report->expires_at_ms = challenge->expires_at_ms;
    report->renew_every_ms = challenge->timeout_ms / RENEWALS_PER_TIMEOUT;
    report->loss_destroys_chance = challenge->loss_destroys_chance;
    lw_row_wake_at(decision, CHALLENGE_ROW, report->expires_at_ms);
    return report;
}

EnchantReport *challenge_open(struct lw_decision *decision, ChallengeRow *challenge)
{
    challenge->challenge_id = LW_BORROW(lw_reference(decision));
    challenge->server_id = decision->header->server_id;
    challenge->realm = LW_BORROW(decision->realm);
    challenge->paid_in_season = lw_season_number(decision);
    return keep_open(decision, challenge);
}

/* Goods go to the realm that they were taken in, whichever the last command names. */
static void close_row(struct lw_decision *decision, const ChallengeRow *challenge,
                      const char *outcome)
{
    decision->realm = challenge->realm;
    lw_row_delete(decision, CHALLENGE_ROW);
    lw_audit_outcome(decision, outcome);
}

/* Coins that a season would have reset do not come back in the new one. */
static void refund_price(struct lw_decision *decision, const ChallengeRow *challenge)
{
    /* A price that was paid with no realm came out of coins that were still shared. */
    if (challenge->realm[0] == '\0')
        decision->realm = lw_realm_of_shared_balances(decision, COINS_LEDGER);
    if (challenge->paid_in_season != 0 &&
        lw_season_reset_since(decision, challenge->paid_in_season, COINS_LEDGER, ""))
        lw_audit_fact(decision, "reset_by_season", "%" PRId64, challenge->price);
    else
        coins_refund(decision, challenge->price, "enchant_refund");
    decision->realm = challenge->realm;
}

static EnchantReport *give_all_back(struct lw_decision *decision, const ChallengeRow *challenge,
                                    const char *reason)
{
    close_row(decision, challenge, "aborted");
    lw_audit_fact(decision, "abort_reason", "%s", reason);
    for (size_t i = 0; i < challenge->n_held; i++)
        lw_held_return(decision, challenge->held[i]);
    if (challenge->paid_in_coins)
        refund_price(decision, challenge);
    EnchantReport *report =
        report_on(decision, challenge, ENCHANT_OUTCOME_ABORTED, challenge->held[0]->item);
    report->abort_reason = LW_BORROW(reason);
    return report;
}

static void consume_from(struct lw_decision *decision, const ChallengeRow *challenge, size_t first)
{
    for (size_t i = first; i < challenge->n_held; i++)
        lw_held_consume(decision, challenge->held[i]);
}

static EnchantReport *win(struct lw_decision *decision, const ChallengeRow *challenge)
{
    close_row(decision, challenge, enchant_fate_names[FATE_SUCCESS]);
    consume_from(decision, challenge, 0);
    Item *upgraded = upgrade_apply(decision->arena, challenge->held[0]->item, challenge->upgraded,
                                   challenge->n_upgraded);
    lw_deliver(decision, lw_good_item(decision->arena, upgraded));
    EnchantReport *report = report_on(decision, challenge, ENCHANT_OUTCOME_SUCCESS, upgraded);
    message_announce(decision, challenge->success_announcement, report);
    return report;
}

static EnchantReport *lose(struct lw_decision *decision, const ChallengeRow *challenge)
{
    const Good *item = challenge->held[0];
    bool destroyed = lw_roll_chance(decision, "challenge_loss", challenge->loss_destroys_chance);
    close_row(decision, challenge, enchant_fate_names[destroyed ? FATE_CRITICAL : FATE_FAILURE]);
    consume_from(decision, challenge, 1);
    if (!destroyed) {
        lw_held_return(decision, item);
        return report_on(decision, challenge, ENCHANT_OUTCOME_FAILURE, item->item);
    }
    lw_held_consume(decision, item);
    EnchantReport *report =
        report_on(decision, challenge, ENCHANT_OUTCOME_CRITICAL_FAILURE, item->item);
    message_announce(decision, challenge->critical_announcement, report);
    return report;
}

static lw_verdict check_access(const struct lw_decision *decision, const ChallengeRow *challenge,
                               const char *id)
{
    if (challenge == NULL || !lw_text_equal(challenge->challenge_id, id))
        return REFUSAL_NO_CHALLENGE;
    if (!lw_text_equal(challenge->server_id, decision->header->server_id))
        return REFUSAL_PRIVATE_CHALLENGE;
    return REFUSAL_NONE;
}

static bool lost_a_provider(const ChallengeRow *challenge, char **providers, size_t count)
{
    return upgrade_unprovided((struct lw_texts){challenge->effects, challenge->n_effects},
                              (struct lw_texts){providers, count}) != NULL;
}

lw_verdict challenge_renew(struct lw_decision *decision)
{
    const RenewChallenge *renew = LW_COMMAND(decision, RenewChallenge);
    ChallengeRow *challenge = LW_ROW(decision, ChallengeRow, CHALLENGE_ROW);
    LW_TRY(check_access(decision, challenge, renew->challenge_id));
    if (lost_a_provider(challenge, renew->providers, renew->n_providers))
        lw_reply(decision, give_all_back(decision, challenge, "provider_gone"));
    else
        lw_reply(decision, keep_open(decision, challenge));
    return REFUSAL_NONE;
}

lw_verdict challenge_end(struct lw_decision *decision)
{
    const EndChallenge *end = LW_COMMAND(decision, EndChallenge);
    if (end->ending == CHALLENGE_ENDING_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The command names no ending.");
    lw_audit_fact(decision, "ending", "%s", ending_names[end->ending]);
    const ChallengeRow *challenge = LW_ROW(decision, ChallengeRow, CHALLENGE_ROW);
    LW_TRY(check_access(decision, challenge, end->challenge_id));

    if (end->ending == CHALLENGE_ENDING_ABORTED)
        lw_reply(decision, give_all_back(decision, challenge, "reported"));
    else if (end->ending == CHALLENGE_ENDING_LOST)
        lw_reply(decision, lose(decision, challenge));
    else if (lost_a_provider(challenge, end->providers, end->n_providers))
        lw_reply(decision, give_all_back(decision, challenge, "provider_gone"));
    else
        lw_reply(decision, win(decision, challenge));
    return REFUSAL_NONE;
}

lw_verdict challenge_get(struct lw_decision *decision)
{
    ChallengeStatus *status = LW_REPLY(decision, ChallengeStatus);
    const ChallengeRow *challenge = LW_ROW(decision, ChallengeRow, CHALLENGE_ROW);
    if (challenge == NULL)
        return REFUSAL_NONE;
    status->challenge_id = challenge->challenge_id;
    status->server_id = challenge->server_id;
    status->realm = challenge->realm;
    status->item = lw_loot_describe(decision->arena, challenge->held[0]->item);
    status->price = challenge->price;
    status->expires_at_ms = challenge->expires_at_ms;
    status->renew_every_ms = challenge->timeout_ms / RENEWALS_PER_TIMEOUT;
    status->loss_destroys_chance = challenge->loss_destroys_chance;
    return REFUSAL_NONE;
}

lw_verdict challenge_time_out(struct lw_decision *decision)
{
    const ChallengeRow *challenge = LW_ROW(decision, ChallengeRow, CHALLENGE_ROW);
    LW_ASSERT(challenge != NULL);
    lw_notify(decision, challenge->server_id, give_all_back(decision, challenge, "timed_out"));
    return REFUSAL_NONE;
}
