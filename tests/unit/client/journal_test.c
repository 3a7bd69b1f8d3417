/* The journal's file: torn, damaged, foreign, full, and on a real disk. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/frames.h"
#include "client/real.h"
#include "tests/unit/client/game.h"

enum {
    REQUESTS = 3
};

/* A frame for each request, none of which is answered. ends[n] is the file's size with n of them.
 */
static struct game *game_with_requests(size_t ends[REQUESTS + 1])
{
    struct game *game = game_new(NULL);
    assert_true(game_start(game));
    game->port.loses_commands = true;
    ends[0] = game->disk.size;
    for (size_t i = 1; i <= REQUESTS; i++) {
        struct lw_client_command command = {.subject = PLAYER, .body = sword_deposit(game)};
        assert_non_null(lw_client_send(game->client, &command, &game->error));
        game_run(game, TICK_MS);
        ends[i] = game->disk.size;
    }
    return game;
}

static const JournalFrame *fold(struct game *game, size_t size)
{
    return lw_frames_fold(&game->bridge->bed->arena, (struct lw_bytes){game->disk.data, size},
                          &game->error);
}

TEST(a_journal_that_is_cut_anywhere_keeps_its_whole_frames)
{
    size_t ends[REQUESTS + 1];
    struct game *game = game_with_requests(ends);
    for (size_t size = ends[0], whole = 0; size <= ends[REQUESTS]; size++) {
        whole += size == ends[whole + 1];
        require(fold(game, size) != NULL);
        assert_int_equal(fold(game, size)->n_entries, whole);
    }
    game_free(game);
}

TEST(a_last_frame_that_the_disk_left_as_zeros_is_torn)
{
    size_t ends[REQUESTS + 1];
    struct game *game = game_with_requests(ends);
    memset(game->disk.data + ends[2], 0, ends[3] - ends[2]);
    game_restart(game);
    game_settle(game);
    assert_int_equal(game_audited(game, "deposit"), 2);
    game_free(game);
}

TEST(damage_before_the_last_frame_is_never_taken_for_a_torn_write)
{
    size_t ends[REQUESTS + 1];
    struct game *game = game_with_requests(ends);
    for (size_t at = 0; at < ends[REQUESTS - 1]; at++) {
        game->disk.data[at] ^= 0x10;
        assert_null(fold(game, game->disk.size));
        game->disk.data[at] ^= 0x10;
    }
    for (size_t size = 1; size < ends[0]; size++)
        assert_null(fold(game, size));

    game->disk.data[ends[1] + 20] ^= 1;
    assert_false(game_start(game));
    assert_contains(game->error.text, "damaged at byte");
    assert_int_equal(game->disk.size, ends[REQUESTS]);
    game_free(game);
}

TEST(a_journal_of_another_version_or_server_is_refused)
{
    struct game *game = game_playing();
    game->disk.data[11] = 2;
    assert_false(game_start(game));
    assert_contains(game->error.text, "version 2");
    game->disk.data[11] = 1;
    game->server_id = "copy";
    assert_false(game_start(game));
    assert_contains(game->error.text, "belongs to the server 's'");
    game_free(game);
}

/* The checksum is what `printf '\x1a\x01s\x20\x07' | sha256sum` starts with. */
TEST(version_1_has_the_bytes_that_the_manual_gives)
{
    struct lw_arena arena = {0};
    JournalFrame *frame = LW_NEW(&arena, JournalFrame);
    frame->server_id = "s";
    frame->run = 7;
    assert_string_equal(lw_text_hex(&arena, lw_frames_begin(&arena, frame)), "4c574a4f55524e4c"
                                                                             "00000001"
                                                                             "00000005"
                                                                             "fffffffa"
                                                                             "02e3053b95b8cdb6"
                                                                             "1a01732007");
    lw_arena_deinit(&arena);
}

TEST(while_the_journal_cannot_be_written_nothing_is_given_sent_or_saved)
{
    for (enum tear tear = 0; tear < TEAR_COUNT; tear++) {
        struct game *game = game_playing();
        game->tear = tear;
        game->disk_fails = true;
        game->port.sent = 0;
        game_owe_sword(game);
        game_stake_sword(game);
        game_run(game, 1000);
        uint64_t mark;
        assert_false(lw_client_saving(game->client, &mark, &game->error));
        assert_contains(game->error.text, "No space");
        assert_int_equal(game->live.gives + (int)game->port.sent, 0);

        game->disk_fails = false;
        game_settle(game);
        game_restart(game);
        assert_int_equal(lw_client_unsettled(game->client), 0);
        assert_int_equal(game->saved.swords, 1);
        game_free(game);
    }
}

TEST(the_journal_does_not_grow_with_history)
{
    struct game *game = game_playing();
    Deposit *deposit = sword_deposit(game);
    deposit->reason = memset(LW_ALLOC(&game->bridge->bed->arena, char, 10001), 'x', 10000);
    for (int i = 0; i < 100; i++) {
        struct lw_client_command command = {.subject = OTHER_PLAYER, .body = deposit};
        assert_non_null(lw_client_send(game->client, &command, &game->error));
        game_run(game, 2 * TICK_MS);
        assert_true(game->disk.size < 300 * 1024);
    }
    assert_int_equal(game->result_count, 100);
    game_free(game);
}

TEST(request_ids_differ_after_a_restart_even_with_a_lost_journal_or_a_clock_set_back)
{
    struct game *game = game_playing();
    const char *ids[3];
    for (size_t i = 0; i < LW_COUNT(ids); i++) {
        game->skew_ms = i == 2 ? -1000 : 0;
        if (i == 1)
            game->disk.size = 0;
        bridge_advance(game->bridge, 1000);
        game_restart(game);
        game_join(game);
        ids[i] = game_stake_sword(game);
    }
    assert_string_not_equal(ids[0], ids[1]);
    assert_string_not_equal(ids[1], ids[2]);
    game_free(game);
}

TEST(a_file_keeps_what_was_written_and_serves_one_server)
{
    char folder[] = "/tmp/lootworks-journal-XXXXXX";
    require(mkdtemp(folder) != NULL);
    struct lw_arena arena = {0};
    struct lw_error error;
    const char *path = lw_text_format(&arena, "%s/journal", folder);
    struct lw_client_file *file = lw_client_file_open(path, &error);
    require(file != NULL);
    assert_null(lw_client_file_open(path, &error));
    assert_contains(error.text, "Another server");

    struct lw_client_storage storage = lw_client_file_storage(file);
    struct lw_bytes bytes;
    assert_true(storage.read(file, &arena, &bytes, &error));
    assert_int_equal(bytes.size, 0);
    assert_true(storage.replace(file, lw_text_bytes("old"), &error));
    assert_true(storage.replace(file, lw_text_bytes("new"), &error));
    assert_true(storage.append(file, lw_text_bytes(" and more"), &error));
    lw_client_file_close(file);

    require((file = lw_client_file_open(path, &error)) != NULL);
    assert_true(storage.read(file, &arena, &bytes, &error));
    assert_string_equal(lw_arena_copy(&arena, bytes.data, bytes.size), "new and more");
    lw_client_file_close(file);
    assert_int_equal(remove(path) | remove(lw_text_format(&arena, "%s.lock", path)), 0);
    assert_int_equal(rmdir(folder), 0);
    assert_null(lw_client_file_open(path, &error));
    assert_contains(error.text, folder);
    lw_arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_journal_that_is_cut_anywhere_keeps_its_whole_frames),
        cmocka_unit_test(a_last_frame_that_the_disk_left_as_zeros_is_torn),
        cmocka_unit_test(damage_before_the_last_frame_is_never_taken_for_a_torn_write),
        cmocka_unit_test(a_journal_of_another_version_or_server_is_refused),
        cmocka_unit_test(version_1_has_the_bytes_that_the_manual_gives),
        cmocka_unit_test(while_the_journal_cannot_be_written_nothing_is_given_sent_or_saved),
        cmocka_unit_test(the_journal_does_not_grow_with_history),
        cmocka_unit_test(
            request_ids_differ_after_a_restart_even_with_a_lost_journal_or_a_clock_set_back),
        cmocka_unit_test(a_file_keeps_what_was_written_and_serves_one_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
