/*
 * A simulated network: game servers that each run the real client, their players and inventories,
 * and an operator who resolves their cases. It does no I/O and reads no clock, so the same options
 * and the same answers give the same run. A driver steps it, and shows it the audit log.
 *
 * It accounts for every good. Once all has settled, what the players hold must be what they found,
 * less what the audit log says was staked, plus what it says was delivered.
 */
#pragma once

#include "base/map.h"
#include "client/seams.h"
#include "proto/audit.h"
#include "tools/simulate/play.h"

enum {
    SIM_SERVERS_MAX = 200,
    SIM_PLAYERS_MAX = 100000,
    SIM_PROBLEMS_MAX = 50, /* More are only counted. */
};

/* Servers are numbered from 0. The one after the last is the console, which has no players. */
struct sim_host {
    void *context;
    /*
     * A server starts, or starts again: give it a new transport, and the storage that it had. If
     * this or the client's opening fails, it is tried again a second later.
     */
    bool (*connect)(void *context, size_t server, struct lw_client_transport *transport,
                    struct lw_client_storage *storage, struct lw_error *error);
    void (*disconnect)(void *context, size_t server); /* After each connect that succeeded. */
    /* Optional: how far this server's clock is ahead of the world's. */
    int64_t (*skew_ms)(void *context, size_t server);
    void (*trace)(void *context, const char *line); /* Optional. */
};

struct sim_options {
    uint64_t seed;
    uint32_t run; /* Part of every id, so that runs on one cluster do not collide. */
    size_t servers;
    size_t players;
    size_t realms;                  /* At most one for each server. */
    const char *const *realm_names; /* Optional: one for each realm, as realms.yml lists them. */
    uint32_t actions;               /* By each player. */
    int64_t pause_ms;               /* The mean time between a player's actions. */
    uint32_t crashes; /* Of servers, spread over the run, besides those of sim_world_crash. */
    int64_t lease_ms; /* 0 is the mailbox's default. */
    const struct sim_play *const *plays; /* Then NULL. By default sim_plays. */
    /* A reload may remove a crate while a pending reward still owes keys for it. */
    bool crates_may_go;
    bool is_alone;          /* Nobody else plays on this cluster, so events may be for everyone. */
    bool keeps_no_evidence; /* Use lw_client_saved and no evidence, so crashes open cases. */
    bool has_outside_goods; /* No crash undoes money, a console command or a trigger. */
    bool saves_go_wrong;    /* Some saves fail silently, and some loaded players are rolled back. */
    bool shares_a_server_id; /* The first two servers have one id. */
    struct sim_host host;
};

enum sim_phase {
    SIM_STARTING,
    SIM_PLAYING,
    SIM_SETTLING,
    SIM_SETTLED,
};

struct sim_progress {
    enum sim_phase phase;
    int64_t actions, actions_planned;
    int64_t commands, answers, refusals;
    int64_t deliveries, joins, saves, crashes;
    int64_t cases_opened, cases_resolved;
    int64_t doubts_settled; /* By a player's save, with no operator. */
    int64_t audit_events;   /* About this run's players. */
    size_t online;
};

/* What one play did. */
struct sim_tally {
    const char *worker;
    int64_t commands;
    struct lw_map counts;   /* int64_t, from sim_count. */
    struct lw_map refusals; /* int64_t, by code. */
    struct lw_map names;    /* From sim_name: for each list, a struct lw_map whose keys they are. */
};

struct sim_report {
    struct sim_progress progress;
    /* In units: one item, one XP point, one console command. Only final once all has settled. */
    int64_t staked, delivered, lost, duplicated;
    int64_t balances_compared; /* With what their workers report. */
    const char *waiting_for;   /* NULL once all has settled. */
    const char **problems;     /* Each good that is lost or duplicated is one too. */
    size_t problem_count;
    int64_t problem_total;
    struct sim_tally *tallies;
    size_t tally_count;
};

struct sim_world *sim_world_open(const struct sim_options *options);
void sim_world_close(struct sim_world *world); /* Takes NULL. */

/* One tick of every server. The time is since 1970, and never goes back. */
void sim_world_step(struct sim_world *world, int64_t now_ms);

/* Every committed audit event since before the first step, once, in each partition's order. */
void sim_world_observe(struct sim_world *world, const AuditEvent *event);

/* The server dies, and its players fall back to their last save. The console cannot crash. */
void sim_world_crash(struct sim_world *world, size_t index, int64_t down_ms);

/* True if the server's journal is the only record of some stake, which would be lost with it. */
bool sim_world_needs_journal(struct sim_world *world, size_t index);

/* Starts no more actions, however many are planned. */
void sim_world_wind_down(struct sim_world *world);

struct sim_progress sim_world_progress(const struct sim_world *world);

/* In the arena, and borrows from the world. */
struct sim_report sim_world_report(struct sim_world *world, struct lw_arena *arena);
