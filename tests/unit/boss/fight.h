/* A testbed with boss files, and the moves of one encounter. Server "a" spawns it. */
#pragma once

#include "proto/boss.h"
#include "tests/support/testbed.h"
#include "workers/boss/boss.h"

#define FIGHT "fight-1"
#define THIRD_PLAYER "00000000-0000-4000-8000-000000000003"
#define ENORMOUS 1e300

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    LEASE_MS = 30 * SECOND_MS,
};

/* Level 20 has 35 health, so this has 350. */
#define HEALTH_350 "level: 20\nhealthMultiplier: 10\n"

/* BED("king.yml", "...", "two.yml", "..."). A name with a '/' is a path in the config folder. */
#define BED(...) fight_open((const char *const[]){__VA_ARGS__, NULL})
struct testbed *fight_open(const char *const *files);
void fight_file(struct testbed *bed, const char *name, const char *text);

/* Loads the config again, and returns its errors or its warnings, one to a line. */
const char *errors_of(struct testbed *bed);
const char *warnings_of(struct testbed *bed);

/* In "world" at 1,2,3. */
SpawnBoss *spawn_command(struct testbed *bed, const char *boss);
struct answer send_from(struct testbed *bed, const char *server, const void *body);

/* Each of these fails the test if it is refused. */
const EncounterUpdate *applied(struct answer answer);
const EncounterUpdate *spawn(struct testbed *bed, const char *boss);
const EncounterUpdate *join(struct testbed *bed, const char *server);
const EncounterDetails *details(struct testbed *bed);

/* On the current body. The name of player n is "Player<n>". */
HitBoss *hit_command(struct testbed *bed, const char *player, double damage);
const EncounterUpdate *hit(struct testbed *bed, const char *player, double damage);
const EncounterUpdate *hit_to_death(struct testbed *bed);
const char *player_id(struct testbed *bed, size_t n);

struct answer end_combat(struct testbed *bed);
struct answer report_destination(struct testbed *bed, BossDestination destination);
struct answer report_body(struct testbed *bed);
struct answer kill_boss(struct testbed *bed, bool for_good);

/* Lets time pass while server "a" keeps its lease. The outputs are those of the last stretch. */
void stay(struct testbed *bed, int64_t ms);

/* What the last step delivered to the player: "2 ARROW; 1 sword.yml; say hi". */
const char *loot_of(struct testbed *bed, const char *player);

/* Joined by "; ". */
const char *commands_of(struct testbed *bed, const EncounterUpdate *update);
const char *blocks_of(struct testbed *bed, const EncounterUpdate *update);
const char *announcements_of(struct testbed *bed, const EncounterUpdate *update);

#define assert_near(actual, expected) assert_near_at((actual), (expected), __FILE__, __LINE__)
void assert_near_at(double actual, double expected, const char *file, int line);
