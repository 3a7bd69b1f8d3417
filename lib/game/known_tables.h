/* The long tables of odds that a reader of the audit log has met. See TableDraw in audit.proto. */
#pragma once

#include "base/map.h"
#include "decision/odds_table.h"

struct lw_known_table {
    const OddsTable *table;
    bool is_exported; /* For the export's use: its file has this table already. */
};

/* Zeroed, it is empty. Its memory is bounded: it forgets the tables that it met longest ago. */
struct lw_known_tables {
    struct lw_table_generation {
        struct lw_arena arena;
        struct lw_map by_id;
    } newer, older;
};

/* Keeps a copy of the table. Returns false, and keeps nothing, if the id is not its hash. */
bool lw_known_tables_add(struct lw_known_tables *known, struct lw_arena *scratch,
                         ProtobufCBinaryData id, const OddsTable *table);

/* Adds each table that the event includes. Returns false if any has the wrong id. */
bool lw_known_tables_learn(struct lw_known_tables *known, struct lw_arena *scratch,
                           const AuditEvent *event);

/* The table that the roll names, or NULL. It lasts until a table is added. */
struct lw_known_table *lw_known_tables_find(const struct lw_known_tables *known, const Roll *roll);

/*
 * The roll with all of its chances and labels, and with picks that index them. A roll that names no
 * table is returned as it is. Returns NULL if the table is not known, or does not fit the roll.
 */
const Roll *lw_known_tables_expand(const struct lw_known_tables *known, struct lw_arena *arena,
                                   const Roll *roll);

void lw_known_tables_deinit(struct lw_known_tables *known);

/* What one of the roll's values picked. This needs no table. The label may be empty. */
const TableOutcome *lw_roll_table_outcome(const Roll *roll, size_t value);
