/* Changing the config and the dice secret of a running cluster, and seeing it in `status`. */
#include <sys/stat.h>

#include "proto/crates.h"
#include "redis/fleet.h"
#include "tests/integration/harness/harness.h"

#define CRATE_FILE "crates/vote.yml"
#define CRATE_OF(prize) "rewardSlots: 10\nrewards: [{id: " prize ", item: BREAD}]\n"
#define TWO_PRIZES "rewardSlots: 10\nrewards: [{id: a, item: BREAD}, {id: b, item: APPLE}]\n"
#define BROKEN_CRATE "rewards: [\n"

static struct answer reserve(struct cluster *cluster, bool reveal_now)
{
    GiveKeys *give = LW_NEW(&cluster->arena, GiveKeys);
    ReserveOpening *opening = LW_NEW(&cluster->arena, ReserveOpening);
    give->crate = opening->crate = "vote";
    give->amount = 1;
    opening->reveal_now = reveal_now;
    assert_applied(CALL(cluster, give));
    return CALL(cluster, opening);
}

static const char *prize_in(struct answer answer)
{
    assert_applied(answer);
    const OpeningRevealed *revealed = LW_BODY(answer.envelope, OpeningRevealed);
    require(revealed != NULL && revealed->n_prizes == 1);
    return revealed->prizes[0]->id;
}

static bool plays_by(struct child *worker, const char *version)
{
    return strstr(child_page(worker, "/metrics").body, version) != NULL;
}

/* A field of each of the report's instances, joined by spaces. */
static const char *each(struct cluster *cluster, const json_t *report, const char *field)
{
    const json_t *instances = json_object_get(report, "instances");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(instances); i++) {
        const char *value = json_string_value(json_object_get(json_array_get(instances, i), field));
        text = lw_text_format(&cluster->arena, "%s%s%s", text, i > 0 ? " " : "",
                              value != NULL ? value : "null");
    }
    return text;
}

#define RELOAD(cluster, status, ...) \
    cluster_json(                    \
        (cluster),                   \
        run_expect(RUN((cluster), "lootworks", "reload", __VA_ARGS__, "--json"), (status)))

static json_t *status_of_crates(struct cluster *cluster)
{
    json_t *report =
        cluster_json(cluster, RUN(cluster, "lootworks", "status", "crates", "--json").out);
    return json_array_get(json_object_get(report, "workers"), 0);
}

static void await_fine_status(struct cluster *cluster)
{
    EVENTUALLY(RUN(cluster, "lootworks", "status", "crates").status == 0);
}

TEST(sighup_changes_new_openings_and_not_the_one_that_is_open)
{
    struct cluster *cluster = cluster_open("reload-sighup");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    struct child *worker = cluster_start(cluster, "crates");
    struct answer reserved = reserve(cluster, false);
    assert_applied(reserved);
    double rebalances = child_metric(worker, "lootworks_rebalances_total");

    cluster_file(cluster, CRATE_FILE, CRATE_OF("new"));
    child_signal(worker, SIGHUP);
    EVENTUALLY(!plays_by(worker, reserved.header->config_version));

    RevealOpening *reveal = LW_NEW(&cluster->arena, RevealOpening);
    reveal->opening_id = LW_BODY(reserved.envelope, OpeningReserved)->opening_id;
    assert_string_equal(prize_in(CALL(cluster, reveal)), "old");
    struct answer fresh = reserve(cluster, true);
    assert_string_equal(prize_in(fresh), "new");
    assert_true(plays_by(worker, fresh.header->config_version));
    assert_true(child_metric(worker, "lootworks_rebalances_total") == rebalances);
    cluster_close(cluster);
}

TEST(a_reload_that_brings_an_error_or_finds_no_folder_keeps_the_old_config)
{
    struct cluster *cluster = cluster_open("reload-refused");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    struct child *worker = cluster_start(cluster, "crates");

    cluster_file(cluster, CRATE_FILE, BROKEN_CRATE);
    child_signal(worker, SIGHUP);
    EVENTUALLY(child_metric(worker, "lootworks_config_reload_refused") == 1);
    assert_contains(child_log(worker), CRATE_FILE);
    assert_string_equal(prize_in(reserve(cluster, true)), "old");

    const char *aside = lw_text_format(&cluster->arena, "%s/aside", cluster->folder);
    assert_int_equal(rename(cluster->config, aside), 0);
    child_signal(worker, SIGHUP);
    child_await_log(worker, "No such file or directory");
    assert_string_equal(prize_in(reserve(cluster, true)), "old");

    cluster_file(cluster, CRATE_FILE, CRATE_OF("mended"));
    child_signal(worker, SIGHUP);
    EVENTUALLY(child_metric(worker, "lootworks_config_reload_refused") == 0);
    assert_string_equal(prize_in(reserve(cluster, true)), "mended");
    cluster_close(cluster);
}

TEST(sighup_reloads_every_instance_or_none)
{
    struct cluster *cluster = cluster_open("reload-sighup-all");
    const char *folders[] = {cluster->config,
                             lw_text_format(&cluster->arena, "%s/other-host", cluster->folder)};
    struct child *workers[2];
    for (size_t i = 0; i < 2; i++) {
        cluster->config = folders[i];
        cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
        cluster_set(cluster, "LOOTWORKS_CONFIG", cluster->config);
        workers[i] = cluster_start(cluster, "crates");
    }
    await_fine_status(cluster);
    const char *old = reserve(cluster, true).header->config_version;

    /* An operator goes from host to host. */
    cluster_file(cluster, CRATE_FILE, CRATE_OF("new"));
    child_signal(workers[1], SIGHUP);
    child_await_log(workers[1], "folders differ");
    EVENTUALLY(child_metric(workers[1], "lootworks_config_reload_refused") == 1);
    assert_true(plays_by(workers[0], old) && plays_by(workers[1], old));
    cluster->config = folders[0];
    cluster_file(cluster, CRATE_FILE, CRATE_OF("new"));
    child_signal(workers[0], SIGHUP);
    EVENTUALLY(!plays_by(workers[0], old) && !plays_by(workers[1], old));
    assert_true(child_metric(workers[1], "lootworks_config_reload_refused") == 0);
    struct answer opened = reserve(cluster, true);
    assert_string_equal(prize_in(opened), "new");

    /* A script does all hosts at once. */
    for (size_t i = 0; i < 2; i++) {
        cluster->config = folders[i];
        cluster_file(cluster, CRATE_FILE, CRATE_OF("newest"));
    }
    for (size_t i = 0; i < 2; i++)
        child_signal(workers[i], SIGHUP);
    for (size_t i = 0; i < 2; i++) {
        EVENTUALLY(!plays_by(workers[i], opened.header->config_version));
        assert_null(strstr(child_log(workers[i]), "under way"));
    }
    assert_string_equal(prize_in(reserve(cluster, true)), "newest");
    cluster_close(cluster);
}

TEST(reload_applies_on_every_instance_or_on_none_and_reaches_one_with_no_partition)
{
    struct cluster *cluster = cluster_open("reload-all");
    cluster_set(cluster, "LOOTWORKS_TOPICS_PARTITIONS", "1");
    const char *first_folder = cluster->config;
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    cluster_start(cluster, "crates");
    cluster->config = lw_text_format(&cluster->arena, "%s/other-host", cluster->folder);
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    cluster_set(cluster, "LOOTWORKS_CONFIG", cluster->config);
    struct child *second = cluster_start(cluster, "crates");
    await_fine_status(cluster);

    cluster_file(cluster, CRATE_FILE, CRATE_OF("new"));
    assert_string_equal(each(cluster, RELOAD(cluster, 1, "crates", "--dry-run"), "outcome"),
                        "unchanged would reload");
    assert_true(json_is_false(json_object_get(status_of_crates(cluster), "configs_differ")));
    assert_string_equal(each(cluster, RELOAD(cluster, 1, "crates"), "outcome"),
                        "unchanged not reloaded");
    assert_true(json_is_false(json_object_get(status_of_crates(cluster), "configs_differ")));

    cluster->config = first_folder;
    cluster_file(cluster, CRATE_FILE, BROKEN_CRATE);
    json_t *refused = RELOAD(cluster, 1, "crates");
    assert_string_equal(each(cluster, refused, "outcome"), "refused not reloaded");
    assert_contains(each(cluster, refused, "refusal"), CRATE_FILE);

    /* The mailbox has no instance, so the crates' instances must not go ahead either. */
    cluster_file(cluster, CRATE_FILE, CRATE_OF("new"));
    assert_string_equal(each(cluster, RELOAD(cluster, 1, "crates", "mailbox"), "outcome"),
                        "not reloaded not reloaded");
    assert_null(strstr(child_log(second), "Reloading"));
    assert_string_equal(prize_in(reserve(cluster, true)), "old");

    child_stop(second);
    child_restart(second);
    EVENTUALLY(json_is_true(json_object_get(status_of_crates(cluster), "configs_differ")));
    assert_contains(run_expect(RUN(cluster, "lootworks", "status", "crates"), 1), "configs differ");
    assert_contains(run_expect(RUN(cluster, "lootworks", "doctor", "crates"), 1), "configs differ");

    REDIS(cluster, "FLUSHALL");
    json_t *done = RELOAD(cluster, 0, "crates", "--actor", "friday");
    assert_string_equal(each(cluster, done, "outcome"), "reloaded unchanged");
    assert_contains(child_log(second), "Reloading for friday");
    struct answer opened = reserve(cluster, true);
    assert_string_equal(prize_in(opened), "new");
    const char *version = opened.header->config_version;
    const char *both = lw_text_format(&cluster->arena, "%s %s", version, version);
    assert_string_equal(each(cluster, done, "config_version"), both);
    assert_string_equal(each(cluster, status_of_crates(cluster), "config_version"), both);
    cluster_close(cluster);
}

TEST(reload_fails_for_an_instance_that_is_stalled_and_for_a_worker_that_has_none)
{
    struct cluster *cluster = cluster_open("reload-silent");
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "120000");
    struct child *worker = cluster_start(cluster, "crates");
    assert_contains(RUN(cluster, "lootworks", "reload", "mailbox").err, "has no instance");
    child_signal(worker, SIGSTOP);
    REDIS(cluster, "FLUSHALL");
    assert_string_equal(each(cluster, RELOAD(cluster, 1, "crates", "--timeout", "0.5"), "outcome"),
                        "no answer");
    assert_contains(each(cluster, status_of_crates(cluster), "reason"), "Silent");
    child_signal(worker, SIGCONT);
    cluster_close(cluster);
}

TEST(status_shows_the_lag_of_a_worker_that_is_down_and_the_rate_of_one_that_runs)
{
    struct cluster *cluster = cluster_open("status");
    ListCrates *list = LW_NEW(&cluster->arena, ListCrates);
    for (size_t i = 1; i <= 20; i++)
        POST(cluster, list, .subject = cluster_player(cluster, i));
    cluster_flush(cluster);
    assert_int_equal(json_integer_value(json_object_get(status_of_crates(cluster), "lag")), 20);
    assert_contains(run_expect(RUN(cluster, "lootworks", "status", "crates"), 1), "down");

    struct child *worker = cluster_start(cluster, "crates");
    EVENTUALLY(json_integer_value(json_object_get(status_of_crates(cluster), "lag")) == 0);
    EVENTUALLY(CALL(cluster, list).header != NULL &&
               json_real_value(json_object_get(status_of_crates(cluster), "rate")) > 0);
    struct child *watch = SPAWN(cluster, "lootworks", "status", "crates", "--watch");
    EVENTUALLY(strstr(harness_read_file(&cluster->arena, watch->out_path), "ready  0-3") != NULL);
    child_stop(worker);
    EVENTUALLY(strstr(harness_read_file(&cluster->arena, watch->out_path), "no instance") != NULL);
    cluster_close(cluster);
}

static void use_dice(struct cluster *cluster, const char *name, const char *text,
                     const char *current)
{
    cluster_file(cluster, name, text);
    const char *path = lw_text_format(&cluster->arena, "%s/%s", cluster->config, name);
    assert_int_equal(chmod(path, 0600), 0);
    cluster_set(cluster, "LOOTWORKS_DICE_CURRENT", current);
    cluster_set(cluster, "LOOTWORKS_DICE_FILE", path);
}

TEST(rolls_from_before_and_after_a_rotation_verify_and_only_with_the_right_secrets)
{
    struct cluster *cluster = cluster_open("rotation");
    cluster_file(cluster, CRATE_FILE, TWO_PRIZES);
    use_dice(cluster, "first", "spring 0123456789abcdef-spring\n", "");
    struct child *before = cluster_start(cluster, "crates");
    cluster_start(cluster, "mailbox");
    assert_applied(reserve(cluster, true));

    use_dice(cluster, "both", "spring 0123456789abcdef-spring\nautumn 0123456789abcdef-autumn\n",
             "autumn");
    cluster_start(cluster, "crates");
    child_stop(before);
    assert_applied(reserve(cluster, true));

    size_t count;
    AuditEvent **events = cluster_audit(cluster, "crates", &count);
    const char *ids = "";
    for (size_t i = 0; i < count; i++) {
        if (events[i]->n_rolls > 0)
            ids = lw_text_format(&cluster->arena, "%s%.*s;", ids,
                                 (int)strcspn(events[i]->dice_key_id, "/"), events[i]->dice_key_id);
    }
    assert_string_equal(ids, "spring;autumn;");
    assert_true(cluster_verify(cluster) > 0);

    use_dice(cluster, "wrong", "spring 0123456789abcdef-spring\nautumn 0123456789abcdef-winter\n",
             "autumn");
    run_expect(RUN(cluster, "lootworks", "verify"), 1);
    assert_contains(run_expect(RUN(cluster, "lootworks", "doctor", "crates"), 1),
                    "a different secret under the id autumn");
    cluster_close(cluster);
}

TEST(an_instance_applies_the_files_that_it_checked_even_if_it_stalls_before_the_verdict)
{
    struct cluster *cluster = cluster_open("reload-verdict");
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "120000");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    struct child *worker = cluster_start(cluster, "crates");
    struct lw_fleet fleet = {&cluster->arena, lw_redis_open(cluster->settings.redis),
                             cluster->settings.prefix, "crates"};
    struct lw_error error;
    struct lw_reload_reply reply;
    cluster_file(cluster, CRATE_FILE, CRATE_OF("checked"));
    struct lw_reload_order order = {
        .id = "first", .actor = "friday", .hold_ms = 4 * (int64_t)PATIENCE_MS};
    EVENTUALLY(lw_fleet_order(&fleet, worker->name, &order, &error) &&
               lw_fleet_read_reply(&fleet, worker->name, order.id, &reply, &error) && reply.held);
    REDIS(cluster, "DEL",
          lw_text_format(&cluster->arena, "%s:crates:fleet:orders:%s", fleet.prefix, worker->name));

    cluster_file(cluster, CRATE_FILE, CRATE_OF("later"));
    assert_contains(each(cluster, RELOAD(cluster, 1, "crates"), "refusal"), "friday is under way");
    assert_string_equal(prize_in(reserve(cluster, true)), "old");

    child_signal(worker, SIGSTOP);
    assert_true(lw_fleet_give_verdict(&fleet, order.id, LW_RELOAD_APPLY, &error));
    child_signal(worker, SIGCONT);
    EVENTUALLY(plays_by(worker, reply.version));
    assert_string_equal(prize_in(reserve(cluster, true)), "checked");
    lw_redis_close(fleet.redis);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sighup_changes_new_openings_and_not_the_one_that_is_open),
        cmocka_unit_test(sighup_reloads_every_instance_or_none),
        cmocka_unit_test(a_reload_that_brings_an_error_or_finds_no_folder_keeps_the_old_config),
        cmocka_unit_test(
            reload_applies_on_every_instance_or_on_none_and_reaches_one_with_no_partition),
        cmocka_unit_test(
            reload_fails_for_an_instance_that_is_stalled_and_for_a_worker_that_has_none),
        cmocka_unit_test(
            status_shows_the_lag_of_a_worker_that_is_down_and_the_rate_of_one_that_runs),
        cmocka_unit_test(
            rolls_from_before_and_after_a_rotation_verify_and_only_with_the_right_secrets),
        cmocka_unit_test(
            an_instance_applies_the_files_that_it_checked_even_if_it_stalls_before_the_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
