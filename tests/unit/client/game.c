/* A game server with one player, on the real mailbox. */
#include "tests/unit/client/game.h"

#include <stdlib.h>

#include "game/goods.h"
#include "proto/workshop.h"
#include "workers/mailbox/mailbox.h"
#include "workers/workshop/workshop.h"

enum {
    SETTLE_MAX_TICKS = 2000
};

bool game_is_dead(const struct game *game)
{
    return game->dies_at_step > 0 && game->steps >= game->dies_at_step;
}

/* False from the fatal step on. */
static bool step(struct game *game)
{
    game->steps++;
    return !game_is_dead(game);
}

static bool read_disk(void *context, struct lw_arena *arena, struct lw_bytes *bytes,
                      struct lw_error *error)
{
    struct lw_client_storage disk = lw_client_memory_storage(&((struct game *)context)->disk);
    return disk.read(disk.context, arena, bytes, error);
}

static bool write_disk(struct game *game, bool replaces, struct lw_bytes bytes,
                       struct lw_error *error)
{
    if (game_is_dead(game))
        return true;
    struct lw_client_storage disk = lw_client_memory_storage(&game->disk);
    bool whole = (step(game) && !game->disk_fails) || game->tear == TEAR_ALL;
    if (whole)
        (replaces ? disk.replace : disk.append)(disk.context, bytes, error);
    else if (!replaces && game->tear == TEAR_HALF)
        disk.append(disk.context, (struct lw_bytes){bytes.data, bytes.size / 2}, error);
    return !game->disk_fails || lw_error_set(error, "No space left on device.");
}

static bool append(void *context, struct lw_bytes bytes, struct lw_error *error)
{
    return write_disk(context, false, bytes, error);
}

static bool replace(void *context, struct lw_bytes bytes, struct lw_error *error)
{
    return write_disk(context, true, bytes, error);
}

static struct game *game_of(void *port)
{
    return (struct game *)(void *)((char *)port - offsetof(struct game, port));
}

static bool send_command(void *context, const struct lw_contract *worker, const char *subject,
                         struct lw_bytes command)
{
    return !step(game_of(context)) ||
           port_transport(context).send(context, worker, subject, command);
}

static bool give(void *context, const char *player, const Handover *handover)
{
    struct game *game = context;
    assert_string_equal(player, PLAYER);
    if (!step(game) || game->cannot_give)
        return !game->cannot_give;
    game->given = lw_message_clone(&game->bridge->bed->arena, handover);
    for (size_t i = 0; i < handover->n_goods; i++)
        if (lw_good_as_item(handover->goods[i]) != NULL)
            game->live.swords += (int)handover->goods[i]->item->amount;
    game->live.gives++;
    if (game->quits_when_given)
        lw_client_quit(game->client, PLAYER);
    return true;
}

static void save_wanted(void *context, const char *player)
{
    assert_string_equal(player, PLAYER);
    ((struct game *)context)->wants_save = true;
}

static void on_result(void *context, const struct lw_client_result *result)
{
    struct game *game = context;
    game->result_count++;
    game->result = lw_message_clone(&game->bridge->bed->arena, result->header);
    game->tag = result->tag;
}

static void store_evidence(void *context, const char *player, struct lw_bytes evidence)
{
    struct game *game = context;
    assert_string_equal(player, PLAYER);
    game->live.evidence = lw_arena_copy_bytes(&game->bridge->bed->arena, evidence);
}

static int64_t now_ms(void *context)
{
    const struct game *game = context;
    return game->bridge->bed->now_ms + game->skew_ms;
}

struct game *game_new(struct game *neighbour)
{
    struct game *game = lw_calloc(1, sizeof *game);
    game->server_id = "s";
    game->saves_by_itself = true;
    game->bridge = neighbour != NULL ? neighbour->bridge : lw_calloc(1, sizeof *game->bridge);
    if (neighbour == NULL) {
        bridge_open(game->bridge);
        bridge_start(game->bridge, &mailbox_worker);
        bridge_start(game->bridge, &workshop_worker);
        testbed_never_upgraded(game->bridge->bed);
    }
    return game;
}

static struct game *playing(bool keeps_evidence)
{
    struct game *game = game_new(NULL);
    game->keeps_evidence = keeps_evidence;
    assert_true(game_start(game));
    game_join(game);
    game_settle(game);
    return game;
}

struct game *game_playing(void)
{
    return playing(false);
}

struct game *game_with_evidence(void)
{
    return playing(true);
}

void game_free_neighbour(struct game *game)
{
    lw_client_close(game->client);
    lw_client_memory_deinit(&game->disk);
    free(game);
}

void game_free(struct game *game)
{
    testbed_close(game->bridge->bed);
    free(game->bridge);
    game_free_neighbour(game);
}

bool game_start(struct game *game)
{
    lw_client_close(game->client);
    game->port = (struct port){.bridge = game->bridge};
    struct lw_client_options options = {
        .server_id = game->server_id,
        .realm = game->realm,
        .lease_ms = LEASE_MS,
        .game = {game, give, save_wanted, on_result, store_evidence, NULL},
        .clock = {.context = game, .now_ms = now_ms},
        .transport = port_transport(&game->port),
        .storage = {game, read_disk, append, replace},
    };
    options.transport.send = send_command;
    game->client = lw_client_open(&options, &game->error);
    return game->client != NULL;
}

void game_join(struct game *game)
{
    assert_true(game->keeps_evidence ? lw_client_join_with(game->client, PLAYER, "Steve",
                                                           game->live.evidence, &game->error)
                                     : lw_client_join(game->client, PLAYER, "Steve", &game->error));
}

void game_restart(struct game *game)
{
    game->live = game->saved;
    game->wants_save = false;
    game->dies_at_step = 0;
    if (!game_start(game))
        fail_msg("%s", game->error.text);
}

void game_save(struct game *game)
{
    uint64_t mark;
    if (!lw_client_saving(game->client, &mark, &game->error) || !step(game))
        return;
    game->saved = game->live;
    game->wants_save = false;
    if (!step(game))
        return;
    if (game->keeps_evidence)
        lw_client_prove(game->client, PLAYER, game->saved.evidence);
    else
        lw_client_saved(game->client, PLAYER, mark);
}

void game_run(struct game *game, int64_t ms)
{
    for (; ms > 0 && !game_is_dead(game); ms -= TICK_MS) {
        bridge_advance(game->bridge, TICK_MS);
        if (!lw_client_poll(game->client, &game->error))
            assert_true(game->disk_fails);
        if (game->wants_save && game->saves_by_itself)
            game_save(game);
    }
}

void game_settle(struct game *game)
{
    for (int ticks = 0; ticks < SETTLE_MAX_TICKS; ticks++) {
        game_run(game, TICK_MS);
        if (game_is_dead(game) || lw_client_unsettled(game->client) == 0)
            return;
    }
    fail_msg("%zu commands never settled", lw_client_unsettled(game->client));
}

Deposit *sword_deposit(struct game *game)
{
    struct lw_arena *arena = &game->bridge->bed->arena;
    Deposit *deposit = LW_NEW(arena, Deposit);
    LW_APPEND(arena, deposit->goods, deposit->n_goods,
              lw_good_item(arena, lw_item_new(arena, "DIAMOND_SWORD", 1)));
    return deposit;
}

void game_owe_sword(struct game *game)
{
    assert_applied(BRIDGE_ASK(game->bridge, sword_deposit(game), .server = "shop"));
}

const char *game_stake_sword(struct game *game)
{
    struct lw_arena *arena = &game->bridge->bed->arena;
    Stake *stake = LW_NEW(arena, Stake);
    LW_APPEND(arena, stake->items, stake->n_items, lw_item_new(arena, "DIAMOND_SWORD", 1));
    struct lw_client_command command = {
        .subject = PLAYER, .body = LW_NEW(arena, RepairItem), .stake = stake, .tag = game};
    const char *id = lw_client_send(game->client, &command, &game->error);
    require(id != NULL);
    game->live.swords--;
    game->live.stakes++;
    return lw_text_copy(arena, id);
}

const MailboxPage *game_mailbox(struct game *game)
{
    ListMailbox *list = LW_NEW(&game->bridge->bed->arena, ListMailbox);
    return REPLY(BRIDGE_ASK(game->bridge, list, .server = "desk"), MailboxPage);
}

const CasePage *game_cases(struct game *game)
{
    ListCases *list = LW_NEW(&game->bridge->bed->arena, ListCases);
    return REPLY(BRIDGE_ASK(game->bridge, list, .server = "desk"), CasePage);
}

void game_resolve(struct game *game, const Case *open, CaseResolution resolution)
{
    ResolveCase *resolve = LW_NEW(&game->bridge->bed->arena, ResolveCase);
    resolve->case_id = open->case_id;
    resolve->resolution = resolution;
    resolve->reason = "by the save";
    assert_applied(BRIDGE_ASK(game->bridge, resolve, .server = "desk", .actor = "operator"));
}

size_t game_audited(const struct game *game, const char *command)
{
    size_t count = 0;
    for (size_t i = 0; i < game->bridge->event_count; i++)
        count += lw_text_equal(game->bridge->events[i]->command, command);
    return count;
}
