/* Clients' transports over a testbed. */
#include "tests/unit/client/bridge.h"

#include "base/text.h"
#include "game/contracts.h"

void bridge_open(struct bridge *bridge)
{
    *bridge = (struct bridge){.bed = testbed_open()};
}

void bridge_start(struct bridge *bridge, const struct lw_worker *worker)
{
    testbed_start(bridge->bed, worker);
    LW_APPEND(&bridge->bed->arena, bridge->workers, bridge->worker_count, worker);
}

static void keep_outputs(struct bridge *bridge)
{
    struct lw_arena *arena = &bridge->bed->arena;
    const struct outputs *last = &bridge->bed->last;
    for (size_t i = 0; i < last->result_count; i++) {
        const ProtobufCMessage *envelope = last->results[i].envelope;
        const struct lw_contract *const *worker = lw_contracts;
        while ((*worker)->result != envelope->descriptor)
            worker++;
        LW_APPEND(arena, bridge->results, bridge->result_count,
                  {*worker, lw_text_bytes(last->results[i].server),
                   lw_message_pack(arena, envelope), 0, (int64_t)bridge->result_count});
    }
    for (size_t i = 0; i < last->event_count; i++)
        LW_APPEND(arena, bridge->events, bridge->event_count, last->events[i]);
}

struct answer bridge_ask(struct bridge *bridge, struct ask ask)
{
    struct answer answer = testbed_ask(bridge->bed, ask);
    keep_outputs(bridge);
    return answer;
}

void bridge_advance(struct bridge *bridge, int64_t ms)
{
    testbed_advance(bridge->bed, ms);
    keep_outputs(bridge);
}

static bool start(void *context, const char *server_id, struct lw_client_position *position,
                  struct lw_error *error)
{
    (void)server_id, (void)error;
    struct port *port = context;
    port->log_end_at_start = port->bridge->result_count;
    port->next = position->offset >= 0 ? (size_t)position->offset : port->log_end_at_start;
    *position = (struct lw_client_position){0, (int64_t)port->next};
    return true;
}

static bool send_command(void *context, const struct lw_contract *worker, const char *subject,
                         struct lw_bytes command)
{
    struct port *port = context;
    if (port->is_full)
        return false;
    port->sent++;
    if (port->divert != NULL && !port->loses_commands) {
        port->divert(worker, command);
        return true;
    }
    for (size_t i = 0; i < port->bridge->worker_count && !port->loses_commands; i++) {
        if (port->bridge->workers[i]->contract != worker)
            continue;
        testbed_raw(port->bridge->bed, port->bridge->workers[i], subject, command);
        keep_outputs(port->bridge);
    }
    return true;
}

static bool receive(void *context, struct lw_client_record *record)
{
    struct port *port = context;
    while (!port->is_deaf && port->next < port->bridge->result_count) {
        *record = port->bridge->results[port->next++];
        if (record->worker == &lw_mailbox_contract || port->next > port->log_end_at_start)
            return true;
    }
    return false;
}

struct lw_client_transport port_transport(struct port *port)
{
    return (struct lw_client_transport){port, start, send_command, receive, NULL};
}
