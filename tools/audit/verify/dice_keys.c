/* Checks revealed keys against their commitments, and derives the key of each period. */
#include "tools/audit/verify/dice_keys.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/text.h"

struct published_day {
    uint8_t commitment[LW_DICE_KEY_BYTES];
    uint32_t revealed_parts;
    uint8_t key[LW_DICE_KEY_BYTES]; /* Of the last revealed part. */
};

static bool read_hex(const char *text, uint8_t bytes[LW_DICE_KEY_BYTES])
{
    return strlen(text) == (size_t)2 * LW_DICE_KEY_BYTES &&
           sodium_hex2bin(bytes, LW_DICE_KEY_BYTES, text, strlen(text), NULL, NULL, NULL) == 0;
}

/* With an empty secret, it names the mark that says that the day has some commitment. */
static const char *name_of(struct lw_arena *arena, const char *worker, uint32_t day,
                           const char *secret)
{
    return lw_text_format(arena, "%s\n%" PRIu32 "\n%s", worker, day, secret);
}

const char *lw_published_dice_add(struct lw_arena *arena, struct lw_published_dice *published,
                                  const DicePeriod *period)
{
    struct published_day *added = LW_ALLOC(arena, struct published_day, 1);
    added->revealed_parts = period->revealed_parts;
    uint32_t day;
    if (period->worker[0] == '\0' || period->secret[0] == '\0' ||
        !lw_dice_day_parse(period->day, &day) || !read_hex(period->commitment, added->commitment) ||
        period->revealed_parts > LW_DICE_PARTS ||
        (period->revealed_parts > 0 && !read_hex(period->key, added->key)))
        return "An entry needs a worker, a secret's id, a day such as 2027-03-01 and a commitment "
               "of 64 hex digits. If it has revealed parts, it needs such a key too.";
    uint8_t derived[LW_DICE_KEY_BYTES];
    memcpy(derived, added->key, sizeof derived);
    lw_dice_step_back(derived, added->revealed_parts);
    if (added->revealed_parts > 0 && memcmp(derived, added->commitment, sizeof derived) != 0)
        return lw_text_format(arena, "The key of %s for %s does not match its commitment.",
                              period->worker, period->day);

    struct lw_map_entry *entry =
        lw_map_enter(arena, &published->days, name_of(arena, period->worker, day, period->secret));
    const struct published_day *earlier = entry->value;
    if (earlier != NULL && memcmp(earlier->commitment, added->commitment, sizeof derived) != 0)
        return lw_text_format(arena, "There are two different commitments of %s for %s.",
                              period->worker, period->day);
    if (earlier == NULL || earlier->revealed_parts < added->revealed_parts)
        entry->value = added;
    lw_map_put(arena, &published->days, name_of(arena, period->worker, day, ""), added);
    return NULL;
}

static void find_published(struct lw_arena *arena, const struct lw_published_dice *published,
                           const char *worker, const char *secret_id, struct lw_roll_key *found)
{
    uint32_t day = found->period / LW_DICE_PARTS, part = found->period % LW_DICE_PARTS;
    const struct published_day *entry =
        lw_map_get(&published->days, name_of(arena, worker, day, secret_id));
    if (!found->has_period) {
        found->why_not = "they were made before keys were published, so only the secret gives them";
    } else if (entry == NULL || secret_id[0] == '\0') {
        found->why_not = "there is no commitment for their key";
        found->is_uncommitted =
            lw_map_get(&published->days, name_of(arena, worker, day, "")) != NULL;
    } else if (part >= entry->revealed_parts) {
        found->why_not = "their key is not revealed yet";
    } else {
        struct lw_dice_key *key = LW_ALLOC(arena, struct lw_dice_key, 1);
        memcpy(key->key, entry->key, sizeof key->key);
        lw_dice_step_back(key->key, entry->revealed_parts - 1 - part);
        found->key = key;
    }
}

const struct lw_roll_key *lw_roll_key_find(struct lw_arena *arena,
                                           const struct lw_dice_keys *secrets,
                                           const struct lw_published_dice *published,
                                           const char *worker, const char *key_id)
{
    struct lw_roll_key *found = LW_ALLOC(arena, struct lw_roll_key, 1);
    const char *secret_id = key_id;
    found->has_period = lw_dice_id_parse(arena, key_id, &secret_id, &found->period);
    const struct lw_dice_key *secret =
        secrets != NULL ? lw_dice_keys_find(secrets, secret_id) : NULL;
    if (secret != NULL && found->has_period) {
        struct lw_dice_key *key = LW_ALLOC(arena, struct lw_dice_key, 1);
        lw_dice_period_key(key, secret, worker, found->period);
        found->key = key;
    } else if (secret != NULL) {
        found->key = secret;
    } else if (published != NULL) {
        find_published(arena, published, worker, secret_id, found);
    } else if (secrets != NULL) {
        found->why_not = lw_text_format(arena, "no secret has the id '%s'",
                                        lw_text_clip(arena, secret_id, LW_DICE_ID_MAX_BYTES));
    } else {
        found->why_not = "there is no dice secret";
    }
    return found;
}
