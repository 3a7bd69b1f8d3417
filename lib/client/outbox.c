/* The game's commands: accepting them, and sending each entry until it is answered. */
#include <inttypes.h>

#include "base/checked.h"
#include "base/topic.h"
#include "client/state.h"
#include "decision/input.h"
#include "decision/wire.h"
#include "game/order.h"
#include "game/stake.h"

enum {
    RETRY_FIRST_MS = 3000,
    RETRY_MAX_MS = 30000,
};

static const char *header_fault(const struct lw_client_command *command)
{
    if (command->body == NULL || lw_grant_contract(command->body) == NULL ||
        (command->worker != NULL &&
         (command->stake != NULL ||
          lw_message_body_field(command->worker->command,
                                ((const ProtobufCMessage *)command->body)->descriptor) == NULL)))
        return "The body is not a command of any worker.";
    if (command->subject == NULL || (!lw_subject_is_well_formed(command->subject) &&
                                     lw_topic_named_partition(lw_text_bytes(command->subject)) < 0))
        return "The subject must be 1 to 100 letters, digits and \"-_.:\".";
    if (command->actor != NULL && !lw_text_is_label(command->actor, LW_HEADER_TEXT_MAX_BYTES))
        return "The actor is longer than 200 bytes or has a control character.";
    if (command->silent && command->kind != LW_CLIENT_EVENT)
        return "Only an event can be silent.";
    if (command->request_id == NULL)
        return NULL;
    if (command->kind == LW_CLIENT_EVENT)
        return "An event has no request id.";
    if (*command->request_id == '\0' ||
        !lw_text_is_label(command->request_id, LW_CLIENT_REQUEST_ID_MAX_BYTES))
        return "A request id is 1 to 160 bytes, with no control character.";
    return NULL;
}

static const char *stake_fault(const struct lw_client *client, struct lw_arena *arena,
                               const struct lw_client_command *command)
{
    if (command->kind != LW_CLIENT_REQUEST)
        return "Only a request can have a stake.";
    /* A repeat of that id would get the first result, and its stake would never come back. */
    if (command->request_id != NULL)
        return "A request with a stake cannot choose its id.";
    if (lw_presence_in(client, command->subject, "") == NULL)
        return "The subject of a request with a stake must be a player who has joined.";
    if (!lw_client_is_ready(client, command->subject))
        return "The player came with no evidence, and has not been saved yet.";
    return lw_mailbox_custody.check(arena, command->subject, command->stake);
}

/* What a worker would make a dead letter of, or could not put in a case. */
static const char *wire_fault(struct lw_arena *arena, struct lw_packed packed)
{
    if (packed.bytes.size > LW_CLIENT_COMMAND_MAX_BYTES)
        return "The command is larger than 250 KiB.";
    struct lw_wire_check check = lw_wire_check(arena, packed.worker->command, packed.bytes);
    if (check.header_fault != NULL)
        return check.header_fault;
    return check.stake_fault != NULL ? check.stake_fault : check.body_fault;
}

/* Sets *series_number if the command gets an id that the client will acknowledge. */
static Header *header_of(struct lw_client *client, struct lw_arena *arena,
                         const struct lw_client_command *command, uint64_t *series_number)
{
    Header *header = lw_client_header(client, arena, command->subject);
    if (command->actor != NULL)
        header->actor = LW_BORROW(command->actor);
    if (command->silent)
        header->reply_to = "";
    if (command->kind == LW_CLIENT_EVENT)
        return header;
    header->issued_at_ms = client->options.clock.now_ms(client->options.clock.context);
    header->request_id = LW_BORROW(command->request_id);
    header->keep_receipt = command->request_id != NULL;
    if (command->request_id != NULL)
        header->echo = lw_order_hash(lw_message_pack(arena, command->body));
    if (header->request_id == NULL && command->kind == LW_CLIENT_REQUEST)
        *series_number = lw_acks_number(client, arena, header);
    else if (header->request_id == NULL)
        header->request_id = lw_client_new_id(client, arena);
    return header;
}

static struct lw_packed case_for_stake(const struct lw_client *client, struct lw_arena *arena,
                                       const struct lw_stay *stay, Header header,
                                       const struct lw_client_command *command)
{
    struct lw_packed bare = lw_client_pack(arena, &header, NULL, command->body);
    OpenCase *open = LW_NEW(arena, OpenCase);
    open->cause = LW_NEW(arena, Refusal);
    open->cause->code = LW_CASE_STAKE_SAVE_UNKNOWN;
    open->cause->message = "The server may have taken this stake, and never sent it. If the "
                           "player's last save lacks it, it is owed.";
    open->goods = lw_goods_of_stake(arena, command->stake, &open->n_goods);
    open->worker = LW_BORROW(bare.worker->name);
    open->request_id = header.request_id;
    UnsentStake *unsent = open->unsent = LW_NEW(arena, UnsentStake);
    if (bare.bytes.size <= LW_BYTES_MAX_BYTES)
        unsent->request = lw_message_field(bare.bytes);
    unsent->visit = lw_stay_visit(arena, stay);
    unsent->outside_save =
        lw_save_outside(client, arena, open->goods, open->n_goods, &unsent->n_outside_save);
    return lw_client_pack(arena, &header, NULL, open);
}

/* The first line that a command gives, or NULL if it is no grant. */
static const char *first_line(struct lw_arena *arena, const ProtobufCMessage *body)
{
    struct lw_lines lines = body != NULL ? lw_grant_lines(arena, body) : (struct lw_lines){0};
    return lines.count > 0 ? lines.items[0].what : NULL;
}

/*
 * Results are matched by request id, so a further line of an order that waits for an answer gets an
 * id of its own. Returns false if the command repeats one that waits.
 */
static bool make_id_unique(struct lw_client *client, struct lw_arena *arena, const char *lane,
                           Header *header, const ProtobufCMessage *body)
{
    const struct lw_client_entry *waiting = lw_entry_find(client, lane, header->request_id);
    if (waiting == NULL)
        return true;
    const void *sent =
        lw_message_unpack(arena, waiting->command.worker->command, waiting->command.bytes);
    const char *line = first_line(arena, body);
    const char *other = sent != NULL ? first_line(arena, lw_message_body(sent)) : NULL;
    if (line == NULL || other == NULL || lw_text_equal(line, other))
        return false;
    header->order_id = header->request_id;
    header->request_id = lw_text_format(arena, "%s#%016" PRIx64, header->order_id,
                                        lw_order_hash(lw_text_bytes(line)));
    return lw_entry_find(client, lane, header->request_id) == NULL;
}

static struct lw_client_entry *refuse(struct lw_error *error, const char *fault)
{
    lw_error_set(error, "%s", fault);
    return NULL;
}

static struct lw_client_entry *admit(struct lw_client *client, struct lw_arena *arena,
                                     const struct lw_client_command *command,
                                     struct lw_error *error)
{
    const Stake *stake = command->stake;
    if (stake != NULL && protobuf_c_message_get_packed_size(&stake->base) == 0)
        stake = NULL;
    const char *fault = header_fault(command);
    if (fault != NULL || (stake != NULL && (fault = stake_fault(client, arena, command)) != NULL))
        return refuse(error, fault);
    if (client->entry_count >= LW_CLIENT_OPEN_MAX ||
        client->entry_bytes >= LW_CLIENT_OPEN_MAX_BYTES)
        return refuse(error, "Too many commands wait for an answer. Is the cluster running?");

    uint64_t series_number = 0;
    Header *header = header_of(client, arena, command, &series_number);
    const struct lw_contract *worker =
        command->worker != NULL ? command->worker : lw_grant_contract(command->body);
    const char *lane = lw_lane_of_request(arena, worker, command->subject);
    if (command->request_id != NULL && !make_id_unique(client, arena, lane, header, command->body))
        return refuse(error, "A request with this id still waits for its answer.");
    struct lw_packed packed = {worker,
                               lw_command_pack(arena, worker, header, stake, command->body)};
    if ((fault = wire_fault(arena, packed)) != NULL)
        return refuse(error, fault);

    const struct lw_stay *stay =
        stake != NULL ? &lw_presence_in(client, command->subject, "")->stay : NULL;
    struct lw_client_entry *entry = lw_entry_add(
        client, lane, header, command->kind,
        stake != NULL ? case_for_stake(client, arena, stay, *header, command) : packed);
    entry->unordered = command->unordered;
    entry->series_number = series_number;
    entry->series_worker = worker;
    entry->tag = command->tag;
    if (stake == NULL)
        return entry;
    /* An economy plugin takes money at once, whether or not the player is ever saved. */
    if (stake->money != 0 && !lw_journal_write(client, error)) {
        lw_entry_finish(client, entry);
        return NULL;
    }
    entry->visit_id = lw_strdup(stay->id);
    entry->needs_proof = stay->save_id != 0;
    lw_save_await(client, entry, packed);
    return entry;
}

const char *lw_client_send(struct lw_client *client, const struct lw_client_command *command,
                           struct lw_error *error)
{
    const struct lw_client_entry *entry = admit(client, &client->admitting, command, error);
    lw_arena_reset(&client->admitting);
    return entry != NULL ? entry->request_id : NULL;
}

void lw_retry_later(const struct lw_client *client, struct lw_retry *retry)
{
    retry->wait_ms =
        retry->wait_ms == 0 ? RETRY_FIRST_MS : LW_MIN(retry->wait_ms * 2, RETRY_MAX_MS);
    retry->due_ms = client->elapsed_ms + retry->wait_ms;
}

/* However long the server was down, a case must not be refused as too old. */
static struct lw_bytes issued_now(struct lw_client *client, struct lw_bytes bytes)
{
    MailboxCommand *command = LW_UNPACK(&client->scratch, MailboxCommand, bytes);
    LW_ASSERT(command != NULL);
    command->header->issued_at_ms = client->wall_ms;
    return lw_message_pack(&client->scratch, command);
}

/* Only a query's first try is a fast read, because the answer to one can be lost. */
static bool is_fast_read(const struct lw_client *client, const struct lw_client_entry *entry)
{
    const struct lw_client_transport *transport = &client->options.transport;
    return entry->kind == LW_CLIENT_QUERY && entry->retry.wait_ms == 0 &&
           transport->reads_answers != NULL &&
           transport->reads_answers(transport->context, entry->command.worker);
}

static struct lw_bytes as_fast_read(struct lw_client *client, struct lw_packed query)
{
    CommandEnvelope *command =
        lw_message_unpack(&client->scratch, query.worker->command, query.bytes);
    LW_ASSERT(command != NULL);
    command->header->fast_read = true;
    return lw_message_pack(&client->scratch, command);
}

static bool is_due(const struct lw_client *client, const struct lw_client_entry *entry)
{
    return entry->stage == LW_ENTRY_READY && entry->retry.due_ms <= client->elapsed_ms &&
           (entry->unordered || TAILQ_FIRST(&entry->lane->entries) == entry);
}

void lw_outbox_send_due(struct lw_client *client)
{
    const struct lw_client_transport *transport = &client->options.transport;
    for (struct lw_client_entry *entry = TAILQ_FIRST(&client->entries), *next; entry != NULL;
         entry = next) {
        next = TAILQ_NEXT(entry, in_client);
        if (!is_due(client, entry))
            continue;
        LW_ASSERT(!entry->unwritten);
        struct lw_bytes bytes = is_fast_read(client, entry) ? as_fast_read(client, entry->command)
                                                            : entry->command.bytes;
        if (!transport->send(transport->context, entry->command.worker, entry->subject,
                             entry->is_case ? issued_now(client, bytes) : bytes))
            return;
        if (entry->kind == LW_CLIENT_EVENT)
            lw_entry_finish(client, entry);
        else
            lw_retry_later(client, &entry->retry);
    }
}
