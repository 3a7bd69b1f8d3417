/* Which flags a verb takes. One that would have no effect is refused, and never ignored. */
#pragma once

#include "cli/table.h"

struct cli_flags {
    const struct cli_flag **items;
    size_t count;
};

/* Each list ends with a flag that has no name. */
extern const struct cli_flag cli_common_flags[]; /* Every verb takes these. */
extern const struct cli_flag cli_shared_flags[]; /* A verb takes these if it has their reach. */

/* All that these return lives in the arena. Each takes NULL for the verb. */

/* Its own flags, and those that its reach adds. */
struct cli_flags cli_verb_flags(struct lw_arena *arena, const struct cli_verb *verb);
const struct cli_flag *cli_verb_flag(struct lw_arena *arena, const struct cli_verb *verb,
                                     const char *name);

/* Whether the setting with this flag, or "-X", has an effect on the verb. */
bool cli_verb_takes_setting(const struct cli_verb *verb, const char *flag);

/* The name of every flag that the verb takes, the common ones and the settings too. */
struct cli_names cli_verb_flag_names(struct lw_arena *arena, const struct cli_verb *verb);

/* What the help says of --config, which is a setting. */
extern const struct cli_flag cli_config_flag;
