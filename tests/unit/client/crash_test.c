/* A server dies at each step in turn. The player ends with one sword, whenever that was, and
 * with no case if the game keeps evidence. */
#include "tests/unit/client/game.h"

struct tally {
    bool keeps_evidence;
    int runs, without_case, paid, received;
};

/* All that the operator knows is the case and the player's save. */
static void resolve_cases(struct game *game, struct tally *tally)
{
    const CasePage *page = game_cases(game);
    assert_in_range(page->n_cases, 0, 1);
    if (page->n_cases == 0) {
        tally->without_case++;
        return;
    }
    const Case *open = page->cases[0];
    bool is_stake = lw_text_equal(open->cause->code, LW_CASE_STAKE_SAVE_UNKNOWN);
    if (!is_stake && !lw_text_equal(open->cause->code, "LEASE_ENDED"))
        assert_string_equal(open->cause->code, LW_CASE_DELIVERY_SAVE_UNKNOWN);
    bool owed = is_stake ? game->saved.stakes > 0 : game->saved.gives == 0;
    game_resolve(game, open, owed ? CASE_RESOLUTION_PAY : CASE_RESOLUTION_RECEIVED);
    ++*(owed ? &tally->paid : &tally->received);
}

static void stake(struct game *game)
{
    game->live.swords = game->saved.swords = 1;
    game_stake_sword(game);
}

/* An autosave can come in the tick of the stake, before any poll. */
static void stake_and_save(struct game *game)
{
    stake(game);
    game_save(game);
}

/* False if the server outlived the script. */
static bool die_at(void (*script)(struct game *), int fatal, int again, enum tear tear,
                   struct tally *tally)
{
    struct game *game = tally->keeps_evidence ? game_with_evidence() : game_playing();
    game->tear = tear;
    game->dies_at_step = game->steps + fatal;
    script(game);
    game_settle(game);
    bool died = game_is_dead(game);

    game_restart(game);
    if (again > 0) {
        game->dies_at_step = game->steps + again;
        game_settle(game);
        game_restart(game);
    }
    game_join(game);
    game_run(game, game->keeps_evidence ? 2000 : LEASE_MS + 2000);
    resolve_cases(game, tally);
    game_run(game, 2000);

    assert_int_equal(game->saved.swords, 1);
    assert_int_equal(game->live.swords, 1);
    assert_int_equal(lw_client_unsettled(game->client), 0);
    assert_int_equal(game_mailbox(game)->n_deliveries, 0);
    assert_int_equal(game_cases(game)->n_cases, 0);
    game_free(game);
    tally->runs++;
    return died;
}

static void die_at_every_step(void (*script)(struct game *), int least_steps)
{
    for (enum tear tear = 0; tear < TEAR_COUNT; tear++) {
        for (int again = 0; again <= 3; again++) {
            struct tally tally = {0};
            for (int fatal = 1; die_at(script, fatal, again, tear, &tally);)
                fatal++;
            assert_true(tally.runs > least_steps);
            assert_true(tally.without_case > 0 && tally.paid > 0 && tally.received > 0);

            struct tally with_evidence = {.keeps_evidence = true};
            for (int fatal = 1; die_at(script, fatal, again, tear, &with_evidence);)
                fatal++;
            assert_true(with_evidence.runs >= least_steps);
            assert_int_equal(with_evidence.without_case, with_evidence.runs);
        }
    }
}

TEST(a_delivery_survives_a_crash_at_every_step)
{
    die_at_every_step(game_owe_sword, 7);
}

TEST(a_stake_survives_a_crash_at_every_step)
{
    die_at_every_step(stake, 12);
}

TEST(a_stake_that_is_saved_in_its_own_tick_survives_too)
{
    die_at_every_step(stake_and_save, 12);
}

TEST(a_stakes_case_names_its_request_and_holds_its_goods)
{
    struct game *game = game_playing();
    game->saves_by_itself = false;
    const char *id = game_stake_sword(game);
    game_run(game, TICK_MS);
    game_restart(game);
    game_settle(game);

    ShowCase *show = LW_NEW(&game->bridge->bed->arena, ShowCase);
    show->case_id = game->result->case_id;
    const Case *shown = REPLY(BRIDGE_ASK(game->bridge, show, .server = "desk"), Case);
    assert_string_equal(shown->request_id, id);
    assert_string_equal(shown->server_id, "s");
    assert_string_equal(shown->goods[0]->item->material, "DIAMOND_SWORD");
    assert_null(game->tag);
    assert_int_equal(game_audited(game, "repair_item"), 0);
    game_free(game);
}

TEST(a_stake_becomes_a_case_however_long_the_server_was_down)
{
    struct game *game = game_playing();
    game->saves_by_itself = false;
    game_stake_sword(game);
    game_run(game, TICK_MS);
    bridge_advance(game->bridge, INT64_C(40) * 24 * 3600 * 1000);
    game_restart(game);
    game_settle(game);
    assert_int_equal(game_cases(game)->n_cases, 1);
    game_free(game);
}

TEST(a_case_that_is_refused_for_a_wrong_clock_is_sent_until_it_is_taken)
{
    struct game *game = game_playing();
    game->saves_by_itself = false;
    game_stake_sword(game);
    game_run(game, TICK_MS);
    game->skew_ms = INT64_C(5) * 3600 * 1000;
    game_restart(game);
    game_run(game, 5000);
    assert_int_equal(game_cases(game)->n_cases, 0);
    game->skew_ms = 0;
    game_settle(game);
    assert_int_equal(game_cases(game)->n_cases, 1);
    game_free(game);
}

TEST(a_stake_of_money_is_in_the_journal_before_it_is_accepted)
{
    struct game *game = game_playing();
    Stake *stake = LW_NEW(&game->bridge->bed->arena, Stake);
    stake->money = 500;
    struct lw_client_command command = {
        .subject = PLAYER, .body = sword_deposit(game), .stake = stake};
    game->disk_fails = true;
    assert_null(lw_client_send(game->client, &command, &game->error));
    game->disk_fails = false;
    assert_non_null(lw_client_send(game->client, &command, &game->error));
    game_restart(game);
    game_settle(game);
    assert_int_equal(game_cases(game)->n_cases, 1);
    game_free(game);
}

TEST(a_request_whose_answer_was_missed_is_applied_once)
{
    struct game *game = game_playing();
    game->port.is_deaf = true;
    game_stake_sword(game);
    game_run(game, 2 * TICK_MS);
    game_restart(game);
    game->port.is_deaf = true;
    game_run(game, 2 * TICK_MS);
    assert_int_equal(game->port.sent, 1);
    game->port.is_deaf = false;
    game_settle(game);
    assert_int_equal(game->result_count, 1);
    assert_int_equal(game_mailbox(game)->n_deliveries, 1);
    game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delivery_survives_a_crash_at_every_step),
        cmocka_unit_test(a_stake_survives_a_crash_at_every_step),
        cmocka_unit_test(a_stake_that_is_saved_in_its_own_tick_survives_too),
        cmocka_unit_test(a_stakes_case_names_its_request_and_holds_its_goods),
        cmocka_unit_test(a_stake_becomes_a_case_however_long_the_server_was_down),
        cmocka_unit_test(a_case_that_is_refused_for_a_wrong_clock_is_sent_until_it_is_taken),
        cmocka_unit_test(a_stake_of_money_is_in_the_journal_before_it_is_accepted),
        cmocka_unit_test(a_request_whose_answer_was_missed_is_applied_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
