/* Where settings come from, what is refused, and that no message repeats a secret. */
#include <stdlib.h>

#include "base/text.h"
#include "settings/secrets.h"
#include "settings/table.h"
#include "tests/support/disk.h"
#include "tests/support/test.h"

#define WORDS(...) ((char *[]){__VA_ARGS__, NULL})
#define SECRET "0123456789abcdef-hunter2"

static struct lw_arena arena;
static struct lw_settings settings;
static struct lw_error error;
static char *folder;

static int set_up(void **state __attribute__((unused)))
{
    folder = disk_make_folder(&arena);
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    disk_remove_folder(folder);
    lw_settings_deinit(&settings);
    lw_arena_deinit(&arena);
    return 0;
}

static char *write_file(const char *name, const char *text)
{
    char *path = lw_text_format(&arena, "%s/%s", folder, name);
    disk_write(path, text);
    return path;
}

/* With the scratch folder as the config folder and as the local stack's. */
static bool load(char **flags, char **variables)
{
    struct lw_settings_input input = {.find_local_stack = true};
    int count = 0;
    while (flags != NULL && flags[count] != NULL)
        count++;
    for (int at = 0, taken; at < count; at += taken) {
        taken = lw_settings_take_flag(&arena, &input, count - at, flags + at);
        require(taken > 0);
    }
    char **environment = NULL;
    size_t size = 0;
    while (variables != NULL && *variables != NULL)
        LW_APPEND(&arena, environment, size, *variables++);
    LW_APPEND(&arena, environment, size, lw_text_format(&arena, "LOOTWORKS_CONFIG=%s", folder));
    LW_APPEND(&arena, environment, size, lw_text_format(&arena, "LOOTWORKS_LOCAL_DIR=%s", folder));
    LW_APPEND(&arena, environment, size, NULL);
    input.environment = environment;
    lw_settings_deinit(&settings);
    return lw_settings_load(&settings, &input, &error);
}

static const char *source_of(const char *name)
{
    for (size_t i = 0; i < settings.value_count; i++) {
        if (lw_text_equal(settings.values[i].name, name))
            return settings.values[i].source;
    }
    return "";
}

TEST(a_flag_beats_a_variable_beats_the_file_beats_the_local_stack_beats_the_default)
{
    write_file("lootworks.yml", "prefix: file\ninstance: file\nbatch-size: 3\n");
    char *local = write_file("env", "LOOTWORKS_PREFIX=local\nLOOTWORKS_BATCH_SIZE=4\n"
                                    "LOOTWORKS_TOPICS_PARTITIONS=6\n");
    require(load(WORDS("--prefix", "early", "--prefix=flag"),
                 WORDS("LOOTWORKS_PREFIX=variable", "LOOTWORKS_INSTANCE=variable",
                       "LOOTWORKS_BATCH_SIZE=")));
    assert_string_equal(settings.prefix, "flag");
    assert_string_equal(source_of("prefix"), "--prefix");
    assert_string_equal(settings.instance, "variable");
    assert_string_equal(source_of("instance"), "LOOTWORKS_INSTANCE");
    assert_int_equal(settings.batch_size, 3);
    assert_contains(source_of("batch-size"), "/lootworks.yml:3");
    assert_int_equal(settings.partitions, 6);
    assert_string_equal(source_of("topics.partitions"), local);
    assert_int_equal(settings.audit_retention_days, 180);
    assert_string_equal(source_of("topics.audit-retention-days"), "default");
}

TEST(the_local_stack_lends_nothing_to_another_cluster)
{
    write_file("env", "LOOTWORKS_BROKERS=127.0.0.1:1\nLOOTWORKS_REDIS_ADDRESS=127.0.0.1:2\n");
    require(load(WORDS("--brokers", "127.0.0.1:3"), NULL));
    assert_string_equal(source_of("redis.address"), "default");
}

TEST(the_local_stack_outranks_the_file_in_the_folder_that_it_was_started_with)
{
    write_file("lootworks.yml", "brokers: 127.0.0.1:9\n");
    write_file("env", lw_text_format(&arena, "LOOTWORKS_BROKERS=127.0.0.1:1\nLOOTWORKS_CONFIG=%s",
                                     folder));
    struct lw_settings_input input = {
        .environment = WORDS(lw_text_format(&arena, "LOOTWORKS_LOCAL_DIR=%s", folder)),
        .find_local_stack = true};
    require(lw_settings_load(&settings, &input, &error));
    assert_string_equal(settings.brokers, "127.0.0.1:1");
}

TEST(the_file_takes_lists_sizes_sections_and_paths_from_its_own_folder)
{
    write_file("password", SECRET "\r\n");
    write_file("lootworks.yml", "brokers:\n  - a:1\n  - '[::1]:2'\n"
                                "cache-bytes: 2 MiB\n"
                                "redis:\n  password-file: password\n  workers: {crates: 'b:3'}\n"
                                "librdkafka:\n  sasl.password.file: password\n");
    require(load(NULL, NULL));
    assert_string_equal(settings.brokers, "a:1,[::1]:2");
    assert_int_equal(settings.cache_bytes, 2 * 1024 * 1024);
    assert_string_equal(lw_settings_redis(&settings, "crates").address, "b:3");
    assert_string_equal(lw_settings_redis(&settings, "crates").password, SECRET);
    assert_string_equal(lw_settings_redis(&settings, "boss").address, "127.0.0.1:6379");
    assert_int_equal(settings.kafka_property_count, 1);
    assert_string_equal(settings.kafka_properties[0].name, "sasl.password");
    assert_string_equal(settings.kafka_properties[0].value, SECRET);
    for (size_t i = 0; i < settings.value_count; i++)
        assert_null(strstr(settings.values[i].text, SECRET));
}

TEST(a_bad_value_is_refused_with_its_place_and_cause_and_without_the_secret)
{
    static const struct {
        const char *yaml;
        const char *cause;
    } cases[] = {
        {"\nbatch-size: 0", "lootworks.yml:2: batch-size: must be a whole number from 1 to"},
        {"batch-size: 10k", "not '10k'"},
        {"cache-bytes: 99999999999999GiB", "must be a size"},
        {"brokers: kafka", "must be HOST:PORT, not 'kafka'"},
        {"brokers: 'a:1,'", "must be HOST:PORT"},
        {"brokers: a:65536", "must be HOST:PORT"},
        {"brokers: [{a: 1}]", "takes a value or a short list"},
        {"prefix: a b", "letters, digits"},
        {"prefix: \"a\\nb\"", "control character"},
        {"prefx: a", "did you mean 'prefix'?"},
        {"config: /tmp", "cannot set it"},
        {"prefix: [a", "lootworks.yml:"},
        {"log: {level: loud}", "one of debug|info"},
        {"redis: {address: 'sentinel:main'}", "needs redis.sentinels"},
        {"redis: {workers: {boss: 'sentinel:main'}}", "needs redis.sentinels"},
        {"redis: {user: a}", "needs redis.password-file"},
        {"redis: {password-file: absent}", "No such file"},
        {"redis: {password: " SECRET "}", "Set redis.password-file instead"},
        {"redis: {address: 'redis://a:" SECRET "@b:1'}", "not a URL"},
        {"librdkafka: {sasl.password: " SECRET "}", "Set sasl.password.file instead"},
        {"librdkafka: {ssl.key.pem: " SECRET "}", "is a secret"},
        {"librdkafka: {acks: 1}", "lost or written twice"},
        {"librdkafka: {topic.request.required.acks: 1}", "lost or written twice"},
        {"librdkafka: {isolation.level: read_uncommitted}", "never committed"},
        {"librdkafka: {bootstrap.servers: 'a:1'}", "use the setting 'brokers'"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_file("lootworks.yml", cases[i].yaml);
        assert_false(load(NULL, NULL));
        assert_contains(error.text, cases[i].cause);
        assert_null(strstr(error.text, SECRET));
    }
}

TEST(a_secret_in_a_variable_or_a_flag_is_refused_and_not_repeated)
{
    char **flags[] = {NULL, NULL, WORDS("-Xsasl.password=" SECRET),
                      WORDS("--redis-password-file", SECRET)};
    char **variables[] = {WORDS("LOOTWORKS_REDIS_PASSWORD=" SECRET),
                          WORDS("LOOTWORKS_RDKAFKA_SASL_PASSWORD=" SECRET), NULL, NULL};
    for (size_t i = 0; i < LW_COUNT(flags); i++) {
        assert_false(load(flags[i], variables[i]));
        assert_null(strstr(error.text, SECRET));
    }
}

TEST(a_flag_that_is_not_ours_is_left_and_one_without_its_value_is_told_apart)
{
    struct lw_settings_input input = {0};
    assert_int_equal(lw_settings_take_flag(&arena, &input, 2, WORDS("--prefixes", "a")), 0);
    assert_int_equal(lw_settings_take_flag(&arena, &input, 1, WORDS("--prefix")), -1);
    assert_int_equal(input.flag_count, 0);
}

TEST(dice_need_a_file_and_a_named_current_secret_once_there_are_two)
{
    struct lw_dice_keys keys;
    require(load(NULL, NULL));
    assert_false(lw_secret_dice_current(&settings, &keys, &error));
    assert_contains(error.text, "no default secret ships");

    settings.dice_file =
        write_file("dice", "# keys\r\nold " SECRET "\r\n\r\nnew\t" SECRET " # x\n");
    assert_true(lw_secret_dice_keys(&settings, &keys, &error));
    assert_memory_equal(keys.keys[0].key, keys.keys[1].key, LW_DICE_KEY_BYTES);
    assert_false(lw_secret_dice_current(&settings, &keys, &error));
    assert_contains(error.text, "dice.current must name one");
    settings.dice_current = "newer";
    assert_false(lw_secret_dice_current(&settings, &keys, &error));
    settings.dice_current = "new";
    require(lw_secret_dice_current(&settings, &keys, &error));
    assert_string_equal(keys.keys[keys.current].id, "new");
}

TEST(a_bad_dice_file_is_refused_without_being_quoted)
{
    const char *const texts[] = {
        "", "# none", SECRET, "1 short", "1 " SECRET " more", "1 " SECRET "\n1 " SECRET};
    lw_settings_init(&settings);
    for (size_t i = 0; i < LW_COUNT(texts); i++) {
        struct lw_dice_keys keys;
        settings.dice_file = write_file("dice", texts[i]);
        assert_false(lw_secret_dice_keys(&settings, &keys, &error));
        assert_contains(error.text, settings.dice_file);
        assert_null(strstr(error.text, SECRET));
    }
}

TEST(the_shipped_file_sets_nothing_and_shows_the_true_defaults)
{
    require(load(WORDS("--config", "config"), NULL));
    for (size_t i = 0; i < settings.value_count; i++)
        assert_null(strstr(settings.values[i].source, "lootworks.yml"));

    char *text = lw_secret_read(&arena, "config/lootworks.yml", &error);
    require(text != NULL);
    for (char *at = text; (at = strchr(at, '#')) != NULL; at++) {
        if (at[1] != ' ')
            memmove(at, at + 1, strlen(at));
    }
    write_file("lootworks.yml", text);
    require(load(NULL, NULL));
    for (size_t i = 0; i < lw_setting_count; i++) {
        if (*lw_setting_table[i].fallback == '\0')
            continue;
        assert_contains(settings.values[i].source, "lootworks.yml");
        assert_string_equal(settings.values[i].text, lw_setting_table[i].fallback);
    }
}

TEST(the_manual_has_a_row_for_every_setting)
{
    const char *page = lw_secret_read(&arena, "docs/settings.md", &error);
    for (size_t i = 0; i < lw_setting_count; i++) {
        const struct lw_setting *row = &lw_setting_table[i];
        const char *fallback = *row->fallback ? lw_text_format(&arena, "`%s` ", row->fallback) : "";
        assert_contains(
            page, lw_text_format(&arena, "| `%s` | %s| %s |", row->name, fallback, row->help));
    }
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_flag_beats_a_variable_beats_the_file_beats_the_local_stack_beats_the_default),
        CASE(the_local_stack_lends_nothing_to_another_cluster),
        CASE(the_local_stack_outranks_the_file_in_the_folder_that_it_was_started_with),
        CASE(the_file_takes_lists_sizes_sections_and_paths_from_its_own_folder),
        CASE(a_bad_value_is_refused_with_its_place_and_cause_and_without_the_secret),
        CASE(a_secret_in_a_variable_or_a_flag_is_refused_and_not_repeated),
        CASE(a_flag_that_is_not_ours_is_left_and_one_without_its_value_is_told_apart),
        CASE(dice_need_a_file_and_a_named_current_secret_once_there_are_two),
        CASE(a_bad_dice_file_is_refused_without_being_quoted),
        CASE(the_shipped_file_sets_nothing_and_shows_the_true_defaults),
        CASE(the_manual_has_a_row_for_every_setting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
