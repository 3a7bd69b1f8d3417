/*
 * Rows that give a player's name. Each is a line of an order whose id comes from the source and the
 * name. A later run can therefore find out whether the row waited for the player's first join, or
 * which player had the name then.
 */
#include "game/name.h"
#include "game/player.h"
#include "operations/import/passes.h"
#include "proto/mailbox.h"

enum {
    BATCH_MAX_ROWS = 1000
};

struct batch {
    struct lw_arena arena;
    struct import_entry *entries;
    size_t count;
};

typedef void take_answer(struct import *import, struct lw_arena *arena, struct import_entry *entry,
                         const struct lw_request *request);

/*
 * Each realm's rows are an order of their own. The realm that took a ledger's shared balances keeps
 * the order from before the split, so that the same file still waits only once.
 */
static const char *order_of(const struct import *import, struct lw_arena *arena,
                            const struct import_entry *entry)
{
    const struct lw_realm_policy *policy = lw_map_get(&import->policies, entry->worker);
    const struct lw_ledger_policy *ledger =
        policy != NULL ? lw_realm_policy_for(policy, lw_ledger_named(entry->ledger, NULL)) : NULL;
    bool is_own = entry->realm[0] != '\0' && ledger != NULL && ledger->was_ever_split &&
                  !lw_text_equal(entry->realm, ledger->first_heir);
    return lw_text_format(arena, "import:%s:%s%s%s", import->request.source,
                          lw_player_name(arena, entry->player), is_own ? "@" : "",
                          is_own ? entry->realm : "");
}

/* The row as a grant to its name. The answer to a dry run of it says whose the name is. */
static struct lw_request grant_of(const struct import *import, struct lw_arena *arena,
                                  const struct import_entry *entry, const char *request_id,
                                  bool dry_run)
{
    ImportBalances *command = import_command(import, arena);
    LW_APPEND(arena, command->balances, command->n_balances, import_balance(arena, entry));
    GrantByName *grant = LW_NEW(arena, GrantByName);
    grant->sender_forwards = true;
    grant->worker = LW_BORROW(entry->worker);
    lw_message_set_body(grant, command);
    return (struct lw_request){
        .worker = "mailbox",
        .subject = lw_name_subject(arena, entry->player),
        .body = grant,
        .request_id = request_id,
        .order_id = order_of(import, arena, entry),
        .spelling = entry->player,
        .dry_run = dry_run,
    };
}

static void place(struct import *import, struct lw_arena *arena, struct import_entry *entry,
                  const struct lw_request *request)
{
    const Refusal *refusal = request->header->refusal;
    if (refusal != NULL && !lw_text_equal(refusal->code, "ERASED")) {
        import_reject(import, entry->row.line,
                      lw_text_equal(refusal->code, "ID_REUSED")
                          ? "An earlier import left another amount waiting for this name. If this "
                            "is another server's file, give it a --source."
                          : refusal->message);
        return;
    }
    const NameGrant *answer = request->result;
    entry->row.has_joined = answer != NULL && !answer->taken;
    if (answer != NULL && !answer->taken)
        import_keep(import->rows, arena, entry, answer->player);
    if (entry->row.amount > 0)
        import_keep(import->named, arena, entry, lw_player_name(arena, entry->player));
}

static void count(struct import *import, struct lw_arena *arena, struct import_entry *entry,
                  const struct lw_request *request)
{
    const ResultHeader *header = request->header;
    const NameGrant *answer = request->result;
    if (header->refusal != NULL && !lw_text_equal(header->refusal->code, "ERASED")) {
        import_reject(import, entry->row.line, header->refusal->message);
    } else if (!entry->row.has_joined && answer != NULL && !answer->taken) {
        import_reject(import, entry->row.line, "The player joined during the import.");
    } else if (!entry->row.has_joined) {
        struct import_total *total =
            import_count(import, arena, entry->ledger, entry->id, entry->row.amount);
        total->waiting += header->repeated ? 0 : entry->row.amount;
        import->result->rows_waiting += !header->repeated;
    }
}

/* A name's answers come in the order of its rows, so all requests can share one id. */
static bool flush(struct import *import, struct batch *batch, bool dry_run, take_answer *take)
{
    struct lw_arena *arena = &batch->arena;
    const char *id =
        dry_run ? lw_fresh_id(import->call->session, arena) : lw_call_request_id(import->call);
    size_t asked =
        import->result->bad_count < IMPORT_ERRORS_SHOWN_MAX || !dry_run ? batch->count : 0;
    struct lw_request *requests = LW_ALLOC(arena, struct lw_request, asked);
    for (size_t i = 0; i < asked; i++)
        requests[i] = grant_of(import, arena, &batch->entries[i], id, dry_run);
    bool ok = lw_ask_all_in(import->call, arena, requests, asked);
    for (size_t i = 0; ok && i < asked; i++)
        take(import, arena, &batch->entries[i], &requests[i]);
    lw_arena_deinit(arena);
    *batch = (struct batch){0};
    return ok;
}

static bool ask_about_each(struct import *import, struct sorter *rows, bool dry_run,
                           take_answer *take)
{
    struct batch batch = {0};
    const char *last_key = NULL;
    sorter_rewind(rows);
    for (struct sorted row; sorter_next(rows, &row);) {
        if (last_key != NULL && import_same_balance(row.key, last_key)) {
            import_reject_repeat(import, &row, batch.entries[batch.count - 1].row.line);
            continue;
        }
        if (batch.count == BATCH_MAX_ROWS && !flush(import, &batch, dry_run, take))
            return false;
        LW_APPEND(&batch.arena, batch.entries, batch.count, import_entry_of(&batch.arena, &row));
        last_key = lw_text_copy(&batch.arena, row.key);
    }
    if (sorter_failure(rows) == NULL)
        return flush(import, &batch, dry_run, take);
    lw_arena_deinit(&batch.arena);
    return lw_fail(import->call, LW_FAIL_UNAVAILABLE, "%s", sorter_failure(rows));
}

bool import_look_up_names(struct import *import, struct sorter *by_name)
{
    return ask_about_each(import, by_name, true, place);
}

bool import_send_named(struct import *import, bool dry_run)
{
    return ask_about_each(import, import->named, dry_run, count);
}
