/* What must hold for every row of the real table. */
#include <ctype.h>

#include "cli/parse.h"
#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

/* As a shell would split it: quotes group words, and a pipe or a redirection ends the command. */
static struct lw_names split_example(struct lw_arena *arena, const char *at)
{
    struct lw_names words = {0};
    while (*at != '\0' && strchr("|<>#", *at) == NULL) {
        char *word = LW_ALLOC(arena, char, strlen(at) + 1);
        LW_APPEND(arena, words.items, words.count, word);
        for (char quote = '\0'; *at != '\0' && (*at != ' ' || quote != '\0'); at++) {
            if (*at == quote)
                quote = '\0';
            else if (quote == '\0' && (*at == '\'' || *at == '"'))
                quote = *at;
            else
                *word++ = *at;
        }
        at += strspn(at, " ");
    }
    return words;
}

TEST(every_verb_has_an_example_and_each_example_parses_as_that_verb)
{
    struct lw_arena arena = {0};
    const struct cli_table *table = cli_table_new(&arena, cli_topics);
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_verb *verb = table->rows[i].verb;
        if (verb->examples[0] == NULL)
            fail_msg("'%s' has no example", verb->words);
        for (size_t e = 0; e < CLI_EXAMPLES_MAX && verb->examples[e] != NULL; e++) {
            struct lw_names words = split_example(&arena, verb->examples[e]);
            struct cli_call call = {.arena = &arena,
                                    .table = table,
                                    .out = stdout,
                                    .err = stderr,
                                    .json = json_object()};
            struct cli_line line = {0};
            if (!cli_parse(&call, (int)words.count, (char *const *)words.items, &line) ||
                call.verb != verb)
                fail_msg("the example '%s' is not a use of '%s'", verb->examples[e], verb->words);
            json_decref(call.json);
        }
    }
    lw_arena_deinit(&arena);
}

TEST(every_row_is_whole)
{
    struct lw_arena arena = {0};
    const struct cli_table *table = cli_table_new(&arena, cli_topics);
    assert_true(table->count > 0);
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_verb *verb = table->rows[i].verb;
        if (verb->run == NULL || verb->summary == NULL ||
            !isupper((unsigned char)verb->summary[0]) || lw_text_ends_with(verb->summary, "."))
            fail_msg("'%s' needs a handler, and a summary with a capital and no full stop",
                     verb->words);
        struct cli_flags flags = cli_verb_flags(&arena, verb);
        for (size_t f = 0; f < flags.count; f++)
            if (!lw_text_starts_with(flags.items[f]->name, "--") || flags.items[f]->help == NULL)
                fail_msg("'%s' needs two dashes and a help for %s", verb->words,
                         flags.items[f]->name);
    }
    lw_arena_deinit(&arena);
}

TEST(the_man_page_escapes_what_roff_would_read)
{
    const char *page = LOOTWORKS("manual", "man").out;
    assert_contains(page, ".SS tail\n\\&lootworks tail WORKER results|audit|dead\\-letters");
    assert_contains(page, "Protobuf\\(aqs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_verb_has_an_example_and_each_example_parses_as_that_verb),
        cmocka_unit_test(every_row_is_whole),
        cmocka_unit_test(the_man_page_escapes_what_roff_would_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
