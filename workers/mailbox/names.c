/* Players' names. Each name is a subject of its own, which holds its owner and waiting grants. */
#include "decision/input.h"
#include "game/contracts.h"
#include "game/name.h"
#include "game/player.h"
#include "workers/mailbox/rules.h"

enum {
    LISTED_GRANT_MAX_BYTES = 16 * 1024,
    CURSOR_MAX_BYTES = 4096,
};

/* A grant may outwait its receipt, so it leaves a mark for as long as a receipt would last. */
static const int64_t granted_kept_ms = INT64_C(14) * 24 * 60 * 60 * 1000;

void owner_needs(struct lw_needs *needs)
{
    lw_row_want(needs, OWNER_ROW);
}

/* A name that cannot be recorded never keeps a player from what is owed. */
void name_join(struct lw_decision *decision, const char *name)
{
    const char *subject = lw_name_subject(decision->arena, name);
    if (subject == NULL) {
        if (*name != '\0')
            lw_audit_fact(decision, "name", "not recorded: it is no player's name");
        return;
    }
    const PlayerNameRow *earlier = LW_ROW(decision, PlayerNameRow, NAME_ROW);
    const char *old = earlier != NULL ? lw_name_subject(decision->arena, earlier->name) : NULL;
    if (old != NULL && !lw_text_equal(old, subject)) {
        ForgetName *forget = LW_NEW(decision->arena, ForgetName);
        forget->player = LW_BORROW(decision->subject);
        lw_send(decision, &lw_mailbox_contract, old, forget);
    }
    if (earlier == NULL || !lw_text_equal(earlier->name, name)) {
        PlayerNameRow *row = LW_NEW(decision->arena, PlayerNameRow);
        row->name = LW_BORROW(name);
        lw_row_put(decision, NAME_ROW, row);
    }
    /* On every join, since somebody else may have had the name in between. */
    RecordName *record = LW_NEW(decision->arena, RecordName);
    record->owner = LW_NEW(decision->arena, NameOwner);
    record->owner->player = LW_BORROW(decision->subject);
    record->owner->name = LW_BORROW(name);
    record->owner->joined_at_ms = decision->now_ms;
    lw_send(decision, &lw_mailbox_contract, subject, record);
}

static lw_verdict check_subject(struct lw_decision *decision)
{
    if (lw_name_is_subject(decision->arena, decision->subject))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                     "The subject must be \"name:\" and a player's name in lower case.");
}

static lw_verdict check_origin(struct lw_decision *decision)
{
    if (!lw_text_equal(decision->header->origin, lw_mailbox_contract.name))
        return REFUSAL_WORKERS_ONLY;
    return check_subject(decision);
}

lw_verdict look_up_name_decide(struct lw_decision *decision)
{
    LW_TRY(check_subject(decision));
    NameOwner *owner = LW_ROW(decision, NameOwner, OWNER_ROW);
    if (owner != NULL) {
        lw_reply(decision, owner);
        return REFUSAL_NONE;
    }
    struct lw_page waiting = lw_rows_list(decision, "grant/", "", STEP_MAX_ROWS);
    if (waiting.count == 0)
        return REFUSAL_UNKNOWN_NAME;
    return lw_refuse(decision, REFUSAL_UNKNOWN_NAME,
                     "No player has joined under this name. Grants that wait for it: %zu%s.",
                     waiting.count, waiting.next != NULL ? " or more" : "");
}

static const char *grant_row(struct lw_decision *decision, const char *kind, const char *request_id)
{
    return lw_text_format(decision->arena, "%s/%s", kind, request_id);
}

static void pass_on(struct lw_decision *decision, const NameGrantRow *grant, const char *player)
{
    const ProtobufCMessage *body = lw_message_body(grant->grant);
    const char *realm = decision->realm;
    decision->realm = grant->realm;
    lw_send(decision, lw_contract_taking(body->descriptor), player, body);
    decision->realm = realm;
    lw_audit_fact(decision, "grant", "%s", grant->request_id);

    const char *mark = grant_row(decision, "granted", grant->request_id);
    lw_row_put(decision, mark, grant);
    lw_row_wake_at(decision, mark, decision->now_ms + granted_kept_ms);
}

/* One bounded step. The owner's wake-up takes the next. */
static void pass_on_waiting(struct lw_decision *decision, const NameOwner *owner)
{
    struct lw_page page = lw_rows_list(decision, "grant/", "", STEP_MAX_ROWS);
    size_t done = 0;
    for (size_t bytes = 0; done < page.count && bytes < STEP_MAX_BYTES; done++) {
        const struct lw_entry *entry = &page.entries[done];
        const NameGrantRow *grant = LW_UNPACK(decision->arena, NameGrantRow, entry->value);
        LW_ASSERT(grant != NULL);
        bytes += entry->value.size;
        pass_on(decision, grant, owner->player);
        lw_row_delete(decision, entry->name);
    }
    if (done < page.count || page.next != NULL)
        lw_row_wake_at(decision, OWNER_ROW, decision->now_ms + 1);
}

lw_verdict owner_wake(struct lw_decision *decision)
{
    pass_on_waiting(decision, LW_ROW(decision, NameOwner, OWNER_ROW));
    return REFUSAL_NONE;
}

lw_verdict record_name_decide(struct lw_decision *decision)
{
    LW_TRY(check_origin(decision));
    const NameOwner *owner = LW_COMMAND(decision, RecordName)->owner;
    if (owner == NULL || !lw_player_is_id(owner->player))
        return REFUSAL_BAD_FIELD;
    lw_audit_fact(decision, "player", "%s", owner->player);

    /* Two players' joins come from two partitions, in any order. */
    const NameOwner *earlier = LW_ROW(decision, NameOwner, OWNER_ROW);
    if (earlier != NULL && earlier->joined_at_ms > owner->joined_at_ms) {
        lw_audit_outcome(decision, "outdated");
        return REFUSAL_NONE;
    }
    lw_row_put(decision, OWNER_ROW, owner);
    if (earlier == NULL)
        pass_on_waiting(decision, owner);
    return REFUSAL_NONE;
}

lw_verdict forget_name_decide(struct lw_decision *decision)
{
    LW_TRY(check_origin(decision));
    const char *player = LW_COMMAND(decision, ForgetName)->player;
    lw_audit_fact(decision, "player", "%s", player);
    const NameOwner *owner = LW_ROW(decision, NameOwner, OWNER_ROW);
    if (owner != NULL && lw_text_equal(owner->player, player))
        lw_row_delete(decision, OWNER_ROW);
    return REFUSAL_NONE;
}

/* What can be refused now, while the shop still listens. The rest opens a case at the join. */
static lw_verdict check_grant(struct lw_decision *decision, const GrantByName *grant)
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
    default:
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "There is nothing to grant.");
    }
}

static bool same_grant(struct lw_arena *arena, const NameGrantRow *a, const NameGrantRow *b)
{
    struct lw_bytes first = lw_message_pack(arena, a), second = lw_message_pack(arena, b);
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

static const NameGrantRow *taken_before(struct lw_decision *decision, const char *request_id)
{
    static const char *const kinds[] = {"grant", "granted", "cancelled"};
    const NameGrantRow *taken = NULL;
    for (size_t i = 0; taken == NULL && i < LW_COUNT(kinds); i++)
        taken = LW_ROW(decision, NameGrantRow, grant_row(decision, kinds[i], request_id));
    return taken;
}

lw_verdict grant_by_name_decide(struct lw_decision *decision)
{
    LW_TRY(check_subject(decision));
    NameGrantRow *grant = LW_NEW(decision->arena, NameGrantRow);
    grant->grant = lw_message_clone(decision->arena, LW_COMMAND(decision, GrantByName));
    grant->realm = LW_BORROW(decision->realm);
    grant->request_id = decision->header->request_id;
    LW_TRY(check_grant(decision, grant->grant));

    const NameGrantRow *earlier = taken_before(decision, grant->request_id);
    if (earlier != NULL && !same_grant(decision->arena, earlier, grant))
        return REFUSAL_ID_REUSED;

    const NameOwner *owner = LW_ROW(decision, NameOwner, OWNER_ROW);
    NameGrant *reply = LW_REPLY(decision, NameGrant);
    reply->taken = true;
    if (earlier != NULL) {
        lw_audit_outcome(decision, "taken_before");
    } else if (owner == NULL) {
        const char *row = grant_row(decision, "grant", grant->request_id);
        lw_row_put(decision, row, grant);
        lw_row_score(decision, row, GRANT_INDEX, -decision->now_ms);
        lw_audit_outcome(decision, "waiting");
    } else {
        reply->player = owner->player;
        reply->taken = !grant->grant->sender_forwards;
        lw_audit_outcome(decision, reply->taken ? "passed_on" : "looked_up");
        lw_audit_fact(decision, "player", "%s", owner->player);
        if (reply->taken)
            pass_on(decision, grant, owner->player);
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

lw_verdict cancel_waiting_grant_decide(struct lw_decision *decision)
{
    const CancelWaitingGrant *cancel = LW_COMMAND(decision, CancelWaitingGrant);
    LW_TRY(check_subject(decision));
    if (strlen(cancel->grant_id) > LW_HEADER_TEXT_MAX_BYTES)
        return REFUSAL_NOT_WAITING;
    const char *waiting = grant_row(decision, "grant", cancel->grant_id);
    const char *mark = grant_row(decision, "cancelled", cancel->grant_id);
    const NameGrantRow *grant = LW_ROW(decision, NameGrantRow, waiting);
    if (grant == NULL && LW_ROW(decision, NameGrantRow, mark) == NULL)
        return REFUSAL_NOT_WAITING;
    if (grant != NULL) {
        LW_TRY(lw_begin_change(decision, cancel->reason, cancel->dry_run));
        lw_audit_fact(decision, "request", "%s", cancel->grant_id);
        lw_row_delete(decision, waiting);
        lw_row_put(decision, mark, grant);
        lw_row_wake_at(decision, mark, decision->now_ms + granted_kept_ms);
    }
    GrantWithdrawn *reply = LW_REPLY(decision, GrantWithdrawn);
    reply->taken_back = true;
    reply->done_before = grant == NULL;
    return REFUSAL_NONE;
}
