/*
 * Players fight bosses from every server. Each phase chain in the config is fought to the death
 * first, and then any boss. The host of a fight answers for its destinations and its bodies.
 */
#include <inttypes.h>

#include "proto/boss.h"
#include "tools/simulate/boss_orders.h"

#define CATALOG_SUBJECT "simulate"

enum {
    FIGHTS_MAX = 32,
    BLOW_EVERY_MS = 200,
    BLOW_AGAIN_MS = 2000, /* If the last one had no answer. */
    LEVEL_MAX = 60,
    PLACES = 1000, /* Half of all spawns are at the first, so regional bosses meet there. */
};

struct fight {
    const char *id;
    const BossSummary *boss;
    struct sim_server *spawner;
    bool spawned;
    bool over;
    bool takes_orders;
    uint64_t died_at_sequence;
    int64_t next_blow_ms;

    /* From the newest update. */
    uint64_t sequence;
    uint64_t body;
    uint32_t phase;
    double max_health;
};

struct boss_play {
    const BossSummary **bosses;
    size_t boss_count;
    const BossSummary **unbeaten; /* Chains that no fight has or is taking to the death. */
    size_t unbeaten_count;
    struct lw_map fights; /* Every one, by id. */
    struct fight *open[FIGHTS_MAX];
    size_t open_count;
    struct boss_orders orders;
};

static void ask_for_bosses(struct sim_world *world, const char *after);

static void learn_bosses(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    struct boss_play *play = state;
    const BossList *list = LW_BODY(answer->envelope, BossList);
    for (size_t i = 0; list != NULL && i < list->n_bosses; i++) {
        const BossSummary *boss = lw_message_clone(sim_arena(world), list->bosses[i]);
        if (boss->phase_count > 1)
            LW_APPEND(sim_arena(world), play->unbeaten, play->unbeaten_count, boss);
        if (boss->phase_count > 1 || !boss->later_phase)
            LW_APPEND(sim_arena(world), play->bosses, play->boss_count, boss);
    }
    if (list != NULL && list->next[0] != '\0')
        ask_for_bosses(world, list->next);
}

static void ask_for_bosses(struct sim_world *world, const char *after)
{
    ListBosses *list = LW_NEW(sim_scratch(world), ListBosses);
    list->after = LW_BORROW(after);
    SIM_SEND(world, list, .kind = SIM_QUERY, .subject = CATALOG_SUBJECT, .then = learn_bosses);
}

static void *start(struct sim_world *world)
{
    ask_for_bosses(world, "");
    return LW_ALLOC(sim_arena(world), struct boss_play, 1);
}

static void close_fight(struct sim_world *world, struct boss_play *play, struct fight *fight,
                        bool try_again)
{
    if (fight->over)
        return;
    fight->over = true;
    for (size_t i = 0; i < play->open_count; i++)
        if (play->open[i] == fight)
            play->open[i] = play->open[--play->open_count];
    if (try_again && fight->boss->phase_count > 1)
        LW_APPEND_COPY(sim_arena(world), play->unbeaten, play->unbeaten_count, fight->boss);
}

static void check_update(struct sim_world *world, const struct fight *fight,
                         const EncounterUpdate *update)
{
    const EncounterStatus *status = update->status;
    if (status->health < 0 || status->health > status->max_health)
        sim_problem(world, "%s has %g of %g health.", fight->id, status->health,
                    status->max_health);
    if (fight->body > 0 && status->phase > fight->phase + (status->body - fight->body))
        sim_problem(world, "%s skipped from phase %" PRIu32 " to phase %" PRIu32 ".", fight->id,
                    fight->phase, status->phase);
}

static void count_death(struct sim_world *world, struct fight *fight, const EncounterStatus *status,
                        uint64_t sequence)
{
    /* Every server of the fight hears of the one death. */
    if (fight->died_at_sequence == sequence || (fight->died_at_sequence != 0 && status->regional))
        return;
    if (fight->died_at_sequence != 0 || status->phase != fight->boss->phase_count)
        sim_problem(world, "%s died twice, or before its last phase.", fight->id);
    fight->died_at_sequence = sequence;
    sim_count(world, "bosses killed", 1);
    sim_count(world, "damagers paid", (int64_t)status->damager_count);
    sim_name(world, fight->boss->phase_count > 1 ? "phase chains" : "bosses", status->boss);
}

static void act_as_host(struct sim_world *world, const struct fight *fight,
                        const EncounterUpdate *update, struct sim_server *host)
{
    struct lw_arena *scratch = sim_scratch(world);
    const void *body = NULL;
    if (update->change == ENCOUNTER_CHANGE_SWITCH_WAITING) {
        ReportBossDestination *report = LW_NEW(scratch, ReportBossDestination);
        report->body = update->status->body;
        report->destination =
            sim_chance(world, 0.1) ? BOSS_DESTINATION_WORLD_NOT_LOADED : BOSS_DESTINATION_READY;
        body = report;
    } else if (update->body != NULL && update->change != ENCOUNTER_CHANGE_SPAWNED) {
        ReportBossBody *report = LW_NEW(scratch, ReportBossBody);
        report->body = update->status->body;
        body = report;
        sim_count(world, update->status->phase > 1 ? "phase switches" : "resets", 1);
    } else if (update->change == ENCOUNTER_CHANGE_DAMAGED && sim_chance(world, 0.05)) {
        HealBoss *heal = LW_NEW(scratch, HealBoss);
        heal->body = update->status->body;
        heal->amount = update->status->max_health / 20;
        body = heal;
    } else if (update->change == ENCOUNTER_CHANGE_DAMAGED && !sim_is_ending(world) &&
               sim_chance(world, 0.02)) {
        EndBossCombat *end = LW_NEW(scratch, EndBossCombat);
        end->body = update->status->body;
        body = end;
    }
    if (body != NULL)
        SIM_SEND(world, body, .kind = SIM_EVENT, .server = host, .subject = fight->id);
}

static void end_fight(struct sim_world *world, struct boss_play *play, struct fight *fight,
                      const EncounterStatus *status)
{
    /* Left alone, a regional boss would respawn on this cluster long after the run. */
    if (!fight->over && status->state != ENCOUNTER_STATE_OVER) {
        KillBoss *kill = LW_NEW(sim_scratch(world), KillBoss);
        kill->for_good = true;
        SIM_SEND(world, kill, .subject = fight->id);
    }
    close_fight(world, play, fight, status->health > 0);
}

static void hear(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    struct boss_play *play = state;
    if (boss_orders_hear(world, &play->orders, answer))
        return;
    struct fight *fight = lw_map_get(&play->fights, answer->header->subject);
    const EncounterUpdate *update = LW_BODY(answer->envelope, EncounterUpdate);
    if (fight != NULL && lw_text_equal(answer->refusal, "NO_ENCOUNTER"))
        close_fight(world, play, fight, true);
    if (fight == NULL || update == NULL)
        return;

    const EncounterStatus *status = update->status;
    bool is_host = lw_text_equal(status->host, sim_server_id(answer->server));
    if (update->orders != NULL && !is_host)
        sim_problem(world, "%s sent its orders to a server that is not its host.", fight->id);
    if (update->change == ENCOUNTER_CHANGE_DIED)
        count_death(world, fight, status, answer->header->sequence);
    if (is_host && !fight->over)
        act_as_host(world, fight, update, answer->server);
    if (answer->header->sequence < fight->sequence)
        return;

    check_update(world, fight, update);
    fight->spawned = true;
    fight->sequence = answer->header->sequence;
    fight->body = status->body;
    fight->phase = status->phase;
    fight->max_health = status->max_health;
    fight->next_blow_ms = sim_now_ms(world) + BLOW_EVERY_MS;
    if (status->state != ENCOUNTER_STATE_ALIVE && status->state != ENCOUNTER_STATE_SWITCHING)
        end_fight(world, play, fight, status);
}

static void hear_of_spawn(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    if (answer->refusal[0] != '\0')
        close_fight(world, state, answer->context, lw_text_starts_with(answer->refusal, "PLACE_"));
    else
        hear(world, state, answer);
}

static bool spawn(struct sim_world *world, struct boss_play *play, const BossSummary *boss,
                  struct sim_server *server)
{
    struct fight *fight = LW_ALLOC(sim_arena(world), struct fight, 1);
    *fight = (struct fight){.id = sim_fresh_id(world, "boss"), .boss = boss, .spawner = server};
    SpawnBoss *command = LW_NEW(sim_scratch(world), SpawnBoss);
    command->boss = boss->file;
    command->level = 1 + sim_random(world, LEVEL_MAX);
    command->location = LW_NEW(sim_scratch(world), BossLocation);
    command->location->world = "world";
    command->location->x = sim_chance(world, 0.5) ? 0 : sim_random(world, PLACES);
    command->takes_orders = fight->takes_orders = sim_chance(world, 0.75);
    if (!SIM_SEND(world, command, .server = server, .subject = fight->id, .then = hear_of_spawn,
                  .context = fight))
        return false;
    lw_map_put(sim_arena(world), &play->fights, fight->id, fight);
    play->open[play->open_count++] = fight;
    sim_count(world, "encounters", 1);
    return true;
}

/* With no player, the world itself deals the damage. */
static void strike(struct sim_world *world, struct fight *fight, struct sim_player *player)
{
    HitBoss *batch = LW_NEW(sim_scratch(world), HitBoss);
    batch->takes_orders = fight->takes_orders;
    for (uint32_t left = 1 + sim_random(world, 3); left > 0; left--) {
        BossHit *hit = LW_NEW(sim_scratch(world), BossHit);
        hit->body = fight->body;
        hit->player = player != NULL ? LW_BORROW(player->id) : "";
        hit->player_name = player != NULL ? LW_BORROW(player->name) : "";
        uint32_t percent = sim_is_ending(world) ? 100 : 1 + sim_random(world, 10);
        hit->damage = fight->max_health * percent / 100;
        LW_APPEND(sim_scratch(world), batch->hits, batch->n_hits, hit);
    }
    if (SIM_SEND(world, batch, .kind = SIM_EVENT, .subject = fight->id,
                 .server = player != NULL ? player->server : fight->spawner))
        sim_count(world, "hits", (int64_t)batch->n_hits);
    fight->next_blow_ms = sim_now_ms(world) + BLOW_AGAIN_MS;
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    struct boss_play *play = state;
    if (play->boss_count == 0)
        return;
    bool has_room = play->open_count < FIGHTS_MAX && play->unbeaten_count == 0;
    if (has_room && (play->open_count == 0 || sim_chance(world, 0.1))) {
        spawn(world, play, play->bosses[sim_random(world, (uint32_t)play->boss_count)],
              player->server);
    } else if (play->open_count > 0) {
        struct fight *fight = play->open[sim_random(world, (uint32_t)play->open_count)];
        if (fight->spawned)
            strike(world, fight, player);
    }
}

static struct sim_player *anyone_online(struct sim_world *world)
{
    size_t count = sim_player_count(world);
    size_t first = count > 0 ? sim_random(world, (uint32_t)count) : 0;
    for (size_t i = 0; i < count; i++)
        if (sim_player_at(world, (first + i) % count)->server != NULL)
            return sim_player_at(world, (first + i) % count);
    return NULL;
}

/* No fight is left standing because the players' actions went elsewhere. */
static void step(struct sim_world *world, void *state)
{
    struct boss_play *play = state;
    while (play->unbeaten_count > 0 && play->open_count < FIGHTS_MAX) {
        const struct sim_player *player = anyone_online(world);
        if (player == NULL ||
            !spawn(world, play, play->unbeaten[play->unbeaten_count - 1], player->server))
            break;
        play->unbeaten_count--;
    }
    for (size_t i = 0; i < play->open_count; i++)
        if (play->open[i]->spawned && play->open[i]->next_blow_ms <= sim_now_ms(world))
            strike(world, play->open[i], anyone_online(world));
}

static bool busy(struct sim_world *world, void *state)
{
    (void)world;
    return ((const struct boss_play *)state)->open_count > 0;
}

/* The spawn may never be answered now. The answer to a hit tells whether it happened. */
static void on_crash(struct sim_world *world, void *state, struct sim_server *server)
{
    struct boss_play *play = state;
    boss_orders_crash(world, &play->orders, server);
    for (size_t i = 0; i < play->open_count; i++)
        play->open[i]->spawned |= play->open[i]->spawner == server;
}

const struct sim_play sim_boss_play = {
    .worker = &lw_boss_contract,
    .weight = 10,
    .start = start,
    .act = act,
    .on_notice = hear,
    .step = step,
    .busy = busy,
    .on_crash = on_crash,
};
