/* Each line of an order pays once, by any route and at any age. */
#include "game/goods.h"
#include "game/stake.h"
#include "tests/unit/orders/shop.h"
#include "workers/crates/crates.h"

enum route {
    BY_UUID,
    BY_NAME,
    WITH_A_COMPANION,
    WITH_ANOTHER_COMPANION,
    ROUTE_COUNT
};

enum interval {
    AT_ONCE,
    A_JOIN,
    A_RENAME,
    A_YEAR,
    INTERVAL_COUNT
};

static struct answer order_keys(enum route route, const char *name, int64_t amount)
{
    if (route == BY_UUID)
        return ASK(bed, keys("VOTE", amount), .request_id = "o1", .realm = "skyblock");
    if (route == BY_NAME)
        return by_name(name, keys("vote", amount), "o1");
    GiveKeysToMany *many = NEW(GiveKeysToMany);
    many->keys = keys("vote", amount);
    many->keys->reason = "a gift";
    LW_APPEND(&bed->arena, many->players, many->n_players, PLAYER);
    LW_APPEND(&bed->arena, many->players, many->n_players,
              route == WITH_A_COMPANION ? OTHER_PLAYER : "00000000-0000-4000-8000-000000000003");
    return ASK(bed, many, .subject = "shop", .request_id = "o1");
}

static void order_twice(enum route first, enum interval interval, enum route second, bool known)
{
    shop_open();
    if (known)
        shop_join(PLAYER, "Newcomer");
    assert_applied(order_keys(first, "Newcomer", 3));
    if (interval == A_YEAR)
        testbed_advance(bed, 365 * DAY_MS);
    if (interval == A_JOIN || interval == A_RENAME)
        shop_join(PLAYER, "Newcomer");
    const char *name = interval == A_RENAME ? "Veteran" : "Newcomer";
    if (interval == A_RENAME)
        shop_join(PLAYER, name);
    assert_applied(order_keys(second, name, 3));
    shop_join(PLAYER, name);
    assert_int_equal(vote_keys(PLAYER), 3);
    assert_int_equal(vote_keys(OTHER_PLAYER),
                     first == WITH_A_COMPANION || second == WITH_A_COMPANION ? 3 : 0);
    assert_int_equal(cases(PLAYER), 0);
    testbed_close(bed);
}

TEST(any_two_routes_pay_once_whatever_comes_between)
{
    for (enum route first = 0; first < ROUTE_COUNT; first++)
        for (enum route second = 0; second < ROUTE_COUNT; second++)
            for (enum interval interval = 0; interval < INTERVAL_COUNT; interval++)
                for (int known = 0; known < 2; known++)
                    order_twice(first, interval, second, known);
}

TEST(the_same_line_in_another_amount_is_refused_or_becomes_a_case)
{
    for (enum route first = 0; first < ROUTE_COUNT; first++) {
        for (enum route second = 0; second < ROUTE_COUNT; second++) {
            shop_open();
            shop_join(PLAYER, "Alice");
            assert_applied(order_keys(first, "Alice", 3));
            bool told = second == BY_UUID || second == first;
            assert_refused(order_keys(second, "Alice", 5), told ? "ID_REUSED" : "");
            assert_int_equal(cases(PLAYER), !told);
            assert_int_equal(vote_keys(PLAYER), 3);
            testbed_close(bed);
        }
    }
}

TEST(a_retry_by_name_does_not_pay_the_names_next_owner)
{
    shop_open();
    assert_applied(order_keys(BY_NAME, "Alice", 3));
    shop_join(PLAYER, "Alice");
    shop_join(PLAYER, "Alicia");
    shop_join(OTHER_PLAYER, "Alice");
    testbed_advance(bed, 365 * DAY_MS);
    assert_true(order_keys(BY_NAME, "alice", 3).header->repeated);
    assert_int_equal(vote_keys(OTHER_PLAYER), 0);
    testbed_close(bed);
}

static Deposit *deposit_of(const char *material, uint32_t amount)
{
    Deposit *deposit = NEW(Deposit);
    LW_APPEND(&bed->arena, deposit->goods, deposit->n_goods,
              lw_good_item(&bed->arena, lw_item_new(&bed->arena, material, amount)));
    return deposit;
}

static GiveCustomItem *custom_item(const char *id)
{
    GiveCustomItem *give = NEW(GiveCustomItem);
    give->custom_item_id = LW_BORROW(id);
    give->amount = 1;
    return give;
}

TEST(every_line_of_an_order_pays_once)
{
    for (int name_first = 0; name_first < 2; name_first++) {
        shop_open();
        const void *lines[] = {keys("vote", 3),
                               keys("relic", 1),
                               coins(500),
                               fragments(7),
                               custom_item("unbind_scroll"),
                               custom_item("Unbind_Scroll.yml"),
                               custom_item("elite_lucky_ticket"),
                               deposit_of("DIAMOND", 2),
                               deposit_of("EMERALD", 2)};
        for (int round = 0; round < 4; round++) {
            for (size_t i = 0; i < LW_COUNT(lines); i++)
                assert_applied(round % 2 != name_first ? by_name("Alice", lines[i], "o1")
                                                       : ASK(bed, lines[i], .request_id = "o1"));
            shop_join(PLAYER, "Alice");
            assert_int_equal(vote_keys(PLAYER), 3);
            assert_int_equal(testbed_balance(bed, PLAYER, "keys", "relic"), 1);
            assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 500);
            assert_int_equal(testbed_balance(bed, PLAYER, "fragments", ""), 7);
            assert_int_equal(deliveries(PLAYER), 4);
        }
        testbed_close(bed);
    }
}

TEST(each_good_of_a_deposit_is_a_line)
{
    shop_open();
    Deposit *both = deposit_of("DIAMOND", 2);
    LW_APPEND(&bed->arena, both->goods, both->n_goods, deposit_of("EMERALD", 1)->goods[0]);
    assert_applied(ASK(bed, both, .request_id = "o1"));
    assert_true(ASK(bed, deposit_of("EMERALD", 1), .request_id = "o1").header->repeated);
    assert_refused(ASK(bed, deposit_of("DIAMOND", 3), .request_id = "o1"), "ID_REUSED");
    both->goods[0]->item->serial = "written anew";
    assert_refused(ASK(bed, both, .request_id = "o1"), "ID_REUSED");
    both->goods[0] = deposit_of("APPLE", 1)->goods[0];
    assert_contains(ASK(bed, both, .request_id = "o1").header->refusal->message, "the rest");
    assert_int_equal(deliveries(PLAYER), 1);
    testbed_close(bed);
}

TEST(a_refused_line_expires_and_the_paid_ones_stay)
{
    shop_open();
    assert_refused(ASK(bed, keys("voet", 3), .request_id = "o1"), "UNKNOWN_CRATE");
    assert_applied(ASK(bed, keys("vote", 3), .request_id = "o1"));
    assert_applied(ASK(bed, keys("relic", 1), .request_id = "o1"));
    assert_true(ASK(bed, keys("voet", 3), .request_id = "o1").header->repeated);
    testbed_advance(bed, 30 * DAY_MS);
    assert_int_equal(REPLY(ASK(bed, keys("vote", 3), .request_id = "o1"), CrateStats)->keys, 3);
    assert_int_equal(REPLY(ASK(bed, keys("relic", 1), .request_id = "o1"), CrateStats)->keys, 1);
    assert_false(ASK(bed, keys("voet", 3), .request_id = "o1").header->repeated);
    testbed_close(bed);
}

TEST(a_grant_that_waited_and_became_a_case_keeps_its_order)
{
    shop_open();
    assert_applied(by_name("Alice", keys("new", 3), "o1"));
    shop_join(PLAYER, "Alice");
    ResolveCase *pay = NEW(ResolveCase);
    pay->case_id = REPLY(ASK(bed, NEW(ListCases)), CasePage)->cases[0]->case_id;
    pay->resolution = CASE_RESOLUTION_PAY;
    pay->reason = "the crate is there now";
    testbed_file(bed, "crates/new.yml", "rewardSlots: 10\nrewards: [{id: a, item: BREAD}]\n");
    testbed_start(bed, &crates_worker);
    assert_applied(ASK(bed, pay, .actor = "staff"));
    assert_true(ASK(bed, keys("new", 3), .request_id = "o1").header->repeated);
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "new"), 3);
    testbed_close(bed);
}

TEST(after_an_erasure_no_old_order_or_import_pays_by_any_route)
{
    shop_open();
    shop_join(PLAYER, "Alice");
    assert_applied(order_keys(BY_NAME, "Alice", 3));
    assert_applied(ASK(bed, import_of(balance("keys", "vote", 9))));
    for (int erasures = 0; erasures < 2; erasures++) {
        shop_erase(PLAYER);
        shop_erase("name:alice");
        assert_int_equal(testbed_row_count(bed, &crates_worker, PLAYER, "$receipt/"), 0);
        shop_join(PLAYER, "Alicia");
        for (enum route route = 0; route < ROUTE_COUNT; route++)
            order_keys(route, "Alicia", 3);
        assert_refused(order_keys(BY_NAME, "Alice", 3), "ERASED");
        assert_applied(ASK(bed, import_of(balance("keys", "vote", 9))));
        assert_int_equal(vote_keys(PLAYER) + (int64_t)cases(PLAYER), 0);
    }
    assert_applied(ASK(bed, keys("vote", 1), .request_id = "o2"));
    assert_int_equal(vote_keys(PLAYER), 1);
    testbed_close(bed);
}

static struct lw_lines no_lines(struct lw_arena *arena, const ProtobufCMessage *body)
{
    (void)arena;
    (void)body;
    return (struct lw_lines){0};
}

/* Rows of format 1 may have such receipts. */
TEST(a_receipt_that_names_no_lines_stops_every_line_of_its_command)
{
    shop_open();
    struct lw_custody custody = lw_mailbox_custody;
    struct lw_worker without_lines = crates_worker;
    custody.lines = no_lines;
    without_lines.custody = &custody;
    testbed_start(bed, &without_lines);
    assert_applied(order_keys(BY_UUID, "", 3));
    testbed_start(bed, &crates_worker);
    testbed_advance(bed, 365 * DAY_MS);
    shop_join(PLAYER, "Alice");
    assert_true(order_keys(BY_UUID, "", 3).header->repeated);
    assert_refused(ASK(bed, keys("vote", 3), .request_id = "o1"), "ID_REUSED");
    order_keys(BY_NAME, "Alice", 3);
    assert_int_equal(vote_keys(PLAYER), 3);
    testbed_close(bed);
}

static ImportBalances *file_of(int64_t amount, uint64_t path_hash)
{
    ImportBalances *import = import_of(balance("keys", "vote", amount));
    import->file = NEW(ImportedFile);
    import->file->path_hash = path_hash;
    import->file->rows_hash = (uint64_t)amount;
    return import;
}

TEST(a_second_file_with_no_source_is_no_correction_unless_it_says_so)
{
    shop_open();
    assert_applied(ASK(bed, file_of(5, 1)));
    assert_refused(ASK(bed, file_of(2, 2)), "OTHER_FILE");
    assert_applied(ASK(bed, file_of(4, 1)));
    assert_applied(ASK(bed, file_of(4, 3)));
    assert_int_equal(vote_keys(PLAYER), 4);
    ImportBalances *second = file_of(2, 2);
    second->corrects = true;
    assert_applied(ASK(bed, second));
    assert_int_equal(vote_keys(PLAYER), 2);
    testbed_close(bed);
}

TEST(an_import_under_an_order_id_is_applied_once_even_after_a_correction)
{
    shop_open();
    assert_applied(ASK(bed, file_of(5, 1), .order_id = "move-1"));
    assert_refused(ASK(bed, file_of(3, 1), .order_id = "move-1"), "ID_REUSED");
    assert_applied(ASK(bed, file_of(3, 1), .order_id = "move-2"));
    assert_true(ASK(bed, file_of(5, 1), .order_id = "move-1").header->repeated);
    assert_int_equal(vote_keys(PLAYER), 3);
    testbed_close(bed);
}

TEST(what_was_imported_by_name_adds_to_what_was_imported_by_uuid)
{
    shop_open();
    assert_applied(ASK(bed, file_of(5, 1)));
    assert_applied(by_name("Alice", file_of(2, 1), "import::alice"));
    shop_join(PLAYER, "Alice");
    assert_applied(ASK(bed, file_of(5, 1)));
    assert_true(by_name("Alice", file_of(2, 1), "import::alice").header->repeated);
    assert_int_equal(vote_keys(PLAYER), 7);
    testbed_close(bed);
}

static const char *reason_of(const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "reason"))
            return event->facts[i]->value;
    return "";
}

TEST(a_dry_run_leaves_the_id_unused_and_a_reason_reaches_the_audit_event)
{
    shop_open();
    struct ask ask = {custom_item("unbind_scroll"), .request_id = "o1", .reason = "ticket 7",
                      .dry_run = true};
    assert_true(testbed_ask(bed, ask).header->dry_run);
    assert_int_equal(bed->last.event_count + bed->last.sent_count, 0);
    assert_refused(ASK(bed, keys("voet", 1), .dry_run = true), "UNKNOWN_CRATE");
    assert_int_equal(testbed_row_count(bed, &crates_worker, PLAYER, ""), 0);
    ask.dry_run = false;
    assert_false(testbed_ask(bed, ask).header->repeated);
    assert_string_equal(reason_of(bed->last.events[0]), "ticket 7");
    assert_int_equal(deliveries(PLAYER), 1);
    testbed_close(bed);
}

TEST(a_dry_run_does_not_show_the_next_roll)
{
    shop_open();
    assert_applied(ASK(bed, keys("vote", 1)));
    ReserveOpening *open = NEW(ReserveOpening);
    open->crate = "vote";
    open->reveal_now = true;
    struct answer answer = ASK(bed, open, .dry_run = true);
    assert_applied(answer);
    assert_null(lw_message_body(answer.envelope));
    assert_int_equal(vote_keys(PLAYER), 1);
    testbed_close(bed);
}

TEST(an_order_that_was_cancelled_while_it_waited_does_not_pay_by_uuid)
{
    shop_open();
    assert_applied(by_name("Alice", keys("vote", 3), "o1"));
    assert_applied(by_name("Alice", fragments(5), "o1"));
    assert_applied(by_name("Alice", keys("vote", 1), "o1/1"));
    CancelWaitingGrant *cancel = NEW(CancelWaitingGrant);
    cancel->grant_id = "o1";
    cancel->reason = "chargeback";
    assert_applied(ASK(bed, cancel, .subject = "name:alice"));
    shop_join(PLAYER, "Alice");
    testbed_advance(bed, 400 * DAY_MS);
    assert_refused(ASK(bed, keys("vote", 3), .request_id = "o1"), "CLOSED");
    assert_refused(ASK(bed, fragments(5), .request_id = "o1"), "CLOSED");
    assert_int_equal(vote_keys(PLAYER), 1);
    assert_int_equal(cases(PLAYER), 0);
    testbed_close(bed);
}

static void close_keys(const char *order, int64_t paid_at_ms)
{
    CloseOrder *close = NEW(CloseOrder);
    close->order_id = LW_BORROW(order);
    close->command = "give_keys";
    close->paid_at_ms = paid_at_ms;
    assert_applied(ASK(bed, close, .worker = &crates_worker));
}

TEST(a_closed_order_stays_closed_through_an_expiry_and_an_erasure)
{
    shop_open();
    assert_refused(ASK(bed, keys("voet", 1), .request_id = "o1"), "UNKNOWN_CRATE");
    close_keys("o1", 0);
    testbed_advance(bed, 30 * DAY_MS);
    assert_refused(ASK(bed, keys("vote", 1), .request_id = "o1"), "CLOSED");
    shop_erase(PLAYER);
    close_keys("o1", 0);
    close_keys("o2", 1);
    assert_refused(ASK(bed, keys("vote", 1), .request_id = "o1"), "ERASED");
    assert_refused(ASK(bed, keys("vote", 1), .request_id = "o2"), "ERASED");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_two_routes_pay_once_whatever_comes_between),
        cmocka_unit_test(the_same_line_in_another_amount_is_refused_or_becomes_a_case),
        cmocka_unit_test(a_retry_by_name_does_not_pay_the_names_next_owner),
        cmocka_unit_test(every_line_of_an_order_pays_once),
        cmocka_unit_test(each_good_of_a_deposit_is_a_line),
        cmocka_unit_test(a_refused_line_expires_and_the_paid_ones_stay),
        cmocka_unit_test(a_grant_that_waited_and_became_a_case_keeps_its_order),
        cmocka_unit_test(after_an_erasure_no_old_order_or_import_pays_by_any_route),
        cmocka_unit_test(a_receipt_that_names_no_lines_stops_every_line_of_its_command),
        cmocka_unit_test(a_second_file_with_no_source_is_no_correction_unless_it_says_so),
        cmocka_unit_test(an_import_under_an_order_id_is_applied_once_even_after_a_correction),
        cmocka_unit_test(what_was_imported_by_name_adds_to_what_was_imported_by_uuid),
        cmocka_unit_test(a_dry_run_leaves_the_id_unused_and_a_reason_reaches_the_audit_event),
        cmocka_unit_test(a_dry_run_does_not_show_the_next_roll),
        cmocka_unit_test(an_order_that_was_cancelled_while_it_waited_does_not_pay_by_uuid),
        cmocka_unit_test(a_closed_order_stays_closed_through_an_expiry_and_an_erasure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
