/* The parts of a worker's process that need no server: health, metrics and the config's swap. */
#include <stdlib.h>

#include "process/health.h"
#include "process/metrics.h"
#include "process/reload.h"
#include "tests/support/test.h"

static const struct lw_contract contract = {.name = "shop"};
static const struct lw_row_kind kinds[] = {{.name = "plain"},
                                           {.name = "half-open", .gauge = "Open."}};
static int loads;

static const void *load(struct lw_loader *loader)
{
    loads++;
    return lw_arena_copy(loader->arena, &loads, sizeof loads);
}

static const struct lw_worker worker = {
    .contract = &contract, .load = load, .row_kinds = kinds, .row_kind_count = LW_COUNT(kinds)};

TEST(a_loop_that_falls_silent_is_stuck_whatever_it_said_last)
{
    struct lw_error reason;
    struct lw_health *health = lw_health_new(INT64_MAX);
    assert_int_equal(lw_health_read(health, &reason), LW_NOT_READY);
    lw_health_beat(health, NULL);
    assert_int_equal(lw_health_read(health, &reason), LW_READY);
    lw_health_free(health);

    health = lw_health_new(-1);
    lw_health_beat(health, NULL);
    assert_int_equal(lw_health_read(health, &reason), LW_STUCK);
    assert_contains(reason.text, "has not run");
    lw_health_free(health);
}

TEST(buckets_add_up_labels_are_escaped_and_rows_count_only_where_they_are_served)
{
    struct lw_partition_stats partitions[] = {
        {.owned = true, .serving = true, .lag = 7, .rows = (int64_t[]){100, 2}},
        {.owned = true, .rows = (int64_t[]){100, 30}},
        {.rows = (int64_t[]){100, 400}},
    };
    struct lw_stats stats = {
        .partitions = partitions, .partition_count = 3, .batches = 123456789012};
    lw_histogram_add(&stats.batch_time, 1000);
    lw_histogram_add(&stats.batch_time, 2000);
    lw_histogram_add(&stats.batch_time, 60000000);
    char *page = lw_metrics_page(&(struct lw_metrics_source){
        .worker = &worker, .stats = &stats, .config_version = "v", .dice_id = "a\"b\\"});
    static const char *const lines[] = {
        "lootworks_batch_seconds_bucket{worker=\"shop\",le=\"0.001\"} 1\n",
        "lootworks_batch_seconds_bucket{worker=\"shop\",le=\"10\"} 2\n",
        "lootworks_batch_seconds_bucket{worker=\"shop\",le=\"+Inf\"} 3\n",
        "lootworks_batch_seconds_sum{worker=\"shop\"} 60.003\n",
        "lootworks_batches_total{worker=\"shop\"} 123456789012\n",
        "lootworks_config_info{worker=\"shop\",version=\"v\",dice=\"a\\\"b\\\\\"} 1\n",
        "lootworks_lag_records{worker=\"shop\",partition=\"0\"} 7\n",
        "lootworks_partitions{worker=\"shop\",state=\"restoring\"} 1\n",
        "lootworks_shop_half_open_rows{worker=\"shop\"} 2\n",
    };
    for (size_t i = 0; i < LW_COUNT(lines); i++)
        assert_contains(page, lines[i]);
    assert_null(strstr(page, "partition=\"2\""));
    assert_null(strstr(page, "plain"));
    free(page);
}

static int number_of(const struct lw_game_config *config)
{
    require(config != NULL);
    return *(const int *)config->config;
}

TEST(
    the_config_in_use_lasts_until_the_loop_takes_the_newest_and_one_that_is_only_held_is_not_offered)
{
    struct lw_arena arena = {0};
    struct lw_reloader *reloader = lw_reloader_new(&worker, "");
    const struct lw_game_config *first = lw_reloader_take(reloader);
    assert_true(lw_reloader_read(reloader, &arena).held);
    assert_null(lw_reloader_take(reloader));

    assert_true(lw_reloader_read(reloader, &arena).held);
    lw_reloader_apply(reloader, "a test");
    assert_true(lw_reloader_read(reloader, &arena).held);
    lw_reloader_apply(reloader, "a test");
    assert_int_equal(number_of(first), 1);
    assert_int_equal(number_of(lw_reloader_take(reloader)), 4);
    assert_null(lw_reloader_take(reloader));

    assert_true(lw_reloader_read(reloader, &arena).held);
    lw_reloader_apply(reloader, "a test");
    lw_reloader_free(reloader);
    lw_arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_that_falls_silent_is_stuck_whatever_it_said_last),
        cmocka_unit_test(
            buckets_add_up_labels_are_escaped_and_rows_count_only_where_they_are_served),
        cmocka_unit_test(
            the_config_in_use_lasts_until_the_loop_takes_the_newest_and_one_that_is_only_held_is_not_offered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
