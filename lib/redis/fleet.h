/*
 * The status of a worker's processes, and the requests that make them reload. No balance depends
 * on it, so it lives only in the worker's Redis. All keys but the last expire.
 *
 *     <prefix>:<worker>:fleet                       the instances' names
 *     <prefix>:<worker>:fleet:card:<instance>       that instance's latest status
 *     <prefix>:<worker>:fleet:orders:<instance>     reloads that it has yet to take
 *     <prefix>:<worker>:fleet:reply:<instance>:<id> what it found in its folder, or applied
 *     <prefix>:<worker>:fleet:verdict:<id>          whether all are to apply what they found
 *     <prefix>:<worker>:fleet:turn                  the id of the reload that a SIGHUP is running
 *     <prefix>:<worker>:fleet:pushed                the id of the pushed config change in force
 *
 * A reload has two steps. Each instance reads its folder and holds the result. If all agree, one
 * write of the verdict switches them all, even if whoever asked is gone by then. A config push
 * has the same first step, but its decision is a record in Kafka: see kafka/config_log.h.
 */
#pragma once

#include "base/dice.h"
#include "base/map.h"
#include "redis/connection.h"

enum {
    LW_FLEET_BEAT_MS = 500,
    LW_FLEET_CARD_LIFE_MS = 5000,
};

/* Borrows all of it. What a call reads lives in the arena. */
struct lw_fleet {
    struct lw_arena *arena;
    struct lw_redis *redis;
    const char *prefix;
    const char *worker;
};

struct lw_card {
    const char *instance;
    const char *version;
    const char *config_version;
    const char *config_source;  /* Its setting. Empty in a release that cannot follow pushes. */
    const char *config_change;  /* The id of the last pushed change that it applied, or empty. */
    const char *config_trouble; /* Why it cannot follow the config topic, or empty. */
    const char *dice_id;
    const char *dice_check; /* Tells two secrets apart. */
    const char *http;
    const char *not_ready; /* Empty if it is ready. */
    double rate;           /* Commands a second, recently. */
    int64_t clock_ms;      /* Its wall clock. When the card is read, the card's age is added. */
};

struct lw_reload_order {
    const char *id; /* NULL if there is no order. */
    const char *actor;
    int64_t hold_ms; /* How long to wait for the verdict. With 0 it only reads the folder. */
    /* Only for `config push` and `config rollback`: these fields of the ConfigChange. */
    const char *version; /* NULL for a reload. */
    int64_t files_offset;
    int64_t error_count;
};

enum lw_reload_verdict {
    LW_RELOAD_UNDECIDED,
    LW_RELOAD_APPLY,
    LW_RELOAD_DROP,
};

struct lw_reload_reply {
    const char *previous; /* The config version before. NULL if there is no reply. */
    const char *version;  /* That of the folder. */
    const char *refusal;  /* Empty if the folder was accepted. */
    bool held;            /* It waits for the verdict. */
    bool applied;
};

/*
 * A fingerprint of the dice secret, in eight hex digits. It reveals no more of the secret than a
 * roll in the audit log does.
 */
const char *lw_fleet_dice_check(struct lw_arena *arena, const struct lw_dice_key *key);

/* Each function returns false if Redis failed. An instance calls these: */

bool lw_fleet_show(const struct lw_fleet *fleet, const struct lw_card *card,
                   struct lw_error *error);
bool lw_fleet_leave(const struct lw_fleet *fleet, const char *instance, struct lw_error *error);
bool lw_fleet_take_order(const struct lw_fleet *fleet, const char *instance,
                         struct lw_reload_order *order, struct lw_error *error);
bool lw_fleet_reply(const struct lw_fleet *fleet, const char *instance, const char *id,
                    const struct lw_reload_reply *reply, struct lw_error *error);
bool lw_fleet_read_verdict(const struct lw_fleet *fleet, const char *id,
                           enum lw_reload_verdict *verdict, struct lw_error *error);

/*
 * The key "pushed" tells instances to look at the config topic now. It is also the evidence that an
 * empty config topic has lost its records. An empty id stands for no key.
 */
bool lw_fleet_read_pushed(const struct lw_fleet *fleet, const char **change_id,
                          struct lw_error *error);
bool lw_fleet_write_pushed(const struct lw_fleet *fleet, const char *change_id,
                           struct lw_error *error);

/*
 * Two reloads at once refuse each other, and a SIGHUP is often sent to all instances together. So
 * those take turns. Nothing else depends on the turn.
 */
bool lw_fleet_take_turn(const struct lw_fleet *fleet, const char *id, int life_ms, bool *taken,
                        struct lw_error *error);
bool lw_fleet_end_turn(const struct lw_fleet *fleet, struct lw_error *error);

/* Whoever looks at all instances, or reloads them, calls these: */

/* Maps the name of each live instance to its struct lw_card. */
bool lw_fleet_cards(const struct lw_fleet *fleet, struct lw_map *cards, struct lw_error *error);

/*
 * Queues a reload order. It expires after as long as a card does, so that an instance cannot act on
 * it much later.
 */
bool lw_fleet_order(const struct lw_fleet *fleet, const char *instance,
                    const struct lw_reload_order *order, struct lw_error *error);
bool lw_fleet_read_reply(const struct lw_fleet *fleet, const char *instance, const char *id,
                         struct lw_reload_reply *reply, struct lw_error *error);
bool lw_fleet_give_verdict(const struct lw_fleet *fleet, const char *id,
                           enum lw_reload_verdict verdict, struct lw_error *error);
