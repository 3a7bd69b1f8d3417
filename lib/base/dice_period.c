/* Derives and names the keys of dice periods. */
#include "base/dice_period.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/checked.h"
#include "base/zone.h"

enum {
    DAY_SECONDS = 24 * 60 * 60
};

uint32_t lw_dice_period_at(int64_t time_ms)
{
    return (uint32_t)LW_MIN(LW_MAX(time_ms / LW_DAY_MS, 0), LW_DICE_DAY_MAX) * LW_DICE_PARTS;
}

void lw_dice_day_text(char text[LW_DICE_DAY_TEXT_BYTES], uint32_t day)
{
    time_t seconds = (time_t)LW_MIN(day, (uint32_t)LW_DICE_DAY_MAX) * DAY_SECONDS;
    struct tm date;
    size_t length = strftime(text, LW_DICE_DAY_TEXT_BYTES, "%F", gmtime_r(&seconds, &date));
    LW_ASSERT(length > 0);
}

bool lw_dice_day_parse(const char *text, uint32_t *day)
{
    struct tm date = {0};
    if (strptime(text, "%F", &date) == NULL)
        return false;
    *day = (uint32_t)(timegm(&date) / DAY_SECONDS);
    char written[LW_DICE_DAY_TEXT_BYTES];
    lw_dice_day_text(written, *day);
    return lw_text_equal(text, written);
}

void lw_dice_step_back(uint8_t key[LW_DICE_KEY_BYTES], uint32_t steps)
{
    for (uint32_t i = 0; i < steps; i++)
        crypto_hash_sha256(key, key, LW_DICE_KEY_BYTES);
}

/* No worker has an empty name, so the leading NUL keeps this hash apart from lw_dice_init's. */
void lw_dice_period_key(struct lw_dice_key *key, const struct lw_dice_key *secret,
                        const char *worker, uint32_t period)
{
    char day[LW_DICE_DAY_TEXT_BYTES];
    uint32_t part = period % LW_DICE_PARTS;
    lw_dice_day_text(day, period / LW_DICE_PARTS);
    snprintf(key->id, sizeof key->id, "%.*s/%s/%" PRIu32, LW_DICE_ID_MAX_BYTES, secret->id, day,
             part);

    crypto_generichash_state hash;
    crypto_generichash_init(&hash, secret->key, sizeof secret->key, sizeof key->key);
    crypto_generichash_update(&hash, (const uint8_t *)"", 1);
    crypto_generichash_update(&hash, (const uint8_t *)worker, strlen(worker) + 1);
    crypto_generichash_update(&hash, (const uint8_t *)day, strlen(day));
    crypto_generichash_final(&hash, key->key, sizeof key->key);
    lw_dice_step_back(key->key, LW_DICE_PARTS - 1 - part);
}

bool lw_dice_id_parse(struct lw_arena *arena, const char *id, const char **secret_id,
                      uint32_t *period)
{
    size_t count;
    char **fields = lw_text_split(arena, id, '/', &count);
    uint32_t day;
    if (count != 3 || !lw_dice_day_parse(fields[1], &day) ||
        !lw_text_is_made_of(fields[2], "0123456789") || strlen(fields[2]) > 2)
        return false;
    *secret_id = fields[0];
    *period = day * LW_DICE_PARTS + (uint32_t)strtoul(fields[2], NULL, 10);
    return true;
}
