/* A game server: the real client, with the world as its game and its clock. */
#include "base/random.h"
#include "tools/simulate/state.h"

enum {
    START_AGAIN_MS = 1000
};

static int64_t now_ms(void *context)
{
    const struct sim_server *server = context;
    const struct sim_host *host = &server->world->options.host;
    return server->world->now_ms +
           (host->skew_ms != NULL ? host->skew_ms(host->context, server->index) : 0);
}

static bool give(void *context, const char *player, const Handover *handover)
{
    struct sim_server *server = context;
    struct sim_world *world = server->world;
    struct sim_person *person = lw_map_get(&world->people_by_id, player);
    if (person == NULL || person->player.server != server) {
        sim_problem(world, "%s was to give %s to a player who is not there.", server->id,
                    handover->delivery_id);
        return false;
    }
    const char *key = sim_handover_key(world, handover->delivery_id, handover->handover);
    sim_trace(world, "%s gives %s", server->id, key);
    sim_inventory_move(world, person, handover->goods, handover->n_goods, 1);
    sim_note_change(world, person, key);
    sim_books_given(world, person, handover->delivery_id);
    return true;
}

static void save_wanted(void *context, const char *player)
{
    struct sim_server *server = context;
    struct sim_person *person = lw_map_get(&server->world->people_by_id, player);
    if (person->host == server)
        person->capture_at_ms = 0;
}

static void on_result(void *context, const struct lw_client_result *result)
{
    sim_take_result(context, result);
}

static void store_evidence(void *context, const char *player, struct lw_bytes evidence)
{
    struct sim_server *server = context;
    struct sim_person *person = lw_map_get(&server->world->people_by_id, player);
    LW_ASSERT(person->host == server);
    sim_evidence_set(&sim_inventory_now(person)->live_evidence, evidence);
}

static bool saved_with_player(void *context, const Good *good)
{
    (void)good;
    return !((const struct sim_server *)context)->world->options.has_outside_goods;
}

static uint64_t random_word(void *context)
{
    return lw_random_next(&((struct sim_server *)context)->world->random);
}

static void start(struct sim_server *server)
{
    struct sim_world *world = server->world;
    const struct sim_host *host = &world->options.host;
    struct lw_client_options options = {
        .server_id = server->id,
        .realm = world->realms[server->realm],
        .lease_ms = world->options.lease_ms,
        .game = {server, give, save_wanted, on_result, store_evidence, saved_with_player},
        .clock = {server, now_ms, random_word},
    };
    server->starts_at_ms = world->now_ms + START_AGAIN_MS;
    if (host->connect(host->context, server->index, &options.transport, &options.storage,
                      &server->trouble) &&
        (server->client = lw_client_open(&options, &server->trouble)) == NULL)
        host->disconnect(host->context, server->index);
    sim_trace(world, "%s %s", server->id, server->client != NULL ? "starts" : "cannot start");
}

void sim_server_step(struct sim_server *server)
{
    if (server->client == NULL && server->starts_at_ms <= server->world->now_ms)
        start(server);
    if (server->client != NULL && lw_client_poll(server->client, &server->trouble))
        server->trouble.text[0] = '\0';
}

void sim_server_stop(struct sim_server *server)
{
    if (server->client == NULL)
        return;
    const struct sim_host *host = &server->world->options.host;
    lw_client_close(server->client);
    server->client = NULL;
    host->disconnect(host->context, server->index);
}

bool sim_world_needs_journal(struct sim_world *world, size_t index)
{
    const struct sim_server *server = &world->servers[index];
    for (size_t i = 0; i < server->stake_count; i++) {
        const struct sim_change *stake = server->stakes[i];
        bool player_has_it = stake->fate == SIM_UNDONE && !world->options.has_outside_goods;
        if (!player_has_it && !sim_books_has_decided(world, stake->player, stake->request_id))
            return true;
    }
    return false;
}

void sim_world_crash(struct sim_world *world, size_t index, int64_t down_ms)
{
    LW_ASSERT(index < world->options.servers);
    struct sim_server *server = &world->servers[index];
    if (server->client == NULL || world->progress.phase == SIM_SETTLED)
        return;
    sim_trace(world, "%s crashes", server->id);
    sim_server_stop(server);
    server->starts_at_ms = world->now_ms + down_ms;
    world->progress.crashes++;
    for (size_t i = 0; i < world->options.players; i++)
        if (world->people[i].host == server)
            sim_person_crash(world, &world->people[i]);
    for (size_t i = 0; i < world->part_count && world->plays_started; i++) {
        world->current = &world->parts[i];
        if (world->current->play->on_crash != NULL)
            world->current->play->on_crash(world, world->current->state, server);
    }
    world->current = NULL;
}
