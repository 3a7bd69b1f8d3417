/* A boss that is limited to some realms. */
#include "tests/unit/boss/fight.h"

static struct testbed *open_with(const char *king)
{
    struct testbed *bed = BED("king.yml", king);
    testbed_file(bed, "realms.yml", "realms: [survival, skyblock]\nseparate: [coins]\n");
    return bed;
}

TEST(only_its_realms_spawn_list_join_and_hit_it)
{
    struct testbed *bed = open_with(HEALTH_350 "realms: [Skyblock]\n");
    assert_string_equal(errors_of(bed), "");
    SpawnBoss *start = spawn_command(bed, "king.yml");
    assert_refused(ASK(bed, start, .subject = FIGHT), "WRONG_REALM");
    assert_refused(ASK(bed, start, .subject = FIGHT, .realm = "survival"), "WRONG_REALM");
    assert_applied(ASK(bed, start, .subject = FIGHT, .realm = "skyblock"));

    const void *bodies[] = {LW_NEW(&bed->arena, JoinEncounter), hit_command(bed, PLAYER, 1)};
    for (size_t i = 0; i < LW_COUNT(bodies); i++) {
        assert_refused(ASK(bed, bodies[i], .subject = FIGHT, .realm = "survival"), "WRONG_REALM");
        assert_applied(ASK(bed, bodies[i], .subject = FIGHT, .realm = "skyblock"));
    }
    ListBosses *list = LW_NEW(&bed->arena, ListBosses);
    assert_int_equal(REPLY(ASK(bed, list, .realm = "survival"), BossList)->n_bosses, 0);
    assert_int_equal(REPLY(ASK(bed, list, .realm = "skyblock"), BossList)->n_bosses, 1);
    testbed_close(bed);
}

TEST(a_misspelt_realm_disables_the_boss)
{
    struct testbed *bed = open_with(HEALTH_350 "realms: [skyblok, survival]\n");
    assert_contains(errors_of(bed), "did you mean 'skyblock'");
    assert_refused(ASK(bed, spawn_command(bed, "king.yml"), .subject = FIGHT, .realm = "survival"),
                   "BOSS_DISABLED");
    testbed_close(bed);
}

TEST(a_boss_that_pays_separate_coins_needs_a_realm)
{
    struct testbed *bed = open_with(HEALTH_350 "uniqueLootList: ['currencyAmount=5']\n");
    assert_string_equal(errors_of(bed), "");
    assert_refused(ASK(bed, spawn_command(bed, "king.yml"), .subject = FIGHT), "NO_REALM");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_its_realms_spawn_list_join_and_hit_it),
        cmocka_unit_test(a_misspelt_realm_disables_the_boss),
        cmocka_unit_test(a_boss_that_pays_separate_coins_needs_a_realm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
