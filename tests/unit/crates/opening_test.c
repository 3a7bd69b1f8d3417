/* An opening, from its reservation to its reveal or its refund. */
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "tests/unit/crates/table.h"

#define ONE_REWARD(fields) "rewardSlots: 10\nrewards: [{id: only, " fields "}]\n"

TEST(a_key_is_reserved_first_and_spent_only_by_the_reveal)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("item: BREAD, amount: 8"));
    give(bed, 2);
    const OpeningReserved *opening = reserve(bed, 0);
    assert_string_equal(mailed(bed), "");
    const CrateStats *during = stats(bed);
    assert_int_equal(during->keys, 2);
    assert_int_equal(during->keys_reserved, 1);
    assert_int_equal(during->openings + during->keys_used + during->last_open, 0);

    testbed_advance(bed, 3000);
    const CrateStats *after =
        REPLY(ASK(bed, revealing(bed, opening->opening_id)), OpeningRevealed)->stats;
    assert_string_equal(mailed(bed), "8 BREAD");
    assert_int_equal(after->keys, 1);
    assert_int_equal(after->keys_reserved, 0);
    assert_int_equal(after->openings, 1);
    assert_int_equal(after->keys_used, 1);
    assert_int_equal(after->last_open, bed->now_ms);
}

TEST(the_reward_is_drawn_before_the_show_and_a_reload_cannot_change_it)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("item: BREAD"));
    give(bed, 1);
    const OpeningReserved *opening = reserve(bed, 1);
    assert_string_equal(opening->prizes[0]->item->material, "BREAD");
    try_vote(bed, "rewards: [");
    assert_applied(ASK(bed, revealing(bed, opening->opening_id)));
    assert_int_equal(bed->last.events[0]->n_rolls, 0);
    assert_string_equal(mailed(bed), "1 BREAD");
}

TEST(a_player_with_no_key_gets_the_no_key_message)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "noKeyMessage: 100% sure you need a key %s.");
    struct answer answer = ASK(bed, reserving(bed, "vote", 1));
    assert_refused(answer, "NO_KEY");
    assert_string_equal(answer.header->refusal->message, "100% sure you need a key %s.");
}

TEST(a_player_has_one_opening_at_a_time_across_crates_and_servers)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/daily.yml", PLAIN_REWARDS);
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 2);
    assert_applied(ASK(bed, giving(bed, "daily", 1)));
    const OpeningReserved *opening = reserve(bed, 1);
    struct answer second = ASK(bed, reserving(bed, "vote", 1), .server = "b");
    assert_refused(second, "ALREADY_OPENING");
    assert_string_equal(second.header->refusal->message, "You are already opening a crate.");
    assert_refused(ASK(bed, reserving(bed, "daily", 1)), "ALREADY_OPENING");
    assert_applied(ASK(bed, revealing(bed, opening->opening_id)));
    assert_applied(ASK(bed, reserving(bed, "daily", 1)));
}

TEST(a_reveal_that_is_sent_twice_pays_one_reward)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("item: BREAD"));
    give(bed, 3);
    RevealOpening *reveal = revealing(bed, reserve(bed, 1)->opening_id);
    assert_applied(ASK(bed, reveal, .request_id = "skipped"));
    assert_true(ASK(bed, reveal, .request_id = "skipped").header->repeated);
    assert_string_equal(mailed(bed), "");
    assert_refused(ASK(bed, reveal, .request_id = "ended"), "NO_OPENING");
    reserve(bed, 1);
    assert_refused(ASK(bed, reveal, .request_id = "late"), "NO_OPENING");
    assert_int_equal(stats(bed)->keys, 2);
}

TEST(the_milestone_fires_then_the_item_is_given_then_the_action_runs)
{
    struct testbed *bed = *state;
    load_vote(
        bed,
        ONE_REWARD(
            "item: BREAD, action: [{command: '/say {player} {uuid}'}, "
            "{trigger: fanfare}, {xp: 7}, {money: 9}, {item: STICK, amount: 2}]") "milestones: "
                                                                                  "[{openings: 1, "
                                                                                  "action: "
                                                                                  "{command: say "
                                                                                  "first}}]");
    give(bed, 1);
    open_now(bed, 1);
    assert_string_equal(mailed(bed), "/say first; 1 BREAD; /say Player_1 " PLAYER
                                     "; !fanfare; 7 xp; $9; 2 STICK");
    const AuditEvent *event = bed->last.events[0];
    assert_string_equal(event->movements[0]->ledger, "keys");
    assert_string_equal(event->movements[1]->ledger, "openings");
}

TEST(without_grant_item_the_item_is_only_shown)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("item: BREAD, grantItem: false, action: [{trigger: feast}]"));
    give(bed, 1);
    assert_string_equal(open_now(bed, 1)->prizes[0]->item->material, "BREAD");
    assert_string_equal(mailed(bed), "!feast");
}

TEST(each_milestone_fires_once_at_its_number_of_openings)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("item: BREAD") "milestones:\n"
                                             "- {openings: 4, action: [{trigger: four}]}\n"
                                             "- {openings: 2, action: [{trigger: two}]}\n"
                                             "- {openings: 5, action: [{trigger: five}]}\n");
    give(bed, 9);
    assert_int_equal(open_now(bed, 1)->n_milestones, 0);
    reserve(bed, 1);
    quit(bed);
    assert_int_equal(open_now(bed, 1)->stats->milestone, 2);
    assert_string_equal(mailed(bed), "!two; 1 BREAD");
    const OpeningRevealed *four_at_once = open_now(bed, 4);
    assert_string_equal(mailed(bed), "1 BREAD; !four; 1 BREAD; !five; 1 BREAD; 1 BREAD");
    assert_int_equal(four_at_once->n_milestones, 2);
    assert_int_equal(four_at_once->stats->milestone, 5);
    assert_int_equal(open_now(bed, 3)->n_milestones, 0);
}

TEST(rewards_pay_coins_fragments_and_keys)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/relic.yml", PLAIN_REWARDS);
    load_vote(bed, ONE_REWARD("action: [{coins: 500}, {fragments: 2.5}, {keys: Relic}, "
                              "{keys: {crate: relic, amount: 2}}, {keys: vote, amount: 4}]"));
    give(bed, 2);
    assert_int_equal(open_now(bed, 2)->stats->keys, 8);
    assert_int_equal(SENT(bed, PLAYER, GiveCoins)->amount, 1000);
    assert_string_equal(SENT(bed, PLAYER, GiveCoins)->reason, "crate:vote");
    assert_int_equal(SENT(bed, PLAYER, GiveFragments)->thousandths, 5000);
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "relic"), 6);
    assert_string_equal(mailed(bed), "");
}

TEST(rewards_go_to_the_realm_of_the_reservation)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("item: BREAD"));
    give(bed, 1);
    struct answer reserved = ASK(bed, reserving(bed, "vote", 1), .realm = "survival");
    assert_applied(
        ASK(bed, revealing(bed, REPLY(reserved, OpeningReserved)->opening_id), .realm = "lobby"));
    assert_string_equal(bed->last.sent[0].header->realm, "survival");
}

TEST(a_name_in_a_command_stays_a_name)
{
    struct testbed *bed = *state;
    load_vote(bed, ONE_REWARD("action: [{command: 'give {player} bread'}]"));
    give(bed, 2);
    ReserveOpening *open = reserving(bed, "vote", 1);
    open->reveal_now = true;
    const char *bad_names[] = {"@a", "a b", "a\nop a", "{uuid}", "seventeen_letters"};
    for (size_t i = 0; i < LW_COUNT(bad_names); i++) {
        open->player_name = LW_BORROW(bad_names[i]);
        assert_refused(ASK(bed, open), "BAD_PLAYER_NAME");
    }
    open->player_name = LW_BORROW(".Bedrock_1");
    assert_applied(ASK(bed, open));
    assert_string_equal(mailed(bed), "/give .Bedrock_1 bread");
    open->player_name = LW_BORROW("");
    assert_applied(ASK(bed, open));
    assert_string_equal(mailed(bed), "/give " PLAYER " bread");
}

static void assert_untouched(struct testbed *bed, int64_t keys)
{
    const CrateStats *now = stats(bed);
    assert_int_equal(now->keys, keys);
    assert_int_equal(now->keys_reserved + now->openings + now->keys_used + now->last_open, 0);
}

TEST(a_disconnect_refunds_the_key_and_moves_no_counter)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 1);
    const OpeningReserved *opening = reserve(bed, 1);
    quit(bed);
    assert_int_equal(bed->last.result_count, 1);
    assert_string_equal(facts(bed, "cause"), "disconnect");
    assert_refused(ASK(bed, revealing(bed, opening->opening_id)), "NO_OPENING");
    assert_untouched(bed, 1);
}

TEST(a_late_disconnect_does_not_end_what_the_next_server_began)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 1);
    reserve(bed, 1);
    assert_int_equal(REPLY(ASK(bed, cancelling(bed, ""), .server = "b"), OpeningRefunded)->keys, 0);
    assert_int_equal(REPLY(ASK(bed, cancelling(bed, "other")), OpeningRefunded)->keys, 0);
    assert_int_equal(stats(bed)->keys_reserved, 1);
}

TEST(a_time_out_refunds_the_key_and_tells_the_server)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "timeoutSeconds: 20");
    give(bed, 1);
    assert_int_equal(reserve(bed, 1)->expires_at_ms, bed->now_ms + 20000);
    testbed_advance(bed, 19999);
    assert_null(NOTICE(bed, "a", OpeningRefunded));
    testbed_advance(bed, 1);
    const OpeningRefunded *notice = NOTICE(bed, "a", OpeningRefunded);
    require(notice != NULL);
    assert_int_equal(notice->cause, OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_TIMEOUT);
    assert_untouched(bed, 1);
}

TEST(a_revealed_opening_never_times_out)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 1);
    assert_applied(ASK(bed, revealing(bed, reserve(bed, 1)->opening_id)));
    testbed_advance(bed, 3600 * 1000);
    assert_int_equal(bed->last.event_count, 0);
    assert_int_equal(stats(bed)->keys, 0);
}

static const char *player_number(struct testbed *bed, int number)
{
    return lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", 100 + number);
}

TEST(a_restart_refunds_every_opening_of_that_server_and_no_other)
{
    enum {
        CROWD = 1000
    };
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    for (int i = 0; i < CROWD; i++) {
        const char *player = player_number(bed, i);
        assert_applied(ASK(bed, giving(bed, "vote", 1), .subject = player));
        assert_applied(
            ASK(bed, reserving(bed, "vote", 1), .subject = player, .server = i == 0 ? "b" : "a"));
    }
    testbed_advance(bed, 1000);
    give(bed, 1);
    reserve(bed, 1); /* After the restart, though it reaches the log first. */

    assert_applied(ASK(bed, LW_NEW(&bed->arena, RefundServerOpenings), .subject = "a"));
    assert_int_equal(NOTICE(bed, "a", OpeningRefunded)->cause,
                     OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_RESTART);
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(testbed_row_count(bed, &crates_worker, player_number(bed, i), "opening"),
                         i == 0);
        assert_int_equal(testbed_balance(bed, player_number(bed, i), "keys", "vote"), 1);
    }
    assert_int_equal(stats(bed)->keys_reserved, 1);
}

TEST(a_cooldown_starts_at_the_reveal_and_holds_across_servers)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "cooldownSeconds: 100");
    give(bed, 5);
    assert_refused(ASK(bed, reserving(bed, "vote", 2)), "TOO_MANY_AT_ONCE");
    reserve(bed, 1);
    quit(bed);
    assert_int_equal(open_now(bed, 1)->stats->ready_at_ms, bed->now_ms + 100000);
    testbed_advance(bed, 99999);
    struct answer early = ASK(bed, reserving(bed, "vote", 1), .server = "b");
    assert_refused(early, "ON_COOLDOWN");
    assert_contains(early.header->refusal->message, "in 1 s");
    testbed_advance(bed, 1);
    assert_applied(ASK(bed, reserving(bed, "vote", 1), .server = "b"));
}

TEST(a_mass_opening_uses_all_its_keys_or_none)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "maxOpenAtOnce: 10");
    give(bed, 9);
    assert_refused(ASK(bed, reserving(bed, "vote", 10)), "NO_KEY");
    give(bed, 3);
    assert_refused(ASK(bed, reserving(bed, "vote", 11)), "TOO_MANY_AT_ONCE");
    assert_refused(ASK(bed, reserving(bed, "vote", UINT32_MAX)), "TOO_MANY_AT_ONCE");
    assert_untouched(bed, 12);
    const OpeningRevealed *revealed = open_now(bed, 10);
    assert_int_equal(revealed->n_prizes, 10);
    assert_int_equal(revealed->stats->keys, 2);
    assert_int_equal(revealed->stats->openings, 10);
    assert_int_equal(bed->last.sent_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_key_is_reserved_first_and_spent_only_by_the_reveal),
        BED_TEST(the_reward_is_drawn_before_the_show_and_a_reload_cannot_change_it),
        BED_TEST(a_player_with_no_key_gets_the_no_key_message),
        BED_TEST(a_player_has_one_opening_at_a_time_across_crates_and_servers),
        BED_TEST(a_reveal_that_is_sent_twice_pays_one_reward),
        BED_TEST(the_milestone_fires_then_the_item_is_given_then_the_action_runs),
        BED_TEST(without_grant_item_the_item_is_only_shown),
        BED_TEST(each_milestone_fires_once_at_its_number_of_openings),
        BED_TEST(rewards_pay_coins_fragments_and_keys),
        BED_TEST(rewards_go_to_the_realm_of_the_reservation),
        BED_TEST(a_name_in_a_command_stays_a_name),
        BED_TEST(a_disconnect_refunds_the_key_and_moves_no_counter),
        BED_TEST(a_late_disconnect_does_not_end_what_the_next_server_began),
        BED_TEST(a_time_out_refunds_the_key_and_tells_the_server),
        BED_TEST(a_revealed_opening_never_times_out),
        BED_TEST(a_restart_refunds_every_opening_of_that_server_and_no_other),
        BED_TEST(a_cooldown_starts_at_the_reveal_and_holds_across_servers),
        BED_TEST(a_mass_opening_uses_all_its_keys_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
