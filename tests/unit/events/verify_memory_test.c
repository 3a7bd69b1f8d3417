/* What `verify` keeps for each subject that has nothing open. */
#include "base/message.h"
#include "tests/support/test.h"
#include "tools/audit/verify/checks.h"

enum {
    PLAYERS = 40000,
    /* With room for the gaps that AddressSanitizer leaves between allocations. */
    SUBJECT_MAX_BYTES = 170,
};

TEST(a_settled_player_costs_little_and_is_still_told_apart_from_all_others)
{
    struct lw_arena arena = {0};
    struct lw_verifier *verifier = lw_verifier_open((struct lw_verify_options){0});
    for (int64_t round = 1; round <= 2; round++) {
        for (int64_t i = 1; i <= PLAYERS; i++) {
            AuditEvent *event = LW_NEW(&arena, AuditEvent);
            event->worker = LW_BORROW("fragments");
            event->subject = lw_text_format(&arena, "00000000-0000-4000-8000-%012" PRId64, i);
            event->sequence = (uint64_t)round;
            Movement *movement = LW_NEW(&arena, Movement);
            movement->ledger = LW_BORROW("fragments");
            movement->delta = i;
            movement->balance = round * i + (round == 2 && i == PLAYERS);
            LW_APPEND(&arena, event->movements, event->n_movements, movement);
            lw_verifier_feed(verifier, event);
            lw_arena_reset(&arena);
        }
    }
    size_t bytes = verifier->arena.used_bytes + verifier->subjects.arena.used_bytes +
                   verifier->subjects.slot_count * sizeof(struct subject *);
    print_message("%zu bytes for each player\n", bytes / PLAYERS);
    assert_true(bytes / PLAYERS <= SUBJECT_MAX_BYTES);
    assert_true(TAILQ_EMPTY(&verifier->subjects.open));
    const struct lw_verification *result = lw_verifier_finish(verifier);
    assert_int_equal(result->subjects, PLAYERS);
    require(result->violation_count == 1);
    assert_string_equal(result->violations[0].subject, "00000000-0000-4000-8000-000000040000");
    lw_verifier_close(verifier);
    lw_arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_settled_player_costs_little_and_is_still_told_apart_from_all_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
