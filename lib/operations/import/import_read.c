/* From the file to sorted rows. */
#include <inttypes.h>

#include "base/words.h"
#include "decision/input.h"
#include "game/name.h"
#include "game/player.h"
#include "operations/import/csv.h"
#include "operations/import/exported.h"
#include "operations/import/passes.h"

/* What a worker's config says to a ledger and an id. */
struct verdict {
    const char *fault; /* NULL if it takes them. */
    const char *id;    /* As the worker spells it. */
    bool is_separate;
};

static void note_rounding(struct import *import, const char *ledger, int64_t parts)
{
    struct lw_arena *arena = import->call->arena;
    struct lw_map_entry *entry = lw_map_enter(arena, &import->result->rounded_away, ledger);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(arena, lw_sum, 1);
    *(lw_sum *)entry->value += parts;
}

/* NULL, or what is wrong with the row, but for its player. */
static const char *parse(struct import *import, struct csv *csv, struct import_entry *entry,
                         const struct lw_ledger **ledger)
{
    const struct lw_worker *worker;
    *ledger = lw_ledger_find(import->call->session, csv->cells[CSV_LEDGER], &worker);
    if (*ledger == NULL)
        return import->result->bad_count < IMPORT_ERRORS_KEPT_MAX
                   ? lw_ledger_unknown(import->call->session, &csv->arena, csv->cells[CSV_LEDGER])
                   : "";
    entry->worker = worker->contract->name;
    entry->ledger = (*ledger)->name;
    if (strlen(entry->id) > LW_HEADER_TEXT_MAX_BYTES || lw_text_has_control(entry->id) ||
        !lw_text_is_utf8(lw_text_bytes(entry->id)))
        return "The id is longer than 200 bytes, or is not plain text in UTF-8.";
    const char *cell = csv->cells[CSV_REALM], *flag = import->call->realm;
    if (!lw_text_is_label(cell, LW_REALM_MAX_BYTES) || !lw_text_is_utf8(lw_text_bytes(cell)))
        return "The realm is longer than 64 bytes, or is not plain text in UTF-8.";
    if (cell[0] != '\0' && flag != NULL && !lw_text_equal_any_case(cell, flag))
        return lw_text_format(&csv->arena, "The row is for the realm '%s', and --realm is '%s'.",
                              cell, flag);
    entry->realm = lw_text_caseless(&csv->arena, flag != NULL ? flag : cell);
    /* A balance with no id is money, and may have cents. Half a key or a level is a mistake. */
    int64_t rounded_away = 0;
    struct amount_style style = {import->request.decimal, csv->separator == ',',
                                 entry->id[0] == '\0' ? &rounded_away : NULL};
    const char *fault = amount_parse(&csv->arena, csv->cells[CSV_VALUE],
                                     lw_ledger_unit(entry->ledger), style, &entry->row.amount);
    if (rounded_away > 0)
        note_rounding(import, entry->ledger, rounded_away);
    return fault;
}

/* With no realms.yml, two realms' balances would be added up or overwrite each other. */
static bool check_realm(struct import *import, const struct import_entry *entry, const char **fault)
{
    struct lw_call *call = import->call;
    struct lw_realm_policy *policy = lw_map_get(&import->policies, entry->worker);
    if (policy == NULL) {
        policy = LW_ALLOC(call->arena, struct lw_realm_policy, 1);
        if (!lw_realm_policy_of(call, entry->worker, policy))
            return false;
        lw_map_put(call->arena, &import->policies, entry->worker, policy);
    }
    if (call->realm != NULL && !lw_realm_policy_require(call, policy, call->realm))
        return false;
    const struct lw_ledger_policy *ledger =
        lw_realm_policy_for(policy, lw_ledger_named(entry->ledger, NULL));
    if (policy->realms.count == 0)
        *fault = "The row names a realm, and the workers have no " LW_REALMS_FILE ".";
    else if (ledger != NULL && ledger->separate_in_file && !ledger->separate)
        *fault = "All realms still share this ledger, though " LW_REALMS_FILE
                 " lists it as separate. Run `lootworks realms split` first.";
    return true;
}

/* Asks once for each ledger and id, so that a million rows of one misspelt crate are quick. */
static bool judge(struct import *import, struct lw_arena *scratch, struct import_entry *entry,
                  const struct lw_ledger *ledger, const char **fault)
{
    Balance *sample = import_balance(scratch, entry);
    sample->amount = ledger->of_levels ? sample->amount : LW_MIN(sample->amount, 1);
    const char *key = lw_text_format(scratch, "%s %" PRId64 " %s\t%s", entry->ledger,
                                     sample->amount, entry->id, entry->realm);
    struct verdict *verdict = lw_map_get(&import->verdicts, key);
    if (verdict == NULL && import->result->bad_count >= IMPORT_ERRORS_SHOWN_MAX)
        return true;
    if (verdict == NULL) {
        struct lw_arena *arena = import->call->arena;
        ImportBalances *command = LW_NEW(scratch, ImportBalances);
        command->dry_run = true;
        LW_APPEND(scratch, command->balances, command->n_balances, sample);
        struct lw_request request = {entry->worker, LW_NOBODY, .body = command, .fresh_id = true};
        if (!lw_ask_all_in(import->call, scratch, &request, 1))
            return false;
        const BalancesChanged *answer = request.result;
        verdict = LW_ALLOC(arena, struct verdict, 1);
        if (request.header->refusal != NULL)
            verdict->fault = lw_text_copy(arena, request.header->refusal->message);
        else
            *verdict = (struct verdict){.id = lw_text_copy(arena, answer->changes[0]->id),
                                        .is_separate = answer->changes[0]->realm[0] != '\0'};
        lw_map_put(arena, &import->verdicts, key, verdict);
    }
    *fault = verdict->fault;
    if (verdict->fault == NULL)
        entry->id = verdict->id;
    entry->row.is_separate = verdict->is_separate;
    return true;
}

static bool take_row(struct import *import, struct csv *csv, struct sorter *by_name)
{
    struct lw_arena *arena = &csv->arena;
    struct import_entry entry = {.row.line = csv->line,
                                 .player = csv->cells[CSV_PLAYER],
                                 .id = csv->cells[CSV_ID],
                                 .realm = ""};
    const struct lw_ledger *ledger = NULL;
    const char *fault = lw_player_fault(arena, entry.player);
    if (fault == NULL)
        fault = parse(import, csv, &entry, &ledger);
    if (fault == NULL && entry.realm[0] != '\0' && !check_realm(import, &entry, &fault))
        return false;
    if (fault == NULL && !judge(import, arena, &entry, ledger, &fault))
        return false;
    if (fault != NULL) {
        import_reject(import, csv->line, fault);
        return true;
    }
    if (entry.row.amount > 0)
        import->worker = entry.worker;
    const char *uuid = lw_player_parse_id(arena, entry.player);
    Balance *hashed = import_balance(arena, &entry);
    if (!entry.row.is_separate)
        hashed->realm = LW_BORROW("");
    import->file->rows_hash += exported_row_hash(
        arena, uuid != NULL ? uuid : lw_name_subject(arena, entry.player), hashed);
    if (uuid != NULL)
        import_keep(import->rows, arena, &entry, uuid);
    else
        import_keep(by_name, arena, &entry, lw_player_name(arena, entry.player));
    return true;
}

bool import_read(struct import *import)
{
    struct csv csv = {.in = import->request.in};
    struct sorter *by_name = sorter_open(SORTER_MEMORY_BYTES);
    enum csv_status status = csv_begin(&csv) ? CSV_ROW : CSV_FAILED;
    bool ok = true;
    while (ok && status < CSV_END && (status = csv_next(&csv)) < CSV_END) {
        import->result->row_count++;
        if (status == CSV_ROW)
            ok = take_row(import, &csv, by_name);
        else
            import_reject(import, csv.line, csv.error.text);
        if (lw_progress_due(import->call))
            lw_progress(import->call, "Read %s.",
                        words_count(&csv.arena, import->result->row_count, "row"));
    }
    ok = ok && import_look_up_names(import, by_name);
    if (status == CSV_FAILED) {
        import_reject(import, csv.line, csv.error.text);
        ok = lw_fail(import->call, LW_FAIL_REFUSED, "%s cannot be read. Nothing was changed.",
                     import->request.path);
    }
    sorter_close(by_name);
    csv_end(&csv);
    return ok;
}
