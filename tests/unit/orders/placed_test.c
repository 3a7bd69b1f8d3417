/* An order of several lines is paid whole and once, by any route, unless it was refunded first. */
#include "game/goods.h"
#include "game/order.h"
#include "tests/unit/orders/shop.h"

static Deposit *console(const char *command)
{
    Deposit *deposit = NEW(Deposit);
    LW_APPEND(&bed->arena, deposit->goods, deposit->n_goods,
              lw_good_console_command(&bed->arena, command));
    return deposit;
}

#define ORDER(player, name, ...) order_of((player), (name), (const void *[]){__VA_ARGS__, NULL})

/* With a name, the order is by name. */
static PlaceOrder *order_of(const char *player, const char *name, const void *const *bodies)
{
    PlaceOrder *order = NEW(PlaceOrder);
    order->player = LW_BORROW(player);
    order->name = LW_BORROW(name);
    order->by_name = name[0] != '\0';
    for (; *bodies != NULL; bodies++) {
        GrantByName *grant = NEW(GrantByName);
        lw_message_set_body(grant, *bodies);
        LW_APPEND(&bed->arena, order->grants, order->n_grants, grant);
    }
    return order;
}

static struct answer ask_about(const char *id, const void *body)
{
    return ASK(bed, body, .subject = lw_order_subject(&bed->arena, id), .request_id = id);
}

static struct answer mark(const char *id, OrderMark what, bool by_shop)
{
    MarkOrder *body = NEW(MarkOrder);
    body->order_id = LW_BORROW(id);
    body->mark = what;
    body->reason = "the bank says so";
    body->by_shop = by_shop;
    return ask_about(id, body);
}

TEST(every_line_is_paid_once_whichever_route_repeats_it)
{
    shop_open();
    shop_join(PLAYER, "Steve");
    const char *id = "web 1/ü";
    assert_applied(ask_about(id, ORDER(PLAYER, "Steve", keys("vote", 3), coins(50),
                                       console("lp user {player} parent add vip"))));
    assert_true(ask_about(id, ORDER(PLAYER, "steve", coins(50))).header->repeated);
    assert_applied(ask_about(id, ORDER(PLAYER, "", keys("VOTE", 3), coins(50),
                                       console("lp user {player} parent add vip"))));
    assert_true(ASK(bed, keys("vote", 3), .request_id = id).header->repeated);
    assert_int_equal(vote_keys(PLAYER), 3);
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 50);

    const MailboxPage *page = REPLY(ASK(bed, NEW(ListMailbox)), MailboxPage);
    assert_int_equal(page->n_deliveries, 1);
    assert_string_equal(page->deliveries[0]->goods[0]->console_command,
                        "lp user Steve parent add vip");
    testbed_close(bed);
}

TEST(an_id_may_bring_new_lines_and_players_but_no_other_amount)
{
    shop_open();
    assert_applied(ask_about("o", ORDER(PLAYER, "", keys("vote", 3))));
    assert_refused(ask_about("o", ORDER(PLAYER, "", keys("vote", 4))), "ID_REUSED");
    assert_refused(ask_about("o", ORDER(PLAYER, "", keys("vote", 3), coins(1))), "ID_REUSED");
    assert_applied(ask_about("o", ORDER(PLAYER, "", coins(1))));
    assert_applied(ask_about("o", ORDER(OTHER_PLAYER, "", keys("vote", 4))));
    assert_int_equal(vote_keys(PLAYER), 3);
    assert_int_equal(vote_keys(OTHER_PLAYER), 4);
    assert_int_equal(REPLY(ask_about("o", NEW(GetOrder)), OrderRecord)->n_parts, 3);
    testbed_close(bed);
}

TEST(an_order_with_one_bad_line_pays_nothing)
{
    shop_open();
    assert_refused(ask_about("o", ORDER(PLAYER, "", keys("vote", 3), coins(0))), "BAD_AMOUNT");
    assert_refused(ask_about("o", ORDER(PLAYER, "", keys("vote", 3), keys("Vote", 3))),
                   "BAD_FIELD");
    assert_refused(ask_about("o", ORDER("", "Alex", keys("vote", 3), console("ban {uuid}"))),
                   "BAD_GOODS");
    assert_refused(ASK(bed, ORDER(PLAYER, "", keys("vote", 3)), .subject = "order:1"),
                   "BAD_SUBJECT");
    shop_join(PLAYER, "Alex");
    assert_int_equal(vote_keys(PLAYER), 0);
    assert_refused(ask_about("o", NEW(GetOrder)), "NO_SUCH_ORDER");
    testbed_close(bed);
}

TEST(an_order_to_a_new_name_waits_for_the_first_join)
{
    shop_open();
    assert_applied(ask_about("o", ORDER("", "Alex", keys("vote", 3), console("say {player}"))));
    shop_join(PLAYER, "Alex");
    shop_join(PLAYER, "Renamed");
    shop_join(OTHER_PLAYER, "Alex");
    assert_true(ask_about("o", ORDER(OTHER_PLAYER, "Alex", keys("vote", 3))).header->repeated);
    assert_int_equal(vote_keys(PLAYER), 3);
    assert_int_equal(deliveries(PLAYER), 1);
    assert_int_equal(vote_keys(OTHER_PLAYER), 0);
    testbed_close(bed);
}

TEST(a_refund_that_comes_first_stops_the_payment_for_ever)
{
    shop_open();
    assert_true(REPLY(mark("o", ORDER_MARK_DISPUTED, true), OrderRecord)->disputed);
    assert_false(REPLY(mark("o", ORDER_MARK_REFUNDED, true), OrderRecord)->disputed);
    assert_applied(mark("o", ORDER_MARK_DISPUTE_ENDED, true));
    testbed_advance(bed, 400 * DAY_MS);
    assert_true(REPLY(ask_about("o", ORDER(PLAYER, "", keys("vote", 3))), OrderPlaced)->refunded);
    assert_int_equal(vote_keys(PLAYER), 0);
    testbed_close(bed);
}

TEST(a_shop_cannot_touch_what_staff_gave)
{
    shop_open();
    PlaceOrder *gift = ORDER(PLAYER, "", keys("vote", 3));
    gift->by_staff = true;
    assert_applied(ask_about("o", gift));
    assert_refused(mark("o", ORDER_MARK_REFUNDED, true), "NO_SUCH_ORDER");
    assert_refused(ask_about("o", ORDER(PLAYER, "", coins(1))), "ID_REUSED");
    assert_applied(mark("o", ORDER_MARK_REFUNDED, false));
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_is_paid_once_whichever_route_repeats_it),
        cmocka_unit_test(an_id_may_bring_new_lines_and_players_but_no_other_amount),
        cmocka_unit_test(an_order_with_one_bad_line_pays_nothing),
        cmocka_unit_test(an_order_to_a_new_name_waits_for_the_first_join),
        cmocka_unit_test(a_refund_that_comes_first_stops_the_payment_for_ever),
        cmocka_unit_test(a_shop_cannot_touch_what_staff_gave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
