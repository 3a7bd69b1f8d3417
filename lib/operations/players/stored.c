/* A player's own rows are in one partition. Rows that mention the player may be in any. */
#include "operations/players/stored.h"

#include "decision/admin.h"
#include "game/contracts.h"
#include "game/desk.h"
#include "game/name.h"
#include "operations/player.h"
#include "operations/players/staff_actions.h"
#include "operations/state/scan.h"
#include "operations/workers.h"
#include "proto/mailbox.h"

#define ACTION_PREFIX LW_DESK_SUBJECT "/action/"
#define NAME_PREFIX "name:"
#define ORDER_PREFIX "order:"
#define RECEIPT_PREFIX "$receipt/"

struct reading {
    struct lw_call *call;
    struct lw_stored *stored;
    const struct lw_worker *worker;
    const char *name; /* The subject of the player's name, or NULL. */
};

static bool is_of(const char *key, const char *subject)
{
    return subject != NULL && lw_text_starts_with(key, subject) && key[strlen(subject)] == '/';
}

static void add(struct reading *reading, const struct scan_row *row, struct lw_stored_row found)
{
    struct lw_arena *arena = reading->call->arena;
    found.worker = reading->worker->contract->name;
    found.subject = lw_text_copy(arena, row->subject);
    found.name = lw_text_copy(arena, row->name);
    LW_APPEND(arena, reading->stored->rows, reading->stored->row_count, found);
}

/* In the call's arena. */
static struct lw_stored_row value_of(const struct reading *reading, const struct scan_row *row)
{
    struct lw_arena *arena = reading->call->arena;
    struct lw_bytes bytes = lw_message_bytes(row->row->value);
    const Head *head = scan_head(row);
    if (head != NULL)
        return (struct lw_stored_row){.value = lw_message_clone(arena, head)};
    const struct lw_row_kind *kind = lw_worker_row_kind(reading->worker, row->name);
    if (kind != NULL)
        return (struct lw_stored_row){.value = lw_message_unpack(arena, kind->type, bytes)};
    const Receipt *receipt = row->name[0] == '$' ? LW_UNPACK(row->arena, Receipt, bytes) : NULL;
    if (receipt == NULL)
        return (struct lw_stored_row){.value = lw_message_clone(arena, row->row)};
    const ProtobufCMessageDescriptor *type = reading->worker->contract->result;
    struct lw_stored_row found = {
        .value = lw_message_unpack(arena, type, lw_message_bytes(receipt->result))};
    for (size_t i = 0; i < receipt->n_further; i++)
        LW_APPEND(arena, found.further, found.further_count,
                  lw_message_unpack(arena, type, lw_message_bytes(receipt->further[i]->result)));
    return found;
}

static bool mentions(const struct scan_row *row, const char *player)
{
    return player != NULL &&
           memmem(row->stored.data, row->stored.size, player, strlen(player)) != NULL;
}

static void visit_mention(struct reading *reading, const struct scan_row *row)
{
    struct lw_stored *stored = reading->stored;
    struct lw_arena *arena = reading->call->arena;
    if (!mentions(row, stored->player))
        return;
    size_t count = stored->mentioning_count;
    if (count == 0 || stored->mentioning[count - 1].worker != reading->worker ||
        !lw_text_equal(stored->mentioning[count - 1].subject, row->subject))
        LW_APPEND(arena, stored->mentioning, stored->mentioning_count,
                  {reading->worker, lw_text_copy(arena, row->subject)});
    struct lw_stored_row found = value_of(reading, row);
    if (found.value != NULL &&
        (found.value = reading->worker->mentions->part_about(found.value, stored->player)) != NULL)
        add(reading, row, found);
}

static bool wants(void *context, const char *key)
{
    const struct reading *reading = context;
    const struct lw_stored *stored = reading->stored;
    if (is_of(key, stored->player) || is_of(key, stored->name))
        return true;
    if (reading->worker->contract == &lw_mailbox_contract && lw_text_starts_with(key, ORDER_PREFIX))
        return lw_text_ends_with(key, "/order");
    if (reading->worker->contract == &lw_mailbox_contract &&
        lw_text_starts_with(key, ACTION_PREFIX))
        return true;
    if (stored->player == NULL)
        return false;
    if (reading->worker->mentions != NULL)
        return reading->worker->mentions->may_mention(key, stored->player);
    return lw_text_starts_with(key, NAME_PREFIX);
}

/* Two players may have the same name in different letter cases, and then share its row. */
static void visit_owner(struct reading *reading, const struct scan_row *row)
{
    struct lw_arena *arena = reading->call->arena;
    struct lw_names *names = &reading->stored->names;
    NameOwner *latest = LW_UNPACK(arena, NameOwner, lw_message_bytes(row->row->value));
    if (latest == NULL)
        return;
    if (latest->n_others == 0)
        LW_APPEND(arena, names->items, names->count, lw_text_copy(arena, row->subject));
    const void *own = latest;
    for (size_t i = 0; i < latest->n_others; i++)
        if (lw_text_equal(latest->others[i]->player, reading->stored->player))
            own = latest->others[i];
    latest->n_others = 0;
    add(reading, row, (struct lw_stored_row){.value = own});
}

static void visit_name(struct reading *reading, const struct scan_row *row)
{
    struct lw_stored *stored = reading->stored;
    struct lw_arena *arena = reading->call->arena;
    if (lw_text_equal(row->name, "owner")) {
        visit_owner(reading, row);
        return;
    }
    if (lw_text_starts_with(row->name, RECEIPT_PREFIX))
        LW_APPEND(arena, stored->orders, stored->order_count,
                  {lw_text_copy(arena, row->subject),
                   lw_text_copy(arena, row->name + strlen(RECEIPT_PREFIX))});
    add(reading, row, value_of(reading, row));
}

/* An order that waited for a name does not have the UUID. Other players' parts are left out. */
static void visit_order(struct reading *reading, const struct scan_row *row)
{
    struct lw_arena *arena = reading->call->arena;
    OrderRecord *record = LW_UNPACK(row->arena, OrderRecord, lw_message_bytes(row->row->value));
    size_t kept = 0;
    for (size_t i = 0; record != NULL && i < record->n_parts; i++) {
        OrderPart *part = record->parts[i];
        const char *own = part->player[0] != '\0' ? reading->stored->player : reading->name;
        const char *its =
            part->player[0] != '\0' ? part->player : lw_name_subject(row->arena, part->name);
        if (own != NULL && its != NULL && lw_text_equal(own, its))
            record->parts[kept++] = part;
    }
    if (kept == 0)
        return;
    record->n_parts = kept;
    add(reading, row, (struct lw_stored_row){.value = lw_message_clone(arena, record)});
    struct lw_names *placed = &reading->stored->placed_orders;
    LW_APPEND(arena, placed->items, placed->count, lw_text_copy(arena, row->subject));
}

static void visit_action(struct reading *reading, const struct scan_row *row)
{
    struct lw_stored *stored = reading->stored;
    const StaffAction *action = value_of(reading, row).value;
    if (action != NULL)
        LW_APPEND(reading->call->arena, stored->actions, stored->action_count, action);
}

/* This follows the scan, which finds the player's names. */
static void add_actions(struct lw_arena *arena, struct lw_stored *stored)
{
    for (size_t i = 0; i < stored->action_count; i++)
        if (lw_action_is_about(arena, stored, stored->actions[i]))
            LW_APPEND(arena, stored->rows, stored->row_count,
                      {lw_mailbox_contract.name, LW_DESK_SUBJECT,
                       lw_text_format(arena, "action/%s", stored->actions[i]->id),
                       .value = stored->actions[i]});
}

static bool visit(void *context, const struct scan_row *row)
{
    struct reading *reading = context;
    struct lw_stored *stored = reading->stored;
    bool is_own = is_of(row->key, stored->player) || is_of(row->key, stored->name);
    if (is_own && lw_text_starts_with(row->name, LW_ERASED_MARK_PREFIX))
        stored->mark_count++;
    else if (is_own)
        add(reading, row, value_of(reading, row));
    else if (reading->worker->mentions != NULL)
        visit_mention(reading, row);
    else if (lw_text_starts_with(row->key, ACTION_PREFIX))
        visit_action(reading, row);
    else if (lw_text_starts_with(row->key, ORDER_PREFIX))
        visit_order(reading, row);
    else if (lw_text_starts_with(row->name, "grant/"))
        lw_map_put(reading->call->arena, &stored->awaited, row->subject, stored);
    else if (mentions(row, stored->player))
        visit_name(reading, row);
    return true;
}

/* It may fail, since an export by UUID needs no running worker. */
static const char *current_name(struct lw_call *call, const char *player)
{
    const MailboxPage *page = lw_peek(call, player, LW_NEW(call->arena, ListMailbox));
    return page != NULL ? lw_name_subject(call->arena, page->name) : NULL;
}

bool lw_player_stored(struct lw_call *call, const char *player, struct lw_stored *stored)
{
    *stored = (struct lw_stored){0};
    if (!lw_player_parse(call, player, &stored->player, &stored->name) ||
        !lw_workers_present(call, &stored->workers) ||
        !lw_player_find_if_known(call, player, &stored->player))
        return false;
    const char *name = stored->name != NULL ? stored->name : current_name(call, stored->player);
    if (stored->player != NULL)
        stored->name = NULL;
    for (size_t i = 0; i < stored->workers.count; i++) {
        struct reading reading = {call, stored,
                                  lw_session_worker(call->session, stored->workers.items[i]), name};
        bool keeps_names = reading.worker->contract == &lw_mailbox_contract;
        bool anywhere = keeps_names || reading.worker->mentions != NULL;
        struct scan scan = {stored->workers.items[i], anywhere ? NULL : stored->player, wants,
                            visit, &reading};
        if ((stored->player != NULL || keeps_names) && !scan_rows(call, &scan))
            return false;
    }
    add_actions(call->arena, stored);
    return stored->player != NULL || stored->row_count > 0 ||
           lw_fail(call, LW_FAIL_NOT_FOUND,
                   "No player has joined as '%s'. Check the spelling, or give the UUID.", player);
}
