/*
 * Dice keys that can be published once they are no longer in use. See docs/fairness.md.
 *
 * Each worker has a key for each period. A period is one of a UTC day's 100 parts, and its number
 * is the day since 1970 times 100, plus the part. A day's keys form a hash chain:
 *
 *     part 99    = BLAKE2b-256(NUL, worker, NUL, "2027-03-01") keyed with the secret's key
 *     part n     = SHA-256(part n + 1)
 *     commitment = SHA-256(part 0)
 *
 * So one commitment covers the whole day, and a part's key tells nothing about a later part's.
 */
#pragma once

#include "base/dice.h"

enum {
    LW_DICE_PARTS = 100,
    LW_DICE_DAY_MAX = 2932896, /* 9999-12-31 */
    LW_DICE_DAY_TEXT_BYTES = sizeof "2027-03-01",
};

/* The first period of the day that holds this time. */
uint32_t lw_dice_period_at(int64_t time_ms);

/* The key's id becomes "<secret's id>/<day>/<part>". */
void lw_dice_period_key(struct lw_dice_key *key, const struct lw_dice_key *secret,
                        const char *worker, uint32_t period);

/* Turns a part's key into that of an earlier part. One step before part 0 is the commitment. */
void lw_dice_step_back(uint8_t key[LW_DICE_KEY_BYTES], uint32_t steps);

void lw_dice_day_text(char text[LW_DICE_DAY_TEXT_BYTES], uint32_t day);

/* Reads exactly what lw_dice_day_text writes. Returns false for any other text. */
bool lw_dice_day_parse(const char *text, uint32_t *day);

/* Takes a period key's id apart. Returns false for any other text. */
bool lw_dice_id_parse(struct lw_arena *arena, const char *id, const char **secret_id,
                      uint32_t *period);
