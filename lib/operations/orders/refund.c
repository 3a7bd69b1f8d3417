/* A refund closes the order at the mailbox, and then revokes what the audit log says it gave. */
#include "audit/event.h"
#include "base/clock.h"
#include "base/json.h"
#include "game/player.h"
#include "operations/fields.h"
#include "operations/orders/state.h"
#include "operations/players/many.h"

enum {
    PARTS_SHOWN_MAX = 200,
    RETRY_MS = 100,
    PATIENCE_MS = 5000,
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

/* A shop may have paid an id through Kafka or the CLI, but these are surely not a shop's. */
static bool is_made_by_lootworks(const struct lw_call *call, const char *id)
{
    return lw_text_starts_with(id, "cli-") || lw_text_starts_with(id, LW_STAFF_ID_PREFIX) ||
           lw_session_worker(call->session, lw_arena_copy(call->arena, id, strcspn(id, ":"))) !=
               NULL;
}

/* An order under the id of a change by staff must not let a shop take that change back. */
static bool check_id_is_not_shared(struct lw_call *call, const char *id)
{
    struct granted granted;
    if (!granted_find(call, (struct audit_query){0}, id, &granted) &&
        call->failure.kind != LW_FAIL_NOT_FOUND)
        return false;
    call->failure = (struct lw_failure){0};
    return !granted.has_other_changes ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "The order is closed, but staff have used its id too, so only they can take it "
                   "back.");
}

/* It waits a little for lines that are still on their way to their workers. */
static bool take_back(struct lw_call *call, const OrderRecord *record, struct lw_revoked *revoked)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + PATIENCE_MS;
    while (!lw_revoke(call, (struct lw_revoke_request){.id = record->id, .all = true}, revoked)) {
        bool unknown = call->failure.kind == LW_FAIL_NOT_FOUND;
        bool gave_nothing = unknown && (record->n_parts == 0 || revoked->was_found);
        if (gave_nothing || only_the_erased_are_left(revoked)) {
            call->failure = (struct lw_failure){0};
            return true;
        }
        if (unknown && !lw_order_is_new(record))
            return lw_fail(call, LW_FAIL_REFUSED,
                           "The order is closed, but it has left the audit log. Take it back with "
                           "`lootworks revoke --file` and an export.");
        if (unknown)
            lw_fail(call, LW_FAIL_UNAVAILABLE, "The order has not reached the audit log yet.");
        if (lw_clock_left_ms(deadline_ms) == 0 || call->failure.kind != LW_FAIL_UNAVAILABLE)
            return false;
        call->failure = (struct lw_failure){0};
        lw_clock_sleep_ms(RETRY_MS);
    }
    return true;
}

json_t *lw_order_refund(struct lw_call *call, const char *id, bool by_shop)
{
    const OrderRecord *record = lw_order_mark(call, id, ORDER_MARK_REFUNDED, by_shop);
    struct lw_revoked revoked = {0};
    if (record == NULL)
        return NULL;
    bool may_be_from_staff = by_shop && is_made_by_lootworks(call, id);
    bool is_ours = record->n_parts > 0 || !may_be_from_staff;
    if (is_ours && may_be_from_staff && !check_id_is_not_shared(call, id))
        return NULL;
    if (is_ours && !take_back(call, record, &revoked))
        return NULL;
    struct lw_names details = lw_revoked_sentences(call, &revoked);
    bool placed = record->n_parts > 0 || revoked.count > 0;
    if (!placed)
        add_sentence(call, &details,
                     "No order with this id has come. If it does, it pays nothing.");
    return json_pack("{ss ss sb so}", "id", record->id, "state", "refunded", "placed", placed,
                     "details", lw_json_texts(details));
}
