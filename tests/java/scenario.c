/*
 * The real mailbox and workshop, and two servers on the C client, for ScenarioIT to play a scenario
 * on. Each line of input is a verb and up to two words, and gets one line of output.
 *
 * The cluster, which the Java client uses too:
 *   reset | advance MS | owe KIND | send WORKER HEX | decide | read OFFSET | report
 * A server, 0 or 1, on the C client:
 *   start N ID | join N EVIDENCE | quit N | stake N | save N HOW | back-up N | restore N |
 *   lose N COMMANDS | fail N GIVES | poll N | show N
 */
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/json.h"
#include "game/contracts.h"
#include "game/goods.h"
#include "proto/journal.h"
#include "tests/unit/client/game.h"
#include "workers/workshop/workshop.h"

struct queued {
    const char *key;
    const struct lw_contract *worker;
    struct lw_bytes command;
};

static struct {
    struct game *games[2];
    struct bridge *bridge;
    struct lw_arena *arena;
    struct lw_bytes backups[2];
    struct pockets save; /* The servers share it. */
    struct queued *queue;
    size_t queued;
    size_t reported;
    size_t reported_results;
} world;

static void close_world(void)
{
    if (world.bridge == NULL)
        return;
    game_free_neighbour(world.games[1]);
    game_free(world.games[0]);
}

static void reset(void)
{
    close_world();
    memset(&world, 0, sizeof world);
    world.games[0] = game_new(NULL);
    world.games[1] = game_new(world.games[0]);
    world.bridge = world.games[0]->bridge;
    world.arena = &world.bridge->bed->arena;
}

static void owe(const char *kind)
{
    Deposit *deposit = sword_deposit(world.games[0]);
    if (lw_text_equal(kind, "stack"))
        deposit->goods[0]->item->amount = 130;
    if (lw_text_equal(kind, "money"))
        LW_APPEND(world.arena, deposit->goods, deposit->n_goods, lw_good_money(world.arena, 5));
    BRIDGE_ASK(world.bridge, deposit, .server = "shop",
               .realm = lw_text_equal(kind, "anywhere") ? "" : "Survival");
}

/* The order of one poll's commands is a client's own affair, so they are decided in a fixed one. */
static void enqueue(const struct lw_contract *worker, struct lw_bytes command)
{
    struct lw_arena *arena = world.arena;
    const ProtobufCMessage *body =
        lw_message_body(lw_message_unpack(arena, worker->command, command));
    const ProtobufCMessageDescriptor *type = body->descriptor;
    const SaveQuestion *answer =
        type == LW_DESCRIPTOR(ReportSave) ? ((const ReportSave *)body)->answer : NULL;
    const char *about = answer != NULL
                            ? lw_text_format(arena, "%s%s", answer->delivery_id, answer->case_id)
                        : protobuf_c_message_descriptor_get_field_by_name(type, "handover") != NULL
                            ? lw_json_format(arena, body, 0)
                            : "";
    const char *key = lw_text_format(arena, "%s %s %09zu", type->short_name, about, world.queued);
    LW_APPEND(arena, world.queue, world.queued, {key, worker, lw_arena_copy_bytes(arena, command)});
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct queued *)a)->key, ((const struct queued *)b)->key);
}

static void decide(void)
{
    if (world.queued > 0)
        qsort(world.queue, world.queued, sizeof *world.queue, by_key);
    struct port port = {.bridge = world.bridge};
    for (const struct queued *next = world.queue; next < world.queue + world.queued; next++) {
        const Header *header = LW_UNPACK(world.arena, CommandEnvelope, next->command)->header;
        port_transport(&port).send(&port, next->worker, header->subject, next->command);
    }
    world.queue = NULL;
    world.queued = 0;
}

static void send_command(const char *worker, const char *hex)
{
    size_t size;
    uint8_t *bytes = LW_ALLOC(world.arena, uint8_t, strlen(hex));
    LW_ASSERT(sodium_hex2bin(bytes, strlen(hex), hex, strlen(hex), NULL, &size, NULL) == 0);
    enqueue(lw_contract_named(worker), (struct lw_bytes){bytes, size});
}

static void read_results(size_t offset)
{
    printf("%zu", world.bridge->result_count);
    for (; offset < world.bridge->result_count; offset++) {
        const struct lw_client_record *record = &world.bridge->results[offset];
        printf(" %s,%s,%s", record->worker->name, (const char *)record->key.data,
               lw_text_hex(world.arena, record->value));
    }
}

/* It leaves out request ids, which each client makes in its own way. */
static void report(void)
{
    for (; world.reported < world.bridge->event_count; world.reported++) {
        const AuditEvent *event = world.bridge->events[world.reported];
        printf("[%s %s %s %s", event->server_id, event->command, event->outcome,
               event->refusal != NULL ? event->refusal->code : "");
        for (size_t i = 0; i < event->n_facts; i++)
            if (lw_text_equal(event->facts[i]->name, "save") ||
                lw_text_equal(event->facts[i]->name, "cause"))
                printf(" %s", event->facts[i]->value);
        for (size_t i = 0; i < event->n_delivery_steps; i++) {
            const DeliveryStep *step = event->delivery_steps[i];
            printf(" %d%s#%" PRIu64, (int)step->kind, strrchr(step->delivery_id, ':'),
                   step->handover);
        }
        printf("]");
    }
    printf(" receipts=%zu",
           testbed_row_count(world.bridge->bed, &workshop_worker, PLAYER, "$receipt/"));
    for (; world.reported_results < world.bridge->result_count; world.reported_results++) {
        struct lw_bytes value = world.bridge->results[world.reported_results].value;
        const Refusal *refusal = LW_UNPACK(world.arena, ResultEnvelope, value)->header->refusal;
        if (refusal != NULL && lw_text_equal(refusal->code, "ACKNOWLEDGED"))
            printf(" ACKNOWLEDGED");
    }
}

static bool run_on_cluster(const char *verb, const char *first, const char *second)
{
    if (lw_text_equal(verb, "reset")) {
        reset();
        printf("%" PRId64, world.bridge->bed->now_ms);
    } else if (lw_text_equal(verb, "advance")) {
        bridge_advance(world.bridge, strtol(first, NULL, 10));
    } else if (lw_text_equal(verb, "owe")) {
        owe(first);
    } else if (lw_text_equal(verb, "send")) {
        send_command(first, second);
    } else if (lw_text_equal(verb, "decide")) {
        decide();
    } else if (lw_text_equal(verb, "read")) {
        read_results(strtoul(first, NULL, 10));
    } else if (lw_text_equal(verb, "report")) {
        report();
    } else {
        return false;
    }
    return true;
}

static void save(struct game *game, const char *how)
{
    uint64_t mark;
    game->wants_save = false;
    if (lw_text_equal(how, "reported")) {
        game_save(game);
        world.save = game->saved;
    } else if (lw_text_equal(how, "unreported")) {
        LW_ASSERT(lw_client_saving(game->client, &mark, &game->error));
        world.save = game->live;
    } else {
        lw_client_prove(game->client, PLAYER, world.save.evidence);
    }
}

static void show(const struct game *game)
{
    const SaveEvidence *evidence = LW_UNPACK(world.arena, SaveEvidence, game->live.evidence);
    printf("swords=%d gives=%d stacks=%zu marks=%zu wants=%s sent=%zu", game->live.swords,
           game->live.gives, game->given != NULL ? game->given->n_goods : 0, evidence->n_marks,
           game->wants_save ? "true" : "false", game->port.sent);
}

static void run_on_server(const char *verb, size_t number, const char *word)
{
    struct game *game = world.games[number];
    bool yes = lw_text_equal(word, "true");
    if (lw_text_equal(verb, "start")) {
        game->server_id = lw_text_copy(world.arena, word);
        game->realm = "survival";
        game->wants_save = false;
        LW_ASSERT(game_start(game));
        game->port.divert = enqueue;
    } else if (lw_text_equal(verb, "join")) {
        game->keeps_evidence = yes;
        game->live = game->saved = world.save;
        game_join(game);
    } else if (lw_text_equal(verb, "quit")) {
        lw_client_quit(game->client, PLAYER);
    } else if (lw_text_equal(verb, "stake")) {
        if (lw_client_is_ready(game->client, PLAYER))
            game_stake_sword(game);
    } else if (lw_text_equal(verb, "save")) {
        save(game, word);
    } else if (lw_text_equal(verb, "back-up")) {
        world.backups[number] =
            lw_arena_copy_bytes(world.arena, (struct lw_bytes){game->disk.data, game->disk.size});
    } else if (lw_text_equal(verb, "restore")) {
        lw_client_memory_storage(&game->disk)
            .replace(&game->disk, world.backups[number], &game->error);
    } else if (lw_text_equal(verb, "lose")) {
        game->port.loses_commands = yes;
    } else if (lw_text_equal(verb, "fail")) {
        game->cannot_give = yes;
    } else if (lw_text_equal(verb, "poll")) {
        LW_ASSERT(lw_client_poll(game->client, &game->error));
    } else {
        LW_ASSERT(lw_text_equal(verb, "show"));
        show(game);
    }
}

int main(void)
{
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        char *rest = line;
        const char *words[3];
        for (size_t i = 0; i < LW_COUNT(words); i++)
            words[i] = rest != NULL ? strsep(&rest, " \n") : "";
        if (!run_on_cluster(words[0], words[1], words[2]))
            run_on_server(words[0], words[1][0] == '1', words[2]);
        puts("");
        (void)fflush(stdout);
    }
    free(line);
    close_world();
    return 0;
}
