/* The mailbox's tables. */
#include "workers/mailbox/mailbox.h"

#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "workers/mailbox/desk.h"
#include "workers/mailbox/online.h"
#include "workers/mailbox/rules.h"

/* A lease comes with each claim, since it depends on how often that server saves. */
static const void *load(struct lw_loader *loader)
{
    (void)loader;
    static const char no_config;
    return &no_config;
}

static lw_verdict expire(struct lw_decision *decision)
{
    lw_row_delete(decision, decision->row);
    return REFUSAL_NONE;
}

/* A stored row may have a time to expire, but it is what stops its order from paying again. */
static lw_verdict keep(struct lw_decision *decision)
{
    (void)decision;
    return REFUSAL_NONE;
}

#define COMMAND(Type, its_kind, rule, its_needs, its_subject)                              \
    {                                                                                      \
        .type = LW_DESCRIPTOR(Type), .kind = its_kind, .decide = rule, .needs = its_needs, \
        .subject = its_subject                                                             \
    }

#define IDEMPOTENT(Type, rule)                                                             \
    {                                                                                      \
        LW_DESCRIPTOR(Type), LW_EVENT, rule, .subject = LW_SUBJECT_ANY, .idempotent = true \
    }

static const struct lw_command commands[] = {
    COMMAND(Deposit, LW_GRANT, deposit_decide, claim_needs, LW_SUBJECT_OWN),
    COMMAND(ClaimPlayer, LW_EVENT, claim_player_decide, join_needs, LW_SUBJECT_OWN),
    COMMAND(ReleasePlayer, LW_EVENT, release_player_decide, leave_needs, LW_SUBJECT_OWN),
    COMMAND(ConfirmDelivery, LW_EVENT, confirm_decide, confirm_needs, LW_SUBJECT_OWN),
    COMMAND(ReleaseDelivery, LW_EVENT, release_decide, release_needs, LW_SUBJECT_OWN),
    COMMAND(DoubtDelivery, LW_EVENT, doubt_decide, NULL, LW_SUBJECT_OWN),
    COMMAND(ListMailbox, LW_QUERY, list_mailbox_decide, join_needs, LW_SUBJECT_OWN),
    /* A server that was down for days resends its cases, as a shop does its grants. */
    COMMAND(OpenCase, LW_GRANT, open_case_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ListCases, LW_QUERY, list_cases_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ShowCase, LW_QUERY, show_case_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ResolveCase, LW_REQUEST, resolve_case_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(Reissue, LW_REQUEST, reissue_decide, claim_needs, LW_SUBJECT_OWN),
    COMMAND(LookUpName, LW_QUERY, look_up_name_decide, owner_needs, LW_SUBJECT_ANY),
    COMMAND(GrantByName, LW_GRANT, grant_by_name_decide, owner_needs, LW_SUBJECT_ANY),
    COMMAND(RecordName, LW_EVENT, record_name_decide, owner_needs, LW_SUBJECT_ANY),
    COMMAND(ForgetName, LW_EVENT, forget_name_decide, owner_needs, LW_SUBJECT_ANY),
    COMMAND(ListWaitingGrants, LW_QUERY, list_waiting_grants_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(GetDeadLetterReplay, LW_QUERY, get_replay_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(RecordReload, LW_REQUEST, record_reload_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ListPending, LW_QUERY, list_pending_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ListRealms, LW_QUERY, list_realms_decide, NULL, LW_SUBJECT_ANY),
    {LW_DESCRIPTOR(MoveDelivery), LW_EVENT, move_delivery_decide, .idempotent = true},
    {LW_DESCRIPTOR(StartDelivery), LW_EVENT, start_decide, claim_needs, .idempotent = true},
    {LW_DESCRIPTOR(ReportSave), LW_EVENT, report_save_decide, claim_needs, .idempotent = true},
    {LW_DESCRIPTOR(RevokeDelivery), LW_EVENT, revoke_delivery_decide, .idempotent = true},
    {LW_DESCRIPTOR(CancelWaitingGrant), LW_EVENT, cancel_waiting_grant_decide,
     .subject = LW_SUBJECT_ANY, .idempotent = true},
    {LW_DESCRIPTOR(ReplayDeadLetter), LW_EVENT, replay_decide, .subject = LW_SUBJECT_ANY,
     .idempotent = true},
    COMMAND(GiveToOnline, LW_GRANT, give_to_online_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(GetOnlineGift, LW_QUERY, get_online_gift_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ReleaseServer, LW_REQUEST, release_server_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ListOnline, LW_QUERY, list_online_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(VisitOnline, LW_EVENT, visit_online_decide, NULL, LW_SUBJECT_PARTITION),
    {LW_DESCRIPTOR(EndOnlineGift), LW_EVENT, end_online_gift_decide,
     .subject = LW_SUBJECT_PARTITION, .idempotent = true},
    COMMAND(CountOnlineGift, LW_EVENT, count_online_gift_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(EndServerClaim, LW_EVENT, end_server_claim_decide, claim_needs, LW_SUBJECT_OWN),
    COMMAND(PlaceOrder, LW_GRANT, place_order_decide, order_needs, LW_SUBJECT_ANY),
    COMMAND(GetOrder, LW_QUERY, get_order_decide, order_needs, LW_SUBJECT_ANY),
    COMMAND(ListTokens, LW_QUERY, list_tokens_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(CheckCredential, LW_QUERY, check_credential_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ListActions, LW_QUERY, list_actions_decide, NULL, LW_SUBJECT_ANY),
    COMMAND(ListRefunds, LW_QUERY, list_refunds_decide, NULL, LW_SUBJECT_ANY),
    {LW_DESCRIPTOR(ClaimOrderId), LW_EVENT, claim_order_id_decide, order_id_needs,
     .subject = LW_SUBJECT_ANY, .idempotent = true},
    IDEMPOTENT(MarkOrder, mark_order_decide),
    IDEMPOTENT(AddToken, add_token_decide),
    IDEMPOTENT(RevokeToken, revoke_token_decide),
    IDEMPOTENT(SetSession, set_session_decide),
    IDEMPOTENT(RequestAction, request_action_decide),
    IDEMPOTENT(SettleAction, settle_action_decide),
    IDEMPOTENT(RedactAction, redact_action_decide),
};

static const struct lw_row_kind row_kinds[] = {
    {.name = CLAIM_ROW, .type = LW_DESCRIPTOR(PlayerClaimRow), .wake = backlog_wake},
    {.name = "delivery", .type = LW_DESCRIPTOR(Delivery), .wake = lease_wake},
    {.name = PENDING_INDEX,
     .type = LW_DESCRIPTOR(PendingDeliveryRow),
     .gauge = "Deliveries that wait for their player."},
    {.name = "overruled", .type = LW_DESCRIPTOR(OverruledHandoverRow), .wake = expire},
    {.name = CASE_INDEX, .type = LW_DESCRIPTOR(Case), .gauge = "Cases that wait for an operator."},
    {.name = "reissued", .type = LW_DESCRIPTOR(ReissuedItemRow)},
    {.name = NAME_ROW, .type = LW_DESCRIPTOR(PlayerNameRow)},
    {.name = OWNER_ROW, .type = LW_DESCRIPTOR(NameOwner), .wake = owner_wake},
    {.name = "grant", .type = LW_DESCRIPTOR(NameGrantRow)},
    {.name = "granted", .type = LW_DESCRIPTOR(NameGrantRow), .wake = keep},
    {.name = "cancelled", .type = LW_DESCRIPTOR(NameGrantRow), .wake = keep},
    {.name = "revoked", .type = LW_DESCRIPTOR(GrantWithdrawn)},
    {.name = REPLAY_ROW, .type = LW_DESCRIPTOR(DeadLetterReplay)},
    {.name = GIFT_ROW, .type = LW_DESCRIPTOR(OnlineGift)},
    {.name = RECENT_GIFTS_ROW, .type = LW_DESCRIPTOR(RecentGifts), .wake = expire},
    {.name = ORDER_ROW, .type = LW_DESCRIPTOR(OrderRecord)},
    {.name = ORDER_ID_ROW, .type = LW_DESCRIPTOR(OrderIdClaim)},
    {.name = "token", .type = LW_DESCRIPTOR(DeskToken)},
    {.name = "credential", .type = LW_DESCRIPTOR(CredentialRow), .wake = expire},
    {.name = "used", .type = LW_DESCRIPTOR(UsedAllowanceRow)},
    {.name = ACTION_INDEX,
     .type = LW_DESCRIPTOR(StaffAction),
     .wake = expire,
     .gauge = "Staff actions that wait for approval, or to be carried out."},
};

static const struct lw_refusal refusals[] = {MAILBOX_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker mailbox_worker = {
    .contract = &lw_mailbox_contract,
    .summary = "Holds what is owed to players, and keeps cases and names",
    .sends_to = lw_contracts,
    .needs_fresh_copies = true,
    .load = load,
    .is_subject = lw_player_is_id,
    .custody = &lw_mailbox_custody,
    .erase = mailbox_erase,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .row_kinds = row_kinds,
    .row_kind_count = LW_COUNT(row_kinds),
    .logged_rows = LW_ROW_KINDS(CASE_INDEX, "reissued", NAME_ROW, OWNER_ROW, "grant", "granted",
                                "cancelled", "revoked", REPLAY_ROW, ORDER_ROW, ORDER_ID_ROW,
                                "token", "credential", "used", ACTION_INDEX),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};
