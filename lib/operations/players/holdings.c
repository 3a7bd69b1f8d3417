/* A player's own rows are in one partition. Names and encounters may be in any. */
#include "operations/players/holdings.h"

#include "decision/admin.h"
#include "operations/admin/admin.h"
#include "operations/admin/scan.h"
#include "operations/support/desk.h"
#include "proto/boss_state.h"

#define NAME_PREFIX "name:"
#define RECEIPT_PREFIX "$receipt/"

struct reading {
    struct cli_call *call;
    struct holdings *holdings;
    const struct lw_worker *worker;
    json_t *rows;
};

static bool is_of(const char *key, const char *subject)
{
    return subject != NULL && lw_text_starts_with(key, subject) && key[strlen(subject)] == '/';
}

static void note_subject(struct reading *reading, struct cli_values *list, const char *subject)
{
    struct lw_arena *arena = reading->call->arena;
    if (list->count == 0 || !lw_text_equal(list->items[list->count - 1], subject))
        LW_APPEND(arena, list->items, list->count, lw_text_copy(arena, subject));
}

/* Takes the reference. */
static void add(struct reading *reading, const struct scan_row *row, json_t *value)
{
    reading->holdings->row_count++;
    json_array_append_new(reading->rows,
                          json_pack("{s:o, s:o, s:o}", "subject", lw_json_string(row->subject),
                                    "row", lw_json_string(row->name), "value", value));
}

static json_t *json_of(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                       ProtobufCBinaryData bytes)
{
    const void *message = lw_message_unpack(arena, type, lw_message_bytes(bytes));
    return message != NULL ? lw_json_from_message(message, LW_JSON_PROTO_NAMES) : json_null();
}

static json_t *value_of(const struct lw_worker *worker, const struct scan_row *row)
{
    const Head *head = scan_head(row);
    if (head != NULL)
        return lw_json_from_message(head, LW_JSON_PROTO_NAMES);
    const struct lw_row_kind *kind = lw_worker_row_kind(worker, row->name);
    if (kind != NULL)
        return json_of(row->arena, kind->type, row->row->value);
    const Receipt *receipt = row->name[0] == '$'
                                 ? LW_UNPACK(row->arena, Receipt, lw_message_bytes(row->row->value))
                                 : NULL;
    if (receipt == NULL)
        return lw_json_from_message(row->row, LW_JSON_PROTO_NAMES);
    json_t *first = json_of(row->arena, worker->contract->result, receipt->result);
    if (receipt->n_further > 0)
        json_object_set_new(first, "further", json_array());
    for (size_t i = 0; i < receipt->n_further; i++)
        json_array_append_new(
            json_object_get(first, "further"),
            json_of(row->arena, worker->contract->result, receipt->further[i]->result));
    return first;
}

static bool mentions(const struct scan_row *row, const char *player)
{
    return player != NULL &&
           memmem(row->stored.data, row->stored.size, player, strlen(player)) != NULL;
}

/* An encounter's own row is about other players too, so only this one's place is shown. */
static void visit_encounter(struct reading *reading, const struct scan_row *row)
{
    const char *player = reading->holdings->player;
    if (!mentions(row, player))
        return;
    note_subject(reading, &reading->holdings->encounters, row->subject);
    if (!lw_text_equal(row->name, "encounter")) {
        add(reading, row, value_of(reading->worker, row));
        return;
    }
    const EncounterRow *encounter =
        LW_UNPACK(row->arena, EncounterRow, lw_message_bytes(row->row->value));
    const EncounterStatus *status = encounter != NULL ? encounter->status : NULL;
    for (size_t i = 0; status != NULL && i < status->n_top_damagers; i++)
        if (lw_text_equal(status->top_damagers[i]->player, player))
            add(reading, row, desk_json(status->top_damagers[i]));
}

static bool wants(void *context, const char *key)
{
    const struct reading *reading = context;
    const struct holdings *holdings = reading->holdings;
    if (is_of(key, holdings->player) || is_of(key, holdings->name))
        return true;
    if (holdings->player == NULL)
        return false;
    if (lw_text_equal(reading->worker->contract->name, "boss"))
        return lw_text_ends_with(key, holdings->player) || lw_text_ends_with(key, "/encounter") ||
               lw_text_ends_with(key, "/switch");
    return lw_text_starts_with(key, NAME_PREFIX);
}

/* A name may be another player's too, in another letter case, and then it is not this one's alone.
 */
static void visit_owner(struct reading *reading, const struct scan_row *row)
{
    NameOwner *latest = LW_UNPACK(row->arena, NameOwner, lw_message_bytes(row->row->value));
    if (latest == NULL)
        return;
    if (latest->n_others == 0)
        note_subject(reading, &reading->holdings->names, row->subject);
    const void *own = latest;
    for (size_t i = 0; i < latest->n_others; i++)
        if (lw_text_equal(latest->others[i]->player, reading->holdings->player))
            own = latest->others[i];
    latest->n_others = 0;
    add(reading, row, lw_json_from_message(own, LW_JSON_PROTO_NAMES));
}

static void visit_name(struct reading *reading, const struct scan_row *row)
{
    struct holdings *holdings = reading->holdings;
    struct lw_arena *arena = reading->call->arena;
    if (lw_text_equal(row->name, "owner")) {
        visit_owner(reading, row);
        return;
    }
    if (lw_text_starts_with(row->name, RECEIPT_PREFIX))
        LW_APPEND(arena, holdings->orders, holdings->order_count,
                  {lw_text_copy(arena, row->subject),
                   lw_text_copy(arena, row->name + strlen(RECEIPT_PREFIX))});
    add(reading, row, value_of(reading->worker, row));
}

static bool visit(void *context, const struct scan_row *row)
{
    struct reading *reading = context;
    struct holdings *holdings = reading->holdings;
    bool is_own = is_of(row->key, holdings->player) || is_of(row->key, holdings->name);
    if (is_own && lw_text_starts_with(row->name, LW_ERASED_MARK_PREFIX))
        holdings->mark_count++;
    else if (is_own)
        add(reading, row, value_of(reading->worker, row));
    else if (lw_text_equal(reading->worker->contract->name, "boss"))
        visit_encounter(reading, row);
    else if (lw_text_starts_with(row->name, "grant/"))
        lw_map_put(reading->call->arena, &holdings->awaited, row->subject, holdings);
    else if (mentions(row, holdings->player))
        visit_name(reading, row);
    return true;
}

/* Finds the UUID of a name. Neither need exist. */
static bool identify(struct cli_call *call, struct holdings *holdings)
{
    const char *text = cli_text(call, "PLAYER"), *name;
    if (!cli_player_parse(call, text, &holdings->player, &name))
        return false;
    if (name == NULL)
        return true;
    if (!lw_player_find_if_known(call->op, text, &holdings->player))
        return false;
    if (holdings->player == NULL)
        holdings->name = name;
    return true;
}

bool holdings_read(struct cli_call *call, struct holdings *holdings)
{
    *holdings = (struct holdings){0};
    if (!admin_present_workers(call, &holdings->workers) || !identify(call, holdings))
        return false;
    cli_put(call, "player", holdings->player != NULL ? json_string(holdings->player) : json_null());
    holdings->json = json_object();
    cli_put(call, "workers", holdings->json);
    for (size_t i = 0; i < holdings->workers.count; i++) {
        const char *worker = holdings->workers.items[i];
        struct reading reading = {call, holdings, admin_worker(worker), json_array()};
        json_object_set_new(holdings->json, worker, reading.rows);
        bool anywhere = lw_text_equal(worker, "mailbox") || lw_text_equal(worker, "boss");
        if ((holdings->player != NULL || lw_text_equal(worker, "mailbox")) &&
            !scan_rows(call, &(struct scan){worker, anywhere ? NULL : holdings->player, wants,
                                            visit, &reading}))
            return false;
    }
    cli_put(call, "erased_marks", json_integer((json_int_t)holdings->mark_count));
    return true;
}
