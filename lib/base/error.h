/* Why an operation on the outside world failed, as a sentence for an operator. */
#pragma once

#include <stdbool.h>

#include "base/assert.h"

enum {
    LW_ERROR_MAX_BYTES = 768,
};

struct lw_error {
    char text[LW_ERROR_MAX_BYTES];
};

/*
 * Always returns false, so a caller can `return lw_error_set(...)`. The arguments may point into
 * the error itself.
 */
bool lw_error_set(struct lw_error *error, const char *format, ...) LW_PRINTF(2, 3);
