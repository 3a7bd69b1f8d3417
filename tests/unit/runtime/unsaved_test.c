/* Whatever is changed, committed, undone and saved, reads show the newest rows and Redis no others.
 */
#include "runtime/unsaved.h"

#include "base/random.h"
#include "base/text.h"
#include "tests/support/sorted.h"
#include "tests/support/test.h"

enum {
    KEYS = 12,
    STEPS = 400,
    SEEDS = 60,
};

struct rows {
    const Row *of[KEYS];
};

struct world {
    struct lw_source source; /* First, so that its callback can cast it. */
    struct lw_arena arena;
    uint64_t random;
    struct lw_cache *cache;
    struct lw_unsaved *unsaved;
    const char *keys[KEYS];
    struct rows newest, sealed, committed;
    bool is_open, is_sealed;
    struct lw_position position;
    struct sorted redis_rows, redis_index;
};

static uint32_t below(struct world *world, uint32_t limit)
{
    return (uint32_t)(lw_random_next(&world->random) % limit);
}

static bool read_rows(struct lw_source *source, int32_t partition, bool exact,
                      const char *const *keys, size_t count, struct lw_bytes *values)
{
    (void)partition, (void)exact;
    struct world *world = (struct world *)source;
    for (size_t i = 0; i < count; i++) {
        struct lw_cache_key key = lw_cache_key(world->cache, keys[i]);
        struct lw_cached *cached = lw_cache_find(world->cache, key);
        if (cached == NULL)
            cached = lw_cache_put(world->cache, key, sorted_get(&world->redis_rows, key.name));
        values[i] = lw_arena_copy_bytes(&world->arena, lw_cached_value(cached));
    }
    return true;
}

static const Row *any_row(struct world *world)
{
    if (below(world, 5) == 0)
        return NULL;
    Row *row = LW_NEW(&world->arena, Row);
    row->format = 1;
    row->value.len = below(world, 600);
    row->value.data = LW_ALLOC(&world->arena, uint8_t, row->value.len);
    row->wake_at_ms = below(world, 3);
    for (uint32_t i = below(world, 3); i < 2; i++) {
        RowScore *score = LW_NEW(&world->arena, RowScore);
        score->index = i == 0 ? "coins" : "coins#1";
        score->score = below(world, 3);
        LW_APPEND(&world->arena, row->scores, row->n_scores, score);
    }
    return row;
}

static bool holds(struct world *world, struct lw_bytes value, const Row *row)
{
    return row == NULL || value.data == NULL
               ? row == NULL && value.data == NULL
               : lw_index_compare(value, lw_message_pack(&world->arena, row)) == 0;
}

static void change(struct world *world)
{
    struct lw_table table = {.arena = &world->arena, .source = &world->source};
    for (uint32_t left = 1 + below(world, 3); left > 0; left--) {
        uint32_t i = below(world, KEYS);
        lw_table_put(&table, world->keys[i], world->newest.of[i] = any_row(world));
    }
    (void)lw_unsaved_take(world->unsaved, &table);
    world->is_open = true;
}

static void save_one(struct world *world)
{
    struct lw_write write = {0};
    (void)lw_unsaved_pop(world->unsaved, &world->arena, &write);
    sorted_mark(&world->redis_index, write.lost, false);
    sorted_mark(&world->redis_index, write.gained, true);
    for (size_t i = 0; i < write.change_count; i++) {
        size_t number = 0;
        while (!lw_text_equal(world->keys[number], write.changes[i].key))
            number++;
        assert_true(holds(world, write.changes[i].value, world->committed.of[number]));
        sorted_put(&world->redis_rows, lw_text_bytes(write.changes[i].key), write.changes[i].value);
    }
}

static void step(struct world *world)
{
    uint32_t choice = below(world, 20);
    struct lw_bytes progress = lw_text_bytes("progress");
    if (choice < 7) {
        change(world);
    } else if (choice < 12 && !world->is_sealed) {
        lw_unsaved_seal(world->unsaved, &world->position, &progress, 1);
        world->sealed = world->newest;
        world->is_sealed = true;
        world->is_open = false;
    } else if (choice < 12) {
        lw_unsaved_commit(world->unsaved, &world->position, 0, 0);
        world->committed = world->sealed;
        world->is_sealed = false;
    } else if (choice == 12) {
        lw_unsaved_roll_back(world->unsaved);
        world->newest = world->committed;
        world->is_open = world->is_sealed = false;
    } else if (!world->is_open && lw_unsaved_oldest_us(world->unsaved) != INT64_MAX) {
        save_one(world);
    }
    lw_cache_trim(world->cache, 0);
}

static struct lw_members members_of(struct world *world, const struct rows *rows,
                                    struct lw_range range)
{
    struct lw_overlay all = {.range = range};
    for (size_t i = 0; i < KEYS; i++) {
        struct lw_members gained = {0}, lost = {0};
        lw_index_diff(&world->arena, world->keys[i], NULL, rows->of[i], &gained, &lost);
        lw_overlay_add(&world->arena, &all, gained, lost);
    }
    return lw_overlay_apply(&world->arena, &all, (struct lw_members){0});
}

static void assert_same_members(struct lw_members found, struct lw_members expected)
{
    assert_int_equal(found.count, expected.count);
    for (size_t i = 0; i < found.count; i++)
        assert_int_equal(lw_index_compare(found.items[i], expected.items[i]), 0);
}

static void check_range(struct world *world, struct lw_range range)
{
    struct lw_arena *arena = &world->arena;
    struct lw_overlay overlay = {.range = range};
    (void)lw_unsaved_overlay(world->unsaved, arena, 0, &overlay);
    struct lw_members found = lw_overlay_apply(
        arena, &overlay, sorted_range(&world->redis_index, arena, lw_overlay_needs(&overlay)));
    assert_same_members(found, members_of(world, &world->newest, range));
    if (!lw_unsaved_range_may_roll_back(world->unsaved, 0, range))
        assert_same_members(found, members_of(world, &world->committed, range));
}

static void check(struct world *world)
{
    size_t limit = 1 + below(world, KEYS);
    check_range(world, lw_range_of_wake_ups(limit));
    check_range(world, lw_range_of_rows(&world->arena, "", "", limit));
    check_range(world, lw_range_of_index(&world->arena, "coins", NULL, limit));
    check_range(world, lw_range_of_index(&world->arena, "coins#1", NULL, limit));
    uint32_t i = below(world, KEYS);
    struct lw_bytes value;
    (void)read_rows(&world->source, 0, true, &world->keys[i], 1, &value);
    assert_true(holds(world, value, world->newest.of[i]));
    assert_true(lw_unsaved_row_may_roll_back(world->unsaved, world->keys[i]) ||
                holds(world, value, world->committed.of[i]));
}

TEST(reads_show_the_newest_rows_and_redis_gets_only_committed_ones)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct world world = {.source.read = read_rows, .random = seed};
        world.cache = lw_cache_new(seed % 2 * 4096);
        world.unsaved = lw_unsaved_new(world.cache, 1);
        for (int i = 0; i < KEYS; i++)
            world.keys[i] = lw_text_format(&world.arena, "%d/%s", i / 2, i % 2 == 0 ? "" : "row");
        for (int i = 0; i < STEPS; i++) {
            step(&world);
            check(&world);
        }
        lw_unsaved_roll_back(world.unsaved);
        while (lw_unsaved_oldest_us(world.unsaved) != INT64_MAX)
            save_one(&world);
        for (size_t i = 0; i < KEYS; i++)
            assert_true(holds(&world, sorted_get(&world.redis_rows, lw_text_bytes(world.keys[i])),
                              world.committed.of[i]));
        assert_int_equal(lw_unsaved_bytes(world.unsaved) + lw_cache_pinned_bytes(world.cache), 0);
        lw_unsaved_free(world.unsaved);
        lw_cache_free(world.cache);
        sorted_clear(&world.redis_rows);
        sorted_clear(&world.redis_index);
        lw_arena_deinit(&world.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_show_the_newest_rows_and_redis_gets_only_committed_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
