/*
 * Rows in the audit log. An event has each row that its decision changed, if the row's kind is
 * in `logged_rows`, and the subject's boosters. `lootworks state reconcile` sends them to a
 * restored cluster. Each is sealed, so no sender can store a row that a worker did not write.
 */
#pragma once

#include "decision/work.h"

/* Returns the decision's packed audit event with its rows added. */
struct lw_bytes lw_log_rows(struct lw_work *work, struct lw_bytes event);

lw_rule lw_admin_restore_rows;

/* admin_boosters.c. Gives the subject these boosters in place of its own. It keeps the list. */
void lw_boosters_replace(struct lw_decision *decision, const BoosterList *list);
