/* Commands on their way from a play to a client, and results on their way back. */
#include "tools/simulate/state.h"

struct pending {
    struct sim_part *part;
    struct sim_player *player;
    sim_then *then;
    void *context;
};

static Stake *stake_of(struct sim_world *world, const struct sim_stake *wanted)
{
    if (wanted == NULL)
        return NULL;
    Stake *stake = LW_NEW(&world->scratch, Stake);
    stake->xp_points = wanted->xp_points;
    stake->money = wanted->money;
    stake->items = (Item **)wanted->items;
    while (stake->n_items < LW_STAKE_MAX_ITEMS && wanted->items[stake->n_items] != NULL)
        stake->n_items++;
    return stake;
}

static struct sim_server *server_of(struct sim_world *world, const struct sim_request *request)
{
    if (request->server != NULL)
        return request->server;
    return request->player != NULL ? request->player->server : sim_console(world);
}

static struct lw_client_command command_of(struct sim_world *world,
                                           const struct sim_request *request)
{
    const struct sim_player *player = request->player;
    struct lw_client_command command = {
        .kind = request->kind == SIM_REQUEST ? LW_CLIENT_REQUEST
                : request->kind == SIM_QUERY ? LW_CLIENT_QUERY
                                             : LW_CLIENT_EVENT,
        .subject = request->subject,
        .body = request->body,
        .worker = request->worker,
        .stake = stake_of(world, request->stake),
        .actor = player != NULL ? player->name : "simulate",
        .request_id = request->request_id,
        .unordered = request->unordered,
        .silent = request->kind == SIM_SILENT_EVENT,
    };
    if (command.subject == NULL)
        command.subject = player != NULL ? player->id : world->people[0].player.id;
    if (command.kind != LW_CLIENT_EVENT) {
        struct pending pending = {world->current, request->player, request->then, request->context};
        command.tag = lw_arena_copy(&world->arena, &pending, sizeof pending);
    }
    return command;
}

/* NULL if the client refused it. */
static const char *send_through(struct sim_server *server, const struct lw_client_command *command)
{
    struct lw_error error;
    bool has_room = lw_client_unsettled(server->client) < LW_CLIENT_OPEN_MAX;
    const char *id = has_room ? lw_client_send(server->client, command, &error) : NULL;
    /* A stake of money is also refused while the journal cannot be written, which is no fault. */
    if (id == NULL && has_room && (command->stake == NULL || command->stake->money == 0))
        sim_problem(server->world, "The client refused a %s: %s",
                    ((const ProtobufCMessage *)command->body)->descriptor->short_name, error.text);
    return id;
}

bool sim_send(struct sim_world *world, const struct sim_request *request)
{
    struct sim_server *server = server_of(world, request);
    if (server == NULL || server->client == NULL)
        return false;
    struct lw_client_command command = command_of(world, request);
    size_t count;
    Good **staked = lw_goods_of_stake(&world->scratch, command.stake, &count);
    struct sim_person *person = sim_person_of(request->player);
    if (count > 0 && (person == NULL || person->player.server != server ||
                      !lw_client_is_ready(server->client, person->player.id)))
        return false;

    bool has_stake = sim_inventory_move(world, person, staked, count, -1);
    const char *id = has_stake ? send_through(server, &command) : NULL;
    if (id == NULL) {
        sim_inventory_move(world, person, staked, count, 1);
        return false;
    }
    sim_trace(world, "%s sends %s about %s %s", server->id,
              ((const ProtobufCMessage *)command.body)->descriptor->short_name, command.subject,
              id);
    if (count > 0) {
        struct sim_change *change = sim_note_change(world, person, id);
        change->player = person->player.id;
        change->request_id = lw_text_copy(&world->arena, id);
        LW_APPEND(&world->arena, server->stakes, server->stake_count, change);
    }
    world->progress.commands++;
    if (world->current != NULL)
        world->current->tally->commands++;
    return true;
}

static struct sim_part *part_for(struct sim_world *world, const struct lw_contract *worker)
{
    for (size_t i = 0; i < world->part_count && world->plays_started; i++)
        if (world->parts[i].play->worker == worker)
            return &world->parts[i];
    return NULL;
}

static void count_answer(struct sim_world *world, struct sim_part *part, const ResultHeader *header)
{
    world->progress.answers += *header->request_id != '\0';
    if (header->refusal == NULL)
        return;
    if (header->dead_lettered)
        sim_problem(world, "A %s about %s became a dead letter: %s", header->command,
                    header->subject, header->refusal->message);
    if (part == NULL)
        return;
    world->progress.refusals++;
    int64_t *count = sim_entry(world, &part->tally->refusals, header->refusal->code, sizeof *count);
    ++*count;
}

void sim_take_result(struct sim_server *server, const struct lw_client_result *result)
{
    struct sim_world *world = server->world;
    const ResultHeader *header = result->header;
    struct pending pending = {0};
    if (result->tag != NULL) {
        pending = *(const struct pending *)result->tag;
    } else if (*header->request_id == '\0' &&
               (pending.part = part_for(world, result->worker)) != NULL) {
        pending.player = sim_player_with_id(world, header->subject);
        pending.then = pending.part->play->on_notice;
    }
    sim_books_answered(world, result->worker->name, header);
    count_answer(world, pending.part, header);
    if (pending.then == NULL)
        return;

    struct sim_answer answer = {
        .server = server,
        .player = pending.player,
        .header = header,
        .refusal = header->refusal != NULL ? header->refusal->code : "",
        .envelope = result->envelope,
        .context = pending.context,
    };
    world->current = pending.part;
    pending.then(world, pending.part != NULL ? pending.part->state : NULL, &answer);
    world->current = NULL;
}
