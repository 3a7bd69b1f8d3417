/* Splits an address into its host and its port. */
#include "settings/address.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

bool lw_address_parse(const char *text, struct lw_address *address)
{
    const char *colon = strrchr(text, ':');
    if (colon == NULL || !isdigit((unsigned char)colon[1]))
        return false;
    char *end;
    long port = strtol(colon + 1, &end, 10);
    if (*end != '\0' || port > UINT16_MAX)
        return false;

    bool bracketed = text[0] == '[' && colon[-1] == ']';
    const char *host = bracketed ? text + 1 : text;
    size_t size = (size_t)(colon - text) - (bracketed ? 2 : 0);
    if (size == 0 || size > LW_HOST_MAX_BYTES)
        return false;
    for (size_t i = 0; i < size; i++) {
        if (!isalnum((unsigned char)host[i]) && !strchr(bracketed ? ":.%" : "._-", host[i]))
            return false;
    }
    *address = (struct lw_address){.port = (int)port};
    memcpy(address->host, host, size);
    return true;
}

const char *lw_address_format(struct lw_arena *arena, const char *host, int port)
{
    return lw_text_format(arena, strchr(host, ':') != NULL ? "[%s]:%d" : "%s:%d", host, port);
}
