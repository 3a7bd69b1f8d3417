/* State that the simulator's core files share. Plays see only play.h. */
#pragma once

#include <sys/queue.h>

#include "client/client.h"
#include "client/memory.h"
#include "tools/simulate/world.h"

/*
 * The amounts of one good in a save. `found` is saved too, since a crash also undoes what was found
 * in the game.
 */
struct sim_amounts {
    int64_t held;
    int64_t found;
};

/* One kind of good, in one player's inventory in one realm. */
struct sim_holding {
    const Good *good;
    struct sim_amounts live, captured, saved;
    int64_t staked, delivered; /* By the audit log. */
};

struct sim_inventory {
    struct lw_map holdings;
    size_t open_deliveries;
    size_t stakes_in_doubt; /* They wait for the player's next join in this realm. */
    struct lw_client_memory live_evidence, captured_evidence, saved_evidence;
};

enum sim_fate {
    SIM_UNSAVED,
    SIM_SAVED,
    SIM_UNDONE,
};

/* A stake that was taken or a hand-over that was given: what an operator finds in a save. */
struct sim_change {
    enum sim_fate fate;
    struct sim_change *next;
    /* Only of a stake. */
    const char *player, *request_id;
};

struct sim_person {
    struct sim_player player; /* First, so that a play's pointer can be cast to this struct. */
    struct sim_server *host;  /* Has the player's data: from the join until the last save lands. */
    struct sim_inventory *inventories; /* By realm. */
    uint32_t actions_left;
    int64_t next_ms; /* Of the next action, or of the join. */

    int64_t joined_at_ms;
    int64_t capture_at_ms;
    int64_t lands_at_ms; /* 0 unless a save is on its way to the disk. */
    bool is_last_save;
    uint64_t mark;
    struct sim_change *unsaved, *captured;

    /* In units: what workers sent to the mailbox, and what it took in from them. */
    int64_t promised, deposited;
};

struct sim_server {
    struct sim_world *world;
    size_t index;
    const char *id;
    size_t realm;
    struct lw_client *client; /* NULL while it is down. */
    int64_t starts_at_ms;
    struct sim_change **stakes; /* All that it has taken. */
    size_t stake_count;
    struct lw_error trouble; /* Why it last failed to start or to write, or "". */
};

/* A play, as it runs. */
struct sim_part {
    const struct sim_play *play;
    void *state;
    struct sim_tally *tally;
};

struct sim_timer {
    TAILQ_ENTRY(sim_timer) in_world;
    int64_t at_ms;
    struct sim_part *part;
    sim_later *later;
    void *context;
};

/* One of the cluster's balances, by the audit log. */
struct sim_balance {
    const char *worker, *subject, *ledger, *id, *realm;
    int64_t value;
    bool asking;
    bool checked; /* Compared with its worker's figure since it last changed. */
};

struct sim_books {
    struct lw_map sequences, requests, deliveries, balances;
    size_t behind;     /* Subjects whose results are ahead of the audit log. */
    size_t in_transit; /* Commands between workers that are sent and not yet decided. */
    size_t open_deliveries, stakes_in_doubt;
    size_t asking, checked, compared; /* Balances. */
};

struct sim_world {
    struct sim_options options;
    struct lw_arena arena, scratch;
    uint64_t random;
    uint64_t fresh_ids;
    const char *run_tag; /* In every id of this run. */
    int64_t now_ms;
    bool plays_started;
    bool winding_down;
    bool closing; /* All is done but the last saves and the check of the ledgers. */
    uint32_t crashes_done;
    struct sim_progress progress;

    const char **realms;
    struct sim_server *servers; /* Then the console. */
    struct sim_person *people;
    struct lw_map people_by_id;
    struct lw_map changes;

    struct sim_part *parts;
    struct sim_tally *tallies;
    size_t part_count;
    struct sim_part *current; /* The play that is running. NULL in the simulator's core. */
    TAILQ_HEAD(, sim_timer) timers;

    struct sim_books books;
    struct lw_map cases;
    struct lw_map paid_orders; /* By player and trigger. */
    TAILQ_HEAD(, sim_case) open_cases;

    const char **problems;
    size_t problem_count;
    int64_t problem_total;
};

static inline struct sim_person *sim_person_of(const struct sim_player *player)
{
    return (struct sim_person *)player;
}

static inline struct sim_server *sim_console(struct sim_world *world)
{
    return &world->servers[world->options.servers];
}

/* tools.c */

/* The map's value under that key, which starts as `size` zeroed bytes. */
void *sim_entry(struct sim_world *world, struct lw_map *map, const char *key, size_t size);
int64_t sim_between_ms(struct sim_world *world, int64_t least_ms, int64_t most_ms);
bool sim_is_ours(const struct sim_world *world, const char *subject);
void sim_trace(struct sim_world *world, const char *format, ...) LW_PRINTF(2, 3);

/* inventory.c */

const char *sim_good_text(struct lw_arena *arena, const Good *good);
/* NULL unless the player and the realm are this run's. */
struct sim_inventory *sim_inventory_in(struct sim_world *world, const char *player,
                                       const char *realm);
struct sim_inventory *sim_inventory_now(const struct sim_person *person); /* It has a host. */
struct sim_holding *sim_holding_of(struct sim_world *world, struct sim_inventory *inventory,
                                   const Good *good);
/* Adds the goods, or with a sign of -1 takes them. False if that leaves less than nothing. */
bool sim_inventory_move(struct sim_world *world, struct sim_person *person, Good *const *goods,
                        size_t count, int sign);

void sim_evidence_set(struct lw_client_memory *evidence, struct lw_bytes bytes);
static inline struct lw_bytes sim_evidence_bytes(const struct lw_client_memory *evidence)
{
    return (struct lw_bytes){evidence->data, evidence->size};
}

/* players.c */

/* Its key is a request's id, or sim_handover_key. */
struct sim_change *sim_note_change(struct sim_world *world, struct sim_person *person,
                                   const char *key);
const char *sim_handover_key(struct sim_world *world, const char *delivery_id, uint64_t handover);
void sim_person_step(struct sim_world *world, struct sim_person *person);
void sim_person_crash(struct sim_world *world, struct sim_person *person);

/* servers.c */

void sim_server_step(struct sim_server *server);
void sim_server_stop(struct sim_server *server);

/* requests.c */

void sim_take_result(struct sim_server *server, const struct lw_client_result *result);

/* books.c */

void sim_books_answered(struct sim_world *world, const char *worker, const ResultHeader *header);
void sim_books_given(struct sim_world *world, struct sim_person *person, const char *delivery_id);
bool sim_books_has_decided(struct sim_world *world, const char *subject, const char *request_id);
uint64_t sim_books_sequence(struct sim_world *world, const char *worker, const char *subject);

/* ledgers.c */

void sim_ledgers_move(struct sim_world *world, const AuditEvent *event, const Movement *movement);
void sim_ledgers_ask(struct sim_world *world);

/* operator.c */

void sim_operator_observe(struct sim_world *world, const AuditEvent *event);
void sim_operator_step(struct sim_world *world);

/* world.c */

/* NULL once nothing is left to wait for. */
const char *sim_waiting_for(struct sim_world *world, struct lw_arena *arena);
