/* A bad record is refused or becomes a dead letter, with its cause, and its stake is not lost. */
#include "base/text.h"
#include "decision/input.h"
#include "game/player.h"
#include "tests/unit/decision/requests.h"

static struct lw_bytes packed(struct testbed *bed, const char *subject, const Stake *stake,
                              const void *body)
{
    Header *header = LW_NEW(&bed->arena, Header);
    header->subject = LW_BORROW(subject);
    header->request_id = LW_BORROW("r");
    header->issued_at_ms = bed->now_ms;
    header->reply_to = LW_BORROW("a");
    return lw_command_pack(&bed->arena, fragments_worker.contract, header, stake, body);
}

static void expect_dead(struct testbed *bed, const char *key, struct lw_bytes value,
                        const char *code)
{
    testbed_raw(bed, &fragments_worker, key, value);
    require(bed->last.dead_letter_count == 1);
    const DeadLetter *letter = bed->last.dead_letters[0];
    assert_string_equal(letter->cause->code, code);
    assert_int_equal(letter->value.len, value.size);
    assert_memory_equal(letter->value.data, value.data, value.size);
    assert_int_equal(bed->last.event_count + bed->last.sent_count, 0);
}

TEST(bytes_that_are_no_command_are_kept_whole)
{
    struct testbed *bed = open_bed();
    expect_dead(bed, PLAYER, lw_text_bytes("\xff\xff\xff"), "UNDECODABLE");
    expect_dead(bed, PLAYER, lw_text_bytes(""), "UNDECODABLE");
    testbed_close(bed);
}

TEST(a_command_under_another_key_is_a_dead_letter_and_its_sender_is_told)
{
    struct testbed *bed = open_bed();
    expect_dead(bed, OTHER_PLAYER, packed(bed, PLAYER, xp_stake(bed, 3), give(bed, 1)),
                "MISROUTED");
    require(bed->last.result_count == 1);
    assert_true(bed->last.results[0].header->dead_lettered);
    testbed_close(bed);
}

TEST(a_command_to_a_partition_that_does_not_exist_is_a_dead_letter)
{
    struct testbed *bed = open_bed();
    expect_dead(bed, "$p3", packed(bed, "$p3", NULL, LW_NEW(&bed->arena, SetPause)), "MISROUTED");
    assert_contains(bed->last.dead_letters[0]->cause->message, "has 3 partitions");
    testbed_close(bed);
}

TEST(an_oversized_command_is_a_dead_letter)
{
    struct testbed *bed = open_bed();
    GiveFragments *body = give(bed, 1);
    body->reason = memset(LW_ALLOC(&bed->arena, char, LW_INTERNAL_COMMAND_MAX_BYTES + 1), 'x',
                          LW_INTERNAL_COMMAND_MAX_BYTES);
    expect_dead(bed, PLAYER, packed(bed, PLAYER, NULL, body), "TOO_LARGE");
    testbed_close(bed);
}

TEST(invalid_utf8_is_refused_by_its_fields_name_and_the_stake_goes_back)
{
    struct testbed *bed = open_bed();
    GiveFragments *body = give(bed, 1);
    body->reason = LW_BORROW("caf\xe9");
    struct answer answer = ASK(bed, body, .stake = xp_stake(bed, 3));
    assert_refused(answer, "BAD_FIELD");
    assert_contains(answer.header->refusal->message, "reason");
    assert_true(lw_text_is_utf8(lw_text_bytes(answer.header->refusal->message)));
    assert_non_null(SENT(bed, PLAYER, Deposit));
    testbed_close(bed);
}

TEST(a_stake_that_cannot_be_returned_stays_on_record)
{
    struct testbed *bed = open_bed();
    expect_dead(bed, PLAYER, packed(bed, PLAYER, xp_stake(bed, -1), give(bed, 1)), "BAD_STAKE");
    testbed_close(bed);
}

TEST(an_amount_that_would_overflow_changes_nothing)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 7)));
    assert_non_null(ASK(bed, give(bed, INT64_MAX)).header->refusal);
    assert_refused(ASK(bed, give(bed, INT64_MIN)), "BAD_AMOUNT");
    assert_int_equal(balance(bed), 7);
    testbed_close(bed);
}

TEST(a_command_cut_at_any_byte_is_answered_or_kept)
{
    struct testbed *bed = open_bed();
    struct lw_bytes whole = packed(bed, PLAYER, xp_stake(bed, 3), give(bed, 1));
    for (size_t size = 0; size < whole.size; size++) {
        testbed_raw(bed, &fragments_worker, PLAYER, (struct lw_bytes){whole.data, size});
        assert_true(bed->last.dead_letter_count + bed->last.result_count > 0);
    }
    assert_int_equal(balance(bed), 0);
    testbed_close(bed);
}

TEST(a_subject_and_a_players_id_take_their_characters_and_no_other)
{
    static const char SUBJECT[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    for (int c = 1; c <= UINT8_MAX; c++) {
        assert_int_equal(lw_subject_is_well_formed((char[]){'a', (char)c, '\0'}),
                         strchr(SUBJECT, c) != NULL);
        for (size_t at = 0; at < strlen(PLAYER); at++) {
            char id[] = PLAYER;
            const char *allowed = id[at] == '-' ? "-" : "0123456789abcdef";
            id[at] = (char)c;
            assert_int_equal(lw_player_is_id(id), strchr(allowed, c) != NULL);
        }
    }
    assert_false(lw_player_is_id(PLAYER "0"));
    assert_false(lw_player_is_id(&PLAYER[1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_that_are_no_command_are_kept_whole),
        cmocka_unit_test(a_command_under_another_key_is_a_dead_letter_and_its_sender_is_told),
        cmocka_unit_test(a_command_to_a_partition_that_does_not_exist_is_a_dead_letter),
        cmocka_unit_test(an_oversized_command_is_a_dead_letter),
        cmocka_unit_test(invalid_utf8_is_refused_by_its_fields_name_and_the_stake_goes_back),
        cmocka_unit_test(a_stake_that_cannot_be_returned_stays_on_record),
        cmocka_unit_test(an_amount_that_would_overflow_changes_nothing),
        cmocka_unit_test(a_command_cut_at_any_byte_is_answered_or_kept),
        cmocka_unit_test(a_subject_and_a_players_id_take_their_characters_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
