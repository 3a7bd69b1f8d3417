/* Which topic set-ups are refused, and the settings that librdkafka is given. No broker runs. */
#include "base/text.h"
#include "kafka/conf.h"
#include "kafka/topic_policy.h"
#include "kafka/topic_rules.h"
#include "kafka/version.h"
#include "tests/support/test.h"

static struct lw_arena arena;
static struct lw_settings settings;

static int set_up(void **state __attribute__((unused)))
{
    lw_settings_init(&settings);
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    lw_settings_deinit(&settings);
    lw_arena_deinit(&arena);
    return 0;
}

TEST(a_topic_is_judged_by_what_its_one_difference_would_cost)
{
    static const struct {
        enum lw_topic_kind kind;
        enum lw_topic_health health;
        const char *key;
        const char *value;
    } cases[] = {
        {LW_TOPIC_STATE, LW_TOPIC_FINE, "retention.ms", "1"},
        {LW_TOPIC_STATE, LW_TOPIC_UNSAFE, "cleanup.policy", "delete"},
        {LW_TOPIC_STATE, LW_TOPIC_UNSAFE, "cleanup.policy", "compact,delete"},
        {LW_TOPIC_STATE, LW_TOPIC_UNSAFE, "delete.retention.ms", "86399999"},
        {LW_TOPIC_STATE, LW_TOPIC_FINE, "delete.retention.ms", "86400000"},
        {LW_TOPIC_STATE, LW_TOPIC_FINE, "unclean.leader.election.enable", NULL},
        {LW_TOPIC_STATE, LW_TOPIC_UNSAFE, "unclean.leader.election.enable", "true"},
        {LW_TOPIC_STATE, LW_TOPIC_RISKY, "min.insync.replicas", "1"},
        {LW_TOPIC_COMMANDS, LW_TOPIC_UNSAFE, "message.timestamp.type", "CreateTime"},
        {LW_TOPIC_COMMANDS, LW_TOPIC_UNSAFE, "cleanup.policy", "compact"},
        {LW_TOPIC_COMMANDS, LW_TOPIC_UNSAFE, "max.message.bytes", "262144"},
        {LW_TOPIC_COMMANDS, LW_TOPIC_RISKY, "retention.ms", "1209600000"},
        {LW_TOPIC_RESULTS, LW_TOPIC_RISKY, "retention.bytes", "1000000"},
        {LW_TOPIC_AUDIT, LW_TOPIC_RISKY, "retention.ms", "604800000"},
        {LW_TOPIC_AUDIT, LW_TOPIC_FINE, "retention.ms", "-1"},
        {LW_TOPIC_AUDIT, LW_TOPIC_RISKY, "cleanup.policy", NULL},
        {LW_TOPIC_ANSWERS, LW_TOPIC_FINE, "retention.ms", "1000"},
        {LW_TOPIC_ANSWERS, LW_TOPIC_RISKY, "max.message.bytes", "1048588"},
        {LW_TOPIC_DEAD_LETTERS, LW_TOPIC_UNSAFE, "max.message.bytes", "1048588"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct lw_map config = lw_topic_rules_config(&arena, &settings, cases[i].kind, 3);
        lw_map_put(&arena, &config, cases[i].key, cases[i].value);
        struct lw_topic_status topic = {.name = "t", .partitions = 1, .replicas = 3};
        lw_topic_rules_judge(&arena, &settings, cases[i].kind, &config, &topic);
        assert_int_equal(topic.health, cases[i].health);
        if (topic.health != LW_TOPIC_FINE)
            assert_contains(topic.problem,
                            lw_text_format(&arena, "--add-config %s=", cases[i].key));
    }
}

/* Redpanda replicates by Raft, and reports neither replication setting. */
TEST(a_promise_rests_on_the_provider_where_the_topic_does_not_set_what_keeps_it)
{
    struct lw_map config = lw_topic_rules_config(&arena, &settings, LW_TOPIC_AUDIT, 3);
    struct lw_map own = lw_topic_rules_config(&arena, &settings, LW_TOPIC_AUDIT, 3);
    struct lw_topic_status topic = {.name = "t", .partitions = 1, .replicas = 3};
    lw_topic_rules_reliances(&arena, &settings, LW_TOPIC_AUDIT, &config, &own, &topic);
    assert_int_equal(topic.reliance_count, 0);
    lw_map_put(&arena, &own, "retention.bytes", NULL);
    lw_map_put(&arena, &own, "min.insync.replicas", NULL);
    lw_map_put(&arena, &config, "min.insync.replicas", NULL);
    lw_topic_rules_reliances(&arena, &settings, LW_TOPIC_AUDIT, &config, &own, &topic);
    require(topic.reliance_count == 2);
    assert_string_equal(topic.reliances[0].value, "-1");
    assert_null(topic.reliances[1].value);
    assert_contains(topic.reliances[1].promise, "the loss of a broker");
}

struct policy {
    unsigned refused; /* A bit for each setting of a state topic. */
    unsigned required;
    bool names_them;
};

static enum lw_policy_answer ask_policy(void *context, const struct lw_map *config,
                                        struct lw_error *error)
{
    const struct policy *policy = context;
    struct lw_map all = lw_topic_rules_config(&arena, &settings, LW_TOPIC_STATE, 3);
    for (size_t i = 0; i < all.count; i++) {
        bool given = lw_map_get(config, all.entries[i].key) != NULL;
        if (((given ? policy->refused : policy->required) >> i & 1) != 0) {
            lw_error_set(error, "No: %s", policy->names_them ? all.entries[i].key : "");
            return LW_POLICY_REFUSES;
        }
    }
    return LW_POLICY_ALLOWS;
}

TEST(a_topic_keeps_exactly_the_settings_that_any_policy_allows_but_never_goes_uncompacted)
{
    struct lw_map all = lw_topic_rules_config(&arena, &settings, LW_TOPIC_STATE, 3);
    require(lw_text_equal(all.entries[0].key, "cleanup.policy"));
    unsigned every = (1U << all.count) - 1;
    for (unsigned refused = 0; refused <= every; refused++) {
        struct policy policies[] = {
            {refused, 0, false}, {refused, 0, true}, {refused, every & ~refused, true}};
        for (size_t kind = 0; kind < LW_COUNT(policies); kind++) {
            struct lw_map config = all;
            struct lw_error error;
            bool fits = lw_topic_policy_fit(&arena, &config, ask_policy, &policies[kind], &error);
            assert_int_equal(fits, (refused & 1) == 0);
            for (size_t i = 0; fits && i < all.count; i++)
                assert_int_equal(lw_map_get(&config, all.entries[i].key) == NULL, refused >> i & 1);
        }
    }
}

TEST(a_broker_that_cannot_fence_a_worker_is_told_by_its_requests)
{
    struct lw_kafka_apis apis = {.newest = {[0] = 8, [1] = 11, [2] = 5, [28] = 2}};
    assert_false(lw_kafka_release_of(&apis).can_fence);
    assert_string_equal(lw_kafka_release_of(&apis).name, "2.4 or older");
    apis = (struct lw_kafka_apis){.newest = {[0] = 11, [1] = 17, [2] = 9, [28] = 4}};
    assert_true(lw_kafka_release_of(&apis).can_fence);
    assert_string_equal(lw_kafka_release_of(&apis).name, "3.9");
}

/* The hashes are those of Kafka's own UtilsTest.testMurmur2. */
TEST(a_key_lands_where_java_puts_it)
{
    assert_int_equal(lw_topic_partition(lw_text_bytes("21"), 1000),
                     (-973932308 & INT32_MAX) % 1000);
    assert_int_equal(lw_topic_partition(lw_text_bytes("abc"), 1000), 479470107 % 1000);
}

TEST(what_librdkafka_would_refuse_is_found_before_anything_connects)
{
    struct lw_kafka_property cases[][2] = {
        {{"linger.ms", "1"}, {"no.such.property", "1"}},
        {{"linger.ms", "1"}, {"security.protocol", "carrier-pigeon"}},
        {{"linger.ms", "1"}, {"max.in.flight", "100"}},
        {{"security.protocol", "ssl"}, {"ssl.ca.location", "/no/such/file"}},
    };
    struct lw_error error;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        settings.kafka_properties = cases[i];
        settings.kafka_property_count = 1;
        assert_true(lw_kafka_conf_check(&settings, &error));
        settings.kafka_property_count = 2;
        assert_false(lw_kafka_conf_check(&settings, &error));
        assert_contains(error.text, cases[i][1].name);
    }
}

static const char *producers_codec(void)
{
    struct lw_error error;
    rd_kafka_conf_t *conf = lw_kafka_conf_new(&settings, RD_KAFKA_PRODUCER, NULL, &error);
    size_t size = 16;
    char *codec = LW_ALLOC(&arena, char, size);
    require(rd_kafka_conf_get(conf, "compression.codec", codec, &size) == RD_KAFKA_CONF_OK);
    rd_kafka_conf_destroy(conf);
    return codec;
}

TEST(producers_compress_with_lz4_unless_a_setting_says_otherwise)
{
    static struct lw_kafka_property none = {"compression.type", "none"};
    settings.kafka_properties = &none;
    settings.kafka_property_count = 1;
    assert_string_equal(producers_codec(), "none");
    settings.kafka_property_count = 0;
    assert_string_equal(producers_codec(), "lz4");
}

TEST(results_and_audit_get_a_quarter_of_the_partitions_unless_they_are_set)
{
    static const struct {
        int64_t partitions, results, audit;
        int32_t expected[LW_TOPIC_DEAD_LETTERS + 1];
    } cases[] = {
        {1, 0, 0, {1, 1, 1, 1, 1, 1}},      {4, 0, 0, {4, 1, 1, 4, 1, 1}},
        {5, 0, 0, {5, 2, 2, 5, 2, 1}},      {12, 7, 0, {12, 7, 3, 12, 7, 1}},
        {12, 0, 24, {12, 3, 24, 12, 3, 1}},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct lw_settings given = {.partitions = cases[i].partitions,
                                    .results_partitions = cases[i].results,
                                    .audit_partitions = cases[i].audit};
        for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; kind <= LW_TOPIC_DEAD_LETTERS; kind++)
            assert_int_equal(lw_topic_rules_partitions(&given, kind), cases[i].expected[kind]);
    }
}

TEST(a_cluster_that_is_still_starting_gets_three_replicas_all_the_same)
{
    static const struct {
        int64_t setting;
        const char *factor; /* Of Kafka's own topics. NULL if we may not read it. */
        int32_t alive, expected;
    } cases[] = {{0, "3", 1, 3}, {0, NULL, 1, 3}, {0, "1", 1, 1}, {0, "2", 1, 2},
                 {0, "1", 5, 3}, {0, "5", 5, 3},  {1, "3", 3, 1}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct lw_brokers brokers = {.count = cases[i].alive};
        lw_map_put(&arena, &brokers.config, "offsets.topic.replication.factor", cases[i].factor);
        lw_map_put(&arena, &brokers.config, "transaction.state.log.replication.factor",
                   cases[i].factor);
        int32_t wanted = lw_topic_rules_replicas(
            &(struct lw_settings){.replication = cases[i].setting}, &brokers);
        assert_int_equal(wanted, cases[i].expected);
        struct lw_topic_status topic = {.name = "t", .partitions = 1, .replicas = 1};
        lw_topic_rules_replicated(&arena, wanted, &topic);
        assert_int_equal(topic.health, wanted > 1 ? LW_TOPIC_RISKY : LW_TOPIC_FINE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_topic_is_judged_by_what_its_one_difference_would_cost),
        cmocka_unit_test(
            a_promise_rests_on_the_provider_where_the_topic_does_not_set_what_keeps_it),
        cmocka_unit_test(
            a_topic_keeps_exactly_the_settings_that_any_policy_allows_but_never_goes_uncompacted),
        cmocka_unit_test(a_broker_that_cannot_fence_a_worker_is_told_by_its_requests),
        cmocka_unit_test(a_key_lands_where_java_puts_it),
        cmocka_unit_test(what_librdkafka_would_refuse_is_found_before_anything_connects),
        cmocka_unit_test(producers_compress_with_lz4_unless_a_setting_says_otherwise),
        cmocka_unit_test(results_and_audit_get_a_quarter_of_the_partitions_unless_they_are_set),
        cmocka_unit_test(a_cluster_that_is_still_starting_gets_three_replicas_all_the_same),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
