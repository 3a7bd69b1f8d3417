/* The enchant worker on a testbed that each test gets afresh, and a player's visits to it. */
#pragma once

#include "proto/enchant.h"
#include "proto/mailbox.h"
#include "tests/support/armoury.h"
#include "workers/enchant/enchant.h"

#define SPECIAL_FILE "EliteMobs/SpecialItemSystems.yml"

extern struct testbed *bed;

/* The worker starts on the default config. */
int enchanter_open(void **state);
int enchanter_close(void **state);
#define BED_TEST(name) cmocka_unit_test_setup_teardown(name, enchanter_open, enchanter_close)

/* Adds or replaces a file, and reloads. The default ticket stays defined. */
const struct lw_report *configure(const char *path, const char *text);

Item *gear(const char *material, const char *enchantments);
Item *sword(const char *enchantments);
Item *book(const char *enchantments);
Item *ticket(void);

struct visit {
    Item *item;
    Item *book;
    Item *ticket;
    int64_t money;
    int64_t price;        /* By default, the right one. */
    const char *provider; /* "elitemobs" */
    MagicWeapon magic_weapon;
    const char *player_name; /* "Steve" */
    const char *request_id;
    const char *realm;
};

#define VISIT(...) ((struct visit){.item = __VA_ARGS__})
#define QUOTE(...) quote(VISIT(__VA_ARGS__))
#define ATTEMPT(...) attempt(VISIT(__VA_ARGS__))
struct answer quote(struct visit visit);
struct answer attempt(struct visit visit);

/* Attempts, each with exactly PURSE coins, until one has that outcome. */
#define ATTEMPT_UNTIL(outcome, ...) attempt_until(ENCHANT_OUTCOME_##outcome, VISIT(__VA_ARGS__))
#define PURSE 3000000000
const EnchantReport *attempt_until(EnchantOutcome outcome, struct visit visit);

struct answer set_coins(int64_t amount);
int64_t coins(void);

RenewChallenge *renewal(const char *id, const char *provider);
EndChallenge *ending(const char *id, ChallengeEnding how, const char *provider);
#define END(id, how) ASK(bed, ending((id), CHALLENGE_ENDING_##how, "elitemobs"))

/* What the last command announced to all servers, or "". */
const char *announced(void);

#define assert_delivered(text) assert_string_equal(armoury_delivered(bed), text)
