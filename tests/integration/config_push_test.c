/* One config for the whole network: `config push`, `rollback`, `history` and `pull`. */
#include <unistd.h>

#include "game/workers.h"
#include "kafka/admin.h"
#include "kafka/config_log.h"
#include "operations/config/publish.h"
#include "proto/crates.h"
#include "tests/integration/verbs.h"

#define TEXT(...) lw_text_format(&cluster->arena, __VA_ARGS__)
#define CRATE_FILE "crates/vote.yml"
#define CRATE_OF(prize) "rewardSlots: 10\nrewards: [{id: " prize ", item: BREAD}]\n"
#define PATIENT "--timeout", "80"

/* Writes a file into a folder that no worker reads, and returns that folder. */
static const char *draft(struct cluster *cluster, const char *name, const char *path,
                         const char *text)
{
    const char *workers_folder = cluster->config;
    const char *folder = cluster->config = path_in(cluster, name);
    cluster_file(cluster, path, text);
    cluster->config = workers_folder;
    return folder;
}

static const char *draft_prize(struct cluster *cluster, const char *prize)
{
    return draft(cluster, prize, CRATE_FILE, TEXT(CRATE_OF("%s"), prize));
}

static const char *push_prize(struct cluster *cluster, const char *prize)
{
    return text_at(CLI_JSON(0, "config", "push", draft_prize(cluster, prize), PATIENT), "version");
}

static const char *open_crate(struct cluster *cluster)
{
    GiveKeys *give = LW_NEW(&cluster->arena, GiveKeys);
    ReserveOpening *opening = LW_NEW(&cluster->arena, ReserveOpening);
    give->crate = opening->crate = "vote";
    give->amount = 1;
    opening->reveal_now = true;
    assert_applied(CALL(cluster, give));
    return REPLY(CALL(cluster, opening), OpeningRevealed)->prizes[0]->id;
}

static bool uses(struct child *worker, const char *version)
{
    return strstr(child_page(worker, "/metrics").body, version) != NULL;
}

static size_t history_size(struct cluster *cluster)
{
    return json_array_size(json_at(CLI_JSON(0, "config", "history"), "versions"));
}

static const char *marker_key(struct cluster *cluster)
{
    return TEXT("%s:crates:fleet:pushed", cluster->settings.prefix);
}

TEST(a_push_switches_every_instance_and_a_new_one_needs_no_files)
{
    struct cluster *cluster = cluster_open("push-all");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    struct child *workers[] = {cluster_spawn(cluster, "crates"), cluster_spawn(cluster, "crates"),
                               cluster_spawn(cluster, "mailbox")};
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        child_await_ready(workers[i]);
    const char *folder = draft_prize(cluster, "cake");

    json_t *trial = CLI_JSON(0, "config", "push", folder, "--dry-run");
    assert_string_equal(text_at(trial, "changes.0.row"), "cake");
    assert_true(json_is_false(json_at(trial, "applied")));
    assert_int_equal(history_size(cluster), 0);
    assert_string_equal(open_crate(cluster), "old");

    json_t *pushed =
        CLI_JSON(0, "config", "push", folder, "--actor", "ana", "--reason", "cake day", PATIENT);
    const char *version = text_at(pushed, "version");
    assert_string_equal(version, text_at(trial, "version"));
    assert_int_equal(json_array_size(json_at(pushed, "instances")), LW_COUNT(workers));
    for (size_t i = 0; i < LW_COUNT(workers); i++) {
        assert_string_equal(text_at(pushed, TEXT("instances.%zu.outcome", i)), "switched");
        EVENTUALLY(uses(workers[i], version));
    }
    assert_string_equal(open_crate(cluster), "cake");
    size_t count;
    AuditEvent **events = cluster_audit(cluster, "crates", &count);
    assert_string_not_equal(events[0]->config_version, version);
    assert_string_equal(events[count - 1]->config_version, version);
    json_t *history = CLI_JSON(0, "config", "history");
    assert_string_equal(text_at(history, "current"), version);
    assert_string_equal(text_at(history, "versions.0.actor"), "ana");
    assert_string_equal(text_at(history, "versions.0.reason"), "cake day");
    assert_contains(CLI(0, "config", "push", folder, PATIENT), "in force already");

    assert_contains(CLI(0, "explain", "crate", "vote"), "cake");
    assert_null(strstr(CLI(0, "explain", "crate", "vote", "--config", cluster->config), "cake"));
    assert_contains(text_at(CLI_JSON(1, "reload", "crates"), "problems.0"), "config push");
    child_signal(workers[2], SIGHUP);
    child_await_log(workers[2], "Refused the reload for SIGHUP");
    assert_contains(RUN(cluster, "lootworks", "doctor", "crates").out,
                    TEXT("Version %s is in force", version));

    child_stop(workers[0]);
    child_stop(workers[1]);
    assert_int_equal(unlink(TEXT("%s/" CRATE_FILE, cluster->config)), 0);
    REDIS(cluster, "FLUSHALL");
    cluster_start(cluster, "crates");
    assert_string_equal(open_crate(cluster), "cake");
    cluster_close(cluster);
}

TEST(each_rollback_goes_one_push_back_and_a_repeat_goes_no_further)
{
    struct cluster *cluster = cluster_open("push-rollback");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("local"));
    cluster_topics(cluster, "crates");
    assert_contains(CLI_ERROR("config", "rollback"), "no earlier");
    const char *first = push_prize(cluster, "first");
    push_prize(cluster, "second");
    const char *third = push_prize(cluster, "third");
    cluster_start(cluster, "crates");
    assert_string_equal(open_crate(cluster), "third");

    CLI(0, "config", "rollback", "--request-id", "oops", PATIENT);
    json_t *again = CLI_JSON(0, "config", "rollback", "--request-id", "oops", PATIENT);
    assert_true(json_is_true(json_at(again, "repeated")));
    assert_string_equal(open_crate(cluster), "second");
    assert_contains(CLI_ERROR("config", "push", path_in(cluster, "first"), "--request-id", "oops"),
                    "used for another");
    json_t *back = CLI_JSON(0, "config", "rollback", PATIENT);
    assert_string_equal(text_at(back, "version"), first);
    assert_string_equal(text_at(back, "files.0.path"), CRATE_FILE);
    assert_string_equal(open_crate(cluster), "first");
    assert_contains(CLI_ERROR("config", "rollback"), "--to-folders");
    assert_contains(CLI_ERROR("config", "rollback", "9"), "no config version '9'");
    assert_string_equal(text_at(CLI_JSON(0, "config", "rollback", "3", PATIENT), "version"), third);

    CLI(0, "config", "rollback", "--to-folders", PATIENT);
    assert_string_equal(open_crate(cluster), "local");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("edited"));
    CLI(0, "reload", "crates", PATIENT);
    assert_string_equal(open_crate(cluster), "edited");
    assert_int_equal(history_size(cluster), 7);
    cluster_close(cluster);
}

TEST(a_push_refuses_new_errors_and_missing_parts_and_publishes_no_secret)
{
    struct cluster *cluster = cluster_open("push-checks");
    const char *folder = draft_prize(cluster, "cake");
    assert_contains(CLI_ERROR("config", "push", folder), "No worker has topics");
    cluster_topics(cluster, "crates");
    assert_contains(CLI_ERROR("config", "push", draft(cluster, "none", "notes.yml", "a: 1\n")),
                    "no file that a worker reads");
    cluster_file(cluster, "enchant.yml", "economy: outside\n");
    assert_contains(CLI_ERROR("config", "push", folder), "lacks enchant.yml");
    cluster_file(cluster, "enchant.yml", harness_read_file(&cluster->arena, "config/enchant.yml"));
    draft(cluster, "cake", "crates/broken.yml", "rewards: [\n");
    assert_string_equal(text_at(CLI_JSON(1, "config", "push", folder), "errors.0.file"),
                        "crates/broken.yml");
    assert_int_equal(history_size(cluster), 0);
    CLI(0, "config", "push", folder, "--allow-errors");

    draft(cluster, "cake", "tebex.yml", "# hunter2\npackages: {vip: []}\n");
    draft(cluster, "cake", "lootworks.yml", "# hunter2\n");
    draft(cluster, "cake", "dice", "1 hunter2\n");
    draft(cluster, "cake", "LuckPerms/config.yml", "password: hunter2\n");
    draft(cluster, "cake", "yRankup/fragments.yml",
          harness_read_file(&cluster->arena, "config/yRankup/fragments.yml"));
    draft(cluster, "cake", "yRankup/config.yml",
          "database: {password: hunter2}\nfragment: {pay-placed-blocks: true}\n");
    assert_contains(CLI(1, "check", folder), "tebex.yml:2: error:");
    CLI(0, "config", "push", folder);
    const char *copy = path_in(cluster, "copy");
    assert_int_equal(number_at(CLI_JSON(0, "config", "pull", copy), "file_count"), 4);
    run_expect(RUN(cluster, "grep", "-r", "hunter2", copy), 1);
    run_expect(RUN(cluster, "grep", "-r", "pay-placed-blocks", copy), 0);
    assert_contains(CLI_ERROR("config", "pull", copy), "not a new or empty folder");
    assert_contains(CLI(0, "config", "push", copy), "in force already");

    const char *part = TEXT("%s/crates", folder);
    assert_contains(CLI_ERROR("config", "push", part), "lacks yRankup");
    CLI(0, "config", "push", part, "--allow-removal");
    assert_int_equal(history_size(cluster), 3);

    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&cluster->settings, "tests", &error);
    rd_kafka_topic_partition_list_t *files = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(files, TEXT("%s.config", cluster->settings.prefix), 1)
        ->offset = RD_KAFKA_OFFSET_END;
    require(lw_admin_delete_records(admin, &cluster->settings, files, &error));
    rd_kafka_topic_partition_list_destroy(files);
    rd_kafka_destroy(admin);
    assert_contains(CLI_ERROR("config", "push", part, "--allow-errors"), "cannot be read");
    CLI(0, "config", "push", part, "--allow-errors", "--allow-removal");
    CLI(0, "config", "pull", path_in(cluster, "again"));
    cluster_close(cluster);
}

/* The status record of an instance that takes no orders. */
static void show_card(struct cluster *cluster, const char *card)
{
    const char *fleet = TEXT("%s:crates:fleet", cluster->settings.prefix);
    REDIS(cluster, "SET", TEXT("%s:card:other", fleet), card, "PX", "600000");
    REDIS(cluster, "SADD", fleet, "other");
}

TEST(no_instance_switches_if_one_is_old_silent_or_tied_to_its_folder)
{
    struct cluster *cluster = cluster_open("push-none");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("old"));
    cluster_start(cluster, "crates");
    const char *folder = draft_prize(cluster, "cake");

    show_card(cluster, "{\"version\": \"0.1.0\"}");
    assert_contains(text_at(CLI_JSON(1, "config", "push", folder), "problems.0"),
                    "earlier release");
    show_card(cluster, "{\"config_source\": \"auto\"}");
    struct run silent = RUN(cluster, "lootworks", "config", "push", folder, "--timeout", "2");
    run_expect(silent, 1);
    assert_contains(silent.err, "No instance changed its config.");
    REDIS(cluster, "DEL", TEXT("%s:crates:fleet:card:other", cluster->settings.prefix));
    cluster_set(cluster, "LOOTWORKS_CONFIG_SOURCE", "folder");
    struct child *tied = cluster_start(cluster, "mailbox");
    assert_contains(text_at(CLI_JSON(1, "config", "push", folder, PATIENT), "problems.0"),
                    "config-source: folder");
    assert_int_equal(history_size(cluster), 0);
    assert_string_equal(open_crate(cluster), "old");

    child_stop(tied);
    push_prize(cluster, "cake");
    child_restart(tied);
    EVENTUALLY(strstr(RUN(cluster, "lootworks", "doctor", "mailbox").out, "Remove its setting"));
    cluster_close(cluster);
}

static struct lw_config_plan plan_of(struct lw_call *call, const char *folder)
{
    struct lw_config_plan plan;
    require(lw_config_plan_push(call, (struct lw_config_push){.folder = folder}, &plan));
    return plan;
}

TEST(of_two_pushes_the_first_wins_and_one_that_dies_is_all_or_nothing)
{
    struct cluster *cluster = cluster_open("push-race");
    struct child *worker = cluster_start(cluster, "crates");
    push_prize(cluster, "base");
    struct lw_call call = {.session = lw_session_open("cli", &cluster->settings, lw_workers),
                           .arena = &cluster->arena,
                           .timeout_ms = PATIENCE_MS};
    struct lw_config_plan slow = plan_of(&call, draft_prize(cluster, "slow"));
    push_prize(cluster, "quick");
    struct lw_reloaded result;
    assert_false(lw_config_publish(&call, &slow, &result));
    assert_contains(call.failure.message, "came first");
    assert_int_equal(result.verdict, LW_RELOAD_DROP);
    assert_string_equal(open_crate(cluster), "quick");

    /* The two steps of a push, with nobody left to tell the instances of either. */
    struct lw_config_plan dying = plan_of(&call, draft_prize(cluster, "dying"));
    struct lw_error error;
    require(lw_config_log_upload(&cluster->settings, dying.after->packed,
                                 &dying.change->files_offset, &error));
    assert_int_equal(history_size(cluster), 2);
    require(lw_config_log_append(&cluster->settings, dying.change, &error));
    EVENTUALLY(uses(worker, dying.change->version));
    assert_string_equal(open_crate(cluster), "dying");
    lw_session_close(call.session);
    cluster_close(cluster);
}

TEST(an_instance_that_was_frozen_during_a_push_catches_up)
{
    struct cluster *cluster = cluster_open("push-frozen");
    struct child *worker = cluster_start(cluster, "crates");
    child_signal(worker, SIGSTOP);
    const char *version = push_prize(cluster, "cake");
    child_signal(worker, SIGCONT);
    assert_string_equal(open_crate(cluster), "cake");
    EVENTUALLY(uses(worker, version));
    cluster_close(cluster);
}

TEST(after_the_topic_is_lost_no_instance_falls_back_to_its_folder)
{
    struct cluster *cluster = cluster_open("push-lost");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("stale"));
    cluster_set(cluster, "LOOTWORKS_CONFIG_SOURCE", "pushed");
    struct child *first = cluster_spawn(cluster, "crates");
    cluster_set(cluster, "LOOTWORKS_CONFIG_SOURCE", "auto");
    EVENTUALLY(strstr(child_page(first, "/readyz").body, "Waiting for the first"));
    push_prize(cluster, "cake");
    child_await_ready(first);

    cluster_delete_topic(cluster, TEXT("%s.config", cluster->settings.prefix));
    REDIS(cluster, "FLUSHALL");
    child_await_log(first, "is missing or empty");
    EVENTUALLY(lw_text_equal(REDIS(cluster, "EXISTS", marker_key(cluster)), "1"));
    struct child *second = cluster_spawn(cluster, "crates");
    EVENTUALLY(strstr(child_page(second, "/readyz").body, "is missing or empty"));
    assert_string_equal(open_crate(cluster), "cake");
    assert_contains(CLI(1, "doctor", "crates"), "is missing or empty");
    assert_contains(CLI_ERROR("state", "backup", path_in(cluster, "backup")), "missing or empty");

    const char *version = push_prize(cluster, "pie");
    child_await_ready(second);
    EVENTUALLY(uses(first, version) && uses(second, version));
    cluster_close(cluster);
}

TEST(the_state_remembers_a_push_that_the_topic_and_redis_have_both_lost)
{
    struct cluster *cluster = cluster_open("push-all-lost");
    cluster_file(cluster, CRATE_FILE, CRATE_OF("stale"));
    struct child *first = cluster_start(cluster, "crates");
    push_prize(cluster, "cake");
    assert_string_equal(open_crate(cluster), "cake");
    child_stop(first);

    cluster_delete_topic(cluster, TEXT("%s.config", cluster->settings.prefix));
    REDIS(cluster, "FLUSHALL");
    struct child *second = cluster_spawn(cluster, "crates");
    EVENTUALLY(strstr(child_page(second, "/readyz").body, "is missing or empty"));
    CLI(0, "config", "rollback", "--to-folders");
    child_await_ready(second);
    assert_string_equal(open_crate(cluster), "stale");
    cluster_close(cluster);
}

TEST(a_folder_larger_than_a_record_is_pushed_backed_up_and_restored_with_its_history)
{
    struct cluster *old = cluster_open("push-backup"), *cluster = old;
    cluster_topics(cluster, "crates");
    push_prize(cluster, "small");
    const char *folder = draft_prize(cluster, "large");
    run_expect(SHELL(cluster, TEXT("head -c 4000000 /dev/urandom | base64 | sed 's/^/# /' "
                                   ">>%s/" CRATE_FILE,
                                   folder)),
               0);
    const char *large = text_at(CLI_JSON(0, "config", "push", folder), "version");
    const char *backup = path_in(cluster, "backup");
    CLI(0, "state", "backup", backup);

    cluster = cluster_open("push-restored");
    CLI(0, "state", "restore", backup);
    CLI(0, "state", "restore", backup);
    assert_int_equal(history_size(cluster), 2);
    struct child *worker = cluster_start(cluster, "crates");
    assert_true(uses(worker, large));
    assert_string_equal(open_crate(cluster), "large");
    CLI(0, "config", "rollback", PATIENT);
    assert_string_equal(open_crate(cluster), "small");
    cluster_close(cluster);
    cluster_close(old);
}

TEST(a_reconcile_waits_for_the_config_that_was_pushed_after_the_backup)
{
    struct cluster *old = cluster_open("push-later"), *cluster = old;
    cluster_topics(cluster, "crates");
    push_prize(cluster, "early");
    const char *backup = path_in(cluster, "backup"), *from = old->settings.prefix;
    CLI(0, "state", "backup", backup);
    const char *later = push_prize(cluster, "later");

    cluster = cluster_open("push-reconciled");
    cluster_topics(cluster, "crates");
    CLI(0, "state", "restore", backup);
    assert_contains(CLI_ERROR("state", "reconcile", backup, "--from", from), later);
    push_prize(cluster, "later");
    assert_contains(CLI(0, "state", "reconcile", backup, "--from", from, "--dry-run"),
                    "nothing was changed");
    cluster_close(cluster);
    cluster_close(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_push_switches_every_instance_and_a_new_one_needs_no_files),
        cmocka_unit_test(each_rollback_goes_one_push_back_and_a_repeat_goes_no_further),
        cmocka_unit_test(a_push_refuses_new_errors_and_missing_parts_and_publishes_no_secret),
        cmocka_unit_test(no_instance_switches_if_one_is_old_silent_or_tied_to_its_folder),
        cmocka_unit_test(of_two_pushes_the_first_wins_and_one_that_dies_is_all_or_nothing),
        cmocka_unit_test(an_instance_that_was_frozen_during_a_push_catches_up),
        cmocka_unit_test(after_the_topic_is_lost_no_instance_falls_back_to_its_folder),
        cmocka_unit_test(the_state_remembers_a_push_that_the_topic_and_redis_have_both_lost),
        cmocka_unit_test(
            a_folder_larger_than_a_record_is_pushed_backed_up_and_restored_with_its_history),
        cmocka_unit_test(a_reconcile_waits_for_the_config_that_was_pushed_after_the_backup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
