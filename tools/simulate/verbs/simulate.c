/* `simulate`: a network of game servers and players, played against the cluster. */
#include <sodium.h>

#include "base/checked.h"
#include "decision/realms_file.h"
#include "tools/simulate/live/network.h"

enum {
    DAY_S = 24 * 60 * 60,
    ACTIONS_MAX = 1000000,
};

static bool choose_plays(struct cli_call *call, struct sim_options *options)
{
    if (!cli_has(call, "--workers"))
        return true;
    size_t count;
    char **names = lw_text_split(call->arena, cli_text(call, "--workers"), ',', &count);
    const struct sim_play **plays = LW_ALLOC(call->arena, const struct sim_play *, count + 1);
    struct lw_map chosen = {0};
    for (size_t i = 0; i < count; i++) {
        const struct sim_play *const *play = sim_plays;
        while (*play != NULL && !lw_text_equal(sim_play_name(*play), names[i]))
            play++;
        if (*play == NULL)
            return cli_usage_error(call, "--workers: there is no worker '%s' to play.", names[i]);
        lw_map_put(call->arena, &chosen, names[i], *play);
        plays[chosen.count - 1] = chosen.entries[chosen.count - 1].value;
    }
    options->plays = plays;
    return true;
}

static const void *load_realms(struct lw_loader *loader)
{
    return lw_realms_file_load(loader);
}

/* The servers take the names in realms.yml, since the workers refuse any other. */
static bool name_realms(struct cli_call *call, struct sim_options *options)
{
    const struct lw_realms_file *file = cli_load(call, load_realms);
    if (file == NULL || file->realms.count == 0)
        return true;
    if (!cli_has(call, "--realms"))
        options->realms = LW_MIN(file->realms.count, options->servers);
    options->realm_names = (const char *const *)file->realms.items;
    return options->realms <= file->realms.count ||
           cli_usage_error(call, "--realms is more than the %zu in " LW_REALMS_FILE ".",
                           file->realms.count);
}

static bool read_size(struct cli_call *call, struct sim_options *options)
{
    int64_t servers = 10, players = 1000, realms = 1, actions = 10, crashes = 0;
    if (!cli_integer(call, "--servers", 1, SIM_SERVERS_MAX, &servers) ||
        !cli_integer(call, "--players", 1, SIM_PLAYERS_MAX, &players) ||
        !cli_integer(call, "--realms", 1, servers, &realms) ||
        !cli_integer(call, "--actions", 1, ACTIONS_MAX, &actions) ||
        !cli_integer(call, "--crashes", 0, ACTIONS_MAX, &crashes))
        return false;
    options->servers = (size_t)servers;
    options->players = (size_t)players;
    options->realms = (size_t)realms;
    options->actions = (uint32_t)actions;
    options->crashes = (uint32_t)crashes;
    return name_realms(call, options);
}

static bool simulate(struct cli_call *call)
{
    struct network_run run = {
        .options = {.run = randombytes_random(),
                    .pause_ms = 1000,
                    .is_alone = cli_has(call, "--alone")},
        .journals = cli_text(call, "--journals"),
        .traces = cli_has(call, "--trace"),
    };
    int64_t seed = 1, lease_s = 30, timeout_s = 120;
    if (!read_size(call, &run.options) || !choose_plays(call, &run.options) ||
        !cli_integer(call, "--pause-ms", 0, DAY_S, &run.options.pause_ms) ||
        !cli_integer(call, "--seed", 0, INT64_MAX, &seed) ||
        !cli_integer(call, "--lease", 5, 3600, &lease_s) ||
        !cli_integer(call, "--timeout", 1, DAY_S, &timeout_s))
        return false;
    run.options.seed = (uint64_t)seed;
    run.options.lease_ms = lease_s * 1000;
    run.timeout_ms = timeout_s * 1000;
    return network_play(call, &run);
}

CLI_TOPIC(
    simulate, "Cluster",
    {
        .words = "simulate",
        .summary = "Play a network of servers and players against the cluster",
        .help =
            "Each server runs the real client. Players act, save, hop and quit, and their "
            "saves settle what a crash leaves in doubt. At the end every inventory and balance is "
            "compared with the audit log, and anything lost or duplicated fails the run."
            "\n\nIts players stay in the ledgers and on the leaderboards, so never run "
            "it under a live network's prefix. Ctrl-C ends the play early and still "
            "settles; a second one stops at once.",
        .flags = {{"--servers", "N", "game servers; 10 by default"},
                  {"--players", "N", "players; 1000 by default"},
                  {"--actions", "N", "actions by each player; 10 by default"},
                  {"--pause-ms", "MS", "the mean time between them; 1000 by default"},
                  {"--realms", "N", "groups of servers; by default those in realms.yml, or 1"},
                  {"--crashes", "N", "crash a server back to its last saves so many times"},
                  {"--workers", "LIST", "play only these, parted by commas"},
                  {"--alone", NULL,
                   "nobody else plays here, so also run boosters and gifts for everyone"},
                  {"--seed", "N", "for the players' choices, not for the cluster's dice"},
                  {"--lease", "SECONDS", "for each delivery; 30 by default"},
                  {"--timeout", "SECONDS",
                   "the longest wait for an answer, or to settle; 120 by default"},
                  {"--journals", "DIR", "keep the journals in files there, not in memory"},
                  {"--trace", NULL, "print each join, command and delivery"}},
        .examples = {"simulate", "simulate --workers crates --players 50 --crashes 3 --json"},
        .reach = CLI_LIVE,
        .run = simulate,
    });
