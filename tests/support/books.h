/* What the testbed knows from the audit events alone, and the checks that each event must pass. */
#pragma once

#include "base/map.h"
#include "proto/audit.h"

/* A zeroed struct is empty. */
struct books {
    struct lw_arena arena;
    struct lw_map numbers;
};

/* Fails the test unless the event follows on from those before, and its goods add up. */
void books_enter(struct books *books, struct lw_arena *scratch, const AuditEvent *event);

int64_t books_balance(const struct books *books, const char *subject, const char *ledger,
                      const char *id);
