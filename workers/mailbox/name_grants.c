/*
 * Grants addressed to a player's name. The receipt under the name ensures that an order reaches
 * only one player, even if the name changes owner. The receipt under that player ensures that it is
 * paid once, even if it also arrives by another route.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/input.h"
#include "decision/realm.h"
#include "game/boosters.h"
#include "game/contracts.h"
#include "game/name.h"
#include "game/order.h"
#include "proto/admin.h"
#include "workers/mailbox/names.h"

enum {
    LISTED_GRANT_MAX_BYTES = 16 * 1024,
    CURSOR_MAX_BYTES = 4096,
};

static const char *grant_row(struct lw_decision *decision, const char *kind, const char *order_id)
{
    return lw_text_format(decision->arena, "%s/%s", kind, order_id);
}

static NameGrantRow *grant_in(struct lw_decision *decision, const struct lw_entry *entry)
{
    NameGrantRow *grant = LW_UNPACK(decision->arena, NameGrantRow, entry->value);
    LW_ASSERT(grant != NULL);
    return grant;
}

static bool is_import(const NameGrantRow *grant)
{
    return grant->grant->grant_case == GRANT_BY_NAME__GRANT_IMPORT_BALANCES;
}

static void pass_on(struct lw_decision *decision, const NameGrantRow *grant, const char *player)
{
    const ProtobufCMessage *body = lw_message_body(grant->grant);
    const struct lw_contract *worker =
        is_import(grant) ? lw_contract_named(grant->grant->worker) : lw_grant_contract(body);
    const char *realm = decision->realm;
    int64_t earned_at_ms = decision->earned_at_ms;
    decision->realm = grant->realm;
    /* If its ledger was split while it waited with no realm, it follows the shared balances. */
    decision->earned_at_ms = LW_MAX(grant->granted_at_ms, 1);
    lw_send_order(decision, worker, player, body,
                  (struct lw_order){.id = grant->request_id, .reason = grant->reason});
    decision->realm = realm;
    decision->earned_at_ms = earned_at_ms;
    lw_audit_fact(decision, "grant", "%s", grant->request_id);
}

static void pay_line(struct lw_decision *decision, const char *row, const NameGrantRow *grant,
                     const char *player)
{
    pass_on(decision, grant, player);
    if (lw_text_equal(row, grant_row(decision, GRANT_INDEX, grant->request_id)))
        lw_row_put(decision, grant_row(decision, "granted", grant->request_id), grant);
}

/* The player's own receipts must know of a cancelled line, or a replay by UUID would pay it. */
static void close_line(struct lw_decision *decision, const NameGrantRow *grant, const char *player)
{
    const ProtobufCMessage *body = lw_message_body(grant->grant);
    const struct lw_contract *worker = lw_grant_contract(body);
    CloseOrder *close = LW_NEW(decision->arena, CloseOrder);
    close->order_id = grant->request_id;
    close->command = LW_BORROW(lw_message_body_field(worker->command, body->descriptor)->name);
    lw_send(decision, worker, player, close);
}

struct step {
    size_t rows;
    size_t bytes;
};

/* Hands on the lines under that prefix that have an heir. False if the step is full first. */
static bool hand_on(struct lw_decision *decision, NameOwner *latest, const char *prefix,
                    struct step *step)
{
    for (const char *after = ""; after != NULL;) {
        struct lw_page page = lw_rows_list(decision, prefix, after, STEP_MAX_ROWS);
        for (size_t i = 0; i < page.count; i++) {
            if (step->rows == STEP_MAX_ROWS || step->bytes >= STEP_MAX_BYTES)
                return false;
            const char *row = page.entries[i].name;
            const NameGrantRow *grant = grant_in(decision, &page.entries[i]);
            const NameOwner *heir = name_heir(decision->arena, latest, grant->spelling);
            if (heir == NULL ||
                lw_text_equal(row, grant_row(decision, "cancelled", grant->request_id)))
                continue;
            if (lw_text_equal(prefix, GRANT_INDEX "/"))
                pay_line(decision, row, grant, heir->player);
            else
                close_line(decision, grant, heir->player);
            lw_row_delete(decision, row);
            step->rows++;
            step->bytes += page.entries[i].value.size;
        }
        after = page.next;
    }
    return true;
}

/* Payments go first, since `revoke` pairs the n-th fact "grant" with the n-th command. */
void name_pass_on_waiting(struct lw_decision *decision, NameOwner *latest)
{
    struct step step = {0};
    if (!hand_on(decision, latest, GRANT_INDEX "/", &step) ||
        !hand_on(decision, latest, "cancelled/", &step))
        lw_row_wake_at(decision, OWNER_ROW, decision->now_ms + 1);
}

lw_verdict name_check_grant(struct lw_decision *decision, const GrantByName *grant)
{
    switch (grant->grant_case) {
    case GRANT_BY_NAME__GRANT_DEPOSIT:
        return deposit_check(decision, grant->deposit);
    case GRANT_BY_NAME__GRANT_GIVE_KEYS:
        return grant->give_keys->amount > 0 ? REFUSAL_NONE : REFUSAL_BAD_AMOUNT;
    case GRANT_BY_NAME__GRANT_GIVE_COINS:
        return grant->give_coins->amount > 0 ? REFUSAL_NONE : REFUSAL_BAD_AMOUNT;
    case GRANT_BY_NAME__GRANT_GIVE_FRAGMENTS:
        return grant->give_fragments->thousandths > 0 ? REFUSAL_NONE : REFUSAL_BAD_AMOUNT;
    case GRANT_BY_NAME__GRANT_GIVE_CUSTOM_ITEM:
        return grant->give_custom_item->amount > 0 ? REFUSAL_NONE : REFUSAL_BAD_AMOUNT;
    case GRANT_BY_NAME__GRANT_SET_SKILL_LEVEL:
        return REFUSAL_NONE;
    case GRANT_BY_NAME__GRANT_START_BOOSTER:
        return lw_booster_contract(grant->start_booster->target) != NULL
                   ? lw_booster_check(decision, grant->start_booster)
                   : lw_refuse(decision, REFUSAL_BAD_FIELD, "A booster needs a target.");
    case GRANT_BY_NAME__GRANT_IMPORT_BALANCES:
        return lw_contract_named(grant->worker) != NULL
                   ? REFUSAL_NONE
                   : lw_refuse(decision, REFUSAL_BAD_FIELD, "An import must name its worker.");
    default:
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "There is nothing to grant.");
    }
}

static bool same_grant(struct lw_arena *arena, const GrantByName *a, const GrantByName *b)
{
    struct lw_bytes first = lw_message_pack(arena, a), second = lw_message_pack(arena, b);
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

/* A row of one of these names may be all that is left of the order. */
static const NameGrantRow *taken_before(struct lw_decision *decision, const char *order_id)
{
    static const char *const kinds[] = {GRANT_INDEX, "granted", "cancelled"};
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        const NameGrantRow *taken =
            LW_ROW(decision, NameGrantRow, grant_row(decision, kinds[i], order_id));
        if (taken != NULL && lw_text_equal(taken->request_id, order_id))
            return taken;
    }
    return NULL;
}

static void start_waiting(struct lw_decision *decision, const NameGrantRow *grant)
{
    const char *row = lw_text_format(decision->arena, GRANT_INDEX "/%s/%" PRIu64, grant->request_id,
                                     decision->audit->sequence);
    lw_row_put(decision, row, grant);
    lw_row_score(decision, row, GRANT_INDEX, -decision->now_ms);
    lw_audit_outcome(decision, "waiting");
}

/* The grant's own worker would refuse it only when the player joins, and that would open a case. */
static lw_verdict require_realm(struct lw_decision *decision, const GrantByName *grant)
{
    switch (grant->grant_case) {
    case GRANT_BY_NAME__GRANT_GIVE_KEYS:
        return lw_realm_require_for(decision, "keys");
    case GRANT_BY_NAME__GRANT_GIVE_COINS:
        return lw_realm_require_for(decision, "coins");
    case GRANT_BY_NAME__GRANT_GIVE_FRAGMENTS:
        return lw_realm_require_for(decision, "fragments");
    case GRANT_BY_NAME__GRANT_SET_SKILL_LEVEL:
        return lw_realm_require_for(decision, "skills");
    default:
        return REFUSAL_NONE;
    }
}

lw_verdict grant_by_name_decide(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    LW_TRY(name_check_subject(decision));
    if (lw_name_is_selector(lw_name_of_subject(arena, decision->subject)))
        return lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                         "This name reads as many players. Give each player's name or UUID.");
    struct lw_order order = lw_order_of(decision->header);
    NameGrantRow *grant = LW_NEW(arena, NameGrantRow);
    grant->grant = lw_message_clone(arena, LW_COMMAND(decision, GrantByName));
    grant->realm = LW_BORROW(decision->realm);
    grant->request_id = LW_BORROW(order.id);
    grant->reason = lw_text_clip(arena, order.reason, REASON_MAX_BYTES);
    grant->granted_at_ms = decision->now_ms;
    grant->spelling = decision->header->spelling;
    LW_TRY(name_check_grant(decision, grant->grant));

    const NameGrantRow *earlier = taken_before(decision, order.id);
    if (earlier != NULL && !same_grant(arena, earlier->grant, grant->grant))
        return REFUSAL_ID_REUSED;
    NameOwner *owner = NULL;
    if (earlier == NULL)
        LW_TRY(name_choose_owner(decision, &owner));

    bool taken = owner == NULL || !grant->grant->sender_forwards;
    if (taken && earlier == NULL)
        LW_TRY(require_realm(decision, grant->grant));

    NameGrant *reply = LW_REPLY(decision, NameGrant);
    reply->taken = taken;
    if (earlier != NULL) {
        lw_audit_outcome(decision, "taken_before");
    } else if (owner == NULL) {
        start_waiting(decision, grant);
    } else {
        reply->player = owner->player;
        lw_audit_outcome(decision, reply->taken ? "passed_on" : "looked_up");
        lw_audit_fact(decision, "player", "%s", owner->player);
        if (reply->taken)
            pass_on(decision, grant, owner->player);
        else
            lw_leave_terms_open(decision);
    }
    return REFUSAL_NONE;
}

lw_verdict list_waiting_grants_decide(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, ListWaitingGrants)->after;
    if (strlen(after) > CURSOR_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    struct lw_page page =
        lw_index_read(decision, GRANT_INDEX, LW_ALL_PARTITIONS, after, STEP_MAX_ROWS / 2);
    WaitingGrantPage *reply = LW_REPLY(decision, WaitingGrantPage);
    for (size_t i = 0; i < page.count; i++) {
        const struct lw_entry *entry = &page.entries[i];
        const NameGrantRow *row = LW_UNPACK(decision->arena, NameGrantRow, entry->value);
        LW_ASSERT(row != NULL);
        WaitingGrant *listed = LW_NEW(decision->arena, WaitingGrant);
        listed->subject = LW_BORROW(entry->subject);
        listed->request_id = row->request_id;
        listed->realm = row->realm;
        listed->since_ms = -entry->score;
        listed->grant = entry->value.size <= LISTED_GRANT_MAX_BYTES ? row->grant : NULL;
        LW_APPEND(decision->arena, reply->grants, reply->n_grants, listed);
    }
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    reply->partial = page.partial;
    return REFUSAL_NONE;
}

/*
 * Moves every waiting line of the order to a row "cancelled/<id>/<number>", where it waits to be
 * closed at the player. Returns one of them, or NULL if there is none.
 */
static const NameGrantRow *drop_lines(struct lw_decision *decision, const char *order_id)
{
    const NameGrantRow *dropped = NULL;
    size_t count = 0;
    for (const char *after = ""; after != NULL;) {
        struct lw_page page = lw_rows_list(decision, grant_row(decision, GRANT_INDEX, order_id),
                                           after, STEP_MAX_ROWS);
        for (size_t i = 0; i < page.count; i++) {
            const NameGrantRow *grant = grant_in(decision, &page.entries[i]);
            if (!lw_text_equal(grant->request_id, order_id))
                continue;
            lw_row_delete(decision, page.entries[i].name);
            if (!is_import(grant))
                lw_row_put(decision,
                           lw_text_format(decision->arena, "cancelled/%s/%" PRIu64 ".%zu", order_id,
                                          decision->audit->sequence, ++count),
                           grant);
            dropped = grant;
        }
        after = page.next;
    }
    return dropped;
}

lw_verdict cancel_waiting_grant_decide(struct lw_decision *decision)
{
    const CancelWaitingGrant *cancel = LW_COMMAND(decision, CancelWaitingGrant);
    LW_TRY(name_check_subject(decision));
    if (cancel->grant_id[0] == '\0' || strlen(cancel->grant_id) > LW_HEADER_TEXT_MAX_BYTES)
        return REFUSAL_NOT_WAITING;
    const char *mark = grant_row(decision, "cancelled", cancel->grant_id);
    const NameGrantRow *grant = drop_lines(decision, cancel->grant_id);
    if (grant == NULL && LW_ROW(decision, NameGrantRow, mark) == NULL)
        return REFUSAL_NOT_WAITING;
    if (grant != NULL) {
        LW_TRY(lw_begin_change(decision, cancel->reason, cancel->dry_run));
        lw_audit_fact(decision, "request", "%s", cancel->grant_id);
        lw_row_put(decision, mark, grant);
    }
    GrantWithdrawn *reply = LW_REPLY(decision, GrantWithdrawn);
    reply->taken_back = true;
    reply->done_before = grant == NULL;
    return REFUSAL_NONE;
}
