/* A server program's flags, help and usage errors. */
#include "process/flags.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/text.h"
#include "settings/table.h"

/* Leaves out what follows a '=', which may be a secret that was given by mistake. */
static const char *describe_unknown(struct lw_arena *arena, const char *argument)
{
    if (*argument != '-')
        return "This program takes only flags.";
    struct lw_suggestion near = {.unknown = lw_arena_copy(arena, argument, strcspn(argument, "="))};
    for (size_t i = 0; i < lw_setting_count; i++)
        lw_suggest_offer(&near, lw_setting_flag(arena, lw_setting_table[i].name));
    return lw_text_format(arena, "There is no flag '%s'%s", near.unknown,
                          lw_suggest_ending(arena, &near));
}

bool lw_flags_parse(struct lw_arena *arena, const char *name, const char *help, int argc,
                    char **argv, struct lw_settings_input *input, int *status)
{
    *status = EXIT_SUCCESS;
    for (int at = 1; at < argc;) {
        if (lw_text_equal(argv[at], "--help") || lw_text_equal(argv[at], "-h")) {
            (void)printf("Usage: lootworks-%s [--help] [--version] [SETTING]...\n\n%s\n", name,
                         help);
            lw_settings_print_help(stdout);
            return false;
        }
        if (lw_text_equal(argv[at], "--version")) {
            (void)printf("lootworks-%s %s\n", name, LW_VERSION);
            return false;
        }
        int taken = lw_settings_take_flag(arena, input, argc - at, argv + at);
        if (taken <= 0) {
            (void)fprintf(stderr, "%s\nSee lootworks-%s --help.\n",
                          taken < 0 ? lw_text_format(arena, "%s needs a value.", argv[at])
                                    : describe_unknown(arena, argv[at]),
                          name);
            *status = LW_EXIT_USAGE;
            return false;
        }
        at += taken;
    }
    return true;
}
