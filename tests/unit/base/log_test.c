/* The log's two forms, and how it holds back an outage. */
#include <jansson.h>

#include "base/log.h"
#include "tests/support/test.h"

static char written[16 * 1024];

static FILE *capture(enum lw_log_format format)
{
    FILE *stream = fmemopen(written, sizeof written, "w");
    require(stream != NULL);
    lw_log_configure(&(struct lw_log_options){LW_LOG_INFO, format, "test", stream});
    return stream;
}

static size_t count_lines(FILE *stream)
{
    require(fclose(stream) == 0);
    size_t count = 0;
    for (const char *at = written; (at = strchr(at, '\n')) != NULL; at++)
        count++;
    return count;
}

TEST(off_a_terminal_any_text_becomes_one_line_of_valid_json)
{
    FILE *stream = capture(LW_LOG_AUTO);
    lw_log(LW_LOG_DEBUG, "below the level");
    lw_log(LW_LOG_WARNING, "%s", "a \"b\"\\\n\xc3\xa9\xff");
    assert_int_equal(count_lines(stream), 1);
    json_t *line = json_loads(written, 0, NULL);
    require(line != NULL);
    assert_string_equal(json_string_value(json_object_get(line, "level")), "warning");
    assert_string_equal(json_string_value(json_object_get(line, "program")), "test");
    assert_string_equal(json_string_value(json_object_get(line, "message")),
                        "a \"b\"\\\n\xc3\xa9\xef\xbf\xbd");
    json_decref(line);
}

TEST(text_cannot_forge_a_line_or_move_the_cursor)
{
    FILE *stream = capture(LW_LOG_TEXT);
    lw_log(LW_LOG_ERROR, "%s", "a\nb\x1b[2J");
    assert_int_equal(count_lines(stream), 1);
    assert_contains(written, "error   a\\nb\\u001b[2J\n");
}

TEST(an_outage_is_written_once_as_it_starts_and_once_as_it_ends)
{
    FILE *stream = capture(LW_LOG_TEXT);
    lw_log_recovered("redis", "never down");
    for (int i = 0; i < 1000; i++) {
        lw_log_outage("redis", LW_LOG_ERROR, "Redis is down %d", i);
        lw_log_outage("kafka", LW_LOG_ERROR, "Kafka is down %d", i);
    }
    lw_log_recovered("redis", "Redis is back");
    lw_log_recovered("redis", "Redis is back");
    lw_log_outage("redis", LW_LOG_ERROR, "Redis is down again");
    assert_int_equal(count_lines(stream), 4);
    assert_contains(written, "Kafka is down 0");
    assert_contains(written, "Redis is back");
    assert_contains(written, "Redis is down again");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(off_a_terminal_any_text_becomes_one_line_of_valid_json),
        cmocka_unit_test(text_cannot_forge_a_line_or_move_the_cursor),
        cmocka_unit_test(an_outage_is_written_once_as_it_starts_and_once_as_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
