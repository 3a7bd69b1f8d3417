/* The keyed stream, on libsodium. */
#include "base/dice.h"

#include <sodium.h>

#include "base/text.h"

enum {
    ROLLS_PER_BLOCK = 8
};

const char *lw_dice_keys_add(struct lw_dice_keys *keys, const char *id, struct lw_bytes secret)
{
    static const char id_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    size_t id_bytes = strlen(id);
    if (id_bytes == 0 || id_bytes > LW_DICE_ID_MAX_BYTES || strspn(id, id_characters) != id_bytes)
        return "a dice secret's id is 1 to 32 letters, digits, '-', '_' or '.'";
    if (secret.size < LW_DICE_SECRET_MIN_BYTES)
        return "a dice secret is at least 16 bytes long";
    if (lw_dice_keys_find(keys, id) != NULL)
        return "two dice secrets have the same id";
    if (keys->count == LW_DICE_KEYS_MAX)
        return "there are more than 32 dice secrets";

    struct lw_dice_key *added = &keys->keys[keys->count++];
    memcpy(added->id, id, id_bytes + 1);
    crypto_generichash(added->key, sizeof added->key, secret.data, secret.size, NULL, 0);
    return NULL;
}

const struct lw_dice_key *lw_dice_keys_find(const struct lw_dice_keys *keys, const char *id)
{
    for (size_t i = 0; i < keys->count; i++)
        if (lw_text_equal(keys->keys[i].id, id))
            return &keys->keys[i];
    return NULL;
}

void lw_dice_init(struct lw_dice *dice, const struct lw_dice_key *key, const char *worker,
                  const char *subject)
{
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, key->key, sizeof key->key, sizeof dice->key);
    crypto_generichash_update(&hash, (const uint8_t *)worker, strlen(worker) + 1);
    crypto_generichash_update(&hash, (const uint8_t *)subject, strlen(subject));
    crypto_generichash_final(&hash, dice->key, sizeof dice->key);
    dice->block_number = UINT64_MAX;
}

double lw_dice_roll(struct lw_dice *dice, uint64_t counter)
{
    static const uint8_t nonce[crypto_stream_chacha20_NONCEBYTES];
    static const uint8_t zeros[sizeof dice->block];
    if (dice->block_number != counter / ROLLS_PER_BLOCK) {
        dice->block_number = counter / ROLLS_PER_BLOCK;
        crypto_stream_chacha20_xor_ic(dice->block, zeros, sizeof zeros, nonce, dice->block_number,
                                      dice->key);
    }
    const uint8_t *bytes = dice->block + counter % ROLLS_PER_BLOCK * sizeof(uint64_t);
    uint64_t word = 0;
    for (unsigned i = 0; i < sizeof word; i++)
        word |= (uint64_t)bytes[i] << (8 * i);
    return (double)(word >> 11) * 0x1p-53;
}
