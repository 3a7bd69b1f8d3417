/* Every input that a fuzzer once broke something with, and random ones from a fixed seed. */
#include <glob.h>
#include <sodium.h>
#include <stdio.h>

#include "base/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"

enum {
    RANDOM_INPUTS = 40,
    INPUT_MAX_BYTES = 16384,
};

static uint8_t input[INPUT_MAX_BYTES];

static void replay_findings(const struct fuzz_target *target)
{
    char pattern[128];
    (void)snprintf(pattern, sizeof pattern, "tests/fuzz/findings/%s/*", target->name);
    glob_t found = {0};
    int status = glob(pattern, 0, NULL, &found);
    require(status == 0 || status == GLOB_NOMATCH);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        FILE *file = fopen(found.gl_pathv[i], "rb");
        require(file != NULL);
        size_t size = fread(input, 1, sizeof input, file);
        require(feof(file) && fclose(file) == 0);
        target->run(target->worker, (struct lw_bytes){input, size});
    }
    globfree(&found);
}

static void survives(void **state)
{
    const struct fuzz_target *target = *state;
    replay_findings(target);
    for (size_t i = 1; i <= RANDOM_INPUTS; i++) {
        const uint8_t seed[randombytes_SEEDBYTES] = {(uint8_t)i};
        randombytes_buf_deterministic(input, i * 25, seed);
        target->run(target->worker, (struct lw_bytes){input, i * 25});
    }
}

int main(void)
{
    struct lw_arena arena = {0};
    struct CMUnitTest *tests = NULL;
    size_t count = 0;
    for (const struct fuzz_target *target = fuzz_targets; target->name != NULL; target++)
        LW_APPEND(&arena, tests, count,
                  {.name = target->name, .test_func = survives, .initial_state = (void *)target});
    int failed = _cmocka_run_group_tests("corpus", tests, count, NULL, NULL);
    lw_arena_deinit(&arena);
    return failed;
}
