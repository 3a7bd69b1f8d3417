/* From sorted rows to commands: one for each player at each worker. */
#include <inttypes.h>

#include "cli/players/import.h"
#include "cli/show/words.h"
#include "proto/admin.h"

enum {
    BATCH_MAX_COMMANDS = 1000,
    BATCH_MAX_ROWS = 20000,
    /* With ids of the longest, this many still fit in a command. */
    COMMAND_MAX_ROWS = 1000,
};

struct batch {
    struct lw_arena arena;
    struct cli_request *requests;
    int64_t **lines; /* For each request, of each of its balances. */
    size_t count;
    size_t row_count;
    const char *last_key;
    int64_t last_line;
};

struct pass {
    struct import *import;
    bool dry_run;
    struct batch batch;
    uint64_t rows_done;
    int64_t next_ms;
};

static void count(struct import *import, struct lw_arena *scratch, const Balance *given,
                  const BalanceChange *change)
{
    struct lw_arena *arena = import->call->arena;
    const char *key = lw_text_format(scratch, "%s %s", change->ledger, change->id);
    struct import_total *total = lw_map_get(&import->totals, key);
    if (total == NULL) {
        const struct lw_worker *worker;
        total = LW_ALLOC(arena, struct import_total, 1);
        total->ledger = admin_ledger(given->ledger, &worker);
        total->id = lw_text_copy(arena, change->id);
        lw_map_put(arena, &import->totals, key, total);
    }
    total->rows++;
    total->rows_changed += change->delta != 0;
    total->in_file += given->amount;
    total->moved += change->delta;
    total->shortfall += change->shortfall;
}

/* A refusal is about a whole command, so its rows are tried one by one to name the bad ones. */
static bool blame(struct pass *pass, const struct cli_request *refused, const int64_t *lines)
{
    struct lw_arena *arena = &pass->batch.arena;
    const ImportBalances *all = refused->body;
    size_t tries = all->n_balances > 1 ? all->n_balances : 0;
    struct cli_request *requests = LW_ALLOC(arena, struct cli_request, tries);
    for (size_t i = 0; i < tries; i++) {
        ImportBalances *one = lw_arena_copy(arena, all, sizeof *all);
        one->balances += i;
        one->n_balances = 1;
        one->dry_run = true;
        requests[i] = *refused;
        requests[i].body = one;
    }
    if (!admin_ask_all(pass->import->call, arena, requests, tries))
        return false;
    uint64_t bad_before = pass->import->bad_count;
    for (size_t i = 0; i < tries; i++)
        if (requests[i].header->refusal != NULL)
            import_reject(pass->import, lines[i], requests[i].header->refusal->message);
    const char *message = refused->header->refusal->message;
    if (pass->import->bad_count == bad_before)
        import_reject(pass->import, lines[0],
                      tries == 0 ? message
                                 : lw_text_format(arena, "Among the rows of %s: %s",
                                                  refused->subject, message));
    return true;
}

static bool flush(struct pass *pass)
{
    struct batch *batch = &pass->batch;
    struct import *import = pass->import;
    bool ok = admin_ask_all(import->call, &batch->arena, batch->requests, batch->count);
    for (size_t i = 0; ok && i < batch->count; i++) {
        const struct cli_request *request = &batch->requests[i];
        const ImportBalances *sent = request->body;
        const BalancesChanged *answer = request->result;
        if (request->header->refusal != NULL)
            ok = blame(pass, request, batch->lines[i]);
        for (size_t j = 0; answer != NULL && j < answer->n_changes && j < sent->n_balances; j++)
            count(import, &batch->arena, sent->balances[j], answer->changes[j]);
    }
    pass->rows_done += batch->row_count;
    if (ok && admin_progress_due(&pass->next_ms))
        cli_note(import->call, "%s %s of %s.", pass->dry_run ? "Checked" : "Imported",
                 words_integer(&batch->arena, (int64_t)pass->rows_done),
                 words_count(&batch->arena, import->row_count, "row"));
    lw_arena_deinit(&batch->arena);
    *batch = (struct batch){0};
    return ok;
}

/* The length of "<worker> <uuid> ". */
static size_t owner_bytes(const char *key)
{
    return (size_t)(strchr(strchr(key, ' ') + 1, ' ') + 1 - key);
}

static void start_command(struct pass *pass, const char *key)
{
    struct batch *batch = &pass->batch;
    size_t part_count, line_count = batch->count;
    char **parts = lw_text_split(&batch->arena, key, ' ', &part_count);
    ImportBalances *command = LW_NEW(&batch->arena, ImportBalances);
    command->source = LW_BORROW(pass->import->source);
    command->reason = admin_reason(pass->import->call);
    command->dry_run = pass->dry_run;
    LW_APPEND(&batch->arena, batch->lines, line_count, NULL);
    LW_APPEND(&batch->arena, batch->requests, batch->count,
              {.worker = parts[0], .subject = parts[1], .body = command});
}

static void add_row(struct pass *pass, const struct sorted *sorted)
{
    struct batch *batch = &pass->batch;
    struct lw_arena *arena = &batch->arena;
    struct import_row row;
    memcpy(&row, sorted->value.data, sizeof row);
    ImportBalances *command = (ImportBalances *)batch->requests[batch->count - 1].body;
    size_t balance_bytes = strcspn(sorted->key, "\t") + 1;
    if (batch->last_key != NULL && strncmp(batch->last_key, sorted->key, balance_bytes) == 0) {
        char message[100];
        snprintf(message, sizeof message, "Line %" PRId64 " has the same player, ledger and id.",
                 batch->last_line);
        import_reject(pass->import, row.line, message);
        return;
    }
    if (command->n_balances == COMMAND_MAX_ROWS) {
        import_reject(pass->import, row.line, "A player has at most 1,000 rows for one worker.");
        return;
    }
    const char *ledger = sorted->key + owner_bytes(sorted->key);
    Balance *balance = LW_NEW(arena, Balance);
    balance->ledger = lw_arena_copy(arena, ledger, strcspn(ledger, " "));
    balance->id =
        lw_arena_copy(arena, sorted->value.data + sizeof row, sorted->value.size - sizeof row);
    balance->amount = row.amount;
    size_t line_count = command->n_balances;
    LW_APPEND(arena, batch->lines[batch->count - 1], line_count, row.line);
    LW_APPEND(arena, command->balances, command->n_balances, balance);
    batch->last_key = lw_text_copy(arena, sorted->key);
    batch->last_line = row.line;
    batch->row_count++;
}

bool import_send(struct import *import, bool dry_run)
{
    struct pass pass = {.import = import, .dry_run = dry_run};
    struct batch *batch = &pass.batch;
    import->totals = (struct lw_map){0};
    sorter_rewind(import->rows);
    for (struct sorted row; sorter_next(import->rows, &row);) {
        if (batch->count == 0 || strncmp(batch->last_key, row.key, owner_bytes(row.key)) != 0) {
            if ((batch->count == BATCH_MAX_COMMANDS || batch->row_count >= BATCH_MAX_ROWS) &&
                !flush(&pass))
                return false;
            start_command(&pass, row.key);
        }
        add_row(&pass, &row);
    }
    if (sorter_failure(import->rows) == NULL)
        return flush(&pass);
    lw_arena_deinit(&batch->arena);
    return cli_fail(import->call, "%s", sorter_failure(import->rows));
}
