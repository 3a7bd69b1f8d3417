/* The cache may forget, but never gives an old value. */
#include "runtime/cache.h"

#include <stdio.h>

#include "base/text.h"
#include "tests/support/test.h"

TEST(an_absent_row_and_an_empty_one_differ)
{
    struct lw_cache *cache = lw_cache_new(65536);
    struct lw_bytes value;
    assert_false(lw_cache_get(cache, lw_cache_key("a"), &value));
    lw_cache_put(cache, lw_cache_key("a"), (struct lw_bytes){0});
    lw_cache_put(cache, lw_cache_key("b"), lw_text_bytes(""));
    assert_true(lw_cache_get(cache, lw_cache_key("a"), &value) && value.data == NULL);
    assert_true(lw_cache_get(cache, lw_cache_key("b"), &value) && value.data != NULL &&
                value.size == 0);
    lw_cache_clear(cache);
    assert_false(lw_cache_get(cache, lw_cache_key("b"), &value));
    assert_int_equal(lw_cache_used_bytes(cache), 0);
    lw_cache_free(cache);
}

TEST(whatever_is_put_a_hit_is_the_last_value_and_memory_is_bounded)
{
    enum {
        BYTES = 32768,
        KEYS = 600,
        ROUNDS = 300000,
        LARGEST = 4000 /* Too large to be kept. */
    };
    static uint8_t pattern[LARGEST + 256];
    static struct lw_bytes last[KEYS];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)i;
    struct lw_cache *cache = lw_cache_new(BYTES);
    uint64_t random = 1;
    size_t hits = 0;
    for (int round = 0; round < ROUNDS; round++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        size_t number = (random >> 33) % KEYS;
        char key[16];
        (void)snprintf(key, sizeof key, "%zu/", number);
        struct lw_bytes value;
        if (lw_cache_get(cache, lw_cache_key(key), &value)) {
            hits++;
            assert_int_equal(value.size, last[number].size);
            assert_memory_equal(value.data, last[number].data, value.size);
        }
        size_t size = round % 101 == 0 ? LARGEST : (random >> 20) % 100;
        last[number] = (struct lw_bytes){pattern + (random >> 56), size};
        lw_cache_put(cache, lw_cache_key(key), last[number]);
        assert_true(lw_cache_used_bytes(cache) <= BYTES);
    }
    assert_in_range(hits, ROUNDS / 4, ROUNDS * 9 / 10);
    lw_cache_free(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_row_and_an_empty_one_differ),
        cmocka_unit_test(whatever_is_put_a_hit_is_the_last_value_and_memory_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
