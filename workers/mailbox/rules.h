/* The mailbox's rules, and what they share. mailbox_state.proto describes the rows. */
#pragma once

#include "decision/rows.h"
#include "proto/mailbox_state.h"

// clang-format off
#define MAILBOX_REFUSALS(X)                                                                        \
    X(BAD_GOODS, "No server could give these goods.")                                              \
    X(NO_SERVER, "This command needs the id of the server that sends it.")                         \
    X(NO_SUCH_CASE, "No case with this id is open.")                                               \
    X(NO_WHO_OR_WHY, "An operator's change needs an actor and a reason.")                          \
    X(DRY_RUN, "This would have been applied, but it was a dry run.")                              \
    X(NOT_PENDING, "This delivery does not wait for its player: it is on its way, or has ended.") \
    X(STILL_OWED, "This delivery has not ended, so the player can still get it.")                  \
    X(ALREADY_REISSUED, "This item has been reissued before.")                                     \
    X(CANNOT_PAY, "This case has nothing that can be paid.")                                       \
    X(UNKNOWN_NAME, "No player has joined under this name.")                                       \
    X(AMBIGUOUS_NAME, "Several players have this name, in different letter case.")                 \
    X(NOT_WAITING, "No grant with this request id waits for this name.")                           \
    X(NO_SUCH_ORDER, "No order has this id.")                                                      \
    X(NO_SUCH_TOKEN, "The token is unknown, or has been revoked.")                                 \
    X(NAME_TAKEN, "A token of this name exists. Revoke it first.")                                 \
    X(NO_SUCH_ACTION, "No staff action has this id.")                                              \
    X(OWN_ACTION, "A second person must approve this action.")                                     \
    X(ALREADY_DECIDED, "This action has been decided otherwise.")                                  \
    X(WORKERS_ONLY, "Only the mailbox itself sends this command.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(mailbox),
    MAILBOX_REFUSALS(LW_REFUSAL_NAME)
};

enum {
    LEASE_DEFAULT_MS = 2 * 60 * 1000,
    LEASE_MIN_MS = 5 * 1000,
    LEASE_MAX_MS = 60 * 60 * 1000,
    STEP_MAX_ROWS = 32,          /* Handed over, listed or passed on by one decision. */
    STEP_MAX_BYTES = 256 * 1024, /* A step ends with the row that passes this. */
    REASON_MAX_BYTES = 1000,
    WINDOW_MAX_ROWS = 128, /* Handed over in one realm, and not yet acknowledged. */
};

#define CLAIM_ROW "claim"
#define NAME_ROW "name"
#define OWNER_ROW "owner"
#define REPLAY_ROW "replay"
#define GRANT_INDEX "grant"
#define CASE_INDEX "case"
#define PENDING_INDEX "pending"
#define AWAITING_INDEX "awaiting" /* The cases that wait for a save, and not for an operator. */

/* delivery.c */

/* "delivery/<number>", or NULL if the id cannot be one of that subject's. */
const char *delivery_row(struct lw_arena *arena, const char *subject, const char *delivery_id);
Delivery *delivery_get(struct lw_decision *decision, const char *delivery_id); /* Or NULL. */
/* The terms of the delivery's latest hand-over. They have no visit if the claim had none. */
HandoverTerms *delivery_terms(struct lw_decision *decision, Delivery *delivery);
const char *delivery_put(struct lw_decision *decision, const Delivery *delivery);
DeliveryStep *delivery_audit(struct lw_decision *decision, const Delivery *delivery,
                             DeliveryStepKind kind);
/* Ends it, as confirmed or discarded. */
void delivery_finish(struct lw_decision *decision, Delivery *delivery, DeliveryStepKind how);
lw_verdict deposit_check(struct lw_decision *decision, const Deposit *deposit);
/* The goods have been checked. Returns the delivery's id, which is the reply too. */
char *deposit_goods(struct lw_decision *decision, const Deposit *deposit);
lw_rule deposit_decide, list_mailbox_decide;

/* queue.c */

/* Whether a server of that realm may have the delivery. */
bool queue_serves(const char *realm, const Delivery *delivery);
void queue_add(struct lw_decision *decision, Delivery *delivery);
void queue_remove(struct lw_decision *decision, const Delivery *delivery);
/* The first STEP_MAX_ROWS queue entries that a server of that realm may deliver, oldest first. */
struct lw_page queue_front(struct lw_decision *decision, const char *realm);
/* Describes the delivery at one entry of the index of pending deliveries. */
PendingDelivery *queue_describe(struct lw_arena *arena, const struct lw_entry *place);

/* realms.c */

void realm_want(struct lw_needs *needs);
void realm_note_join(struct lw_decision *decision);
lw_rule list_realms_decide, list_pending_decide, move_delivery_decide;

/* window.c */

PlayerClaimRow *window_get(struct lw_decision *decision, const char *realm); /* Never NULL. */
/* Returns a copy of the list with `row` moved or added to its end. */
char **window_with(struct lw_arena *arena, char **rows, size_t *count, const char *row);
void window_want(struct lw_needs *needs);
void window_enter(struct lw_decision *decision, const char *realm, const char *row, bool unstarted);
void window_start(struct lw_decision *decision, const char *realm, const char *row);
void window_leave(struct lw_decision *decision, const char *realm, const char *row);
void window_leave_delivery(struct lw_decision *decision, Delivery *delivery);

/* claim.c */

PlayerClaimRow *claim_in(struct lw_decision *decision, const char *realm); /* Or NULL. */
/* Sends the notice for a delivery that is held. */
void claim_notify(struct lw_decision *decision, Delivery *delivery);
/* Hands a delivery that no server holds to the player's server, or makes it pending. */
void claim_offer(struct lw_decision *decision, Delivery *delivery);
/* The same for one that its server gave back, which that server is not offered again at once. */
void claim_offer_again(struct lw_decision *decision, Delivery *delivery);
/* Ends a pending delivery unpaid. */
void claim_discard(struct lw_decision *decision, Delivery *delivery);
/* Ends the claim if that server has it, and tells the server. */
void claim_revoke(struct lw_decision *decision, const char *server);
/* If the player is claimed in that realm, schedules this row of the window for evidence_review. */
void claim_review(struct lw_decision *decision, const char *realm, const char *row);
void claim_needs(struct lw_needs *needs);
void join_needs(struct lw_needs *needs);
void leave_needs(struct lw_needs *needs);
lw_rule claim_player_decide, release_player_decide, backlog_wake;

/* handover.c */

/* Makes a held delivery a case. It waits for the player's save if that can tell. */
void handover_doubt(struct lw_decision *decision, Delivery *delivery, const char *code,
                    const char *message);
/* Gives the case of a delivery in doubt a new cause. */
void handover_restate(struct lw_decision *decision, Delivery *delivery, const char *code,
                      const char *message);
void handover_confirm(struct lw_decision *decision, Delivery *delivery);
/* Takes back a delivery of which the player has nothing. The caller offers it again. */
void handover_take_back(struct lw_decision *decision, Delivery *delivery);
/* An operator's end to a delivery's case. */
void handover_overrule(struct lw_decision *decision, const Case *closed, CaseResolution resolution);
void confirm_needs(struct lw_needs *needs);
void release_needs(struct lw_needs *needs);
lw_rule start_decide, confirm_decide, release_decide, doubt_decide, lease_wake;

/* evidence.c */

const char *visit_id(const Visit *visit); /* "" for NULL. */
bool visit_keeps_evidence(const Visit *visit);
/* Stops the player's save from being used to settle this hand-over. */
void evidence_distrust(struct lw_decision *decision, Delivery *delivery);
/*
 * Reviews a limited number of the window's rows from earlier visits, and sends the server a
 * CheckSave about them.
 */
void evidence_review(struct lw_decision *decision, PlayerClaimRow *claim);
lw_rule report_save_decide;

/* cases.c */

/* A new case about the subject, for the caller to fill and then file. */
Case *case_new(struct lw_decision *decision, CaseKind kind, const char *code, const char *message);
Refusal *case_cause(struct lw_decision *decision, const char *code, const char *message);
const char *case_row(struct lw_decision *decision, const char *case_id);
void case_file(struct lw_decision *decision, const Case *filed);
void case_close(struct lw_decision *decision, const char *case_id);
Case *case_get(struct lw_decision *decision, const char *case_id); /* Or NULL. */
/* Has the stake's own worker return it, unless that worker has decided the request. */
lw_verdict case_call_off(struct lw_decision *decision, const Case *closed);
lw_rule open_case_decide, list_cases_decide, show_case_decide, resolve_case_decide;

/* support.c */

/*
 * Call these around an operator's change. The first requires an actor and a reason. The second
 * refuses a dry run, which undoes the change.
 */
lw_verdict support_begin(struct lw_decision *decision, const char *reason);
lw_verdict support_end(struct lw_decision *decision, bool dry_run);
lw_rule reissue_decide, record_reload_decide;

/* names.c and name_grants.c */

void name_join(struct lw_decision *decision, const char *name);
void owner_needs(struct lw_needs *needs);
lw_rule look_up_name_decide, grant_by_name_decide, record_name_decide, forget_name_decide,
    owner_wake;
lw_rule list_waiting_grants_decide, cancel_waiting_grant_decide;

/* withdraw.c */

lw_rule revoke_delivery_decide;
lw_verdict mailbox_erase(struct lw_decision *decision, bool *more);

/* replay.c */

lw_rule replay_decide, get_replay_decide;
