/* What the whole network is told. */
#include "tests/unit/enchant/enchanter.h"

#define TEMPLATES                                     \
    "criticalFailureChanceV2: 0.3\n"                  \
    "criticalFailureChanceDuringChallengeChance: 1\n" \
    "successAnnouncement: $player won $itemName\n"    \
    "challengeAnnouncement: $player fights\n"         \
    "criticalFailureAnnouncement: $player lost $itemName\n"

static const char *after(EnchantOutcome outcome, const char *levels)
{
    attempt_until(outcome, VISIT(sword(levels), book("smite 1")));
    return announced();
}

static const char *challenge_on(const char *levels)
{
    return ATTEMPT_UNTIL(CHALLENGE, sword(levels), book("smite 1"))->challenge_id;
}

TEST(a_success_is_announced_if_the_upgraded_item_weighs_more_than_10)
{
    configure(SPECIAL_FILE, TEMPLATES);
    assert_string_equal(after(ENCHANT_OUTCOME_SUCCESS, "sharpness 9"), "");
    assert_string_equal(after(ENCHANT_OUTCOME_SUCCESS, "sharpness 10"), "Steve won IRON_SWORD");
}

TEST(a_critical_failure_is_announced_if_the_original_weighs_more_than_10)
{
    configure(SPECIAL_FILE, TEMPLATES);
    assert_string_equal(after(ENCHANT_OUTCOME_CRITICAL_FAILURE, "sharpness 10"), "");
    assert_string_equal(after(ENCHANT_OUTCOME_CRITICAL_FAILURE, "sharpness 11"),
                        "Steve lost IRON_SWORD");
}

TEST(a_challenges_start_counts_the_original_and_its_end_the_upgraded_item)
{
    configure(SPECIAL_FILE, TEMPLATES);
    const char *id = challenge_on("sharpness 10");
    assert_string_equal(announced(), "");
    END(id, WON);
    assert_string_equal(announced(), "Steve won IRON_SWORD");
    END(challenge_on("sharpness 10"), LOST);
    assert_string_equal(announced(), "Steve lost IRON_SWORD");
    END(challenge_on("sharpness 9"), WON);
    assert_string_equal(announced(), "");
    challenge_on("sharpness 11");
    assert_string_equal(announced(), "Steve fights");
}

TEST(a_plain_failure_and_an_abort_are_silent)
{
    configure(SPECIAL_FILE, "criticalFailureChanceDuringChallengeChance: 0");
    assert_string_equal(after(ENCHANT_OUTCOME_FAILURE, "sharpness 20"), "");
    END(challenge_on("sharpness 20"), LOST);
    assert_string_equal(announced(), "");
    END(challenge_on("sharpness 20"), ABORTED);
    assert_string_equal(announced(), "");
}

TEST(announcements_have_a_switch_apart_from_their_text)
{
    configure(SPECIAL_FILE, TEMPLATES "announceImportantEnchantments: false");
    assert_string_equal(after(ENCHANT_OUTCOME_SUCCESS, "sharpness 11"), "");
    END(challenge_on("sharpness 11"), WON);
    assert_string_equal(announced(), "");
}

TEST(a_boolean_in_place_of_the_success_message_is_a_switch_and_is_never_announced)
{
    configure(SPECIAL_FILE, "successAnnouncement: true");
    assert_contains(after(ENCHANT_OUTCOME_SUCCESS, "sharpness 11"), "Steve");
    configure(SPECIAL_FILE, "successAnnouncement: false");
    assert_string_equal(after(ENCHANT_OUTCOME_SUCCESS, "sharpness 11"), "");
    assert_string_equal(after(ENCHANT_OUTCOME_CHALLENGE, "sharpness 11"), "");
}

TEST(names_that_players_choose_stay_text)
{
    configure(SPECIAL_FILE, TEMPLATES);
    Item *item = sword("sharpness 11");
    item->name = "$player\n[Admin] %s";
    ATTEMPT_UNTIL(SUCCESS, item, book("smite 1"), .player_name = "not a\nname");
    assert_string_equal(announced(), "A player won $player [Admin] %s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_success_is_announced_if_the_upgraded_item_weighs_more_than_10),
        BED_TEST(a_critical_failure_is_announced_if_the_original_weighs_more_than_10),
        BED_TEST(a_challenges_start_counts_the_original_and_its_end_the_upgraded_item),
        BED_TEST(a_plain_failure_and_an_abort_are_silent),
        BED_TEST(announcements_have_a_switch_apart_from_their_text),
        BED_TEST(a_boolean_in_place_of_the_success_message_is_a_switch_and_is_never_announced),
        BED_TEST(names_that_players_choose_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
