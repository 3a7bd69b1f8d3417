/* Only one server may fire a player's passives, however the player hops. */
#include "tests/unit/skills/school.h"

enum {
    LEASE_MS = 60 * 1000,
    COOLDOWN_MS = 120 * 1000,
};

static struct testbed *warrior(void)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "LastStand", 1);
    return bed;
}

/* The hold has its server's name. */
static const SkillLoadout *hold(struct testbed *bed, const char *server)
{
    HoldSkills *body = LW_NEW(&bed->arena, HoldSkills);
    body->hold = LW_BORROW(server);
    return REPLY(ASK(bed, body, .server = server), SkillLoadout);
}

static void release(struct testbed *bed, const char *server, int64_t left_ms)
{
    ReleaseSkills *body = LW_NEW(&bed->arena, ReleaseSkills);
    body->hold = LW_BORROW(server);
    LW_APPEND(&bed->arena, body->cooldowns, body->n_cooldowns,
              LW_NEW(&bed->arena, SkillCooldownLeft));
    body->cooldowns[0]->skill = "LastStand";
    body->cooldowns[0]->left_ms = left_ms;
    assert_applied(ASK(bed, body, .server = server));
}

static int64_t wait_ms(const struct testbed *bed, const SkillLoadout *shown)
{
    require(shown != NULL);
    int64_t ready_at_ms = shown->effects[0]->ready_at_ms;
    return ready_at_ms == 0 ? 0 : ready_at_ms - bed->now_ms;
}

TEST(a_hop_with_the_release_first_costs_no_wait_and_leaves_nothing_behind)
{
    struct testbed *bed = warrior();
    assert_string_equal(hold(bed, "a")->hold, "a");
    assert_int_equal(wait_ms(bed, hold(bed, "a")), 0);
    release(bed, "a", 0);
    assert_int_equal(wait_ms(bed, hold(bed, "b")), 0);
    release(bed, "b", 0);
    assert_int_equal(testbed_row_count(bed, &skills_worker, PLAYER, "cooldowns"), 0);
    testbed_close(bed);
}

TEST(the_new_server_waits_until_the_old_one_has_said_what_it_fired)
{
    struct testbed *bed = warrior();
    hold(bed, "a");
    assert_int_equal(wait_ms(bed, hold(bed, "b")), LEASE_MS + COOLDOWN_MS);
    assert_string_equal(NOTICE(bed, "a", SkillLoadout)->hold, "b");
    release(bed, "a", 0);
    assert_int_equal(wait_ms(bed, NOTICE(bed, "b", SkillLoadout)), 0);

    hold(bed, "c");
    release(bed, "b", 90000);
    assert_int_equal(wait_ms(bed, NOTICE(bed, "c", SkillLoadout)), 90000);
    assert_string_equal(loadout(bed)->hold, "c");
    testbed_close(bed);
}

TEST(a_late_report_counts_and_does_not_shorten_the_new_servers_wait)
{
    struct testbed *bed = warrior();
    hold(bed, "a");
    hold(bed, "b");
    assert_applied(ASK(bed, report(bed, "LastStand", scene_for(bed, "LastStand"))));
    assert_int_equal(NOTICE(bed, "*", SkillUsed)->effect->ready_at_ms - bed->now_ms,
                     LEASE_MS + COOLDOWN_MS);
    release(bed, "a", 0);
    assert_int_equal(wait_ms(bed, loadout(bed)), COOLDOWN_MS);
    testbed_close(bed);
}

TEST(a_server_that_never_releases_is_waited_out_however_often_the_player_hops)
{
    struct testbed *bed = warrior();
    const char *const servers[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    for (size_t i = 0; i < LW_COUNT(servers); i++)
        hold(bed, servers[i]);
    for (size_t i = 1; i < LW_COUNT(servers); i++)
        release(bed, servers[i], 0);
    testbed_advance(bed, LEASE_MS + COOLDOWN_MS - 1);
    assert_int_equal(wait_ms(bed, loadout(bed)), 1);
    testbed_advance(bed, 1);
    assert_int_equal(wait_ms(bed, loadout(bed)), 0);
    testbed_close(bed);
}

TEST(a_release_cannot_lengthen_a_cooldown_past_its_own_or_start_it_twice)
{
    struct testbed *bed = warrior();
    hold(bed, "a");
    release(bed, "a", INT64_MAX);
    assert_int_equal(wait_ms(bed, loadout(bed)), COOLDOWN_MS);
    testbed_advance(bed, COOLDOWN_MS);
    release(bed, "a", INT64_MAX);
    assert_int_equal(wait_ms(bed, loadout(bed)), 0);
    assert_refused(ASK(bed, LW_NEW(&bed->arena, HoldSkills)), "BAD_FIELD");
    testbed_close(bed);
}

TEST(a_resent_hold_does_not_take_the_player_back)
{
    struct testbed *bed = warrior();
    HoldSkills *first = LW_NEW(&bed->arena, HoldSkills);
    first->hold = "a";
    assert_applied(ASK(bed, first, .request_id = "join"));
    hold(bed, "b");
    assert_true(ASK(bed, first, .request_id = "join").header->repeated);
    assert_string_equal(loadout(bed)->hold, "b");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hop_with_the_release_first_costs_no_wait_and_leaves_nothing_behind),
        cmocka_unit_test(the_new_server_waits_until_the_old_one_has_said_what_it_fired),
        cmocka_unit_test(a_late_report_counts_and_does_not_shorten_the_new_servers_wait),
        cmocka_unit_test(a_server_that_never_releases_is_waited_out_however_often_the_player_hops),
        cmocka_unit_test(a_release_cannot_lengthen_a_cooldown_past_its_own_or_start_it_twice),
        cmocka_unit_test(a_resent_hold_does_not_take_the_player_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
