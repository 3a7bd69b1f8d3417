/* The commands that a crate pays, and the random numbers in them. */
#include "workers/crates/command.h"

#include <stdlib.h>

enum {
    DECIMAL = 10,
    NUMBER_MAX_DIGITS = 18,
};

const char *crate_command_of(const Good *good)
{
    if (good->kind_case == GOOD__KIND_CONSOLE_COMMAND)
        return good->console_command;
    return good->kind_case == GOOD__KIND_PLAYER_COMMAND ? good->player_command : NULL;
}

/* Reads digits and the character that must follow them. */
static bool take_number(const char **at, char after, int64_t *number)
{
    size_t digits = strspn(*at, "0123456789");
    if (digits == 0 || digits > NUMBER_MAX_DIGITS || (*at)[digits] != after)
        return false;
    *number = strtoll(*at, NULL, DECIMAL);
    *at += digits + 1;
    return true;
}

bool crate_read_range(const char *token, struct crate_range *range)
{
    int64_t max = 0;
    range->end = token + strlen(CRATE_RANDOM_TOKEN);
    if (!take_number(&range->end, '-', &range->min) || !take_number(&range->end, '}', &max) ||
        max < range->min || max - range->min >= UINT32_MAX)
        return false;
    range->sides = (uint32_t)(max - range->min + 1);
    return true;
}
