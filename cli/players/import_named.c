/*
 * Rows by name. Each is a line of an order that is named after the source and the name. So a later
 * run finds what became of it: that it waited for the first join, or whose the name was then.
 */
#include "cli/players/import.h"
#include "game/name.h"
#include "game/player.h"
#include "proto/mailbox.h"

enum {
    BATCH_MAX_ROWS = 1000
};

struct batch {
    struct lw_arena arena;
    struct import_entry *entries;
    size_t count;
};

struct cli_request import_grant(const struct import *import, struct lw_arena *arena,
                                const struct import_entry *entry, bool dry_run)
{
    ImportBalances *command = import_command(import, arena);
    LW_APPEND(arena, command->balances, command->n_balances, import_balance(arena, entry));
    GrantByName *grant = LW_NEW(arena, GrantByName);
    grant->sender_forwards = true;
    grant->worker = LW_BORROW(entry->worker);
    lw_message_set_body(grant, command);
    return (struct cli_request){
        .worker = "mailbox",
        .subject = lw_name_subject(arena, entry->player),
        .body = grant,
        .order_id = lw_text_format(arena, "import:%s:%s", import->source,
                                   lw_player_name(arena, entry->player)),
        .spelling = entry->player,
        .dry_run = dry_run,
    };
}

static bool flush(struct import *import, struct batch *batch, bool dry_run)
{
    struct lw_arena *arena = &batch->arena;
    struct cli_request *requests = LW_ALLOC(arena, struct cli_request, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        requests[i] = import_grant(import, arena, &batch->entries[i], dry_run);
    bool ok = admin_ask_all(import->call, arena, requests, batch->count);
    for (size_t i = 0; ok && i < batch->count; i++) {
        const struct import_entry *entry = &batch->entries[i];
        const ResultHeader *answer = requests[i].header;
        if (answer->refusal != NULL && !lw_text_equal(answer->refusal->code, "ERASED")) {
            import_reject(import, entry->row.line, answer->refusal->message);
            continue;
        }
        if (entry->row.has_joined)
            continue;
        if (requests[i].result != NULL && !((const NameGrant *)requests[i].result)->taken) {
            import_reject(import, entry->row.line, "The player joined during the import.");
            continue;
        }
        struct import_total *total =
            import_count(import, arena, entry->ledger, entry->id, entry->row.amount);
        total->waiting += answer->repeated ? 0 : entry->row.amount;
        import->rows_waiting += !answer->repeated;
    }
    lw_arena_deinit(arena);
    *batch = (struct batch){0};
    return ok;
}

bool import_send_named(struct import *import, bool dry_run)
{
    struct batch batch = {0};
    const char *last_key = NULL;
    sorter_rewind(import->named);
    for (struct sorted row; sorter_next(import->named, &row);) {
        if (last_key != NULL && import_same_balance(row.key, last_key)) {
            struct import_row repeat = import_entry_of(&batch.arena, &row).row;
            if (!repeat.has_joined)
                import_reject_repeat(import, repeat.line, batch.entries[batch.count - 1].row.line);
            continue;
        }
        if (batch.count == BATCH_MAX_ROWS && !flush(import, &batch, dry_run))
            return false;
        LW_APPEND(&batch.arena, batch.entries, batch.count, import_entry_of(&batch.arena, &row));
        last_key = lw_text_copy(&batch.arena, row.key);
    }
    if (sorter_failure(import->named) == NULL)
        return flush(import, &batch, dry_run);
    lw_arena_deinit(&batch.arena);
    return cli_fail(import->call, "%s", sorter_failure(import->named));
}
