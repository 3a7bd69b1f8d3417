/* Reports a broken invariant and aborts. */
#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

void lw_assert_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "lootworks: broken invariant at %s:%d: %s\n", file, line, condition);
    abort();
}
