/* Cases: value that may or may not have been paid or taken, kept until an operator decides. */
#include "decision/realm.h"
#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "workers/mailbox/rules.h"

enum {
    CASE_ID_MAX_BYTES = 200,
    LABEL_MAX_BYTES = 200, /* A code, a worker's name or a request id. */
    CURSOR_MAX_BYTES = LW_ROW_NAME_MAX_BYTES,
    PAGE_MAX_CASES = 100,
};

static bool is_case_id(const char *case_id)
{
    return *case_id != '\0' && lw_text_is_label(case_id, CASE_ID_MAX_BYTES);
}

const char *case_row(struct lw_decision *decision, const char *case_id)
{
    return lw_text_format(decision->arena, CASE_INDEX "/%s", case_id);
}

Case *case_get(struct lw_decision *decision, const char *case_id)
{
    return is_case_id(case_id) ? LW_ROW(decision, Case, case_row(decision, case_id)) : NULL;
}

Refusal *case_cause(struct lw_decision *decision, const char *code, const char *message)
{
    Refusal *cause = LW_NEW(decision->arena, Refusal);
    cause->code = *code != '\0' ? lw_text_clip(decision->arena, code, LABEL_MAX_BYTES) : "UNSTATED";
    cause->message = lw_text_clip(decision->arena, message, REASON_MAX_BYTES);
    return cause;
}

Case *case_new(struct lw_decision *decision, CaseKind kind, const char *code, const char *message)
{
    Case *opened = LW_NEW(decision->arena, Case);
    opened->case_id = LW_BORROW(lw_reference(decision));
    opened->kind = kind;
    opened->subject = LW_BORROW(decision->subject);
    opened->realm = LW_BORROW(decision->realm);
    opened->opened_at_ms = decision->now_ms;
    opened->cause = case_cause(decision, code, message);
    opened->server_id = decision->header->server_id;
    return opened;
}

void case_file(struct lw_decision *decision, const Case *filed)
{
    const char *row = case_row(decision, filed->case_id);
    lw_row_put(decision, row, filed);
    lw_row_unscore(decision, row, filed->awaits_save ? CASE_INDEX : AWAITING_INDEX);
    lw_row_score(decision, row, filed->awaits_save ? AWAITING_INDEX : CASE_INDEX,
                 -filed->opened_at_ms);
    lw_audit_case(decision, filed->case_id);
    lw_audit_outcome(decision, filed->awaits_save ? "awaits_save" : "case_opened");
    lw_audit_fact(decision, "cause", "%s", filed->cause->code);
}

void case_close(struct lw_decision *decision, const char *case_id)
{
    const Case *closed = case_get(decision, case_id);
    LW_ASSERT(closed != NULL);
    lw_row_delete(decision, case_row(decision, case_id));
    if (closed->awaits_save)
        window_leave(decision, closed->realm, case_row(decision, case_id));
    lw_audit_case(decision, case_id);
    lw_audit_outcome(decision, closed->awaits_save ? "doubt_settled" : "case_closed");
}

/* Never refuses: whatever is wrong with a case, it is the last record of its value. */
lw_verdict open_case_decide(struct lw_decision *decision)
{
    const OpenCase *open = LW_COMMAND(decision, OpenCase);
    const Refusal *cause = open->cause != NULL ? open->cause : LW_NEW(decision->arena, Refusal);
    bool from_worker = *decision->header->origin != '\0';
    bool is_command = from_worker && open->command.len > 0;
    Case *opened = case_new(decision, is_command ? CASE_KIND_COMMAND : CASE_KIND_GOODS, cause->code,
                            cause->message);
    if (from_worker && is_case_id(open->case_id) && case_get(decision, open->case_id) == NULL)
        opened->case_id = open->case_id;
    opened->goods = open->goods;
    opened->n_goods = open->n_goods;
    opened->worker = lw_text_clip(decision->arena, open->worker, LABEL_MAX_BYTES);
    opened->request_id = lw_text_clip(decision->arena, open->request_id, LABEL_MAX_BYTES);
    opened->command = open->command;
    opened->unsent = open->unsent;
    opened->awaits_save = open->unsent != NULL && visit_keeps_evidence(open->unsent->visit) &&
                          lw_player_is_id(decision->subject);
    case_file(decision, opened);
    if (opened->awaits_save) {
        window_enter(decision, opened->realm, case_row(decision, opened->case_id), false);
        claim_review(decision, opened->realm, case_row(decision, opened->case_id));
    }
    if (*opened->request_id != '\0')
        lw_audit_fact(decision, "request", "%s", opened->request_id);
    return REFUSAL_NONE;
}

lw_verdict list_cases_decide(struct lw_decision *decision)
{
    const ListCases *list = LW_COMMAND(decision, ListCases);
    if (strlen(list->after) > CURSOR_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    struct lw_page page =
        list->of_subject
            ? lw_rows_list(decision, CASE_INDEX "/", list->after, PAGE_MAX_CASES)
            : lw_index_read(decision, list->awaiting_saves ? AWAITING_INDEX : CASE_INDEX,
                            LW_ALL_PARTITIONS, list->after, PAGE_MAX_CASES);

    CasePage *reply = LW_REPLY(decision, CasePage);
    for (size_t i = 0; i < page.count; i++) {
        Case *listed = LW_UNPACK(decision->arena, Case, page.entries[i].value);
        LW_ASSERT(listed != NULL);
        if (listed->awaits_save != list->awaiting_saves && list->of_subject)
            continue;
        listed->n_goods = 0;
        listed->unsent = NULL;
        listed->command = (ProtobufCBinaryData){0};
        LW_APPEND(decision->arena, reply->cases, reply->n_cases, listed);
    }
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    reply->partial = page.partial;
    return REFUSAL_NONE;
}

lw_verdict show_case_decide(struct lw_decision *decision)
{
    Case *shown = case_get(decision, LW_COMMAND(decision, ShowCase)->case_id);
    if (shown == NULL)
        return REFUSAL_NO_SUCH_CASE;
    lw_reply(decision, shown);
    return REFUSAL_NONE;
}

static lw_verdict pay_goods(struct lw_decision *decision, const Case *closed, const char *player)
{
    if (lw_player_is_id(closed->subject))
        player = closed->subject;
    if (!lw_player_is_id(player))
        return lw_refuse(decision, REFUSAL_CANNOT_PAY,
                         "This case is not about a player, so name the player to pay.");
    if (closed->n_goods == 0)
        return REFUSAL_CANNOT_PAY;
    for (size_t i = 0; i < closed->n_goods; i++) {
        const char *fault = lw_good_fault(closed->goods[i]);
        if (fault != NULL)
            return lw_refuse(decision, REFUSAL_CANNOT_PAY, "Good %zu: %s", i + 1, fault);
        lw_deliver_to(decision, player, closed->realm, closed->goods[i]);
    }
    return REFUSAL_NONE;
}

/* If the worker refuses it again, that opens a new case. */
static lw_verdict send_again(struct lw_decision *decision, const Case *closed)
{
    const struct lw_contract *worker = lw_contract_named(closed->worker);
    const CommandEnvelope *command = worker == NULL
                                         ? NULL
                                         : lw_message_unpack(decision->arena, worker->command,
                                                             lw_message_bytes(closed->command));
    if (command == NULL || command->header == NULL || lw_message_body(command) == NULL)
        return lw_refuse(decision, REFUSAL_CANNOT_PAY, "The case's command cannot be read.");
    /* A command that was refused for its realm takes the one that the operator names. */
    bool lacked_realm =
        closed->cause != NULL && (lw_text_equal(closed->cause->code, "NO_REALM") ||
                                  lw_text_equal(closed->cause->code, "UNKNOWN_REALM"));
    if (lacked_realm && decision->realm[0] != '\0')
        LW_TRY(lw_realm_check(decision, decision->realm));
    else
        decision->realm = closed->realm;
    lw_send_order(decision, worker, closed->subject, lw_message_body(command),
                  lw_order_of(command->header));
    return REFUSAL_NONE;
}

/*
 * A journal from a backup, or a copy of a running server's, can report a stake whose request was
 * sent after all. The worker's receipt knows, so the request goes to the worker under its own id.
 */
lw_verdict case_call_off(struct lw_decision *decision, const Case *closed)
{
    const struct lw_contract *worker = lw_contract_named(closed->worker);
    CommandEnvelope *request = worker == NULL
                                   ? NULL
                                   : lw_message_unpack(decision->arena, worker->command,
                                                       lw_message_bytes(closed->unsent->request));
    if (request == NULL || request->header == NULL ||
        !lw_text_equal(request->header->subject, closed->subject))
        return pay_goods(decision, closed, "");
    request->stake = lw_stake_of_goods(decision->arena, closed->goods, closed->n_goods);
    lw_audit_fact(decision, "called_off", "%s", request->header->request_id);
    request->header->called_off = true;
    request->header->reply_to = "";
    request->header->first_issued_at_ms = request->header->issued_at_ms;
    request->header->issued_at_ms = decision->now_ms;
    lw_forward(decision, worker, closed->subject, lw_message_pack(decision->arena, request));
    return REFUSAL_NONE;
}

static lw_verdict carry_out(struct lw_decision *decision, const Case *closed,
                            const ResolveCase *resolve)
{
    if (closed->kind == CASE_KIND_DELIVERY) {
        handover_overrule(decision, closed, resolve->resolution);
        return REFUSAL_NONE;
    }
    if (resolve->resolution != CASE_RESOLUTION_PAY)
        return REFUSAL_NONE;
    if (closed->unsent != NULL)
        return case_call_off(decision, closed);
    if (closed->kind == CASE_KIND_GOODS)
        return pay_goods(decision, closed, resolve->player);
    if (closed->kind == CASE_KIND_COMMAND)
        return send_again(decision, closed);
    return lw_refuse(decision, REFUSAL_CANNOT_PAY, "These goods were paid twice already.");
}

lw_verdict resolve_case_decide(struct lw_decision *decision)
{
    static const char *const resolutions[] = {
        [CASE_RESOLUTION_PAY] = "pay",
        [CASE_RESOLUTION_RECEIVED] = "received",
        [CASE_RESOLUTION_DISCARD] = "discard",
    };
    const ResolveCase *resolve = LW_COMMAND(decision, ResolveCase);
    LW_TRY(support_begin(decision, resolve->reason));
    if (resolve->resolution == CASE_RESOLUTION_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The resolution is missing.");
    Case *closed = case_get(decision, resolve->case_id);
    if (closed == NULL)
        return REFUSAL_NO_SUCH_CASE;
    bool names_another =
        *resolve->player != '\0' && !lw_text_equal(resolve->player, closed->subject);
    if (names_another && (closed->kind != CASE_KIND_GOODS || lw_player_is_id(closed->subject)))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This case can be paid to %s alone.",
                         closed->subject);

    LW_TRY(carry_out(decision, closed, resolve));
    case_close(decision, closed->case_id);
    lw_audit_fact(decision, "resolution", "%s", resolutions[resolve->resolution]);
    lw_reply(decision, closed);
    return support_end(decision, resolve->dry_run);
}
