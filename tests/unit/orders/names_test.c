/* An order by name reaches the player who was meant, or nobody. */
#include "base/map.h"
#include "game/name.h"
#include "game/player.h"
#include "tests/unit/orders/shop.h"

/* Offline-mode UUIDs are of version 3. */
#define SMALL_STEVE "00000000-0000-3000-8000-000000000001"
#define BIG_STEVE "00000000-0000-3000-8000-000000000002"

TEST(an_exact_match_wins_and_an_ambiguous_name_is_refused)
{
    shop_open();
    shop_join(BIG_STEVE, "Steve");
    shop_join(SMALL_STEVE, "steve");
    assert_refused(by_name("STEVE", keys("vote", 3), "o1"), "AMBIGUOUS_NAME");
    assert_refused(ASK(bed, NEW(LookUpName), .subject = "name:steve"), "AMBIGUOUS_NAME");
    assert_applied(by_name("Steve", keys("vote", 3), "o1"));
    assert_applied(by_name("steve", keys("vote", 1), "o2"));
    assert_int_equal(vote_keys(BIG_STEVE), 3);
    assert_int_equal(vote_keys(SMALL_STEVE), 1);

    shop_join(SMALL_STEVE, "alex");
    assert_applied(by_name("STEVE", keys("vote", 2), "o3"));
    assert_int_equal(vote_keys(BIG_STEVE), 5);
    testbed_close(bed);
}

TEST(in_offline_mode_a_waiting_grant_goes_only_to_the_exact_name)
{
    shop_open();
    for (int i = 0; i < 70; i++)
        assert_applied(by_name(i < 40 ? "Steve" : "steve", keys("vote", 1), NULL));
    shop_join(SMALL_STEVE, "steve");
    testbed_advance(bed, 1000);
    assert_int_equal(vote_keys(SMALL_STEVE), 30);
    shop_join(BIG_STEVE, "Steve");
    testbed_advance(bed, 1000);
    assert_int_equal(vote_keys(BIG_STEVE), 40);
    testbed_close(bed);
}

TEST(a_word_that_means_many_players_takes_no_grant_but_its_player_does)
{
    shop_open();
    assert_refused(by_name("all", keys("vote", 1), NULL), "BAD_SUBJECT");
    shop_join(PLAYER, "Everyone");
    assert_refused(by_name("Everyone", keys("vote", 1), NULL), "BAD_SUBJECT");
    assert_applied(ASK(bed, keys("vote", 1)));
    assert_true(lw_name_is_selector("@a[team=red]") && lw_name_is_selector("**"));
    assert_false(lw_name_is_selector("Allen") || lw_name_is_selector("*Pebble"));
    testbed_close(bed);
}

TEST(each_bedrock_prefix_makes_another_name)
{
    shop_open();
    struct lw_map subjects = {0};
    for (const char *sign = LW_NAME_PREFIX_SIGNS; *sign != '\0'; sign++) {
        const char *name = lw_text_format(&bed->arena, "%cpebble", *sign);
        const char *subject = lw_name_subject(&bed->arena, name);
        assert_string_equal(lw_name_of_subject(&bed->arena, subject), name);
        lw_map_put(&bed->arena, &subjects, subject, name);
        assert_applied(by_name(name, keys("vote", 1), NULL));
    }
    assert_int_equal(subjects.count, strlen(LW_NAME_PREFIX_SIGNS));
    shop_join(PLAYER, "+Pebble");
    assert_int_equal(vote_keys(PLAYER), 1);
    assert_null(lw_name_of_subject(&bed->arena, "name::40a"));
    testbed_close(bed);
}

TEST(a_name_that_the_mailbox_takes_opens_a_crate_as_one_word)
{
    static const char *const names[][2] = {{".Bob Alice", "heal .Bob_Alice"},
                                           {"+Pebble", "heal +Pebble"},
                                           {"@a", NULL},
                                           {"a;b", NULL},
                                           {" Bob", NULL},
                                           {"++++Bob", NULL}};
    for (size_t i = 0; i < LW_COUNT(names); i++) {
        shop_open();
        assert_applied(ASK(bed, keys("relic", 1)));
        ReserveOpening *open = NEW(ReserveOpening);
        open->crate = "relic";
        open->reveal_now = true;
        open->player_name = LW_BORROW(names[i][0]);
        bool is_name = names[i][1] != NULL;
        assert_int_equal(lw_name_subject(&bed->arena, names[i][0]) != NULL, is_name);
        assert_refused(ASK(bed, open), is_name ? "" : "BAD_PLAYER_NAME");
        const Deposit *prize = SENT(bed, PLAYER, Deposit);
        if (is_name)
            assert_string_equal(prize->goods[prize->n_goods - 1]->console_command, names[i][1]);
        testbed_close(bed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exact_match_wins_and_an_ambiguous_name_is_refused),
        cmocka_unit_test(in_offline_mode_a_waiting_grant_goes_only_to_the_exact_name),
        cmocka_unit_test(a_word_that_means_many_players_takes_no_grant_but_its_player_does),
        cmocka_unit_test(each_bedrock_prefix_makes_another_name),
        cmocka_unit_test(a_name_that_the_mailbox_takes_opens_a_crate_as_one_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
