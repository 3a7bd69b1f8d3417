/* `topics acls`, without a broker. */
#include "base/json.h"
#include "base/text.h"
#include "game/workers.h"
#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

/* The workers whose command topics the role may write to. */
static const char *written_by(struct lw_arena *arena, const char *role)
{
    const char *script = LOOTWORKS("topics", "acls", role).out, *names = "";
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (strstr(script, lw_text_format(arena, ".%s.commands", lw_contracts[i]->name)) != NULL)
            names = lw_text_format(arena, "%s %s", names, lw_contracts[i]->name);
    return names;
}

/* The engine holds a worker to the same table: see tests/unit/decision/tables_test.c. */
TEST(a_worker_may_write_commands_to_exactly_those_that_its_table_lists)
{
    struct lw_arena arena = {0};
    assert_string_equal(written_by(&arena, "boss"), " mailbox enchant boss");
    assert_string_equal(written_by(&arena, "workshop"), " mailbox workshop");
    assert_string_equal(written_by(&arena, "mailbox"), written_by(&arena, "server"));
    lw_arena_deinit(&arena);
}

/* The role's operations on the config topic. */
static const char *on_config(struct lw_arena *arena, const char *role)
{
    json_t *report = json_loads(LOOTWORKS("topics", "acls", role, "--json").out, 0, NULL);
    const json_t *acls = json_object_get(report, "acls");
    const char *operations = "";
    for (size_t i = 0; i < json_array_size(acls); i++) {
        const json_t *acl = json_array_get(acls, i);
        if (lw_text_equal(json_string_value(json_object_get(acl, "name")), "lootworks.config"))
            operations = lw_text_format(arena, "%s %s", operations,
                                        json_string_value(json_object_get(acl, "operation")));
    }
    json_decref(report);
    return operations;
}

TEST(only_the_operator_may_push_config)
{
    struct lw_arena arena = {0};
    assert_string_equal(on_config(&arena, "operator"), " Create Read Write DescribeConfigs");
    assert_string_equal(on_config(&arena, "desk"), " Read DescribeConfigs");
    assert_string_equal(on_config(&arena, "crates"), " Read");
    assert_string_equal(on_config(&arena, "server"), "");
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
        cmocka_unit_test(a_worker_may_write_commands_to_exactly_those_that_its_table_lists),
        cmocka_unit_test(only_the_operator_may_push_config),
        cmocka_unit_test(a_principal_stays_one_word_of_the_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
