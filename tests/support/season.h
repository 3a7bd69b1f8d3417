/* Starts a season on a testbed. */
#pragma once

#include "proto/admin.h"
#include "tests/support/testbed.h"

/* It resets one ledger of the first worker, or with an id, one balance. */
static inline void start_season(struct testbed *bed, const char *ledger, const char *id)
{
    StartSeason *start = LW_NEW(&bed->arena, StartSeason);
    LedgerPart *part = LW_NEW(&bed->arena, LedgerPart);
    part->ledger = LW_BORROW(ledger);
    part->id = LW_BORROW(id);
    static unsigned count;
    start->name = start->reason = lw_text_format(&bed->arena, "s%u", ++count);
    LW_APPEND(&bed->arena, start->resets, start->n_resets, part);
    assert_applied(ASK(bed, start, .subject = "$p0"));
}
