/*
 * An import goes over its rows three times, and only the last changes anything:
 *
 *     read the file, look up names, sort by worker and player
 *     send each player's rows as a dry run, which finds what only their balances can tell
 *     send them
 *
 * A row for a name that nobody has joined under is a grant to that name, and waits for the join.
 */
#pragma once

#include "game/workers.h"
#include "operations/import/amount.h"
#include "operations/import/import.h"
#include "operations/player.h"
#include "operations/realms/policy.h"
#include "operations/state/sorter.h"
#include "operations/workers.h"
#include "proto/admin.h"

struct import {
    struct lw_call *call;
    struct lw_import_request request;
    struct lw_imported *result;
    const char *order_id; /* The request id, if the caller chose one. */
    ImportedFile *file;
    const char *worker; /* Of some row that has an amount, or NULL. */

    /* Both by "<worker> <uuid or name> <ledger> <id in lower case>[@<realm>]\t<line>". */
    struct sorter *rows;
    struct sorter *named;
    struct lw_map verdicts; /* The workers' answers on each ledger, id and realm. */
    struct lw_map
        policies; /* By worker, once a row with a realm needs it: a struct lw_realm_policy. */

    /* Of the latest pass, like the result's totals. */
    uint64_t rows_adding;
    uint64_t rows_doubling;  /* Of those, the ones whose amount equals the player's balance. */
    uint64_t rows_kept;      /* Whose amount an earlier run of the source brought. */
    uint64_t rows_corrected; /* For which an earlier run brought another amount. */
    uint64_t rows_new;       /* With an amount, where no earlier run brought any. */
};

/* A sorted row's value: this, then the id, the player as written and the realm, each with a NUL. */
struct import_row {
    int64_t line;
    int64_t amount;
    bool is_separate; /* Its realm has its own balance. */
    bool has_joined; /* Of a row by name: it is sent to the player, and the name only takes note. */
};

/* One row, in the arena of whoever holds it. */
struct import_entry {
    struct import_row row;
    const char *player; /* As written. */
    const char *worker;
    const char *ledger;
    const char *id;
    const char *realm; /* As the row or the call names it, in lower case. */
};

/* Counts a bad row. The first ones are kept in the result. */
void import_reject(struct import *import, int64_t line, const char *message);
/* The same for a row that repeats the player, ledger and id of that earlier line. */
void import_reject_repeat(struct import *import, const struct sorted *sorted, int64_t earlier_line);

void import_keep(struct sorter *sorter, struct lw_arena *arena, const struct import_entry *entry,
                 const char *subject);
struct import_entry import_entry_of(struct lw_arena *arena, const struct sorted *sorted);
/* Whether two sorted rows have the same player, ledger, id and realm. */
bool import_same_balance(const char *key, const char *other_key);

/* A command with no balances yet, and one to add to it. */
ImportBalances *import_command(const struct import *import, struct lw_arena *arena);
Balance *import_balance(struct lw_arena *arena, const struct import_entry *entry);

/* The total of that ledger and id, with this row counted in. */
struct import_total *import_count(struct import *import, struct lw_arena *scratch,
                                  const char *ledger, const char *id, int64_t amount);

/* Each fails if it could not go through all the rows. A bad row is only counted. */
bool import_read(struct import *import);
/* Puts each row among its player's rows, or among those that wait for a name. */
bool import_look_up_names(struct import *import, struct sorter *by_name);
bool import_send(struct import *import, bool dry_run);
bool import_send_named(struct import *import, bool dry_run);
