/* Formats an error's sentence. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool lw_error_set(struct lw_error *error, const char *format, ...)
{
    struct lw_error next;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next.text, sizeof next.text, format, arguments);
    va_end(arguments);
    *error = next;
    return false;
}
