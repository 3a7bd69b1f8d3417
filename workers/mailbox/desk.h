/* The rules behind the desk. desk.proto describes their commands and rows. */
#pragma once

#include "workers/mailbox/rules.h"

#define ORDER_ROW "order"
#define ORDER_ID_ROW "shop"
#define ACTION_INDEX "action"

/* orders.c */

void order_needs(struct lw_needs *needs);
lw_rule place_order_decide, get_order_decide, mark_order_decide, list_refunds_decide;

/* order_ids.c */

void order_id_needs(struct lw_needs *needs);
lw_rule claim_order_id_decide;

/* tokens.c */

lw_verdict desk_check_subject(struct lw_decision *decision);
/* Whether the text can be the name of a token or a shop. */
bool desk_is_name(const char *text);
/* Refuses a list that is too long, or has a bad unit, a unit twice or a negative amount. */
lw_verdict desk_check_allowances(struct lw_decision *decision, Allowance *const *list,
                                 size_t count);
/* NULL unless a token has this name and has not been revoked. */
DeskToken *token_named(struct lw_decision *decision, const char *name);
lw_rule add_token_decide, revoke_token_decide, list_tokens_decide, check_credential_decide,
    set_session_decide;

/* actions.c */

/* Whether the text can be the id of an action or an order. */
bool desk_is_id(const char *id);
lw_rule request_action_decide, settle_action_decide, redact_action_decide, list_actions_decide;
