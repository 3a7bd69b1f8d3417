/*
 * Dice that a sender cannot predict and an auditor can recompute.
 *
 * A secret's key is BLAKE2b-256(secret). Workers roll with the key of a period, which
 * base/dice_period.h derives from it.
 *
 * stream = ChaCha20 with a zero nonce, under BLAKE2b-256(worker, NUL, subject) keyed with that key
 * roll n = the top 53 bits of the stream's nth little-endian 64-bit word, over 2^53
 */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

enum {
    LW_DICE_KEYS_MAX = 32,
    LW_DICE_ID_MAX_BYTES = 32,
    LW_DICE_SECRET_MIN_BYTES = 16,
    LW_DICE_KEY_BYTES = 32,
};

struct lw_dice_key {
    char id[LW_DICE_ID_MAX_BYTES + sizeof "/2027-03-01/99"];
    uint8_t key[LW_DICE_KEY_BYTES];
};

/* Workers roll with the current key. The others serve to check older rolls. Zeroed, it is empty. */
struct lw_dice_keys {
    struct lw_dice_key keys[LW_DICE_KEYS_MAX];
    size_t count;
    size_t current;
};

/* NULL, or a sentence on what is wrong. */
const char *lw_dice_keys_add(struct lw_dice_keys *keys, const char *id, struct lw_bytes secret);

/* NULL if no key has that id. */
const struct lw_dice_key *lw_dice_keys_find(const struct lw_dice_keys *keys, const char *id);

/* One subject's stream at one worker. */
struct lw_dice {
    uint8_t key[LW_DICE_KEY_BYTES];
    uint64_t block_number;
    uint8_t block[64];
};

void lw_dice_init(struct lw_dice *dice, const struct lw_dice_key *key, const char *worker,
                  const char *subject);

/* In [0, 1). */
double lw_dice_roll(struct lw_dice *dice, uint64_t counter);
