/* Gathers what the flags, the environment and the files say, before any of it is judged. */
#pragma once

#include "settings/settings.h"

/* In order of precedence: of two values with one name, the first counts. */
struct lw_offers {
    struct lw_setting_value *items;
    size_t count;
};

/* The offers live in the arena. Each names a row of the table or a member of a family. */
bool lw_offers_gather(struct lw_arena *arena, const struct lw_settings_input *input,
                      struct lw_offers *offers, struct lw_error *error);

/* NULL if nothing sets it. */
const struct lw_setting_value *lw_offers_find(const struct lw_offers *offers, const char *name);
