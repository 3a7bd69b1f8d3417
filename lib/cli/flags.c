/* Which flags a verb takes. One that would have no effect is refused, and never ignored. */
#include "cli/flags.h"

#include "base/text.h"
#include "settings/table.h"

const struct cli_flag cli_common_flags[] = {
    {.name = "--json", .help = "print one JSON object, alone, on standard output"},
    {.name = "--help", .help = "show the help"},
    {.name = "--version", .help = "show the version"},
    {0},
};

const struct cli_flag cli_config_flag = {
    .name = "--config", .value = "DIR", .help = "the config folder, in place of the defaults"};

const struct cli_flag cli_shared_flags[] = {
    {.name = "--request-id",
     .value = "ID",
     .help = "names the request, so that a repeat changes nothing (default: a random one)",
     .reach = CLI_CHANGES},
    {.name = "--actor",
     .value = "NAME",
     .help = "who asks, for the audit log (default: your login)",
     .reach = CLI_CHANGES},
    {.name = "--reason", .value = "TEXT", .help = "why, for the audit log", .reach = CLI_CHANGES},
    {.name = "--dry-run",
     .help = "check it and say what would happen, but change nothing",
     .reach = CLI_CHANGES},
    {.name = "--realm",
     .value = "REALM",
     .help = "where anything that is owed gets delivered",
     .reach = CLI_DELIVERS},
    {.name = "--timeout",
     .value = "SECONDS",
     .help = "how long to wait for an answer (default: 30)",
     .reach = CLI_ASKS},
    {0},
};

/* How the flags begin that say which cluster is meant and how to reach it. */
static const char *const cluster_settings[] = {
    "--prefix",
    "--audit-index",
    "--brokers",
    "--redis-",
    "--dice-",
    "--log-",
    "--connect-timeout-",
    "-X",
    "--transaction-timeout-",
};

/* Those that a verb needs to read the pushed config. */
static const char *const pushed_config_settings[] = {
    "--config-source", "--prefix", "--brokers", "--connect-timeout-", "-X",
};

static const struct cli_flag *find_flag(struct cli_flags flags, const char *name)
{
    for (size_t i = 0; i < flags.count; i++)
        if (lw_text_equal(flags.items[i]->name, name))
            return flags.items[i];
    return NULL;
}

struct cli_flags cli_verb_flags(struct lw_arena *arena, const struct cli_verb *verb)
{
    struct cli_flags flags = {0};
    if (verb == NULL)
        return flags;
    for (size_t i = 0; i < CLI_FLAGS_MAX && verb->flags[i].name != NULL; i++)
        LW_APPEND(arena, flags.items, flags.count, &verb->flags[i]);
    for (const struct cli_flag *flag = cli_shared_flags; flag->name != NULL; flag++)
        if (verb->reach >= flag->reach && find_flag(flags, flag->name) == NULL)
            LW_APPEND(arena, flags.items, flags.count, flag);
    return flags;
}

const struct cli_flag *cli_verb_flag(struct lw_arena *arena, const struct cli_verb *verb,
                                     const char *name)
{
    return find_flag(cli_verb_flags(arena, verb), name);
}

static bool starts_with_any(const char *flag, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts[i] != NULL && lw_text_starts_with(flag, starts[i]))
            return true;
    return false;
}

bool cli_verb_takes_setting(const struct cli_verb *verb, const char *flag)
{
    if (verb == NULL)
        return false;
    if (lw_text_equal(flag, cli_config_flag.name))
        return verb->reach >= CLI_READS_CONFIG;
    if (verb->reach == CLI_READS_CONFIG &&
        starts_with_any(flag, pushed_config_settings, LW_COUNT(pushed_config_settings)))
        return true;
    return starts_with_any(flag, verb->settings, CLI_SETTINGS_MAX) ||
           (verb->reach >= CLI_LIVE &&
            starts_with_any(flag, cluster_settings, LW_COUNT(cluster_settings)));
}

struct cli_names cli_verb_flag_names(struct lw_arena *arena, const struct cli_verb *verb)
{
    struct cli_names names = {0};
    struct cli_flags flags = cli_verb_flags(arena, verb);
    for (size_t i = 0; i < flags.count; i++)
        LW_APPEND(arena, names.items, names.count, flags.items[i]->name);
    for (const struct cli_flag *flag = cli_common_flags; flag->name != NULL; flag++)
        LW_APPEND(arena, names.items, names.count, flag->name);
    for (size_t i = 0; i < lw_setting_count; i++) {
        const char *flag = lw_setting_flag(arena, lw_setting_table[i].name);
        if (cli_verb_takes_setting(verb, flag))
            LW_APPEND(arena, names.items, names.count, flag);
    }
    return names;
}
