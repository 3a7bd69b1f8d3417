/* Single characters of any script. text.h has what is done to whole strings. */
#pragma once

#include "base/text.h"

/* The character at *text, which moves past it. U+FFFD for a byte that is not UTF-8. */
int32_t lw_letters_next(const char **text);

/* The same for two characters that Java's equalsIgnoreCase takes for equal. */
int32_t lw_letters_fold(int32_t character);

/* A letter, a number, or a mark such as an accent. Nothing that is invisible. */
bool lw_letters_is_alphanumeric(int32_t character);
