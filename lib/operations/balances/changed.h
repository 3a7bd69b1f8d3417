/* Turns audit events into the UndoChange command that undoes them. */
#pragma once

#include "proto/admin.h"
#include "proto/audit.h"

#include "base/message.h"

/* Adds one movement to the command's entry for its balance, which it returns. Copies its texts. */
ChangedBalance *changed_add_movement(struct lw_arena *arena, UndoChange *undo,
                                     const Movement *movement);

/* Adds all that the event did to its subject's balances and debts. */
void changed_add_event(struct lw_arena *arena, UndoChange *undo, const AuditEvent *event);
