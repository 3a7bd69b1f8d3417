/* From sorted rows to commands: one for each player at each worker. */
#include "base/words.h"
#include "operations/import/passes.h"

enum {
    BATCH_MAX_COMMANDS = 1000,
    BATCH_MAX_ROWS = 20000,
    /* With ids of the longest, this many still fit in a command. */
    COMMAND_MAX_ROWS = 1000,
};

struct batch {
    struct lw_arena arena;
    struct lw_request *requests;
    int64_t **lines; /* For each request, of each of its balances. */
    size_t count;
    size_t row_count;
    const char *last_key;
    int64_t last_line;
};

struct pass {
    struct import *import;
    bool dry_run;
    const char *request_id; /* Of every command, since each is about another player or worker. */
    struct batch batch;
    uint64_t rows_done;
};

/* A repeat's answer is the first run's, so this run moved nothing. */
static void count(struct import *import, struct lw_arena *scratch, const struct lw_request *request)
{
    const ImportBalances *sent = request->body;
    const BalancesChanged *answer = request->header->repeated ? NULL : request->result;
    for (size_t i = 0; i < sent->n_balances; i++) {
        const Balance *given = sent->balances[i];
        struct import_total *total =
            import_count(import, scratch, given->ledger, given->id, given->amount);
        if (answer == NULL || i >= answer->n_changes)
            continue;
        const BalanceChange *change = answer->changes[i];
        total->rows_changed += change->delta != 0;
        total->moved += change->delta;
        total->shortfall += change->shortfall;
        if (total->ledger->of_levels)
            continue;
        int64_t before = given->amount - change->delta + change->shortfall;
        import->rows_kept += before != 0 && before == given->amount;
        import->rows_corrected += before != 0 && before != given->amount;
        import->rows_new += before == 0 && given->amount != 0;
        if (change->delta > 0) {
            import->rows_adding++;
            import->rows_doubling += change->balance - change->delta == change->delta;
        }
    }
}

static bool refuse_other_file(struct import *import, const struct lw_request *refused)
{
    lw_fail(import->call, LW_FAIL_REFUSED,
            "Another file with no --source has brought some of the same balances, such as "
            "those of %s. If %s is another server's, give it a --source, so that the two "
            "add up. If it corrects that file, add --correct.",
            refused->subject, import->request.path);
    import->call->failure.refusal = lw_message_clone(import->call->arena, refused->header->refusal);
    return false;
}

/* A refusal is about a whole command, so its rows are tried one by one to name the bad ones. */
static bool blame(struct pass *pass, const struct lw_request *refused, const int64_t *lines)
{
    struct lw_arena *arena = &pass->batch.arena;
    const ImportBalances *all = refused->body;
    size_t tries = all->n_balances > 1 ? all->n_balances : 0;
    struct lw_request *requests = LW_ALLOC(arena, struct lw_request, tries);
    for (size_t i = 0; i < tries; i++) {
        ImportBalances *one = lw_arena_copy(arena, all, sizeof *all);
        one->balances += i;
        one->n_balances = 1;
        one->dry_run = true;
        requests[i] = *refused;
        requests[i].body = one;
        requests[i].request_id = NULL;
        requests[i].dry_run = requests[i].fresh_id = true;
    }
    if (!lw_ask_all_in(pass->import->call, arena, requests, tries))
        return false;
    uint64_t bad_before = pass->import->result->bad_count;
    for (size_t i = 0; i < tries; i++)
        if (requests[i].header->refusal != NULL)
            import_reject(pass->import, lines[i], requests[i].header->refusal->message);
    const char *message = refused->header->refusal->message;
    if (pass->import->result->bad_count == bad_before)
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
    bool ok = lw_ask_all_in(import->call, &batch->arena, batch->requests, batch->count);
    for (size_t i = 0; ok && i < batch->count; i++) {
        const struct lw_request *request = &batch->requests[i];
        const Refusal *refusal = request->header->refusal;
        if (refusal == NULL || lw_text_equal(refusal->code, "ERASED"))
            count(import, &batch->arena, request);
        else if (lw_text_equal(refusal->code, "OTHER_FILE"))
            ok = refuse_other_file(import, request);
        else if (import->result->bad_count < IMPORT_ERRORS_SHOWN_MAX)
            ok = blame(pass, request, batch->lines[i]);
        else
            import_reject(import, batch->lines[i][0], refusal->message);
    }
    pass->rows_done += batch->row_count;
    if (ok && lw_progress_due(import->call))
        lw_progress(import->call, "%s %s of %s.", pass->dry_run ? "Checked" : "Imported",
                    words_integer(&batch->arena, (int64_t)pass->rows_done),
                    words_count(&batch->arena, import->result->row_count, "row"));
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
    ImportBalances *command = import_command(pass->import, &batch->arena);
    command->dry_run = pass->dry_run;
    LW_APPEND(&batch->arena, batch->lines, line_count, NULL);
    LW_APPEND(&batch->arena, batch->requests, batch->count,
              {.worker = parts[0],
               .subject = parts[1],
               .body = command,
               .request_id = pass->request_id,
               .order_id = pass->import->order_id,
               .dry_run = pass->dry_run});
}

static void add_row(struct pass *pass, const struct sorted *sorted)
{
    struct batch *batch = &pass->batch;
    struct lw_arena *arena = &batch->arena;
    ImportBalances *command = (ImportBalances *)batch->requests[batch->count - 1].body;
    if (batch->last_key != NULL && import_same_balance(sorted->key, batch->last_key)) {
        import_reject_repeat(pass->import, sorted, batch->last_line);
        return;
    }
    struct import_entry entry = import_entry_of(arena, sorted);
    if (command->n_balances == COMMAND_MAX_ROWS) {
        import_reject(pass->import, entry.row.line,
                      "A player has at most 1,000 rows for one worker.");
        return;
    }
    size_t line_count = command->n_balances;
    LW_APPEND(arena, batch->lines[batch->count - 1], line_count, entry.row.line);
    LW_APPEND(arena, command->balances, command->n_balances, import_balance(arena, &entry));
    batch->last_key = lw_text_copy(arena, sorted->key);
    batch->last_line = entry.row.line;
    batch->row_count++;
}

bool import_send(struct import *import, bool dry_run)
{
    struct pass pass = {.import = import, .dry_run = dry_run};
    pass.request_id = dry_run ? lw_fresh_id(import->call->session, import->call->arena)
                              : lw_call_request_id(import->call);
    struct batch *batch = &pass.batch;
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
    return lw_fail(import->call, LW_FAIL_UNAVAILABLE, "%s", sorter_failure(import->rows));
}
