/* `topics acls`, without a broker. */
#include <glob.h>
#include <stdlib.h>

#include "base/text.h"
#include "game/contracts.h"
#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

static bool sources_mention(struct lw_arena *arena, const char *worker, const char *word)
{
    glob_t sources;
    require(glob(lw_text_format(arena, "workers/%s/*.c", worker), 0, NULL, &sources) == 0);
    bool found = false;
    for (size_t i = 0; i < sources.gl_pathc; i++) {
        FILE *file = fopen(sources.gl_pathv[i], "re");
        require(file != NULL);
        char *text = NULL;
        size_t capacity = 0;
        found |= getdelim(&text, &capacity, '\0', file) > 0 && strstr(text, word) != NULL;
        free(text);
        (void)fclose(file);
    }
    globfree(&sources);
    return found;
}

/* A right that is missing would stall a partition, perhaps only on a rare reward. */
TEST(a_worker_may_write_commands_to_exactly_those_whose_contracts_it_uses)
{
    struct lw_arena arena = {0};
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const char *worker = lw_contracts[i]->name;
        bool looks_up = sources_mention(&arena, worker, "lw_contract_");
        const char *script = LOOTWORKS("topics", "acls", worker).out;
        for (size_t j = 0; j < LW_CONTRACT_COUNT; j++) {
            const char *other = lw_contracts[j]->name;
            bool sends =
                looks_up || lw_text_equal(other, "mailbox") ||
                sources_mention(&arena, worker, lw_text_format(&arena, "lw_%s_contract", other));
            if (sends != (strstr(script, lw_text_format(&arena, ".%s.commands", other)) != NULL))
                fail_msg("Mend the row of %s for %s in tools/cli/verbs/acls.c.", worker, other);
        }
    }
    lw_arena_deinit(&arena);
}

TEST(a_principal_stays_one_word_of_the_script)
{
    assert_contains(
        LOOTWORKS("topics", "acls", "analyst", "--principal", "User:CN=O'Neil $HOME").out,
        "--allow-principal 'User:CN=O'\\''Neil $HOME' --operation Read");
    assert_int_equal(LOOTWORKS("topics", "acls", "analyst", "--principal", "ana").status, 2);
    assert_int_equal(LOOTWORKS("topics", "acls", "analyst", "--principal", "User:a\nb").status, 2);
    assert_int_equal(LOOTWORKS("topics", "acls", "player").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_may_write_commands_to_exactly_those_whose_contracts_it_uses),
        cmocka_unit_test(a_principal_stays_one_word_of_the_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
