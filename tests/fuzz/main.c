/* libFuzzer's entry. LW_FUZZ_TARGET names the target; without it, this lists them. */
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "tests/fuzz/fuzz.h"

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes the name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *chosen(void)
{
    const char *name = getenv("LW_FUZZ_TARGET");
    for (const struct fuzz_target *target = fuzz_targets; target->name != NULL; target++) {
        if (name == NULL)
            puts(target->name);
        else if (lw_text_equal(target->name, name))
            return target;
    }
    if (name != NULL)
        (void)fprintf(stderr, "There is no fuzz target '%s'.\n", name);
    (void)fflush(stdout);
    _Exit(name == NULL ? 0 : 2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct fuzz_target *target;
    if (target == NULL)
        target = chosen();
    target->run(target->worker, (struct lw_bytes){data, size});
    return 0;
}
/* NOLINTEND(readability-identifier-naming) */
