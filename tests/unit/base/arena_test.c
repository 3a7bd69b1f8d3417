/* An arena keeps blocks over a reset, and must not hoard them. */
#include "base/arena.h"

#include "tests/support/test.h"

TEST(an_allocation_as_large_as_a_block_reuses_the_block_that_was_kept)
{
    enum {
        BLOCK_BYTES = 64 * 1024
    };
    /* AddressSanitizer's red zone takes 16 bytes of the block. */
    for (size_t size = BLOCK_BYTES - 16; size <= BLOCK_BYTES; size += 16) {
        struct lw_arena arena = {0};
        for (int round = 0; round < 3; round++) {
            lw_arena_alloc(&arena, size, 1);
            assert_null(arena.spares);
            lw_arena_reset(&arena);
        }
        lw_arena_deinit(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocation_as_large_as_a_block_reuses_the_block_that_was_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
