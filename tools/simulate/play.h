/*
 * A play is what simulated players do with one worker. It acts as a plugin would: it learns what
 * is configured by asking, and never calls a rule. The build finds tools/simulate/play_NAME.c,
 * which defines sim_NAME_play; further files of a play are NAME_*.c. play_mailbox.c is a short
 * example.
 *
 * A play takes all chance from sim_random and all time from sim_now_ms, so that a seed replays.
 * The frame does the joins, saves, hops, quits, crashes, deliveries and cases, and accounts for
 * every good.
 */
#pragma once

#include "base/text.h"
#include "game/contracts.h"
#include "game/goods.h"
#include "proto/envelope.h"

/* A trigger that starts with this names an order. The run fails if one is deposited twice. */
#define SIM_ORDER_TRIGGER "thanks for "

struct sim_world;
struct sim_server;

struct sim_player {
    size_t index; /* Below sim_player_count, for a play's own array. */
    const char *id;
    const char *name;
    struct sim_server *server; /* NULL while offline. It changes between any two calls. */
};

/* Borrowed for the length of the callback. */
struct sim_answer {
    struct sim_server *server;
    struct sim_player *player; /* The request's; in a notice the subject, if that is a player. */
    const ResultHeader *header;
    const char *refusal;  /* The code, or "". */
    const void *envelope; /* LW_BODY(answer->envelope, Type) */
    void *context;        /* The request's. */
};

/* Whether the request was refused because some clock is wrong, which can happen to any request. */
static inline bool sim_blames_a_clock(const struct sim_answer *answer)
{
    return lw_text_equal(answer->refusal, "TOO_OLD") ||
           lw_text_equal(answer->refusal, "FROM_THE_FUTURE");
}

/* `state` is what the play's `start` returned. */
typedef void sim_then(struct sim_world *world, void *state, const struct sim_answer *answer);

struct sim_play {
    const struct lw_contract *worker;
    const char *name; /* In place of `worker`, for a play that is about several. */
    unsigned weight;  /* Its share of all actions. 10 is usual. */
    /* Returns the play's state, and asks what is configured. Play begins once all is answered. */
    void *(*start)(struct sim_world *world);
    /* Starts one thing for a player who is online. Others may be under way for that player. */
    void (*act)(struct sim_world *world, void *state, struct sim_player *player);

    /* The rest is optional. */
    sim_then *on_notice; /* The worker's results that have no request id. */
    void (*step)(struct sim_world *world, void *state); /* Every tick, once play has begun. */
    /* The run does not end while this is true. It also waits for every request and sim_after. */
    bool (*busy)(struct sim_world *world, void *state);
    /* The server lost its entities and menus, and its players are offline. */
    void (*on_crash)(struct sim_world *world, void *state, struct sim_server *server);
};

static inline const char *sim_play_name(const struct sim_play *play)
{
    return play->name != NULL ? play->name : play->worker->name;
}

enum sim_kind {
    SIM_REQUEST,
    SIM_QUERY,
    SIM_EVENT,        /* No id. Its result, if any, goes to on_notice. */
    SIM_SILENT_EVENT, /* No id and no result. */
};

/* Goods to take from the player, in the order of the stake. */
struct sim_stake {
    const Item *items[LW_STAKE_MAX_ITEMS]; /* Up to the first NULL, each in its own amount. */
    int64_t xp_points;
    int64_t money;
};

struct sim_request {
    const void *body;                 /* For any worker. It is copied, so make it in sim_scratch. */
    const struct lw_contract *worker; /* Only for a body that several workers take. */
    enum sim_kind kind;
    struct sim_player *player;
    struct sim_server *server; /* By default the player's; with no player, the console. */
    const char *subject;       /* By default the player's id. */
    const char *request_id;    /* Optional: a shop's own. */
    const struct sim_stake *stake;
    bool unordered; /* See lw_client_command. */
    /*
     * Optional. Runs once, with the result, even if the player has left. If the server crashes
     * first it may never run, so nothing in `busy` may wait for it without an `on_crash`.
     */
    sim_then *then;
    void *context;
};

/* False, and nothing happens, if the player is offline or lacks the stake, or the server is down.
 */
#define SIM_SEND(world, ...) sim_send((world), &(struct sim_request){.body = __VA_ARGS__})
bool sim_send(struct sim_world *world, const struct sim_request *request);

typedef void sim_later(struct sim_world *world, void *state, void *context);
void sim_after(struct sim_world *world, int64_t delay_ms, sim_later *later, void *context);

struct lw_arena *sim_arena(struct sim_world *world);   /* Lasts as long as the world. */
struct lw_arena *sim_scratch(struct sim_world *world); /* Lasts until the end of the tick. */
int64_t sim_now_ms(const struct sim_world *world);
uint32_t sim_random(struct sim_world *world, uint32_t below); /* `below` is at least 1. */
bool sim_chance(struct sim_world *world, double chance);

/* An id that no other run has: for an encounter or an item's serial. In sim_arena. */
const char *sim_fresh_id(struct sim_world *world, const char *kind);

/* Whether a play may do what reaches players outside this run, such as a gift to everyone. */
bool sim_is_alone(const struct sim_world *world);

/* No more actions will start, so finish what is under way. */
bool sim_is_ending(const struct sim_world *world);

size_t sim_player_count(const struct sim_world *world);
struct sim_player *sim_player_at(struct sim_world *world, size_t index);
struct sim_player *sim_player_with_id(struct sim_world *world, const char *id); /* Or NULL. */
const char *sim_server_id(const struct sim_server *server);
const char *sim_server_realm(const struct sim_server *server);

/* The player leaves now, in mid-action, and soon joins some server. */
void sim_quit(struct sim_world *world, struct sim_player *player);

/*
 * The inventory of an online player, in the realm of that server. sim_find adds what the game
 * itself gave: a mined block, a mob's XP. Deliveries arrive by themselves.
 */
void sim_find(struct sim_world *world, struct sim_player *player, const Good *good);
int64_t sim_xp(const struct sim_player *player);
/* Copies in sim_scratch, each with the amount that the player has of it. */
Item **sim_items(struct sim_world *world, const struct sim_player *player, size_t *count);

/* For the summary: sim_count(world, "openings", 1), sim_name(world, "crates", "vote"). */
void sim_count(struct sim_world *world, const char *what, int64_t amount);
void sim_name(struct sim_world *world, const char *list, const char *name);

/* The cluster did something wrong. It is listed, and fails the run. Refusals are only counted. */
void sim_problem(struct sim_world *world, const char *format, ...) LW_PRINTF(2, 3);

/* Every play, then NULL. The build writes this list. */
extern const struct sim_play *const sim_plays[];
