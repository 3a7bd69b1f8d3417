/* The parser, the help and completion, over a small table of their own. */
#include "cli/call.h"
#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

static bool plant(struct cli_call *call)
{
    int64_t count = 0;
    double depth = 1;
    if (!cli_integer(call, "N", -5, 100, &count) || !cli_number(call, "--depth", 0, 10, &depth))
        return false;
    cli_put(call, "count", json_integer(count));
    cli_print(call, "%lld %s at %g, %s, %zu tags, %zu friends\n", (long long)count,
              cli_text(call, "TREE"), depth, cli_has(call, "--wet") ? "wet" : "dry",
              cli_list(call, "--tag").count, cli_list(call, "FRIEND").count);
    return count != 13 || cli_fail(call, "Unlucky.");
}

CLI_TOPIC(garden, "Garden",
          {
              .words = "tree plant",
              .arguments = "TREE N [FRIEND...]",
              .summary = "Plant trees",
              .flags = {{.name = "--depth", .value = "D", .help = "how deep"},
                        {.name = "--wet", .help = "water them"},
                        {.name = "--tag", .value = "T", .help = "a label", .repeats = true}},
              .examples = {"tree plant oak 3"},
              .reach = CLI_READS_CONFIG,
              .settings = {"--"},
              .run = plant,
          },
          {
              .words = "tree fell",
              .arguments = "oak|birch",
              .summary = "Fell a tree",
              .flags = {{.name = "--tool", .value = "TOOL", .help = "with what", .required = true}},
          });

static const struct cli_topic *const garden[] = {&cli_garden_topic, NULL};

#define RUN(...) CAPTURE(garden, __VA_ARGS__)

TEST(flags_may_stand_anywhere_and_take_either_form)
{
    struct captured run = RUN("--prefix", "p", "tree", "plant", "--depth=2.5", "oak", "--tag", "a",
                              "-3", "--wet", "--tag=b", "x", "y");
    assert_int_equal(run.status, 0);
    assert_string_equal(run.out, "-3 oak at 2.5, wet, 2 tags, 2 friends\n");
}

TEST(two_dashes_end_the_flags)
{
    assert_string_equal(RUN("tree", "plant", "--", "--json", "1").out,
                        "1 --json at 1, dry, 0 tags, 0 friends\n");
}

TEST(a_mistake_exits_2_and_names_its_cause)
{
    static const struct {
        const char *arguments[8];
        const char *says;
    } mistakes[] = {
        {{"tre"}, "did you mean 'tree'?"},
        {{"tree", "plnat"}, "did you mean 'plant'?"},
        {{"tree", "zzzzzz"}, "Choose from: plant, fell."},
        {{"tree"}, "needs one of: plant, fell."},
        {{"tree", "plant", "oak"}, "N is missing"},
        {{"tree", "plant", "oak", "1", "--detph", "1"}, "did you mean '--depth'?"},
        {{"tree", "plant", "oak", "1", "--depth"}, "--depth needs a value"},
        {{"tree", "plant", "oak", "1", "--depth", "--wet"}, "--depth needs a value"},
        {{"tree", "plant", "oak", "1", "--config"}, "--config needs a value"},
        {{"tree", "plant", "oak", "1", "--wet=no"}, "--wet takes no value"},
        {{"tree", "plant", "oak", "1", "--depth=1", "--depth=2"}, "--depth is given twice"},
        {{"tree", "plant", "oak", "1", "--depth=nan"}, "a number from 0 to 10, not 'nan'"},
        {{"tree", "plant", "oak", "1.5"}, "a whole number from -5 to 100, not '1.5'"},
        {{"tree", "plant", "oak", ""}, "a whole number"},
        {{"tree", "plant", "oak", "99999999999999999999"}, "a whole number"},
        {{"tree", "plant", "\xff", "1"}, "TREE is not UTF-8"},
        {{"tree", "fell", "oak"}, "--tool is missing"},
        {{"tree", "fell", "brich", "--tool=axe"}, "did you mean 'birch'?"},
        {{"tree", "fell", "oak", "oak", "--tool=axe"}, "one argument too many"},
    };
    for (size_t i = 0; i < LW_COUNT(mistakes); i++) {
        struct captured run = capture(garden, mistakes[i].arguments);
        assert_contains(run.err, mistakes[i].says);
        assert_int_equal(run.status, 2);
        assert_string_equal(run.out, "");
    }
}

TEST(json_is_one_object_alone_whatever_happens)
{
    assert_string_equal(RUN("tree", "plant", "oak", "3", "--json").out, "{\"count\":3}\n");

    struct captured run = RUN("--json", "tree", "plant", "oak", "13");
    assert_int_equal(run.status, 1);
    assert_string_equal(run.out, "{\"count\":13,\"error\":\"Unlucky.\"}\n");

    assert_contains(RUN("shrub", "--json").out, "{\"error\":\"There is no verb 'shrub'");
    assert_contains(RUN("--version", "--json").out, "{\"version\":\"");
}

TEST(a_bad_setting_exits_78)
{
    struct captured run = RUN("tree", "plant", "oak", "3", "--batch-size", "many");
    assert_int_equal(run.status, 78);
    assert_contains(run.err, "many");
}

TEST(outside_text_cannot_steer_the_terminal)
{
    assert_contains(RUN("tree", "plant", "\x1b[2J\xc2\x9bé", "1").out, "1 \\u001b[2J\\u009bé at");
}

TEST(help_needs_no_arguments_and_shows_examples)
{
    struct captured run = RUN("tree", "plant", "--help");
    assert_int_equal(run.status, 0);
    assert_contains(run.out,
                    "lootworks tree plant TREE N [FRIEND...] [--depth D] [--wet] [--tag T]...");
    assert_contains(run.out, "  lootworks tree plant oak 3\n");
    assert_contains(RUN("tree", "-h").out, "Fell a tree");
}

TEST(completion_offers_words_flags_and_choices)
{
    assert_string_equal(RUN("__complete", "").out, "tree\n");
    assert_string_equal(RUN("__complete", "--config", "x", "tree", "p").out, "plant\n");
    assert_string_equal(RUN("__complete", "tree", "plant", "--w").out, "--wet\n");
    assert_string_equal(RUN("__complete", "tree", "fell", "--tool", "axe", "b").out, "birch\n");
    assert_string_equal(RUN("__complete", "tree", "fell", "--tool", "").out, "");
    assert_string_equal(RUN("__complete").out, "");
}

TEST(no_argument_can_forge_a_line_or_turn_one_round)
{
    const char *hostile = "oak\nforged\r\x1b[2J\xe2\x80\xae\xe2\x80\xa8\xf3\xa0\x80\x81 \xd0\xb4";
    const char *shown = "oak\\nforged\\u000d\\u001b[2J\\u202e\\u2028\\udb40\\udc01 \xd0\xb4";
    struct captured run = RUN("tree", "plant", hostile, "1");
    assert_contains(run.out, shown);
    assert_ptr_equal(strchr(run.out, '\n'), run.out + strlen(run.out) - 1);

    run = RUN("tree", "fell", hostile, "--tool=axe", "--json");
    assert_contains(run.err, shown);
    assert_contains(run.out, shown);
    json_t *json = json_loads(run.out, 0, NULL);
    assert_contains(json_string_value(json_object_get(json, "error")), hostile);
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_may_stand_anywhere_and_take_either_form),
        cmocka_unit_test(two_dashes_end_the_flags),
        cmocka_unit_test(a_mistake_exits_2_and_names_its_cause),
        cmocka_unit_test(json_is_one_object_alone_whatever_happens),
        cmocka_unit_test(a_bad_setting_exits_78),
        cmocka_unit_test(outside_text_cannot_steer_the_terminal),
        cmocka_unit_test(help_needs_no_arguments_and_shows_examples),
        cmocka_unit_test(completion_offers_words_flags_and_choices),
        cmocka_unit_test(no_argument_can_forge_a_line_or_turn_one_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
