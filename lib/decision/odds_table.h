/*
 * Long tables of odds. A roll on one names the table by its hash, and the table itself goes into
 * the audit log only now and then. See TableDraw in audit.proto.
 */
#pragma once

#include "base/message.h"
#include "proto/audit.h"

enum {
    /* A roll with at most this many outcomes lists them all, as it is about as short that way. */
    LW_ODDS_LISTED_MAX = 32,
    LW_ODDS_TABLE_ID_BYTES = 16,
    /* A table that is in use is written again this often, since old events expire. */
    LW_ODDS_TABLE_REPEAT_MS = 10 * 60 * 1000,
    LW_ODDS_TABLES_REMEMBERED = 128,
};

/* A table with its id. Make it once with the config, since hashing takes longer than a roll. */
struct lw_hashed_odds {
    const OddsTable *table;
    uint8_t id[LW_ODDS_TABLE_ID_BYTES];
};

/* Borrows the table. */
const struct lw_hashed_odds *lw_odds_table_hash(struct lw_arena *arena, const OddsTable *table);

/* The chance of each of the table's outcomes in that draw, or NULL if the two do not fit. */
double *lw_odds_table_chances(struct lw_arena *arena, const OddsTable *table,
                              const TableDraw *draw);

/* The tables that one partition has lately put in the audit log. Zeroed, it has none. */
struct lw_written_tables {
    struct lw_written_table {
        uint64_t key;
        int64_t at_ms;
    } items[LW_ODDS_TABLES_REMEMBERED];
};

struct lw_work;

/* Whether this decision's event must include the table that the draw names. */
bool lw_odds_table_is_due(const struct lw_work *work, const TableDraw *draw);

/* Remembers the tables that the decision's event includes. Call it as the event is emitted. */
void lw_odds_tables_note(struct lw_work *work);
