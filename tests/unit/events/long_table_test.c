/* A crate with many rewards: its table of odds is in the audit log once, and is still checked. */
#include <math.h>

#include "proto/crates.h"
#include "tests/unit/events/party.h"

enum {
    REWARDS = 1000,
    EVENT_MAX_BYTES = 1000,
};

static void load_big(const char *settings, const char *reward_settings)
{
    const char *text = lw_text_format(&bed->arena, "rewardSlots: 10-16\n%s\nrewards:\n", settings);
    for (int i = 0; i < REWARDS; i++)
        text = lw_text_format(&bed->arena,
                              "%s- {id: r%d, weight: %d, rarity: %s, action: [{coins: 1}]%s}\n",
                              text, i, 1 + i % 7, i % 10 == 3 ? "Rare" : "Common", reward_settings);
    assert_string_equal(party_file("crates/big.yml", text), "");
}

static TableDraw *open_big(void)
{
    assert_applied(open_crate("big", 1, true));
    return party_event("reserve_opening")->rolls[0]->table_draw;
}

static const struct lw_verification *verify_from(struct lw_verifier *verifier, size_t first)
{
    for (size_t i = first; i < party_log_count; i++)
        lw_verifier_feed(verifier, party_log[i]);
    return lw_verifier_finish(verifier);
}

TEST(a_table_is_written_once_and_again_after_ten_minutes)
{
    load_big("", "");
    assert_int_equal(open_big()->table->n_labels, REWARDS);
    party_wait(LW_ODDS_TABLE_REPEAT_MS - 1);
    assert_null(open_big()->table);
    size_t bytes = lw_message_size(party_event("reserve_opening"));
    print_message("%zu bytes for an opening\n", bytes);
    assert_true(bytes < EVENT_MAX_BYTES);
    party_wait(1);
    assert_non_null(open_big()->table);
}

TEST(a_dry_run_does_not_count_as_writing_the_table)
{
    load_big("keysPerOpening: 0\nopeningLimit: 100", "");
    ReserveOpening *reserve = NEW(ReserveOpening);
    reserve->crate = LW_BORROW("big");
    reserve->reveal_now = true;
    SAY(reserve, .dry_run = true);
    assert_applied(SAY(reserve));
    assert_non_null(party_event("reserve_opening")->rolls[0]->table_draw->table);
}

TEST(limits_pity_and_boosters_need_no_other_table)
{
    const char *settings[] = {"pity: {after: 3, rarities: [Rare]}",
                              "pity: {after: 3, rarities: [Rare]}\nkeepRarityOdds: true"};
    GetCrateOdds *ask = NEW(GetCrateOdds);
    ask->crate = LW_BORROW("big");
    struct lw_known_tables known = {0};
    for (size_t i = 0; i < LW_COUNT(settings); i++) {
        load_big(settings[i], ", winLimit: 1");
        open_big();
        assert_true(lw_known_tables_learn(&known, &bed->arena, party_event("reserve_opening")));
        for (int opening = 0; opening < 30; opening++) {
            if (opening == 15)
                run_booster(PLAYER, booster(BOOST_TARGET_RARE, 3, LW_HOUR_MS));
            const CrateOdds *shown = REPLY(SAY(ask), CrateOdds);
            assert_null(open_big()->table);
            const Roll *roll = lw_known_tables_expand(&known, &bed->arena,
                                                      party_event("reserve_opening")->rolls[0]);
            require(roll != NULL && roll->n_chances == REWARDS);
            for (size_t j = 0; j < REWARDS; j++)
                assert_true(fabs(roll->chances[j] - shown->rewards[j]->chance) <=
                            1e-14 * roll->chances[j]);
        }
    }
    lw_known_tables_deinit(&known);
}

TEST(a_mass_opening_with_win_limits_fits_in_one_event)
{
    load_big("maxOpenAtOnce: 64", ", winLimit: 1");
    assert_int_equal(REPLY(open_crate("big", 64, true), OpeningRevealed)->n_prizes, 64);
}

TEST(a_roll_whose_table_has_expired_is_reported_as_not_checked)
{
    load_big("", "");
    open_big();
    size_t first = party_log_count;
    open_big();
    struct lw_verifier *verifier =
        lw_verifier_open((struct lw_verify_options){.start_expired = true});
    const struct lw_verification *result = verify_from(verifier, first);
    assert_int_equal(result->violation_total, 0);
    require(result->unchecked_count >= 2);
    assert_contains(result->unchecked[1], "table of odds is not in this part of the log");
    lw_verifier_close(verifier);
}

TEST(verify_sees_a_forged_outcome)
{
    load_big("", "");
    open_big();
    open_big()->outcomes[0]->label = LW_BORROW("jackpot");
    party_expect_violation("an outcome that its table of odds does not give");
}

TEST(verify_sees_a_forged_range)
{
    load_big("", "");
    open_big()->outcomes[0]->start += 0.01;
    party_expect_violation("outside the range of its outcome");
}

TEST(verify_sees_a_forged_table)
{
    load_big("", "");
    open_big()->table->weights[REWARDS - 1] *= 2;
    party_expect_violation("does not match its id");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PARTY_TEST(a_table_is_written_once_and_again_after_ten_minutes),
        PARTY_TEST(a_dry_run_does_not_count_as_writing_the_table),
        PARTY_TEST(limits_pity_and_boosters_need_no_other_table),
        PARTY_TEST(a_mass_opening_with_win_limits_fits_in_one_event),
        PARTY_TEST(a_roll_whose_table_has_expired_is_reported_as_not_checked),
        PARTY_TEST(verify_sees_a_forged_outcome),
        PARTY_TEST(verify_sees_a_forged_range),
        PARTY_TEST(verify_sees_a_forged_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
