/* The verifier's checks of stock, costs and windows, on logs with one thing wrong. */
#include <stdlib.h>

#include "base/message.h"
#include "tests/unit/audit/sample.h"
#include "tools/audit/verify/verifier.h"

#define OPENING "opening=crates:" ANN ":1:1"
#define STOCK_EVENT(command, outcome, facts) \
    "crates|stock:vote|" command "|" outcome "|crate=vote|stock=crown|" OPENING facts
#define CLAIM(cooldown) \
    STOCK_EVENT("claim_stock", "stock_claimed", "|granted=1 0" cooldown " crown")
#define DENIAL STOCK_EVENT("claim_stock", "sold_out", "|denied=1 0 crown")
#define RETURN STOCK_EVENT("return_stock", "stock_returned", "")
#define RESTOCK STOCK_EVENT("restock_reward", "restocked", "|amount=1")
#define ANNS(outcome, facts) "crates|" ANN "|reserve_opening|" outcome "|" OPENING facts
#define PAYMENT(outcome, delta) \
    "enchant|" ANN "|charge_cost|" outcome "|" OPENING "|ledger=coins|amount=5|" delta
#define FUNDS "enchant|" ANN "|give_coins||+9"
#define LOG(...) violations((const char *const[]){__VA_ARGS__, NULL})

/* A line is worker|subject|command|outcome, then facts as name=value and coins as +5 or -5. */
static const char *violations(const char *const *lines)
{
    struct lw_verifier *verifier = lw_verifier_open((struct lw_verify_options){.settled = true});
    uint64_t sequences[3] = {0};
    int64_t coins = 0;
    for (; *lines != NULL; lines++) {
        size_t count;
        char **parts = lw_text_split(&arena, *lines, '|', &count);
        AuditEvent *event = LW_NEW(&arena, AuditEvent);
        event->worker = parts[0];
        event->subject = parts[1];
        event->command = parts[2];
        event->outcome = parts[3];
        event->decided_at_ms = 1803924000000; /* Monday 2027-03-01, 18:00 UTC. */
        event->sequence = ++sequences[parts[0][0] == 'e' ? 0 : parts[1][0] == 's' ? 1 : 2];
        for (size_t i = 4; i < count; i++) {
            if (strchr(parts[i], '=') == NULL) {
                Movement *moved = LW_NEW(&arena, Movement);
                moved->ledger = LW_BORROW("coins");
                moved->delta = strtoll(parts[i], NULL, 10);
                moved->balance = coins += moved->delta;
                LW_APPEND(&arena, event->movements, event->n_movements, moved);
                continue;
            }
            Fact *fact = LW_NEW(&arena, Fact);
            fact->value = parts[i];
            fact->name = strsep(&fact->value, "=");
            LW_APPEND(&arena, event->facts, event->n_facts, fact);
        }
        lw_verifier_feed(verifier, event);
    }
    const struct lw_verification *result = lw_verifier_finish(verifier);
    const char *text = "";
    for (size_t i = 0; i < result->violation_count; i++)
        text = lw_text_format(&arena, "%s%s: %s\n", text, result->violations[i].kind,
                              result->violations[i].message);
    lw_verifier_close(verifier);
    return text;
}

TEST(no_more_is_won_than_the_limit_and_the_restocks_allow)
{
    const char *paid = ANNS("revealed", "|stock=crown");
    assert_string_equal(LOG(paid, CLAIM(""), DENIAL), "");
    assert_string_equal(LOG(CLAIM(""), RETURN, CLAIM(""), RESTOCK, CLAIM(""), paid, paid), "");
    assert_contains(LOG(CLAIM(""), CLAIM(""), paid, paid), "is won 2 times, and its limit is 1");
    assert_contains(LOG(DENIAL), "called sold out while some are left");
    assert_contains(LOG(RESTOCK, CLAIM("9"), CLAIM("9"), paid, paid), "during its cooldown");
}

TEST(each_claim_is_paid_or_returned_once_its_opening_is_over)
{
    assert_string_equal(LOG(ANNS("waiting", ""), CLAIM("")), "");
    assert_contains(LOG(ANNS("waiting", ""), CLAIM(""), ANNS("refunded", "")),
                    "took more than it spent or gave back: stock of crown");
    assert_contains(LOG(ANNS("revealed", "|stock=crown")), "more than it took: stock of crown");
}

TEST(a_cost_is_spent_or_refunded_exactly_once)
{
    const char *asked = ANNS("waiting", "|price=coins 5"),
               *spent = ANNS("revealed", "|cost=coins 5");
    const char *taken = PAYMENT("cost_taken", "-5"), *refunded = PAYMENT("cost_refunded", "+5");
    assert_string_equal(LOG(asked, spent, FUNDS, taken), "");
    assert_string_equal(LOG(FUNDS, taken, refunded, asked, ANNS("refunded", "")), "");
    assert_contains(LOG(FUNDS, taken, asked, ANNS("refunded", "")), "gave back: coins");
    assert_contains(LOG(FUNDS, taken, refunded, asked, spent), "more than it took: coins");
    assert_contains(LOG(asked, ANNS("revealed", "")), "did not pay exactly its price in coins");
    assert_contains(LOG(FUNDS, PAYMENT("cost_taken", "-4"), asked, spent), "does not move by");
}

TEST(nothing_is_opened_outside_its_window)
{
    assert_string_equal(
        LOG(ANNS("reserved", "|window=0 1803924000000 1803924000001 UTC - crate a")), "");
    assert_string_equal(
        LOG(ANNS("reserved", "|window=0 0 0 Europe/Berlin 1-2,68400-68401 crate a")), "");
    assert_string_equal(LOG(ANNS("reserved", "|window=0 0 0 UTC 600000-670000 crate a")), "");
    assert_string_equal(LOG(ANNS("revealed", "|window=5 0 6 UTC - reward a")), "");
    assert_contains(LOG(ANNS("reserved", "|window=0 1803924000001 0 UTC - crate a")), "closed");
    assert_contains(LOG(ANNS("reserved", "|window=0 0 1803924000000 UTC - reward a b")),
                    "The reward a b is closed at 2027-03-01 18:00 UTC");
    assert_contains(LOG(ANNS("reserved", "|window=0 0 0 Europe/Berlin 64800-68400 crate a")),
                    "closed");
    assert_contains(LOG(ANNS("reserved", "|window=0")), "malformed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_more_is_won_than_the_limit_and_the_restocks_allow),
        cmocka_unit_test(each_claim_is_paid_or_returned_once_its_opening_is_over),
        cmocka_unit_test(a_cost_is_spent_or_refunded_exactly_once),
        cmocka_unit_test(nothing_is_opened_outside_its_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
