/*
 * A refund closes the order at the mailbox, revokes what the audit log says it gave, and then marks
 * it as taken back. Each step can be repeated, and the mailbox lists the orders that are between
 * the first and the last. So a refund ends whole even if whoever began it dies.
 */
#include <stdlib.h>

#include "audit/event.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/log.h"
#include "game/desk.h"
#include "game/player.h"
#include "operations/fields.h"
#include "operations/orders/state.h"
#include "operations/players/many.h"

enum {
    PARTS_SHOWN_MAX = 200,
    RETRY_MS = 100,
    PATIENCE_MS = 5000,
    RESUME_EVERY_MIN_MS = 2000,
    RESUME_EVERY_MAX_MS = 10 * 60 * 1000,
};

static void add_sentence(struct lw_call *call, struct lw_names *sentences, const char *sentence)
{
    LW_APPEND(call->arena, sentences->items, sentences->count, sentence);
}

const char *lw_player_called(const struct lw_call *call, const char *player)
{
    const char *uuid = lw_player_parse_id(call->arena, player);
    ListMailbox *list = LW_NEW(call->arena, ListMailbox);
    list->limit = 1;
    const MailboxPage *page = uuid != NULL ? lw_peek(call, uuid, list) : NULL;
    return page != NULL && page->name[0] != '\0' ? page->name : player;
}

static const char *change_sentence(struct lw_call *call, const BalanceChange *change,
                                   const char *whom)
{
    struct lw_arena *arena = call->arena;
    const Movement named = {.ledger = change->ledger, .id = change->id, .realm = change->realm};
    const char *what = event_balance_name(arena, &named);
    if (change->delta > 0)
        return lw_text_format(arena, "%s %s %s back to %s.", call->dry_run ? "Gives" : "Gave",
                              event_amount_text(arena, change->ledger, change->delta), what, whom);
    const char *spent =
        change->shortfall == 0
            ? ""
            : lw_text_format(arena, " The other %s had been spent%s.",
                             event_amount_text(arena, change->ledger, change->shortfall),
                             change->debt > 0 ? ", which leaves a debt" : "");
    return lw_text_format(arena, "%s back %s %s from %s.%s", call->dry_run ? "Takes" : "Took",
                          event_amount_text(arena, change->ledger, -change->delta), what, whom,
                          spent);
}

static void add_part(struct lw_call *call, const struct lw_revoked_part *each, const char *whom,
                     struct lw_names *sentences)
{
    struct lw_arena *arena = call->arena;
    const struct granted_part *part = &each->part;
    const char *verb = call->dry_run ? "Takes" : "Took";
    if (part->kind == GRANTED_BALANCES) {
        const BalancesChanged *changed = each->result;
        for (size_t i = 0; i < changed->n_changes; i++)
            add_sentence(call, sentences,
                         lw_text_format(arena, "%s%s", changed->done_before ? "Done before: " : "",
                                        change_sentence(call, changed->changes[i], whom)));
    } else if (part->kind == GRANTED_DELIVERY) {
        for (size_t i = 0; i < part->good_count; i++) {
            const char *good = event_good_text(arena, part->goods[i]);
            add_sentence(
                call, sentences,
                ((const GrantWithdrawn *)each->result)->taken_back
                    ? lw_text_format(arena, "%s back %s from the mailbox of %s.", verb, good, whom)
                    : lw_text_format(arena, "%s already has %s. Take that back in the game.", whom,
                                     good));
        }
    } else {
        add_sentence(call, sentences,
                     part->kind == GRANTED_WAITING
                         ? lw_text_format(arena, "%s back what waited for %s.", verb, part->subject)
                         : lw_text_format(arena, "%s back the booster %s.", verb, part->id));
    }
}

struct lw_names lw_revoked_sentences(struct lw_call *call, const struct lw_revoked *revoked)
{
    struct lw_names sentences = {0};
    size_t count = LW_MIN(revoked->count, (size_t)PARTS_SHOWN_MAX);
    struct lw_names players = {LW_ALLOC(call->arena, const char *, count), count};
    for (size_t i = 0; i < count; i++)
        players.items[i] = lw_player_is_id(revoked->parts[i].part.subject)
                               ? revoked->parts[i].part.subject
                               : LW_NOBODY;
    struct lw_call aside = *call;
    const char **names;
    (void)lw_player_names(&aside, players, &names);
    for (size_t i = 0; i < count; i++)
        if (revoked->parts[i].result != NULL)
            add_part(call, &revoked->parts[i],
                     names[i][0] != '\0' ? names[i] : revoked->parts[i].part.subject, &sentences);
    if (count < revoked->count)
        add_sentence(
            call, &sentences,
            lw_text_format(call->arena, "There are %zu more parts.", revoked->count - count));
    return sentences;
}

/* An erased player has nothing left to take back, and must not keep a refund from ending. */
static bool only_the_erased_are_left(const struct lw_revoked *revoked)
{
    for (size_t i = 0; i < revoked->count; i++) {
        const Refusal *refusal = revoked->parts[i].failure.refusal;
        if (revoked->parts[i].result == NULL &&
            (refusal == NULL || !lw_text_equal(refusal->code, "ERASED")))
            return false;
    }
    return revoked->count > 0;
}

enum ending {
    TAKEN_BACK,
    UNFINISHED, /* A later try may succeed. */
    LEFT_THE_LOG,
};

/* Until the deadline, it waits for lines that are still on their way to their workers. */
static enum ending take_back(struct lw_call *call, const OrderRecord *record, int64_t deadline_ms,
                             struct lw_revoked *revoked)
{
    struct lw_revoke_request request = {.id = record->id, .all = true, .refunded = record};
    while (!lw_revoke(call, request, revoked)) {
        bool unknown = call->failure.kind == LW_FAIL_NOT_FOUND;
        bool gave_nothing = unknown && (record->n_parts == 0 || revoked->was_found);
        if (gave_nothing || only_the_erased_are_left(revoked))
            break;
        if (unknown && !lw_order_is_new(record))
            return LEFT_THE_LOG;
        if (unknown)
            lw_fail(call, LW_FAIL_UNAVAILABLE, "The order has not reached the audit log yet.");
        if (lw_clock_left_ms(deadline_ms) == 0 || call->failure.kind != LW_FAIL_UNAVAILABLE)
            return UNFINISHED;
        call->failure = (struct lw_failure){0};
        lw_clock_sleep_ms(RETRY_MS);
    }
    call->failure = (struct lw_failure){0};
    return TAKEN_BACK;
}

/* Sets the call's failure unless it returns TAKEN_BACK. */
static enum ending finish(struct lw_call *call, const OrderRecord *record, int64_t patience_ms,
                          struct lw_revoked *revoked)
{
    enum ending ending = take_back(call, record, lw_clock_monotonic_ms() + patience_ms, revoked);
    if (ending != UNFINISHED && record->taking_back &&
        lw_order_mark(call, record->id, ORDER_MARK_TAKEN_BACK, false) == NULL)
        return UNFINISHED;
    if (ending == LEFT_THE_LOG)
        lw_fail(call, LW_FAIL_REFUSED,
                "The order is closed, but it has left the audit log. Take it back with "
                "`lootworks revoke --file` and an export.");
    return ending;
}

json_t *lw_order_refund(struct lw_call *call, struct lw_shop_id own)
{
    const char *id = lw_shop_id_claim(call, &own);
    const OrderRecord *record =
        id != NULL ? lw_order_mark(call, id, ORDER_MARK_REFUNDED, own.shop != NULL) : NULL;
    if (record == NULL)
        return NULL;
    struct lw_revoked revoked = {0};
    enum ending ending = finish(call, record, PATIENCE_MS, &revoked);
    if (ending == LEFT_THE_LOG || (ending == UNFINISHED && !record->taking_back))
        return NULL;
    const char *obstacle = call->failure.message;
    call->failure = (struct lw_failure){0};
    struct lw_names details = lw_revoked_sentences(call, &revoked);
    bool placed = record->n_parts > 0 || revoked.count > 0;
    if (ending == UNFINISHED)
        add_sentence(call, &details,
                     lw_text_format(call->arena, "The desk will take back the rest. %s", obstacle));
    else if (!placed)
        add_sentence(call, &details,
                     "No order with this id has come. If it does, it pays nothing.");
    return json_pack("{ss ss ss sb so}", "id", own.id, "request_id", id, "state",
                     ending == UNFINISHED ? "refunding" : "refunded", "placed", placed, "details",
                     lw_json_texts(details));
}

/* A refund is tried again after about a tenth of its age. Its sender has the first moments. */
static bool is_due(const OrderRecord *listed, int64_t last_run_ms, int64_t now_ms)
{
    int64_t age_ms = now_ms - listed->refunded_at_ms, every_ms = RESUME_EVERY_MIN_MS;
    while (every_ms < RESUME_EVERY_MAX_MS && every_ms < age_ms / 10)
        every_ms *= 2;
    return llabs(age_ms) >= RESUME_EVERY_MIN_MS && last_run_ms / every_ms != now_ms / every_ms;
}

/* It acts in the name of whoever asked for the refund. */
static void resume(const struct lw_call *like, const OrderRecord *listed)
{
    struct lw_arena arena = {0};
    struct lw_call call = {.session = like->session,
                           .arena = &arena,
                           .timeout_ms = like->timeout_ms,
                           .actor = listed->refunded_by,
                           .reason = listed->refund_reason};
    struct lw_revoked revoked;
    const OrderRecord *record = lw_order_get(&call, listed->id);
    if (record != NULL &&
        (!record->taking_back || finish(&call, record, 0, &revoked) == TAKEN_BACK))
        lw_log(LW_LOG_INFO, "The refund of the order %s is complete.", listed->id);
    else
        lw_log(LW_LOG_WARNING, "The refund of the order %s is not complete. %s", listed->id,
               call.failure.message);
    lw_arena_deinit(&arena);
}

bool lw_refunds_resume(struct lw_call *call, int64_t last_run_ms, bool (*must_stop)(void))
{
    int64_t now_ms = lw_clock_wall_ms();
    ListRefunds *list = LW_NEW(call->arena, ListRefunds);
    do {
        const RefundPage *page = lw_query(call, LW_DESK_SUBJECT, list);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_orders && !must_stop(); i++)
            if (is_due(page->orders[i], last_run_ms, now_ms))
                resume(call, page->orders[i]);
        list->after = page->next;
    } while (list->after[0] != '\0' && !must_stop());
    return true;
}
