/*
 * Blocks and console commands that wait for their server, so that its crash loses none.
 *
 *     kept --> its server is reminded --> taken --> finished
 *
 * Blocks can be placed twice, so they are given to every run of the server until one finishes them.
 * Commands are given to one run only. If it does not finish them, nobody can tell whether they ran,
 * and they become a case.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "game/contracts.h"
#include "game/goods.h"
#include "proto/mailbox.h"
#include "workers/boss/encounter.h"

#define ORDER_PREFIX "order/"

enum {
    ORDERS_PER_DECISION = 4096,
    COMMANDS_PER_ORDER = 16,
    ORDERS_PER_READ = 4,
    RUN_MAX_BYTES = 200,
    REMINDER_MIN_MS = 5 * 1000,
    REMINDER_MAX_MS = 5 * 60 * 1000,
    FINISH_WAIT_MS = 10 * 60 * 1000, /* A server that restarts by then still reports its finish. */
};

static const char *row_name(struct lw_arena *arena, uint64_t number)
{
    return lw_text_format(arena, ORDER_PREFIX "%020" PRIu64, number);
}

static void keep(struct lw_decision *decision, EncounterOrderRow *row)
{
    row->order->number++;
    LW_ASSERT(row->order->number % ORDERS_PER_DECISION != 0);
    const char *name = row_name(decision->arena, row->order->number);
    lw_row_put(decision, name, row);
    lw_row_wake_at(decision, name, decision->published_ms + REMINDER_MIN_MS);
}

static EncounterOrderRow *new_order(struct lw_decision *decision, uint32_t kept, const char *server,
                                    const char *boss)
{
    EncounterOrderRow *row = LW_NEW(decision->arena, EncounterOrderRow);
    row->order = LW_NEW(decision->arena, BossOrder);
    row->order->boss = LW_BORROW(boss);
    row->order->number = decision->audit->sequence * ORDERS_PER_DECISION + kept;
    row->server_id = LW_BORROW(server);
    row->made_at_ms = decision->now_ms;
    return row;
}

static void remind(struct lw_decision *decision, const EncounterOrderRow *row)
{
    LW_NOTIFY(decision, row->server_id, BossOrderWaiting);
    for (size_t i = 0; i < row->n_other_servers; i++)
        LW_NOTIFY(decision, row->other_servers[i], BossOrderWaiting);
}

void orders_keep_blocks(struct encounter *encounter, struct lw_texts servers,
                        const BossHostOrders *orders)
{
    if (orders->n_blocks == 0 || servers.count == 0)
        return;
    EncounterOrderRow *row = new_order(encounter->decision, encounter->orders_kept,
                                       servers.items[0], encounter->status->boss);
    row->other_servers = servers.items + 1;
    row->n_other_servers = servers.count - 1;
    for (size_t i = 0; i < orders->n_blocks; i++) {
        row->order->blocks = orders->blocks[i];
        keep(encounter->decision, row);
        encounter->orders_kept++;
    }
    remind(encounter->decision, row);
}

void orders_keep_commands(struct lw_decision *decision, uint32_t kept, const char *server,
                          const char *boss, BossHostOrders *orders)
{
    if (orders->n_console_commands == 0)
        return;
    EncounterOrderRow *row = new_order(decision, kept, server, boss);
    for (size_t i = 0; i < orders->n_console_commands; i += COMMANDS_PER_ORDER) {
        row->order->console_commands = orders->console_commands + i;
        row->order->n_console_commands =
            LW_MIN(orders->n_console_commands - i, (size_t)COMMANDS_PER_ORDER);
        keep(decision, row);
    }
    orders->n_console_commands = 0;
    remind(decision, row);
}

/* Where the row lists the sender, or NULL if the order is not for that server. */
static char **entry_of_sender(const struct lw_decision *decision, EncounterOrderRow *row)
{
    for (size_t i = 0; i < row->n_other_servers; i++)
        if (lw_text_equal(row->other_servers[i], decision->header->server_id))
            return &row->other_servers[i];
    return lw_text_equal(row->server_id, decision->header->server_id) ? &row->server_id : NULL;
}

static bool may_take(const struct lw_decision *decision, EncounterOrderRow *row, const char *run)
{
    return entry_of_sender(decision, row) != NULL &&
           (row->taken_by[0] == '\0' || lw_text_equal(row->taken_by, run));
}

static EncounterOrderRow *next_order(struct lw_decision *decision, const TakeBossOrder *take)
{
    for (const char *after = row_name(decision->arena, take->after); after != NULL;) {
        struct lw_page page = lw_rows_list(decision, ORDER_PREFIX, after, ORDERS_PER_READ);
        for (size_t i = 0; i < page.count; i++) {
            EncounterOrderRow *row =
                LW_UNPACK(decision->arena, EncounterOrderRow, page.entries[i].value);
            if (may_take(decision, row, take->run))
                return row;
        }
        after = page.next;
    }
    return NULL;
}

static void audit_order(struct lw_decision *decision, const EncounterOrderRow *row,
                        const char *outcome)
{
    lw_audit_outcome(decision, outcome);
    lw_audit_fact(decision, "boss", "%s", row->order->boss);
    lw_audit_fact(decision, "host_order", "%" PRIu64, row->order->number);
}

lw_verdict boss_take_order(struct lw_decision *decision)
{
    const TakeBossOrder *take = LW_COMMAND(decision, TakeBossOrder);
    if (take->run[0] == '\0' || strlen(take->run) > RUN_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A run has a name of 1 to %d bytes.",
                         RUN_MAX_BYTES);
    EncounterOrderRow *row = next_order(decision, take);
    lw_reply(decision, row != NULL ? row->order : LW_NEW(decision->arena, BossOrder));
    if (row != NULL && row->order->n_console_commands > 0 && row->taken_by[0] == '\0') {
        row->taken_by = take->run;
        row->taken_at_ms = decision->published_ms;
        lw_row_put(decision, row_name(decision->arena, row->order->number), row);
        audit_order(decision, row, "order_taken");
    }
    return REFUSAL_NONE;
}

lw_verdict boss_finish_order(struct lw_decision *decision)
{
    const char *name = row_name(decision->arena, LW_COMMAND(decision, FinishBossOrder)->number);
    EncounterOrderRow *row = LW_ROW(decision, EncounterOrderRow, name);
    if (row == NULL)
        return REFUSAL_NONE;
    char **entry = entry_of_sender(decision, row);
    if (entry == NULL)
        return lw_refuse(decision, REFUSAL_NOT_HOST, "This order is for %s.", row->server_id);
    if (row->n_other_servers == 0) {
        lw_row_delete(decision, name);
    } else {
        *entry = row->other_servers[--row->n_other_servers];
        lw_row_put(decision, name, row);
    }
    audit_order(decision, row, "order_finished");
    return REFUSAL_NONE;
}

static void open_case(struct lw_decision *decision, const EncounterOrderRow *row)
{
    struct lw_arena *arena = decision->arena;
    bool taken = row->taken_by[0] != '\0';
    OpenCase *open = LW_NEW(arena, OpenCase);
    open->case_id = LW_BORROW(lw_reference(decision));
    open->worker = decision->audit->worker;
    open->cause = LW_NEW(arena, Refusal);
    open->cause->code = taken ? "ORDER_NOT_FINISHED" : "ORDER_NOT_TAKEN";
    open->cause->message = lw_text_format(
        arena, "%s %s", row->server_id,
        taken ? "took these console commands, and never confirmed that they ran. Check its log."
              : "never came back for these console commands. They have not run.");
    for (size_t i = 0; i < row->order->n_console_commands; i++)
        LW_APPEND(arena, open->goods, open->n_goods,
                  lw_good_console_command(arena, row->order->console_commands[i]));
    lw_send(decision, &lw_mailbox_contract, decision->subject, open);
    lw_audit_case(decision, open->case_id);
}

lw_verdict boss_order_due(struct lw_decision *decision)
{
    const struct boss_config *config = decision->config;
    const EncounterOrderRow *row = LW_ROW(decision, EncounterOrderRow, decision->row);
    int64_t ends_at_ms = row->taken_by[0] != '\0' ? row->taken_at_ms + FINISH_WAIT_MS
                                                  : row->made_at_ms + config->unloaded_kept_ms;
    if (decision->now_ms >= ends_at_ms) {
        lw_row_delete(decision, decision->row);
        audit_order(decision, row, "order_given_up");
        if (row->order->n_console_commands > 0)
            open_case(decision, row);
        return REFUSAL_NONE;
    }
    remind(decision, row);
    int64_t wait_ms =
        LW_MAX(REMINDER_MIN_MS, LW_MIN((decision->now_ms - row->made_at_ms) / 2, REMINDER_MAX_MS));
    lw_row_wake_at(decision, decision->row, LW_MIN(decision->published_ms + wait_ms, ends_at_ms));
    return REFUSAL_NONE;
}
