/* Rewards that are limited for the whole network. */
#include "proto/mailbox.h"
#include "tests/unit/crates/table.h"
#include "workers/crates/rules.h"

#define CROWN(terms) "  - {id: crown, item: GOLDEN_HELMET, " terms "}\n"
#define ONLY(rewards) "rewardSlots: 10-12\nrewards:\n" rewards
#define BREAD "  - {id: bread, item: BREAD}\n"

static const char *player(struct testbed *bed, int number)
{
    return lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", 100 + number);
}

static struct answer open_as(struct testbed *bed, const char *subject, uint32_t count)
{
    assert_applied(ASK(bed, giving(bed, "vote", count), .subject = subject));
    ReserveOpening *open = reserving(bed, "vote", count);
    open->reveal_now = true;
    return ASK(bed, open, .subject = subject);
}

static size_t count_of(struct answer answer, const char *reward)
{
    const OpeningRevealed *revealed = REPLY(answer, OpeningRevealed);
    size_t count = 0;
    for (size_t i = 0; i < revealed->n_prizes; i++)
        count += lw_text_equal(revealed->prizes[i]->id, reward);
    return count;
}

static const RewardStock *stock(struct testbed *bed)
{
    const CrateStock *all = REPLY(ASK(bed, LW_NEW(&bed->arena, GetCrateStock)), CrateStock);
    require(all->n_rewards > 0);
    return all->rewards[0];
}

static RestockReward *restocking(struct testbed *bed, const char *reward, int64_t amount)
{
    RestockReward *restock = LW_NEW(&bed->arena, RestockReward);
    restock->crate = LW_BORROW("Vote");
    restock->reward = LW_BORROW(reward);
    restock->amount = amount;
    return restock;
}

/* Restarts the worker with another rule for one command, to stage what only a race brings about. */
static void replace_rule(struct testbed *bed, const ProtobufCMessageDescriptor *type, lw_rule *rule)
{
    static struct lw_worker worker;
    worker = crates_worker;
    struct lw_command *commands =
        lw_arena_copy(&bed->arena, worker.commands, worker.command_count * sizeof *commands);
    commands[lw_worker_command(&worker, type) - worker.commands].decide = rule;
    worker.commands = commands;
    testbed_start(bed, &worker);
}

static lw_verdict ignore(struct lw_decision *decision)
{
    (void)decision;
    return REFUSAL_NONE;
}

TEST(exactly_the_limit_is_won_and_then_the_odds_leave_the_reward_out)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 7") BREAD));
    assert_near(odds(bed)->rewards[0]->chance, 0.5);
    size_t crowns = 0, loaves = 0;
    for (int i = 0; i < 30; i++) {
        struct answer answer = open_as(bed, player(bed, i), 3);
        crowns += count_of(answer, "crown");
        loaves += count_of(answer, "bread");
        assert_int_equal(stock(bed)->left, 7 - crowns);
    }
    assert_int_equal(crowns, 7);
    assert_int_equal(loaves, 83);
    assert_int_equal(odds(bed)->rewards[0]->bar, CRATE_REWARD_BAR_SOLD_OUT);
    assert_near(odds(bed)->rewards[0]->chance, 0);
    assert_near(odds(bed)->rewards[1]->chance, 1);
}

TEST(a_partition_that_has_not_heard_of_the_sell_out_draws_again)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 2, weight: 1000") BREAD));
    replace_rule(bed, LW_DESCRIPTOR(StockCounts), ignore);
    struct answer answer = open_as(bed, PLAYER, 5);
    assert_int_equal(count_of(answer, "crown"), 2);
    assert_int_equal(count_of(answer, "bread"), 3);
    assert_int_equal(count_of(open_as(bed, OTHER_PLAYER, 1), "bread"), 1);
    assert_int_equal(bed->last.dead_letter_count, 0);
}

TEST(a_redraw_stays_in_its_rarity_where_the_crate_keeps_rarity_odds)
{
    struct testbed *bed = *state;
    load_vote(bed,
              "keepRarityOdds: true\n" ONLY(CROWN("globalWinLimit: 1, rarity: Rare, weight: 1")
                                                BREAD "  - {id: gem, rarity: Rare, weight: 1e-9}"));
    replace_rule(bed, LW_DESCRIPTOR(StockCounts), ignore);
    size_t gems = 0;
    for (int i = 0; i < 400; i++)
        gems += count_of(open_as(bed, PLAYER, 1), "gem");
    assert_in_range(gems, 160, 240); /* A redraw among all would give 100. */
}

TEST(pity_holds_when_a_draw_in_the_middle_is_sold_out)
{
    struct testbed *bed = *state;
    load_vote(bed,
              "pity: {after: 2, rarities: Rare}\n" ONLY(CROWN(
                  "globalWinLimit: 2, rarity: Rare, weight: 1e9") "  - {id: bread, weight: 1e5}\n  "
                                                                  "- {id: gem, rarity: Rare, "
                                                                  "weight: 1e-6}"));
    replace_rule(bed, LW_DESCRIPTOR(StockCounts), ignore);
    open_as(bed, OTHER_PLAYER, 1);
    open_as(bed, PLAYER, 7);
    const char *won = "";
    for (size_t i = 0; i < 7; i++)
        won = lw_text_format(&bed->arena, "%s %s", won,
                             NOTICE(bed, "a", OpeningRevealed)->prizes[i]->id);
    assert_string_equal(won, " crown bread bread gem bread bread gem");
}

TEST(a_reservation_shows_no_draw_and_holds_no_stock)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1")));
    give(bed, 1);
    for (int i = 0; i < 3; i++) {
        const OpeningReserved *reserved = reserve(bed, 1);
        assert_true(reserved->undrawn);
        assert_string_equal(reserved->prizes[0]->id, "?");
        assert_int_equal(bed->last.events[0]->n_rolls + bed->last.sent_count, 0);
        quit(bed);
    }
    const char *id = reserve(bed, 1)->opening_id;
    assert_int_equal(count_of(open_as(bed, OTHER_PLAYER, 1), "crown"), 1);

    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "ALREADY_OPENING");
    testbed_send(bed, (struct ask){revealing(bed, id), .request_id = "late"});
    testbed_advance(bed, 1);
    assert_refused(ASK(bed, revealing(bed, id), .request_id = "late"), "SOLD_OUT");
    assert_int_equal(stats(bed)->keys - stats(bed)->keys_reserved, 1);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "SOLD_OUT");
}

TEST(a_reveal_gets_one_result_and_its_repeat_gets_the_same)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 5")));
    give(bed, 2);
    RevealOpening *reveal = revealing(bed, reserve(bed, 2)->opening_id);
    struct answer first = ASK(bed, reveal, .request_id = "once");
    assert_int_equal(bed->last.result_count, 1);
    assert_string_equal(first.header->command, "reveal_opening");
    assert_string_equal(mailed(bed), "1 GOLDEN_HELMET; 1 GOLDEN_HELMET");
    struct answer again = ASK(bed, reveal, .request_id = "once");
    assert_true(again.header->repeated);
    assert_int_equal(count_of(again, "crown"), 2);
    assert_int_equal(stock(bed)->left, 3);
}

TEST(a_mass_opening_that_cannot_finish_returns_its_stock)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 2")));
    replace_rule(bed, LW_DESCRIPTOR(StockCounts), ignore);
    assert_int_equal(count_of(open_as(bed, OTHER_PLAYER, 1), "crown"), 1);
    assert_refused(open_as(bed, PLAYER, 2), "NOTHING_LEFT");
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 2);
    assert_int_equal(count_of(open_as(bed, player(bed, 1), 1), "crown"), 1);
    assert_refused(open_as(bed, player(bed, 2), 1), "SOLD_OUT");
}

static lw_verdict time_out_first(struct lw_decision *decision)
{
    LW_TRY(crates_time_out(decision));
    return crates_stock_claimed(decision);
}

TEST(stock_that_is_granted_after_its_opening_ended_goes_back)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1")));
    replace_rule(bed, LW_DESCRIPTOR(StockClaimed), time_out_first);
    assert_refused(open_as(bed, PLAYER, 1), "OPENING_REFUNDED");
    assert_int_equal(stats(bed)->keys, 1);
    assert_int_equal(stock(bed)->left, 1);
}

TEST(an_opening_that_waits_for_stock_cannot_be_cancelled_and_times_out)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1")));
    replace_rule(bed, LW_DESCRIPTOR(ClaimStock), ignore);
    give(bed, 1);
    const char *id = reserve(bed, 1)->opening_id;
    testbed_send(bed, (struct ask){revealing(bed, id), .request_id = "slow"});
    testbed_send(bed, (struct ask){revealing(bed, id), .request_id = "slow", .server = "b"});
    assert_int_equal(bed->last.result_count, 0);
    assert_int_equal(REPLY(ASK(bed, cancelling(bed, id)), OpeningRefunded)->keys, 0);
    assert_refused(ASK(bed, revealing(bed, id)), "NO_OPENING");

    testbed_advance(bed, 5 * LW_MINUTE_MS + 1);
    assert_int_equal(bed->last.result_count, 2);
    assert_refused(bed->last.results[0], "OPENING_REFUNDED");
    assert_string_equal(bed->last.results[1].server, "b");
    assert_int_equal(stats(bed)->keys_reserved, 0);
}

TEST(restocking_adds_once_and_a_changed_limit_keeps_the_wins)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 3")));
    open_as(bed, PLAYER, 3);
    load_vote(bed, ONLY(CROWN("globalWinLimit: 4")));
    assert_int_equal(stock(bed)->left, 1);
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1") BREAD));
    for (int i = 0; i < 2; i++)
        assert_applied(
            ASK(bed, restocking(bed, "crown", 2), .subject = "stock:vote", .request_id = "r"));
    assert_int_equal(stock(bed)->left, 2);
    assert_refused(ASK(bed, restocking(bed, "crown", -3), .subject = "stock:vote"), "NOT_ENOUGH");
    assert_refused(ASK(bed, restocking(bed, "bread", 1), .subject = "stock:vote"), "NO_STOCK");
    assert_refused(ASK(bed, restocking(bed, "crown", 1)), "BAD_SUBJECT");
    assert_applied(ASK(bed, restocking(bed, "crown", -2), .subject = "stock:vote"));
    assert_int_equal(stock(bed)->left, 0);
}

TEST(a_network_cooldown_allows_one_win_in_each_period)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalCooldownSeconds: 60, weight: 1e9") BREAD));
    assert_int_equal(count_of(open_as(bed, PLAYER, 4), "crown"), 1);
    testbed_advance(bed, 59999);
    assert_int_equal(odds(bed)->rewards[0]->bar, CRATE_REWARD_BAR_COOLDOWN);
    assert_int_equal(count_of(open_as(bed, OTHER_PLAYER, 4), "crown"), 0);
    testbed_advance(bed, 1);
    assert_int_equal(count_of(open_as(bed, OTHER_PLAYER, 4), "crown"), 1);
}

TEST(a_large_stock_is_copied_to_the_partitions_once_a_second)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1000")));
    open_as(bed, PLAYER, 15);
    assert_int_equal(SENT(bed, "stock:vote", ClaimStock)->n_units, 15);
    open_as(bed, PLAYER, 5);
    assert_int_equal(stock(bed)->left, 985);
    testbed_advance(bed, 1000);
    assert_int_equal(stock(bed)->left, 980);
}

TEST(a_menu_shows_what_is_left_and_then_that_it_is_sold_out)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 2")));
    open_as(bed, OTHER_PLAYER, 1);
    assert_string_equal(lore_in_menu(bed, "vote", 10), "&7Chance: &f100%|&7Left: &f1 of 2");
    open_as(bed, OTHER_PLAYER, 1);
    assert_string_equal(lore_in_menu(bed, "vote", 10), "&7Chance: &f0%|&cSold out");
}

TEST(a_server_cannot_send_the_commands_of_the_stock_protocol)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1")));
    assert_refused(ASK(bed, LW_NEW(&bed->arena, ClaimStock), .subject = "stock:vote"),
                   "BAD_HEADER");
    assert_refused(ASK(bed, LW_NEW(&bed->arena, ReturnStock), .subject = "stock:vote"),
                   "BAD_HEADER");
    assert_refused(ASK(bed, LW_NEW(&bed->arena, StockCounts), .subject = "$p0"), "BAD_HEADER");
    assert_refused(ASK(bed, LW_NEW(&bed->arena, StockClaimed)), "BAD_HEADER");
    assert_refused(ASK(bed, LW_NEW(&bed->arena, CostCharged)), "BAD_HEADER");
}

static lw_verdict settle_and_fail(struct lw_decision *decision)
{
    LW_TRY(crates_stock_claimed(decision));
    return REFUSAL_OVERFLOW;
}

TEST(an_opening_that_fails_to_settle_returns_its_stock_at_once)
{
    struct testbed *bed = *state;
    load_vote(bed, ONLY(CROWN("globalWinLimit: 1")));
    replace_rule(bed, LW_DESCRIPTOR(StockClaimed), settle_and_fail);
    assert_refused(open_as(bed, PLAYER, 1), "OVERFLOW");
    assert_null(SENT(bed, PLAYER, OpenCase));
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 1);
    assert_int_equal(stock(bed)->left, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(exactly_the_limit_is_won_and_then_the_odds_leave_the_reward_out),
        BED_TEST(a_partition_that_has_not_heard_of_the_sell_out_draws_again),
        BED_TEST(a_redraw_stays_in_its_rarity_where_the_crate_keeps_rarity_odds),
        BED_TEST(pity_holds_when_a_draw_in_the_middle_is_sold_out),
        BED_TEST(a_reservation_shows_no_draw_and_holds_no_stock),
        BED_TEST(a_reveal_gets_one_result_and_its_repeat_gets_the_same),
        BED_TEST(a_mass_opening_that_cannot_finish_returns_its_stock),
        BED_TEST(stock_that_is_granted_after_its_opening_ended_goes_back),
        BED_TEST(an_opening_that_waits_for_stock_cannot_be_cancelled_and_times_out),
        BED_TEST(restocking_adds_once_and_a_changed_limit_keeps_the_wins),
        BED_TEST(a_network_cooldown_allows_one_win_in_each_period),
        BED_TEST(a_large_stock_is_copied_to_the_partitions_once_a_second),
        BED_TEST(a_menu_shows_what_is_left_and_then_that_it_is_sold_out),
        BED_TEST(a_server_cannot_send_the_commands_of_the_stock_protocol),
        BED_TEST(an_opening_that_fails_to_settle_returns_its_stock_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
