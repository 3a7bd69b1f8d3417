/* Only a worker can write a worker's command, and each counts once. */
#include "game/contracts.h"
#include "tests/unit/orders/shop.h"
#include "workers/fragments/fragments.h"
#include "workers/mailbox/mailbox.h"

static int64_t received(void)
{
    return testbed_balance(bed, OTHER_PLAYER, "fragments", "");
}

/* The command with which the fragments worker credits the receiver of a transfer. */
static struct sent_command a_workers_command(void)
{
    SendFragments *send = NEW(SendFragments);
    send->to = OTHER_PLAYER;
    send->thousandths = 5;
    assert_applied(ASK(bed, fragments(5)));
    assert_applied(ASK(bed, send));
    require(bed->last.sent_count == 1);
    return bed->last.sent[0];
}

static void append(struct lw_bytes record)
{
    testbed_raw(bed, &fragments_worker, OTHER_PLAYER, record);
}

static struct lw_bytes unsealed(const char *request_id)
{
    Header *header = NEW(Header);
    header->subject = OTHER_PLAYER;
    header->origin = "crates";
    header->request_id = LW_BORROW(request_id);
    header->issued_at_ms = 1;
    return lw_command_pack(&bed->arena, &lw_fragments_contract, header, NULL, fragments(5));
}

TEST(a_copy_of_a_workers_record_does_nothing_at_any_age_or_after_an_erasure)
{
    shop_open();
    struct lw_bytes first = a_workers_command().record;
    append(first);
    a_workers_command();
    testbed_advance(bed, 365 * DAY_MS);
    append(first);
    assert_int_equal(received(), 10);
    shop_erase(OTHER_PLAYER);
    append(first);
    assert_int_equal(bed->last.event_count + bed->last.dead_letter_count, 0);
    testbed_close(bed);
}

TEST(a_workers_record_with_any_byte_changed_pays_nothing)
{
    shop_open();
    struct lw_bytes record = a_workers_command().record;
    for (size_t at = 0; at < record.size; at++) {
        uint8_t *changed = lw_arena_copy(&bed->arena, record.data, record.size);
        changed[at] ^= 2;
        append((struct lw_bytes){changed, record.size});
        assert_int_equal(received(), 5);
    }
    testbed_close(bed);
}

TEST(a_sender_that_sets_an_origin_is_refused)
{
    shop_open();
    append(unsealed("order-1"));
    require(bed->last.dead_letter_count == 1);
    assert_string_equal(bed->last.dead_letters[0]->cause->code, "BAD_HEADER");
    assert_int_equal(received(), 0);
    testbed_close(bed);
}

TEST(an_older_workers_command_pays_once_during_an_upgrade_and_not_long_after)
{
    shop_open();
    for (int i = 0; i < 3; i++) {
        append(unsealed("crates:" PLAYER ":7:1"));
        testbed_advance(bed, 2 * DAY_MS);
    }
    assert_int_equal(received(), 5);
    testbed_advance(bed, 2 * DAY_MS);
    append(unsealed("crates:" PLAYER ":8:1"));
    assert_int_equal(bed->last.dead_letter_count, 1);
    assert_int_equal(received(), 5);
    testbed_close(bed);
}

/* Sealed under the secrets 0 and 1 for a worker that is not running, and so not yet decided. */
static struct lw_bytes a_command_on_its_way(void)
{
    bed = testbed_open();
    testbed_add_secret(bed, 1);
    testbed_start(bed, &mailbox_worker);
    shop_join(OTHER_PLAYER, "Bob");
    assert_applied(by_name("Bob", fragments(5), "o1"));
    struct lw_bytes record = bed->last.sent[0].record;
    testbed_start(bed, &fragments_worker);
    return record;
}

TEST(any_secret_that_both_workers_have_proves_a_command)
{
    struct lw_bytes record = a_command_on_its_way();
    testbed_seed(bed, 2);
    testbed_add_secret(bed, 1);
    append(record);
    assert_int_equal(received(), 5);
    testbed_close(bed);
}

TEST(a_command_that_no_secret_proves_is_kept_and_pays_once_when_it_is_replayed)
{
    struct lw_bytes record = a_command_on_its_way();
    testbed_seed(bed, 2);
    append(record);
    require(bed->last.dead_letter_count == 1);
    ReplayDeadLetter *replay = NEW(ReplayDeadLetter);
    replay->worker = "fragments";
    replay->reason = "the secret was replaced";
    LW_APPEND(&bed->arena, replay->parts, replay->n_parts, bed->last.dead_letters[0]->value);
    assert_applied(ASK(bed, replay, .subject = "dead-letter:1", .actor = "staff"));
    assert_applied(ASK(bed, replay, .subject = "dead-letter:2", .actor = "staff"));
    assert_true(
        ASK(bed, fragments(5), .subject = OTHER_PLAYER, .request_id = "o1").header->repeated);
    assert_int_equal(received(), 5);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_of_a_workers_record_does_nothing_at_any_age_or_after_an_erasure),
        cmocka_unit_test(a_workers_record_with_any_byte_changed_pays_nothing),
        cmocka_unit_test(a_sender_that_sets_an_origin_is_refused),
        cmocka_unit_test(an_older_workers_command_pays_once_during_an_upgrade_and_not_long_after),
        cmocka_unit_test(any_secret_that_both_workers_have_proves_a_command),
        cmocka_unit_test(a_command_that_no_secret_proves_is_kept_and_pays_once_when_it_is_replayed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
