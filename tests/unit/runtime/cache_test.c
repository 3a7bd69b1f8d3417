/* The cache may forget, but never gives an old value. */
#include "runtime/cache.h"

#include <stdio.h>

#include "base/text.h"
#include "tests/support/test.h"

static struct lw_cached *find(struct lw_cache *cache, const char *key)
{
    return lw_cache_find(cache, lw_cache_key(cache, key));
}

static struct lw_cached *put(struct lw_cache *cache, const char *key, struct lw_bytes value)
{
    return lw_cache_put(cache, lw_cache_key(cache, key), value);
}

TEST(an_absent_row_and_an_empty_one_differ)
{
    struct lw_cache *cache = lw_cache_new(65536);
    assert_null(find(cache, "a"));
    put(cache, "a", (struct lw_bytes){0});
    put(cache, "b", lw_text_bytes(""));
    assert_null(lw_cached_value(find(cache, "a")).data);
    assert_non_null(lw_cached_value(find(cache, "b")).data);
    assert_int_equal(lw_cached_value(find(cache, "b")).size, 0);
    lw_cache_clear(cache);
    assert_null(find(cache, "b"));
    lw_cache_free(cache);
}

TEST(a_pinned_row_stays_though_it_grows_and_nothing_fits)
{
    struct lw_cache *cache = lw_cache_new(0);
    static const uint8_t large[1000] = {1, 2, 3};
    lw_cache_pin(cache, put(cache, "a", lw_text_bytes("small")), cache);
    put(cache, "b", lw_text_bytes("small"));
    put(cache, "a", (struct lw_bytes){large, sizeof large});
    lw_cache_trim(cache, 0);
    assert_null(find(cache, "b"));
    assert_ptr_equal(find(cache, "a")->pin, cache);
    assert_memory_equal(lw_cached_value(find(cache, "a")).data, large, sizeof large);
    assert_true(lw_cache_pinned_bytes(cache) > sizeof large);

    lw_cache_pin(cache, find(cache, "a"), NULL);
    lw_cache_trim(cache, 0);
    assert_null(find(cache, "a"));
    assert_int_equal(lw_cache_pinned_bytes(cache), 0);
    lw_cache_free(cache);
}

TEST(whatever_is_put_a_hit_is_the_last_value_and_memory_is_bounded)
{
    enum {
        BYTES = 32768,
        KEYS = 600,
        ROUNDS = 300000,
        LARGEST = 4000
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
        if (find(cache, key) != NULL) {
            struct lw_bytes value = lw_cached_value(find(cache, key));
            hits++;
            assert_int_equal(value.size, last[number].size);
            assert_memory_equal(value.data, last[number].data, value.size);
        }
        size_t size = round % 101 == 0 ? LARGEST : (random >> 20) % 100;
        last[number] = (struct lw_bytes){pattern + (random >> 56), size};
        put(cache, key, last[number]);
        lw_cache_trim(cache, 0);
        assert_true(lw_cache_used_bytes(cache) <= BYTES);
    }
    assert_in_range(hits, ROUNDS / 4, ROUNDS * 9 / 10);
    lw_cache_free(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_row_and_an_empty_one_differ),
        cmocka_unit_test(a_pinned_row_stays_though_it_grows_and_nothing_fits),
        cmocka_unit_test(whatever_is_put_a_hit_is_the_last_value_and_memory_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
