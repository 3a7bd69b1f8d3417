/*
 * The table of verbs, which feeds the parser, the help, completion and the man page.
 * A file verbs/NAME.c holds one topic's rows, and the build finds it by its name:
 *
 *     static bool give(struct cli_call *call)
 *     {
 *         GiveKeys *give = LW_NEW(call->arena, GiveKeys);
 *         give->crate = LW_BORROW(cli_text(call, "CRATE"));
 *         struct lw_request request = {.body = give};
 *         if (!cli_integer(call, "N", 1, KEYS_MAX, &give->amount) ||
 *             !cli_ask_about_player(call, &request))
 *             return false;
 *         cli_put_message(call, request.result);
 *         cli_print(call, "Gave %" PRId64 " keys.\n", give->amount);
 *         return true;
 *     }
 *
 *     CLI_TOPIC(crate, "Crates", {
 *         .words = "crate give", .arguments = "CRATE N PLAYER", .summary = "Give keys to a player",
 *         .examples = {"crate give vote 3 Notch"}, .reach = CLI_CHANGES, .run = give,
 *     });
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/assert.h"

enum {
    CLI_FLAGS_MAX = 24,
    CLI_EXAMPLES_MAX = 4,
    CLI_SETTINGS_MAX = 2,
};

struct cli_call;

/* What a verb accesses or changes. This decides which shared flags (cli/flags.c) it takes. */
enum cli_reach {
    CLI_OFFLINE,      /* Reads only its arguments. */
    CLI_READS_CONFIG, /* Reads the config folder: --config. */
    CLI_LIVE,         /* Talks to Kafka or Redis: the settings that name a cluster. */
    CLI_ASKS,         /* Asks a worker and changes nothing: --timeout. See ask.h. */
    CLI_CHANGES,      /* Changes something: --request-id, --actor, --reason and --dry-run. */
    CLI_DELIVERS,     /* The change can owe a player goods: --realm. */
};

struct cli_flag {
    const char *name;  /* "--weight" */
    const char *value; /* Its value's name in the help: "W". NULL for a switch. */
    const char *help;  /* A phrase with no full stop. */
    bool required;
    bool repeats;
    const char *needs;    /* Optional. The flag without which this one has no effect. */
    const char *excludes; /* Optional. The flag beside which this one has no effect. */
    enum cli_reach reach; /* Of a shared flag: the least reach of a verb that takes it. */
};

/* In place of the shared --reason, which is optional. */
#define CLI_REQUIRED_REASON_FLAG                                       \
    {                                                                  \
        "--reason", "TEXT", "why, for the audit log", .required = true \
    }
#define CLI_REALM_FLAG                                                             \
    {                                                                              \
        "--realm", "REALM", .help = "whose balances, if realms keep them separate" \
    }
/* For a verb whose cli_reach does not give it the shared flag. */
#define CLI_DRY_RUN_FLAG                                                            \
    {                                                                               \
        "--dry-run", NULL, "check it and say what would happen, but change nothing" \
    }

struct cli_verb {
    const char *words;     /* "crate give" */
    const char *arguments; /* "CRATE [PLAYER]", "FILE...", "WORKER results|audit", or NULL. */
    const char *summary;   /* An imperative phrase with no full stop. */
    const char *help;      /* Optional. Paragraphs, parted by "\n\n", that the help wraps. */
    struct cli_flag flags[CLI_FLAGS_MAX];
    const char *examples[CLI_EXAMPLES_MAX]; /* Each without "lootworks ". A test parses them. */
    enum cli_reach reach;
    /* Optional. The ledger that its CLI_REALM_FLAG is about, as realms.yml names it: "skills". */
    const char *ledger;
    /* Optional. The flag prefixes of any further settings that the verb reads: "--topics-". */
    const char *settings[CLI_SETTINGS_MAX];
    bool streams; /* It writes its own output to call->out, whatever --json says. */
    /* False ends with the status that a cli_ function set, or else with 1. */
    bool (*run)(struct cli_call *call);
};

struct cli_topic {
    const char *title; /* Files that give the same title share a section of the help. */
    const struct cli_verb *verbs;
    size_t verb_count;
};

/* CLI_TOPIC(the file's stem, its title, row, row, ...) */
#define CLI_TOPIC(stem, title, ...)                              \
    static const struct cli_verb stem##_verbs[] = {__VA_ARGS__}; \
    const struct cli_topic cli_##stem##_topic = {title, stem##_verbs, LW_COUNT(stem##_verbs)}

/* Every topic, then NULL. The build writes this list. */
extern const struct cli_topic *const cli_topics[];
