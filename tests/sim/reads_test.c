/* Fast reads: which are answered outside a transaction, and which wait for one. */
#include "tests/sim/scene.h"

/* Returns the request id. */
static const char *send_query(struct scene *scene, const char *subject, const void *body, bool fast)
{
    struct lab *lab = scene->lab;
    Header *header = LW_NEW(&lab->arena, Header);
    header->subject = LW_BORROW(subject);
    header->request_id = lw_text_format(&lab->arena, "query-%u", ++scene->requests);
    header->issued_at_ms = lab->now_ms;
    header->server_id = header->reply_to = LW_BORROW("a");
    header->fast_read = fast;
    const struct lw_contract *contract = scene->crates->engine.worker->contract;
    lab_kafka_send(lab, scene->crates, subject,
                   lw_command_pack(&lab->arena, contract, header, NULL, body));
    return header->request_id;
}

static const char *read_keys(struct scene *scene, bool fast)
{
    GetCrateStats *get = LW_NEW(&scene->lab->arena, GetCrateStats);
    get->crate = LW_BORROW("plain");
    return send_query(scene, scene_player(scene, 0), get, fast);
}

static const CratesResult *result_in(struct scene *scene, enum lw_topic_kind topic, const char *id)
{
    const struct lab_log *log =
        &scene->crates->logs[topic][lw_topic_partition(lw_text_bytes("a"), LAB_PARTITIONS)];
    int64_t offset = 0;
    for (const struct lw_record *record; (record = lab_log_next(log, &offset)) != NULL;) {
        const CratesResult *result = LW_UNPACK(&scene->lab->arena, CratesResult, record->value);
        if (lw_text_equal(result->header->request_id, id))
            return result;
    }
    return NULL;
}

/* -1 if the topic has no result for that read. */
static int64_t keys_in(struct scene *scene, enum lw_topic_kind topic, const char *id)
{
    const CratesResult *result = result_in(scene, topic, id);
    return result != NULL ? LW_BODY(result, CrateStats)->keys : -1;
}

/* Every player has six keys, and the last transaction was a moment ago. */
static struct scene busy_scene(void)
{
    struct scene scene = scene_with_keys();
    scene_skip(&scene, 5000);
    scene.lab->full_fetches = true;
    scene_give_keys(&scene, 1);
    lab_run(scene.lab, 300);
    return scene;
}

TEST(a_fast_read_is_answered_with_no_transaction_and_an_ordinary_one_as_before)
{
    struct scene scene = busy_scene();
    size_t state_records = scene_count(&scene, LW_TOPIC_STATE);
    const char *fast = read_keys(&scene, true);
    lab_run(scene.lab, 200);
    assert_int_equal(keys_in(&scene, LW_TOPIC_ANSWERS, fast), 6);
    assert_int_equal(scene_count(&scene, LW_TOPIC_STATE), state_records);
    assert_int_equal(scene_stats(&scene)->fast_reads, 1);

    const char *ordinary = read_keys(&scene, false);
    scene_settle(&scene);
    assert_int_equal(keys_in(&scene, LW_TOPIC_RESULTS, ordinary), 6);
    assert_int_equal(keys_in(&scene, LW_TOPIC_ANSWERS, ordinary), -1);
    assert_int_equal(keys_in(&scene, LW_TOPIC_RESULTS, fast), -1);
    scene_close(&scene);
}

TEST(a_read_behind_its_subjects_write_commits_with_it_and_one_before_it_does_not_wait)
{
    struct scene scene = busy_scene();
    const char *before = read_keys(&scene, true);
    scene_give_keys(&scene, 1);
    const char *behind = read_keys(&scene, true);
    scene_settle(&scene);
    assert_int_equal(keys_in(&scene, LW_TOPIC_ANSWERS, before), 6);
    assert_int_equal(keys_in(&scene, LW_TOPIC_ANSWERS, behind), -1);
    assert_int_equal(keys_in(&scene, LW_TOPIC_RESULTS, behind), 7);
    scene_close(&scene);
}

TEST(steady_reads_renew_the_lease_and_the_first_after_a_rest_goes_through_a_transaction)
{
    struct scene scene = busy_scene();
    for (int i = 0; i < 40; i++) {
        const char *id = read_keys(&scene, true);
        lab_run(scene.lab, 300);
        assert_int_equal(keys_in(&scene, LW_TOPIC_ANSWERS, id), 6);
    }
    scene_skip(&scene, 60000);
    lab_run(scene.lab, 5000);
    const char *id = read_keys(&scene, true);
    lab_run(scene.lab, 300);
    assert_int_equal(keys_in(&scene, LW_TOPIC_RESULTS, id), 6);
    scene_close(&scene);
}

TEST(an_instance_that_has_just_restored_answers_nothing_before_it_has_committed)
{
    struct scene scene = busy_scene();
    scene_restart(&scene);
    const char *id = read_keys(&scene, true);
    scene_settle(&scene);
    assert_int_equal(keys_in(&scene, LW_TOPIC_RESULTS, id), 6);
    scene_close(&scene);
}

TEST(without_an_answer_topic_and_for_an_admin_query_the_result_comes_as_usual)
{
    struct scene scene = busy_scene();
    const char *admin = send_query(&scene, "$p0", LW_NEW(&scene.lab->arena, GetPartition), true);
    lab_run(scene.lab, 300);
    assert_non_null(result_in(&scene, LW_TOPIC_RESULTS, admin));
    scene.lab->lacks_answer_topics = true;
    const char *id = read_keys(&scene, true);
    scene_settle(&scene);
    assert_int_equal(keys_in(&scene, LW_TOPIC_RESULTS, id), 6);
    assert_int_equal(scene_count(&scene, LW_TOPIC_ANSWERS), 0);
    scene_close(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_read_is_answered_with_no_transaction_and_an_ordinary_one_as_before),
        cmocka_unit_test(
            a_read_behind_its_subjects_write_commits_with_it_and_one_before_it_does_not_wait),
        cmocka_unit_test(
            steady_reads_renew_the_lease_and_the_first_after_a_rest_goes_through_a_transaction),
        cmocka_unit_test(
            an_instance_that_has_just_restored_answers_nothing_before_it_has_committed),
        cmocka_unit_test(without_an_answer_topic_and_for_an_admin_query_the_result_comes_as_usual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
