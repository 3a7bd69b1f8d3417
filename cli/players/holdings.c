/* A player's own rows are in one partition. Names and encounters may be in any. */
#include "cli/players/holdings.h"

#include "cli/admin/admin.h"
#include "cli/admin/scan.h"
#include "cli/support/desk.h"
#include "game/name.h"
#include "proto/boss_state.h"

#define NAME_PREFIX "name:"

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
    return receipt != NULL ? json_of(row->arena, worker->contract->result, receipt->result)
                           : lw_json_from_message(row->row, LW_JSON_PROTO_NAMES);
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

static bool visit(void *context, const struct scan_row *row)
{
    struct reading *reading = context;
    struct holdings *holdings = reading->holdings;
    bool is_name = lw_text_starts_with(row->key, NAME_PREFIX) &&
                   lw_text_equal(reading->worker->contract->name, "mailbox");
    if (is_name && lw_text_equal(row->name, "owner") && mentions(row, holdings->player))
        note_subject(reading, &holdings->names, row->subject);
    if (is_of(row->key, holdings->player) || is_of(row->key, holdings->name) ||
        (is_name && mentions(row, holdings->player)))
        add(reading, row, value_of(reading->worker, row));
    else if (lw_text_equal(reading->worker->contract->name, "boss"))
        visit_encounter(reading, row);
    return true;
}

/* Finds the UUID of a name, or the name of a UUID. Neither need exist. */
static bool identify(struct cli_call *call, struct holdings *holdings)
{
    if (!cli_player_parse(call, cli_text(call, "PLAYER"), &holdings->player, &holdings->name))
        return false;
    bool by_name = holdings->name != NULL;
    struct cli_request request = {
        .worker = "mailbox",
        .subject = by_name ? holdings->name : holdings->player,
        .body = by_name ? &LW_NEW(call->arena, LookUpName)->base
                        : &LW_NEW(call->arena, ListMailbox)->base,
    };
    if (!admin_ask_all(call, call->arena, &request, 1))
        return false;
    if (by_name || request.result == NULL) {
        holdings->player =
            request.result != NULL ? ((const NameOwner *)request.result)->player : holdings->player;
        return true;
    }
    /* Somebody else may have joined under that name since. */
    const char *name = lw_name_subject(call->arena, ((const MailboxPage *)request.result)->name);
    request = (struct cli_request){
        .worker = "mailbox", .subject = name, .body = LW_NEW(call->arena, LookUpName)};
    if (name != NULL && !admin_ask_all(call, call->arena, &request, 1))
        return false;
    const NameOwner *owner = request.result;
    holdings->name = owner != NULL && lw_text_equal(owner->player, holdings->player) ? name : NULL;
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
    return true;
}
