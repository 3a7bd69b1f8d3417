/* What the player's save settles, and what a stale journal or a shared id must not do. */
#include "game/goods.h"
#include "tests/unit/client/game.h"

static struct game *neighbour_of(struct game *game, const char *id)
{
    struct game *other = game_new(game);
    other->server_id = id;
    other->keeps_evidence = game->keeps_evidence;
    return other;
}

/* The server dies for good, and the player comes to another with the last save. */
static struct game *flee(struct game *game)
{
    struct game *other = neighbour_of(game, "t");
    other->live = other->saved = game->saved;
    assert_true(game_start(other));
    game_join(other);
    game_run(other, 1000);
    return other;
}

static void copy_disk(struct lw_client_memory *to, const struct lw_client_memory *from)
{
    struct lw_client_storage storage = lw_client_memory_storage(to);
    struct lw_error error;
    assert_true(
        storage.replace(storage.context, (struct lw_bytes){from->data, from->size}, &error));
}

static void give_unsaved(struct game *game, const Deposit *deposit)
{
    game->saves_by_itself = false;
    assert_applied(BRIDGE_ASK(game->bridge, deposit, .server = "shop"));
    game_run(game, 4 * TICK_MS);
    assert_int_equal(game->live.gives, 1);
}

static void assert_all_settled(struct game *game, int swords)
{
    assert_int_equal(game->saved.swords, swords);
    assert_int_equal(game_mailbox(game)->n_deliveries, 0);
    assert_int_equal(game_cases(game)->n_cases, 0);
}

TEST(the_next_server_settles_a_delivery_whether_or_not_the_save_had_it)
{
    for (int was_saved = 0; was_saved < 2; was_saved++) {
        struct game *game = game_with_evidence();
        give_unsaved(game, sword_deposit(game));
        if (was_saved)
            game->saved = game->live;
        bridge_advance(game->bridge, INT64_C(90) * 24 * 3600 * 1000);
        assert_int_equal(game_cases(game)->n_cases, 0);
        struct game *other = flee(game);
        assert_all_settled(other, 1);
        assert_int_equal(game_audited(game, "report_save"), 1);
        game_free_neighbour(other);
        game_free(game);
    }
}

TEST(a_save_that_failed_proves_nothing_and_is_asked_for_again)
{
    struct game *game = game_with_evidence();
    give_unsaved(game, sword_deposit(game));
    uint64_t mark;
    assert_true(lw_client_saving(game->client, &mark, &game->error));
    lw_client_saved(game->client, PLAYER, UINT64_MAX);
    lw_client_prove(game->client, PLAYER, game->saved.evidence);
    lw_client_prove(game->client, PLAYER, lw_text_bytes("\xff damaged"));
    game->wants_save = false;
    game_run(game, 4000);
    assert_true(game->wants_save);
    assert_int_equal(game_audited(game, "confirm_delivery"), 0);
    game_free(game);
}

TEST(a_rollback_gives_an_unsaved_delivery_again)
{
    struct game *game = game_with_evidence();
    give_unsaved(game, sword_deposit(game));
    game->live = game->saved;
    game->saves_by_itself = true;
    game_join(game);
    game_run(game, 1000);
    assert_all_settled(game, 1);
    game_free(game);
}

TEST(a_stake_comes_back_to_a_player_who_hopped_before_its_save_was_proved)
{
    struct game *game = game_with_evidence();
    game->saves_by_itself = false;
    game->live.swords = 1;
    game_stake_sword(game);
    game_run(game, TICK_MS);
    lw_client_quit(game->client, PLAYER);
    game->saved = game->live;
    struct game *other = flee(game);
    game_run(game, 4000);
    assert_string_equal(game->result->refusal->code, LW_CASE_STAKE_SAVE_UNKNOWN);
    assert_ptr_equal(game->tag, game);
    game_run(other, 1000);
    assert_all_settled(other, 1);
    game_free_neighbour(other);
    game_free(game);
}

TEST(a_save_that_lost_its_evidence_makes_a_case_and_gives_nothing_again)
{
    struct game *game = game_with_evidence();
    give_unsaved(game, sword_deposit(game));
    game->saved = game->live;
    game->saved.evidence = (struct lw_bytes){0};
    bridge_advance(game->bridge, 2 * LEASE_MS);
    struct game *other = flee(game);
    assert_int_equal(other->live.swords, 1);
    assert_string_equal(game_cases(game)->cases[0]->cause->code, "EVIDENCE_GONE");
    game_free_neighbour(other);
    game_free(game);
}

TEST(only_the_goods_outside_the_save_become_a_case)
{
    struct game *game = game_with_evidence();
    struct lw_arena *arena = &game->bridge->bed->arena;
    Deposit *deposit = sword_deposit(game);
    LW_APPEND(arena, deposit->goods, deposit->n_goods, lw_good_money(arena, 50));
    give_unsaved(game, deposit);
    struct game *other = flee(game);
    assert_int_equal(other->saved.swords, 1);
    assert_int_equal(other->given->n_goods, 1);

    ShowCase *show = LW_NEW(arena, ShowCase);
    show->case_id = game_cases(game)->cases[0]->case_id;
    const Case *shown = REPLY(BRIDGE_ASK(game->bridge, show, .server = "desk"), Case);
    assert_string_equal(shown->cause->code, "OUTSIDE_SAVE");
    assert_true(shown->n_goods == 1 && shown->goods[0]->money == 50);
    game_free_neighbour(other);
    game_free(game);
}

TEST(a_late_doubt_does_not_hide_what_the_save_said)
{
    for (int lost_evidence = 0; lost_evidence < 2; lost_evidence++) {
        struct game *game = game_with_evidence();
        Deposit *deposit = sword_deposit(game);
        deposit->goods[0] = lw_good_money(&game->bridge->bed->arena, 50);
        game->saves_by_itself = false;
        assert_applied(BRIDGE_ASK(game->bridge, deposit, .server = "shop"));
        game_run(game, 4 * TICK_MS);
        lw_client_quit(game->client, PLAYER);
        if (lost_evidence) {
            game->saved.evidence = (struct lw_bytes){0};
            bridge_advance(game->bridge, 2 * LEASE_MS);
        }
        struct game *other = flee(game);
        assert_int_not_equal(lw_client_unsettled(game->client), 0);
        game_run(game, 4000);
        assert_int_equal(lw_client_unsettled(game->client), 0);
        assert_string_equal(game_cases(game)->cases[0]->cause->code,
                            lost_evidence ? "EVIDENCE_GONE" : "OUTSIDE_SAVE");
        game_free_neighbour(other);
        game_free(game);
    }
}

TEST(nothing_moves_before_a_new_player_s_evidence_is_saved)
{
    struct game *game = game_new(NULL);
    game->keeps_evidence = true;
    game->saves_by_itself = false;
    assert_true(game_start(game));
    game_join(game);
    game_owe_sword(game);
    game_run(game, 1000);
    assert_true(game->wants_save && !lw_client_is_ready(game->client, PLAYER));
    assert_int_equal(game->live.swords, 0);
    game->saves_by_itself = true;
    game_run(game, 1000);
    assert_all_settled(game, 1);
    game_free(game);
}

TEST(the_evidence_does_not_grow_with_history)
{
    struct game *game = game_with_evidence();
    for (int i = 0; i < 500; i++) {
        game_owe_sword(game);
        game_run(game, TICK_MS);
        game_stake_sword(game);
        game_run(game, 8 * TICK_MS);
        assert_true(game->saved.evidence.size < 300);
    }
    game_free(game);
}

TEST(the_game_gets_only_stacks_that_it_can_save)
{
    struct game *game = game_with_evidence();
    Deposit *deposit = sword_deposit(game);
    deposit->goods[0]->item->amount = 10000;
    give_unsaved(game, deposit);
    assert_int_equal(game->live.swords, 10000);
    for (size_t i = 0; i < game->given->n_goods; i++)
        assert_in_range(game->given->goods[i]->item->amount, 1, 64);
    game_free(game);
}

TEST(a_journal_from_a_backup_gives_and_refunds_nothing_twice)
{
    for (int keeps_evidence = 0; keeps_evidence < 2; keeps_evidence++) {
        struct game *game = keeps_evidence ? game_with_evidence() : game_playing();
        struct lw_client_memory backup = {0};
        game->live.swords = 1;
        game_stake_sword(game);
        uint64_t mark;
        assert_true(lw_client_saving(game->client, &mark, &game->error));
        copy_disk(&backup, &game->disk);
        game_owe_sword(game);
        game_run(game, 2000);
        assert_all_settled(game, 2);

        copy_disk(&game->disk, &backup);
        game_restart(game);
        game->port.next = 0;
        game_join(game);
        game_run(game, 2 * LEASE_MS);
        /* With no evidence the stake is a case again, but paying that pays nothing. */
        if (!keeps_evidence) {
            require(game_cases(game)->n_cases == 1);
            game_resolve(game, game_cases(game)->cases[0], CASE_RESOLUTION_PAY);
            game_run(game, 1000);
        }
        assert_all_settled(game, 2);
        lw_client_memory_deinit(&backup);
        game_free(game);
    }
}

TEST(of_two_servers_with_one_id_only_the_one_that_has_the_claim_gives)
{
    for (int keeps_evidence = 0; keeps_evidence < 2; keeps_evidence++) {
        struct game *game = keeps_evidence ? game_with_evidence() : game_playing();
        struct game *twin = neighbour_of(game, game->server_id);
        copy_disk(&twin->disk, &game->disk);
        assert_true(game_start(twin));
        game_owe_sword(game);
        for (int tick = 0; tick < 100; tick++) {
            game_run(twin, TICK_MS);
            game_run(game, TICK_MS);
        }
        assert_all_settled(game, 1);
        assert_int_equal(game_audited(game, "release_delivery"), 0);
        game_free_neighbour(twin);
        game_free(game);
    }
}

TEST(results_that_are_read_again_give_nothing_again)
{
    struct game *game = game_with_evidence();
    game_owe_sword(game);
    game_run(game, 1000);
    game->port.next = 0;
    game_run(game, 1000);
    assert_all_settled(game, 1);
    game_free(game);
}

TEST(a_hand_over_that_never_arrived_is_settled_in_the_same_visit)
{
    struct game *game = game_with_evidence();
    game_owe_sword(game);
    game->port.next = game->bridge->result_count;
    game_run(game, LEASE_MS + 5000);
    assert_all_settled(game, 1);
    game_free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_server_settles_a_delivery_whether_or_not_the_save_had_it),
        cmocka_unit_test(a_save_that_failed_proves_nothing_and_is_asked_for_again),
        cmocka_unit_test(a_rollback_gives_an_unsaved_delivery_again),
        cmocka_unit_test(a_stake_comes_back_to_a_player_who_hopped_before_its_save_was_proved),
        cmocka_unit_test(a_save_that_lost_its_evidence_makes_a_case_and_gives_nothing_again),
        cmocka_unit_test(only_the_goods_outside_the_save_become_a_case),
        cmocka_unit_test(a_late_doubt_does_not_hide_what_the_save_said),
        cmocka_unit_test(nothing_moves_before_a_new_player_s_evidence_is_saved),
        cmocka_unit_test(the_evidence_does_not_grow_with_history),
        cmocka_unit_test(the_game_gets_only_stacks_that_it_can_save),
        cmocka_unit_test(a_journal_from_a_backup_gives_and_refunds_nothing_twice),
        cmocka_unit_test(of_two_servers_with_one_id_only_the_one_that_has_the_claim_gives),
        cmocka_unit_test(results_that_are_read_again_give_nothing_again),
        cmocka_unit_test(a_hand_over_that_never_arrived_is_settled_in_the_same_visit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
