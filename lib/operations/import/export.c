/* Writes every balance as the CSV that an import reads. */
#include <errno.h>
#include <stdlib.h>

#include "game/spreadsheet.h"
#include "game/workers.h"
#include "operations/import/amount.h"
#include "operations/import/exported.h"
#include "operations/import/import.h"
#include "operations/realms/policy.h"
#include "operations/state/scan.h"
#include "operations/state/sorter.h"
#include "operations/workers.h"

struct export
{
    const char *realm; /* NULL for all. */
    /* The rows, each ending in a realm's cell, until the header is known. NULL in a dry run. */
    FILE *spool;
    bool has_realm_column;
    bool realm_is_stored; /* Some partition lists `realm`. */
    uint64_t rows;
    uint64_t rows_hash;
    uint64_t debts;
};

static bool is_wanted(const struct export *export, const Balance *balance)
{
    return export->realm == NULL || balance->realm[0] == '\0' ||
           lw_text_equal_any_case(balance->realm, export->realm);
}

static void write_row(const struct export *export, const struct scan_row *row,
                      const Balance *balance)
{
    fprintf(export->spool, "%s,%s,", row->subject, balance->ledger);
    if (balance->id[0] != '\0')
        lw_csv_write_text(export->spool, balance->id);
    fprintf(export->spool, ",%s,",
            lw_decimal_format(row->arena, balance->amount, lw_ledger_unit(balance->ledger), false));
    if (balance->realm[0] != '\0' && export->realm == NULL)
        lw_csv_write_text(export->spool, balance->realm);
    fputc('\n', export->spool);
}

static bool write_balances(void *context, const struct scan_row *row)
{
    struct export *export = context;
    const Head *head = scan_head(row);
    if (head == NULL)
        return true;
    struct lw_texts stored = {row->state->realms, row->state->n_realms};
    export->realm_is_stored |=
        export->realm != NULL && lw_realms_find(stored, export->realm) != NULL;
    for (size_t i = 0; i < head->n_debts; i++)
        export->debts += is_wanted(export, head->debts[i]);
    for (size_t i = 0; i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        if (!is_wanted(export, balance))
            continue;
        export->rows++;
        export->rows_hash += exported_row_hash(row->arena, row->subject, balance);
        export->has_realm_column |= export->realm == NULL && balance->realm[0] != '\0';
        if (export->spool != NULL)
            write_row(export, row, balance);
    }
    return true;
}

static bool copy_out(struct lw_call *call, const struct export *export, FILE *out)
{
    if (fflush(export->spool) != 0 || ferror(export->spool))
        return lw_fail(call, LW_FAIL_UNAVAILABLE, "Cannot write a temporary file: %s.",
                       strerror(errno));
    rewind(export->spool);
    fputs(export->has_realm_column ? "player,ledger,id,value,realm\n" : "player,ledger,id,value\n",
          out);
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, export->spool)) > 1;)
        fprintf(out, "%.*s\n", (int)length - (export->has_realm_column ? 1 : 2), line);
    free(line);
    return !ferror(export->spool) ||
           lw_fail(call, LW_FAIL_UNAVAILABLE, "Cannot read a temporary file: %s.", strerror(errno));
}

/* Only the workers know the realms of a network that keeps nothing separate. */
static bool check_realm(struct lw_call *call, const struct export *export, struct lw_names workers)
{
    struct lw_realm_policy policy;
    if (export->realm == NULL || export->realm_is_stored)
        return true;
    if (!lw_realm_policy_peek(call, workers, &policy) && policy.ledger_count == 0 &&
        !lw_realm_policy_read(call, &policy))
        return false;
    return lw_realm_policy_require(call, &policy, export->realm);
}

static bool write_players(struct lw_call *call, struct export *export, FILE *out)
{
    struct lw_names workers;
    if (!lw_workers_present(call, &workers))
        return false;
    struct lw_names with_rows = {0};
    for (size_t i = 0; i < workers.count; i++) {
        uint64_t rows_before = export->rows;
        struct scan scan = {workers.items[i], NULL, scan_wants_heads, write_balances, export};
        if (lw_session_worker(call->session, scan.worker)->ledger_count > 0 &&
            !scan_rows(call, &scan))
            return false;
        if (export->rows > rows_before)
            LW_APPEND(call->arena, with_rows.items, with_rows.count, scan.worker);
    }
    if (!check_realm(call, export, workers) || (out != NULL && !copy_out(call, export, out)))
        return false;
    for (size_t i = 0; out != NULL && i < with_rows.count; i++)
        if (!exported_record(call, with_rows.items[i], export->rows_hash))
            return false;
    return true;
}

bool lw_export_players(struct lw_call *call, FILE *out, struct lw_exported *exported)
{
    struct export export = {.realm = call->realm,
                            .spool = out != NULL ? sorter_temporary_file(call->arena) : NULL};
    bool ok = out == NULL || export.spool != NULL
                  ? write_players(call, &export, out)
                  : lw_fail(call, LW_FAIL_UNAVAILABLE, "Cannot make a temporary file: %s.",
                            strerror(errno));
    if (export.spool != NULL)
        (void)fclose(export.spool);
    *exported = (struct lw_exported){export.rows, export.debts};
    return ok;
}
