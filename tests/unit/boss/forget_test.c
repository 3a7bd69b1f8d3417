/* A player's erasure, as an encounter sees it. */
#include "tests/unit/boss/fight.h"
#include "workers/boss/boss.h"

TEST(a_forgotten_damager_leaves_no_row_or_name_and_earns_no_loot)
{
    struct testbed *bed = BED("king.yml", HEALTH_350 "uniqueLootList: ['material=ARROW']\n");
    spawn(bed, "king.yml");
    hit(bed, THIRD_PLAYER, 10);
    hit(bed, OTHER_PLAYER, 5);
    ForgetDamager *forget = LW_NEW(&bed->arena, ForgetDamager);
    forget->player = THIRD_PLAYER;
    forget->reason = "asked";
    assert_int_equal(REPLY(send_from(bed, "cli", forget), SubjectErased)->rows, 2);
    assert_int_equal(REPLY(send_from(bed, "cli", forget), SubjectErased)->rows, 0);
    assert_int_equal(bed->last.event_count, 0);
    assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, "damager/"), 1);

    const EncounterStatus *status = hit(bed, OTHER_PLAYER, ENORMOUS)->status;
    assert_string_equal(status->top_damagers[1]->player, "");
    assert_string_equal(status->top_damagers[1]->player_name, "?");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 ARROW");
    assert_string_equal(loot_of(bed, THIRD_PLAYER), "");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forgotten_damager_leaves_no_row_or_name_and_earns_no_loot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
