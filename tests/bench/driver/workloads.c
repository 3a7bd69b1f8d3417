/* The commands that the benchmark sends. */
#include <inttypes.h>
#include <stdlib.h>

#include "proto/boss.h"
#include "proto/crates.h"
#include "proto/fragments.h"
#include "proto/mailbox.h"
#include "tests/bench/driver/driver.h"

#define ENCOUNTER "bench-fight"

/* SplitMix64's finalizer. */
static uint64_t scramble(uint64_t n)
{
    n = (n + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
    n = (n ^ (n >> 27)) * 0x94d049bb133111eb;
    return n ^ (n >> 31);
}

/* As random as a real one, so that it compresses and sorts no better. It starts with the number. */
static char *player_id(struct lw_arena *arena, int64_t player)
{
    uint64_t high = scramble((uint64_t)player);
    uint64_t low = scramble(high);
    return lw_text_format(arena,
                          "%08" PRIx32 "-%04" PRIx64 "-4%03" PRIx64 "-8%03" PRIx64 "-%012" PRIx64,
                          (uint32_t)player * 0x9e3779b1U, high & 0xffff, (high >> 16) & 0xfff,
                          (high >> 28) & 0xfff, low >> 16);
}

int64_t player_number(const char *id)
{
    static const uint32_t INVERSE = 0x0e8b2f51; /* Of the multiplier above, modulo 2^32. */
    return (uint32_t)strtoul(id, NULL, 16) * INVERSE;
}

Header *player_header(struct lw_arena *arena, int64_t player)
{
    Header *header = LW_NEW(arena, Header);
    header->subject = player_id(arena, player);
    header->reply_to = header->server_id =
        lw_text_format(arena, "server-%d", (int)(player % SERVERS));
    return header;
}

void name_request(struct lw_arena *arena, Header *header, const char *kind, int64_t n)
{
    header->request_id = lw_text_format(arena, "%s-%016" PRIx64, kind, scramble((uint64_t)n));
    header->issued_at_ms = lw_clock_wall_ms();
}

static BlockBroken *block_of(struct lw_arena *arena, const char *material)
{
    BlockBroken *broken = LW_NEW(arena, BlockBroken);
    broken->material = LW_BORROW(material);
    broken->world = "world";
    return broken;
}

/* In the default config, the first three need the dice and the ores always pay. */
static void *break_block(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    (void)player, (void)header;
    static const char *const MINE[] = {"STONE",     "STONE",     "STONE",   "STONE",    "STONE",
                                       "DEEPSLATE", "DEEPSLATE", "OAK_LOG", "COAL_ORE", "IRON_ORE"};
    return block_of(arena, MINE[scramble(~(uint64_t)n) % LW_COUNT(MINE)]);
}

/* It gives each player a balance, and so a place on the leaderboard. */
static void *break_ore(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    (void)n, (void)player, (void)header;
    return block_of(arena, "COAL_ORE");
}

static GiveKeys *keys(struct lw_arena *arena, int64_t amount)
{
    GiveKeys *give = LW_NEW(arena, GiveKeys);
    give->crate = "bench";
    give->amount = amount;
    give->reason = "shop";
    return give;
}

/* One in fifty is a shop's retry of the player's first order, which must not be paid again. */
static void *grant_key(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    if (n % 50 == 0)
        name_request(arena, header, "first", player);
    else
        name_request(arena, header, "order", n);
    return keys(arena, 1);
}

static void *stock_keys(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    (void)player;
    name_request(arena, header, "stock", n);
    return keys(arena, 1000);
}

static void *claim(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    (void)n, (void)player, (void)header;
    return LW_NEW(arena, ClaimPlayer);
}

static void *spawn(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    (void)player;
    name_request(arena, header, "spawn", n);
    header->subject = ENCOUNTER;
    SpawnBoss *boss = LW_NEW(arena, SpawnBoss);
    boss->boss = "ember_king.yml";
    boss->location = LW_NEW(arena, BossLocation);
    boss->location->world = "world";
    return boss;
}

/* One blow to a command, which is the worst that a server can do. The boss outlives them all. */
static void *hit(struct lw_arena *arena, int64_t n, int64_t player, Header *header)
{
    (void)n;
    BossHit *blow = LW_NEW(arena, BossHit);
    blow->body = 1;
    blow->player = header->subject;
    blow->player_name = lw_text_format(arena, "Player%d", (int)player);
    blow->damage = 1e-5;
    header->subject = ENCOUNTER;
    HitBoss *batch = LW_NEW(arena, HitBoss);
    LW_APPEND(arena, batch->hits, batch->n_hits, blow);
    return batch;
}

static const struct workload WORKLOADS[] = {
    {"blocks", &lw_fragments_contract, break_block, false},
    {"first-blocks", &lw_fragments_contract, break_ore, true},
    {"grants", &lw_crates_contract, grant_key, false},
    {"stock", &lw_crates_contract, stock_keys, true},
    {"claims", &lw_mailbox_contract, claim, true},
    {"spawn", &lw_boss_contract, spawn, true},
    {"hits", &lw_boss_contract, hit, false},
};

const struct workload *workload_named(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(WORKLOADS); i++)
        if (lw_text_equal(WORKLOADS[i].name, name))
            return &WORKLOADS[i];
    fail("there is no workload '%s'", name);
}

int64_t workload_player(const struct workload *workload, int64_t n, int64_t players)
{
    return (int64_t)((workload->in_turn ? (uint64_t)n : scramble((uint64_t)n)) % (uint64_t)players);
}
