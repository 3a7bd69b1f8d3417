/* Writes every balance as the CSV that an import reads. */
#include "game/spreadsheet.h"
#include "game/workers.h"
#include "operations/import/amount.h"
#include "operations/import/exported.h"
#include "operations/import/import.h"
#include "operations/state/scan.h"
#include "operations/workers.h"

struct export
{
    FILE *out; /* NULL in a dry run. */
    uint64_t rows;
    uint64_t rows_hash;
    uint64_t debts;
};

static bool write_balances(void *context, const struct scan_row *row)
{
    struct export *export = context;
    const Head *head = scan_head(row);
    export->debts += head != NULL ? head->n_debts : 0;
    for (size_t i = 0; head != NULL && i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        export->rows++;
        export->rows_hash += exported_row_hash(row->arena, row->subject, balance);
        if (export->out == NULL)
            continue;
        fprintf(export->out, "%s,%s,", row->subject, balance->ledger);
        if (balance->id[0] != '\0')
            lw_csv_write_text(export->out, balance->id);
        fprintf(
            export->out, ",%s\n",
            lw_decimal_format(row->arena, balance->amount, lw_ledger_unit(balance->ledger), false));
    }
    return true;
}

static bool write_players(struct lw_call *call, struct export *export)
{
    struct lw_names workers;
    if (!lw_workers_present(call, &workers))
        return false;
    if (export->out != NULL)
        fputs("player,ledger,id,value\n", export->out);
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
    for (size_t i = 0; export->out != NULL && i < with_rows.count; i++)
        if (!exported_record(call, with_rows.items[i], export->rows_hash))
            return false;
    return true;
}

bool lw_export_players(struct lw_call *call, FILE *out, struct lw_exported *exported)
{
    struct export export = {.out = out};
    bool ok = write_players(call, &export);
    *exported = (struct lw_exported){export.rows, export.debts};
    return ok;
}
