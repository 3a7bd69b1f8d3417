/*
 * An encounter while a rule works on it. A rule opens it, changes it, and publishes it:
 *
 *                       SWITCHING
 *                         ^   |
 *                         |   v          death, kill, timeout, silence
 *     spawn ----------->  ALIVE  ---------------------------------------> OVER
 *                         ^ |  ^                   |
 *                         | v  |                   v  regional
 *                     UNLOADED +-------------- RESPAWNING
 */
#pragma once

#include "workers/boss/config.h"
#include "workers/boss/rules.h"

#define ENCOUNTER_ROW "encounter" /* Also the index of those that are not over. */
#define LOOT_ROW "loot"
#define SWITCH_ROW "switch"
#define ESCAPE_ROW "escape"

enum {
    TICK_MS = 50,
    TOP_DAMAGERS = 3,
    ENCOUNTER_SERVERS_MAX = 256,
};

struct encounter {
    struct lw_decision *decision;
    struct lw_arena *arena;
    const struct boss_config *config;
    EncounterRow *row;
    EncounterStatus *status; /* The row's. */
    EncounterUpdate *update; /* What the servers will be told. */
    BossHostOrders *orders;  /* What the host will be told besides. */
    uint32_t orders_kept;    /* How many order rows this decision has written. */
};

/* encounter.c */

struct encounter encounter_of_row(struct lw_decision *decision, EncounterRow *row);

/* Refuses NO_ENCOUNTER. Any later refusal answers with the status, so that the server catches up.
 */
lw_verdict encounter_open(struct lw_decision *decision, struct encounter *encounter);

/* The same for a command that only the host of a living boss may send. It renews the lease. */
lw_verdict encounter_open_as_host(struct lw_decision *decision, struct encounter *encounter);

bool encounter_is_alive(const struct encounter *encounter);
bool encounter_has_body(const struct encounter *encounter); /* Alive, or unloaded. */

/* Names the change, for the servers and for the audit log. */
void encounter_note(struct encounter *encounter, EncounterChange change);

/* Stores the encounter, answers the sender, and tells the other servers of any change. */
void encounter_publish(struct encounter *encounter);

/* Tells one more server of the change. The encounter's own servers are told without this call. */
void encounter_tell(const struct encounter *encounter, const char *server);

lw_verdict encounter_check_location(struct lw_decision *decision, const BossLocation *location);

/* script.c: what an encounter copies from the config, so that a reload leaves it as it began. */

void script_write(struct encounter *encounter, const struct boss_file *boss);
void script_delete(struct encounter *encounter);
EncounterPhaseRow *script_phase(const struct encounter *encounter, uint32_t number);
BossBlocks *script_blocks(const struct encounter *encounter, uint32_t number);

/* arena.c: a regional boss's blocks, on every server that takes orders. */

/* Starts a life: the servers that are there now get its blocks. */
void arena_begin(struct encounter *encounter);

/* Sends a server the blocks that it has missed, unless it has had them. */
void arena_admit(struct encounter *encounter, char *server);

/* Adds the blocks to this decision's orders, around the boss's home. */
void arena_order_blocks(struct encounter *encounter, BossBlockRows *rows);

/* Keeps this decision's blocks for the servers. A host that takes no orders is still told them. */
void arena_publish(struct encounter *encounter);

/* spawn.c */

/* The boss of that name, unless it cannot spawn. */
lw_verdict boss_require(struct lw_decision *decision, const char *name,
                        const struct boss_file **boss);

/* Starts again from phase 1, with the config as it is now. */
void encounter_respawn(struct encounter *encounter);

/* servers.c */

/* Adds the server, or renews its lease. It becomes the host if there is none. */
lw_verdict encounter_admit(struct encounter *encounter, const char *server);

/* Refuses a sender whose realm is not one of those that the boss is limited to. */
lw_verdict encounter_check_realm(const struct encounter *encounter);
/* encounter_admit for the sender, whose command says whether it takes orders. */
lw_verdict encounter_admit_sender(struct encounter *encounter, bool takes_orders);

bool encounter_host_takes_orders(const struct encounter *encounter);

/* orders.c */

/* Copies the blocks into rows, where they wait until each of the servers has placed them. */
void orders_keep_blocks(struct encounter *encounter, struct lw_texts servers,
                        const BossHostOrders *orders);

/* Moves the commands into rows. It comes last in a decision, which has written `kept` orders. */
void orders_keep_commands(struct lw_decision *decision, uint32_t kept, const char *server,
                          const char *boss, BossHostOrders *orders);

/* place.c: a regional boss has one encounter at each place in each realm. */

/* Gives a new encounter its place, or refuses with the encounter that has it. */
lw_verdict place_claim(struct encounter *encounter);

/* Gives its place, in the sender's realm, to an encounter that was stored without one. */
void place_adopt(struct encounter *encounter);

/* Ends the encounter if an earlier one has its place, and returns whether it did. */
bool place_yield(struct encounter *encounter);

/* phases.c */

/* Gives the boss that phase's body, and orders its spawn routine but for the blocks. */
void phase_enter(struct encounter *encounter, uint32_t number, const EncounterPhaseRow *phase);

/*
 * Switches to the next phase: now, or once the host reports the destination. `hit` is NULL if no
 * player dealt it.
 */
void phase_switch(struct encounter *encounter, EncounterDamagerRow *hit);

/* From a later phase to phase 1, where it spawned. It is no defeat, so no blocks change. */
void phase_reset(struct encounter *encounter);

/* The boss keeps its phase, if a switch was waiting. */
void phase_cancel_switch(struct encounter *encounter);

/* Publishes the phase-switch events of that body and of earlier ones. */
void phase_publish_switches(struct encounter *encounter, uint64_t body);

/* damage_table.c */

const char *damage_table_prefix(struct lw_arena *arena, uint64_t table);
const char *damage_table_row(struct lw_arena *arena, uint64_t table, const char *player);
void damage_table_add(struct encounter *encounter, const EncounterDamagerRow *hit);

/* Starts an empty table. The old one is paid if there is loot, and deleted, in steps. */
void damage_table_close(struct encounter *encounter, EncounterLootRow *loot);

/* ending.c */

void encounter_die(struct encounter *encounter);

/* An ending without loot, because no server is left. A regional boss waits for the next one. */
void encounter_abandon(struct encounter *encounter);

/* No respawn follows. */
void encounter_finish(struct encounter *encounter);

/* lines.c: the placeholders in messages and commands. */

#define PLAYERS_TOKEN "$players"
#define PLAYER_NAMES_TOKEN "$playersName" /* The plugin tells it from display names. */

enum {
    FILLED_LINE_MAX_BYTES = 2 * BOSS_LINE_MAX_BYTES
};

/* Adds the phase's message to the announcements, if its priority asks for any. */
void line_announce(struct encounter *encounter, const EncounterPhaseRow *phase,
                   char *const *messages, size_t count);

/* Adds the death messages, for everyone or for the damagers alone, and each damager's own. */
void line_announce_death(struct encounter *encounter, const EncounterPhaseRow *phase);

/* The one top damager whom a command names. NULL if it names none or several. */
const BossDamager *line_sole_damager(const struct encounter *encounter, const char *command);

/*
 * Fills all but PLAYERS_TOKEN, and rolls its chance unless each damager does. NULL if it is not to
 * run.
 */
char *line_of_command(const struct encounter *encounter, const EncounterPhaseRow *phase,
                      const BossCommandTemplate *command);
