/* Functions on single characters of any script. text.h has those on whole strings. */
#pragma once

#include "base/text.h"

/* Returns the character at *text and advances past it. Returns U+FFFD for invalid UTF-8. */
int32_t lw_letters_next(const char **text);

/* Folds letter case. Characters that Java's equalsIgnoreCase treats as equal give one result. */
int32_t lw_letters_fold(int32_t character);

/* Whether it is a visible letter, number or combining mark, such as an accent. */
bool lw_letters_is_alphanumeric(int32_t character);
