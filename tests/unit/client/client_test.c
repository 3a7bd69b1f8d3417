/* Requests, stakes, deliveries and claims, while the server runs. */
#include "game/goods.h"
#include "tests/unit/client/game.h"

#define SEND(game, ...) \
    lw_client_send((game)->client, &(struct lw_client_command){__VA_ARGS__}, &(game)->error)

TEST(a_stake_is_sent_only_after_a_save_that_covers_it)
{
    struct game *game = game_playing();
    game->saves_by_itself = false;
    uint64_t earlier, later;
    assert_true(lw_client_saving(game->client, &earlier, &game->error));
    game_stake_sword(game);
    assert_true(lw_client_saving(game->client, &later, &game->error));
    lw_client_saved(game->client, PLAYER, earlier);
    lw_client_saved(game->client, OTHER_PLAYER, later);
    game_run(game, 5000);
    assert_true(game->wants_save);
    assert_int_equal(game_audited(game, "repair_item"), 0);

    lw_client_saved(game->client, PLAYER, later);
    game_run(game, 2 * TICK_MS);
    assert_string_equal(game->result->refusal->code, "BAD_STAKE");
    assert_ptr_equal(game->tag, game);
    game_free(game);
}

TEST(a_delivery_is_confirmed_only_after_a_save)
{
    struct game *game = game_playing();
    game->saves_by_itself = false;
    game_owe_sword(game);
    game_run(game, 5000);
    assert_int_equal(game->live.swords, 1);
    assert_int_equal(game_mailbox(game)->n_deliveries, 1);
    game_save(game);
    game_settle(game);
    assert_int_equal(game_mailbox(game)->n_deliveries, 0);
    assert_int_equal(game->result_count, 0);
    game_free(game);
}

TEST(a_request_is_resent_less_and_less_often_and_answered_once)
{
    struct game *game = game_playing();
    game->port.is_deaf = true;
    game->port.sent = 0;
    assert_non_null(SEND(game, .subject = OTHER_PLAYER, .body = sword_deposit(game)));
    game_run(game, 60000);
    assert_int_equal(game->port.sent, 5); /* At 0, 3, 9, 21 and 45 s. */
    game->port.is_deaf = false;
    game_settle(game);
    assert_int_equal(game->result_count, 1);
    assert_int_equal(game_audited(game, "deposit"), 1);
    game_free(game);
}

TEST(resending_goes_on_when_the_clock_jumps_back)
{
    struct game *game = game_playing();
    game->port.loses_commands = true;
    assert_non_null(SEND(game, .subject = OTHER_PLAYER, .body = sword_deposit(game)));
    game_run(game, TICK_MS);
    game->port.loses_commands = false;
    game->skew_ms = -3600 * 1000;
    game_run(game, 4000);
    assert_int_equal(game->result_count, 1);
    game_free(game);
}

TEST(a_command_waits_for_earlier_ones_about_its_subject_unless_it_is_unordered)
{
    struct game *game = game_playing();
    game->port.is_deaf = true;
    game->port.sent = 0;
    const ListMailbox *list = LW_NEW(&game->bridge->bed->arena, ListMailbox);
    SEND(game, .kind = LW_CLIENT_QUERY, .subject = PLAYER, .body = list);
    SEND(game, .kind = LW_CLIENT_QUERY, .subject = PLAYER, .body = list);
    game_run(game, TICK_MS);
    assert_int_equal(game->port.sent, 1);
    SEND(game, .kind = LW_CLIENT_QUERY, .subject = OTHER_PLAYER, .body = list);
    SEND(game, .kind = LW_CLIENT_QUERY, .subject = PLAYER, .body = list, .unordered = true);
    game_run(game, TICK_MS);
    assert_int_equal(game->port.sent, 3);
    game->port.is_deaf = false;
    game_settle(game);
    assert_int_equal(game->result_count, 4);
    game_free(game);
}

TEST(an_event_waits_for_room_and_is_sent_once)
{
    struct game *game = game_playing();
    game->port = (struct port){game->bridge, game->port.next, .is_full = true};
    const ListMailbox *list = LW_NEW(&game->bridge->bed->arena, ListMailbox);
    assert_string_equal(
        SEND(game, .kind = LW_CLIENT_EVENT, .subject = PLAYER, .body = list, .silent = true), "");
    game_run(game, 1000);
    game->port.is_full = false;
    game_run(game, 10000);
    assert_int_equal(game->port.sent, 1);
    assert_int_equal(game->result_count, 0);
    game_free(game);
}

TEST(a_restart_keeps_requests_and_forgets_queries)
{
    struct game *game = game_playing();
    game->port.loses_commands = true;
    const ListMailbox *list = LW_NEW(&game->bridge->bed->arena, ListMailbox);
    SEND(game, .kind = LW_CLIENT_QUERY, .subject = PLAYER, .body = list);
    SEND(game, .subject = OTHER_PLAYER, .body = sword_deposit(game), .request_id = "order-7");
    game_run(game, TICK_MS);
    game_restart(game);
    game_settle(game);
    assert_int_equal(game->result_count, 1);
    assert_string_equal(game->result->request_id, "order-7");
    game_free(game);
}

TEST(two_lines_of_one_order_may_wait_together_and_each_pays_once)
{
    struct game *game = game_playing();
    Deposit *sword = sword_deposit(game), *apple = sword_deposit(game);
    apple->goods[0]->item = lw_item_new(&game->bridge->bed->arena, "APPLE", 1);
    const Deposit *orders[][2] = {{sword, apple}, {apple, sword}};
    for (size_t i = 0; i < LW_COUNT(orders); i++) {
        for (size_t line = 0; line < 2; line++)
            assert_non_null(
                SEND(game, .subject = OTHER_PLAYER, .body = orders[i][line], .request_id = "o1"));
        game_settle(game);
        assert_int_equal(game->result_count, 2 * (i + 1));
        assert_null(game->result->refusal);
        assert_int_equal(game->result->repeated, i > 0);
        assert_int_equal(game_audited(game, "deposit"), 2);
    }
    game_free(game);
}

TEST(a_late_answer_to_one_line_of_an_order_does_not_finish_the_next)
{
    struct game *game = game_playing();
    struct lw_arena *arena = &game->bridge->bed->arena;
    Deposit *sword = sword_deposit(game), *apple = sword_deposit(game);
    apple->goods[0]->item = lw_item_new(arena, "APPLE", 1);
    size_t before_the_answer = game->port.next;
    SEND(game, .subject = OTHER_PLAYER, .body = sword, .request_id = "o1");
    game_settle(game);

    SEND(game, .subject = OTHER_PLAYER, .body = apple, .request_id = "o1");
    game->port.loses_commands = true;
    game_run(game, TICK_MS);
    game->port.next = before_the_answer;
    game_run(game, TICK_MS);
    assert_int_equal(game->result_count, 1);
    game->port.loses_commands = false;
    game_settle(game);
    assert_int_equal(game->result_count, 2);
    assert_int_equal(game_audited(game, "deposit"), 2);
    game_free(game);
}

TEST(a_malformed_command_is_refused_before_any_stake_is_taken)
{
    struct game *game = game_playing();
    struct lw_arena *arena = &game->bridge->bed->arena;
    const Deposit *body = sword_deposit(game);
    Stake *xp = LW_NEW(arena, Stake), *debt = LW_NEW(arena, Stake), *huge = LW_NEW(arena, Stake);
    xp->xp_points = 10;
    debt->xp_points = -1;
    Item *heavy = lw_item_new(arena, "SHULKER_BOX", 1);
    heavy->blob = (ProtobufCBinaryData){60000, LW_ALLOC(arena, uint8_t, 60000)};
    for (int i = 0; i < 5; i++)
        LW_APPEND(arena, huge->items, huge->n_items, heavy);
    assert_non_null(SEND(game, .subject = PLAYER, .body = body, .request_id = "taken"));

    const struct {
        struct lw_client_command command;
        const char *cause;
    } rows[] = {
        {{.subject = PLAYER, .body = xp}, "not a command"},
        {{.subject = "two words", .body = body}, "subject"},
        {{.subject = PLAYER, .body = body, .actor = "a\nb"}, "actor"},
        {{.subject = PLAYER, .body = body, .actor = "\xff"}, "actor"},
        {{.subject = PLAYER, .body = body, .request_id = ""}, "request id"},
        {{.subject = PLAYER, .body = body, .request_id = "taken"}, "still waits"},
        {{.subject = PLAYER, .body = body, .silent = true}, "silent"},
        {{.subject = PLAYER, .body = body, .stake = xp, .request_id = "x"}, "cannot choose"},
        {{.subject = PLAYER, .body = body, .stake = xp, .kind = LW_CLIENT_EVENT}, "Only a request"},
        {{.subject = OTHER_PLAYER, .body = body, .stake = xp}, "has joined"},
        {{.subject = PLAYER, .body = body, .stake = debt}, "not above zero"},
        {{.subject = PLAYER, .body = body, .stake = huge}, "250 KiB"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        assert_null(lw_client_send(game->client, &rows[i].command, &game->error));
        assert_contains(game->error.text, rows[i].cause);
    }
    assert_int_equal(lw_client_unsettled(game->client), 1);
    game_free(game);
}

TEST(what_arrives_after_a_quit_is_released)
{
    struct game *game = game_playing();
    game_owe_sword(game);
    lw_client_quit(game->client, PLAYER);
    game_settle(game);
    assert_int_equal(game->live.swords, 0);
    assert_int_equal(game_mailbox(game)->deliveries[0]->state, DELIVERY_STATE_PENDING);
    assert_string_equal(game_mailbox(game)->server_id, "");
    game_free(game);
}

TEST(a_quit_between_two_deliveries_of_one_tick_releases_the_second)
{
    struct game *game = game_playing();
    game->quits_when_given = true;
    game_owe_sword(game);
    game_owe_sword(game);
    game_settle(game);
    assert_int_equal(game->saved.swords, 1);
    assert_int_equal(game_mailbox(game)->n_deliveries, 1);
    assert_int_equal(game_mailbox(game)->deliveries[0]->state, DELIVERY_STATE_PENDING);
    game_free(game);
}

TEST(a_hand_over_past_its_lease_is_never_started)
{
    struct game *game = game_playing();
    game_owe_sword(game);
    bridge_advance(game->bridge, LEASE_MS + 1);
    game_run(game, 1000);
    assert_int_equal(game->live.swords, 0);
    game_run(game, 5000);
    assert_int_equal(game->saved.swords, 1);
    assert_int_equal(game_cases(game)->n_cases, 0);
    assert_int_equal(game_mailbox(game)->n_deliveries, 0);
    game_free(game);
}

TEST(a_server_that_changes_its_realm_does_not_give_the_old_one_s)
{
    struct game *game = game_playing();
    assert_applied(
        BRIDGE_ASK(game->bridge, sword_deposit(game), .server = "shop", .realm = "survival"));
    game->realm = "Survival";
    game_restart(game);
    game_join(game);
    game_run(game, TICK_MS);
    assert_int_equal(game_mailbox(game)->deliveries[0]->state, DELIVERY_STATE_HELD);
    game->realm = "lobby";
    game_restart(game);
    game_join(game);
    game_run(game, LEASE_MS + 1000);
    assert_int_equal(game->live.swords, 0);
    assert_int_equal(game_mailbox(game)->deliveries[0]->state, DELIVERY_STATE_PENDING);
    game_free(game);
}

TEST(what_the_game_cannot_give_becomes_a_case)
{
    struct game *game = game_playing();
    game->cannot_give = true;
    game_owe_sword(game);
    game_settle(game);
    assert_string_equal(game_cases(game)->cases[0]->cause->code, LW_CASE_CANNOT_GIVE);
    game_free(game);
}

TEST(a_claim_from_before_a_crash_ends_with_its_first_lease_and_leaves_no_case)
{
    struct game *game = game_playing();
    game_restart(game);
    game_settle(game);
    game_owe_sword(game);
    game_run(game, LEASE_MS + 1000);
    assert_string_equal(game_mailbox(game)->server_id, "");
    assert_int_equal(game_mailbox(game)->deliveries[0]->state, DELIVERY_STATE_PENDING);
    assert_int_equal(game_cases(game)->n_cases, 0);
    game_free(game);
}

TEST(a_late_claim_from_the_server_that_a_player_left_is_undone)
{
    struct game *left = game_new(NULL), *joined = game_new(left);
    joined->server_id = "t";
    assert_true(game_start(left) && game_start(joined));
    game_join(left);
    game_join(joined);
    game_settle(joined);
    game_run(left, TICK_MS);
    assert_string_equal(game_mailbox(left)->server_id, "s");
    lw_client_quit(left->client, PLAYER);
    game_settle(left);

    game_owe_sword(joined);
    game_settle(joined);
    assert_int_equal(joined->saved.swords, 1);
    assert_int_equal(left->live.swords, 0);
    game_free_neighbour(joined);
    game_free(left);
}

TEST(a_lost_claim_is_sent_again)
{
    struct game *game = game_new(NULL);
    assert_true(game_start(game));
    game->port.loses_commands = true;
    assert_true(lw_client_join(game->client, PLAYER, "\xff", &game->error));
    game_run(game, 1000);
    game->port.loses_commands = false;
    game_settle(game);
    assert_string_equal(game_mailbox(game)->server_id, "s");
    assert_false(lw_client_join(game->client, "Steve", NULL, &game->error));
    game_free(game);
}

TEST(a_server_needs_an_id_that_can_be_a_key)
{
    struct game *game = game_new(NULL);
    static const char *const ids[] = {NULL, "", "*", "$p1", "a\tb", "\xff"};
    for (size_t i = 0; i < LW_COUNT(ids); i++) {
        game->server_id = ids[i];
        assert_false(game_start(game));
        assert_contains(game->error.text, "server's id");
    }
    game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stake_is_sent_only_after_a_save_that_covers_it),
        cmocka_unit_test(a_delivery_is_confirmed_only_after_a_save),
        cmocka_unit_test(a_request_is_resent_less_and_less_often_and_answered_once),
        cmocka_unit_test(resending_goes_on_when_the_clock_jumps_back),
        cmocka_unit_test(a_command_waits_for_earlier_ones_about_its_subject_unless_it_is_unordered),
        cmocka_unit_test(an_event_waits_for_room_and_is_sent_once),
        cmocka_unit_test(a_restart_keeps_requests_and_forgets_queries),
        cmocka_unit_test(a_late_answer_to_one_line_of_an_order_does_not_finish_the_next),
        cmocka_unit_test(two_lines_of_one_order_may_wait_together_and_each_pays_once),
        cmocka_unit_test(a_malformed_command_is_refused_before_any_stake_is_taken),
        cmocka_unit_test(what_arrives_after_a_quit_is_released),
        cmocka_unit_test(a_quit_between_two_deliveries_of_one_tick_releases_the_second),
        cmocka_unit_test(a_hand_over_past_its_lease_is_never_started),
        cmocka_unit_test(a_server_that_changes_its_realm_does_not_give_the_old_one_s),
        cmocka_unit_test(what_the_game_cannot_give_becomes_a_case),
        cmocka_unit_test(a_claim_from_before_a_crash_ends_with_its_first_lease_and_leaves_no_case),
        cmocka_unit_test(a_late_claim_from_the_server_that_a_player_left_is_undone),
        cmocka_unit_test(a_lost_claim_is_sent_again),
        cmocka_unit_test(a_server_needs_an_id_that_can_be_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
