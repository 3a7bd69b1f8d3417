/* What every pass of an import does with a row. */
#include <inttypes.h>

#include "operations/import/passes.h"

void import_reject(struct import *import, int64_t line, const char *message)
{
    struct lw_arena *arena = import->call->arena;
    if (import->result->bad_count++ < IMPORT_ERRORS_KEPT_MAX)
        LW_APPEND(arena, import->result->errors, import->result->error_count,
                  {line, lw_text_copy(arena, message)});
}

void import_reject_repeat(struct import *import, const struct sorted *sorted, int64_t earlier_line)
{
    char message[100];
    snprintf(message, sizeof message, "Line %" PRId64 " has the same player, ledger and id.",
             earlier_line);
    struct import_row row;
    memcpy(&row, sorted->value.data, sizeof row);
    import_reject(import, row.line, message);
}

void import_keep(struct sorter *sorter, struct lw_arena *arena, const struct import_entry *entry,
                 const char *subject)
{
    size_t id_bytes = strlen(entry->id) + 1, player_bytes = strlen(entry->player) + 1;
    size_t realm_bytes = strlen(entry->realm) + 1;
    size_t size = sizeof entry->row + id_bytes + player_bytes + realm_bytes;
    uint8_t *value = LW_ALLOC(arena, uint8_t, size);
    memcpy(value, &entry->row, sizeof entry->row);
    memcpy(value + sizeof entry->row, entry->id, id_bytes);
    memcpy(value + sizeof entry->row + id_bytes, entry->player, player_bytes);
    memcpy(value + size - realm_bytes, entry->realm, realm_bytes);
    sorter_add(sorter,
               lw_text_format(arena, "%s %s %s %s%s%s\t%019" PRId64, entry->worker, subject,
                              entry->ledger, lw_text_caseless(arena, entry->id),
                              entry->row.is_separate ? "@" : "",
                              entry->row.is_separate ? entry->realm : "", entry->row.line),
               (struct lw_bytes){value, size});
}

struct import_entry import_entry_of(struct lw_arena *arena, const struct sorted *sorted)
{
    struct import_entry entry;
    memcpy(&entry.row, sorted->value.data, sizeof entry.row);
    entry.id = lw_arena_copy(arena, sorted->value.data + sizeof entry.row,
                             sorted->value.size - sizeof entry.row);
    entry.player = entry.id + strlen(entry.id) + 1;
    entry.realm = entry.player + strlen(entry.player) + 1;
    const char *subject = strchr(sorted->key, ' ') + 1, *ledger = strchr(subject, ' ') + 1;
    entry.worker = lw_arena_copy(arena, sorted->key, strcspn(sorted->key, " "));
    entry.ledger = lw_arena_copy(arena, ledger, strcspn(ledger, " "));
    return entry;
}

bool import_same_balance(const char *key, const char *other_key)
{
    return strncmp(key, other_key, strcspn(key, "\t") + 1) == 0;
}

ImportBalances *import_command(const struct import *import, struct lw_arena *arena)
{
    ImportBalances *command = LW_NEW(arena, ImportBalances);
    command->source = LW_BORROW(import->request.source);
    command->reason = lw_call_reason(import->call);
    command->file = import->file;
    command->corrects = import->request.corrects;
    return command;
}

Balance *import_balance(struct lw_arena *arena, const struct import_entry *entry)
{
    Balance *balance = LW_NEW(arena, Balance);
    balance->ledger = LW_BORROW(entry->ledger);
    balance->id = LW_BORROW(entry->id);
    balance->realm = LW_BORROW(entry->realm);
    balance->amount = entry->row.amount;
    return balance;
}

struct import_total *import_count(struct import *import, struct lw_arena *scratch,
                                  const char *ledger, const char *id, int64_t amount)
{
    struct lw_arena *arena = import->call->arena;
    const char *key = lw_text_format(scratch, "%s %s", ledger, id);
    struct import_total *total = lw_map_get(&import->result->totals, key);
    if (total == NULL) {
        const struct lw_worker *worker;
        total = LW_ALLOC(arena, struct import_total, 1);
        total->ledger = lw_ledger_find(import->call->session, ledger, &worker);
        total->id = lw_text_copy(arena, id);
        lw_map_put(arena, &import->result->totals, key, total);
    }
    total->rows++;
    total->in_file += amount;
    return total;
}
