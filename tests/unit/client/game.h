/* A game server with one player, PLAYER, on the real mailbox. It can die at any of its steps. */
#pragma once

#include "base/text.h"
#include "client/client.h"
#include "client/memory.h"
#include "tests/unit/client/bridge.h"

enum {
    TICK_MS = 50,
    LEASE_MS = 10000,
};

/* What a save holds. */
struct pockets {
    int swords;
    int stakes;
    int gives;
    struct lw_bytes evidence;
};

/* How much of a write reaches the disk when it fails or the server dies in it. */
enum tear {
    TEAR_NONE,
    TEAR_HALF,
    TEAR_ALL,
    TEAR_COUNT
};

struct game {
    struct bridge *bridge;
    const char *server_id, *realm;
    struct lw_client *client;
    struct port port;
    struct lw_client_memory disk;
    struct lw_error error;
    int64_t skew_ms;

    struct pockets live, saved;
    bool keeps_evidence;
    bool wants_save;
    bool saves_by_itself; /* In each tick in which the client wants it. */
    bool cannot_give;
    bool quits_when_given;
    bool disk_fails;
    enum tear tear;

    /* Each write, send, give and half of a save is a step. Nothing happens after the fatal one. */
    int steps, dies_at_step;

    const Handover *given; /* The latest. */
    size_t result_count;
    const ResultHeader *result; /* The latest. */
    void *tag;
};

/* The server "s" with an empty journal, not started, on a new bridge or on another game's. */
struct game *game_new(struct game *neighbour);
/* The same, started, with the player joined and claimed. */
struct game *game_playing(void);
struct game *game_with_evidence(void);
void game_free(struct game *game);
void game_free_neighbour(struct game *game);

/* False if the client did not open. */
bool game_start(struct game *game);
void game_join(struct game *game);
/* Back to the last save, and started again without the player. */
void game_restart(struct game *game);
bool game_is_dead(const struct game *game);

void game_run(struct game *game, int64_t ms);
void game_settle(struct game *game);
void game_save(struct game *game);

Deposit *sword_deposit(struct game *game);
/* A shop owes the player a sword. */
void game_owe_sword(struct game *game);
/* Stakes a sword on a repair with no scrap, so that it comes back. */
const char *game_stake_sword(struct game *game);

const MailboxPage *game_mailbox(struct game *game);
const CasePage *game_cases(struct game *game);
void game_resolve(struct game *game, const Case *open, CaseResolution resolution);
/* How many audit events are of that command. */
size_t game_audited(const struct game *game, const char *command);
