/* The client acknowledges what is settled, and nothing else. */
#include "proto/workshop.h"
#include "tests/unit/client/game.h"
#include "workers/workshop/workshop.h"

enum {
    LONG_ENOUGH_MS = 12000
};

static size_t receipts(struct game *game)
{
    return testbed_row_count(game->bridge->bed, &workshop_worker, PLAYER, "$receipt/");
}

static void stake_and_settle(struct game *game)
{
    game_stake_sword(game);
    game_run(game, 1000);
    game_settle(game);
}

static struct lw_bytes back_up(struct game *game)
{
    return lw_arena_copy_bytes(&game->bridge->bed->arena,
                               (struct lw_bytes){game->disk.data, game->disk.size});
}

TEST(an_answered_request_leaves_no_receipt_and_then_nothing_more_is_sent)
{
    struct game *game = game_with_evidence();
    stake_and_settle(game);
    assert_int_equal(receipts(game), 1);
    game_run(game, LONG_ENOUGH_MS);
    assert_int_equal(receipts(game), 0);
    size_t sent = game->port.sent;
    game_run(game, LONG_ENOUGH_MS);
    assert_int_equal(game->port.sent, sent);
    game_free(game);
}

TEST(nothing_is_acknowledged_while_the_journal_still_has_the_request)
{
    struct game *game = game_with_evidence();
    game_stake_sword(game);
    game_save(game);
    game_run(game, TICK_MS);
    game->disk_fails = true;
    game_run(game, LONG_ENOUGH_MS);
    assert_int_equal(game->result_count, 1);
    assert_int_equal(receipts(game), 1);
    game->disk_fails = false;
    game_run(game, LONG_ENOUGH_MS);
    assert_int_equal(receipts(game), 0);
    game_free(game);
}

TEST(a_stake_that_waits_for_its_save_is_not_acknowledged)
{
    struct game *game = game_with_evidence();
    stake_and_settle(game);
    game->saves_by_itself = false;
    game_stake_sword(game);
    game_run(game, LONG_ENOUGH_MS);
    assert_int_equal(receipts(game), 0);
    game->saves_by_itself = true;
    game_run(game, LONG_ENOUGH_MS);
    game_settle(game);
    assert_int_equal(game->live.swords, 0);
    game_free(game);
}

TEST(a_restored_journal_refunds_no_acknowledged_stake_again)
{
    for (int saved = 0; saved < 2; saved++) {
        struct game *game = game_playing();
        game->saves_by_itself = false;
        game_stake_sword(game);
        if (saved)
            game_save(game);
        game_run(game, TICK_MS);
        struct lw_bytes backup = back_up(game);
        game->saves_by_itself = true;
        game_run(game, LONG_ENOUGH_MS);
        assert_int_equal(receipts(game), 0);

        lw_client_memory_storage(&game->disk).replace(&game->disk, backup, &game->error);
        game_restart(game);
        game_join(game);
        game_settle(game);
        const CasePage *cases = game_cases(game);
        assert_int_equal(cases->n_cases, !saved);
        if (!saved)
            game_resolve(game, cases->cases[0], CASE_RESOLUTION_PAY);
        game_run(game, LONG_ENOUGH_MS);
        assert_int_equal(game->live.swords, 0);
        assert_int_equal(game->live.gives, 1);
        game_free(game);
    }
}

/* More of them than an acknowledgement can list. */
TEST(stakes_that_were_reported_as_cases_come_back_after_later_ones_are_acknowledged)
{
    enum {
        UNSAVED = 1030
    };
    struct game *game = game_playing();
    stake_and_settle(game);
    for (int i = 0; i < UNSAVED; i++)
        game_stake_sword(game);
    game_join(game);
    stake_and_settle(game);
    game_run(game, LONG_ENOUGH_MS);
    game_settle(game);
    assert_int_equal(receipts(game), 1);

    for (const CasePage *page; (page = game_cases(game))->n_cases > 0;)
        for (size_t i = 0; i < page->n_cases; i++)
            game_resolve(game, page->cases[i], CASE_RESOLUTION_PAY);
    assert_int_equal(game_audited(game, "repair_item"), UNSAVED + 2);
    game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_answered_request_leaves_no_receipt_and_then_nothing_more_is_sent),
        cmocka_unit_test(nothing_is_acknowledged_while_the_journal_still_has_the_request),
        cmocka_unit_test(a_stake_that_waits_for_its_save_is_not_acknowledged),
        cmocka_unit_test(a_restored_journal_refunds_no_acknowledged_stake_again),
        cmocka_unit_test(
            stakes_that_were_reported_as_cases_come_back_after_later_ones_are_acknowledged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
