/* `verify`: the audit log through the verifier, and what it found. */
#include <inttypes.h>
#include <sodium.h>

#include "base/words.h"
#include "cli/audit.h"
#include "cli/show/grid.h"
#include "settings/secrets.h"
#include "tools/audit/public.h"

enum {
    PRINTED_MAX = 50
};

static void show_totals(struct cli_call *call, const struct lw_verification *result)
{
    const struct {
        const char *key;
        const char *name;
        uint64_t count;
    } totals[] = {
        {"events", "Events", result->events},
        {"subjects", "Sequences followed", result->subjects},
        {"movements", "Ledger movements", result->movements},
        {"rolls", "Rolls", result->rolls},
        {"rolls_recomputed", "Rolls recomputed", result->rolls_recomputed},
        {"draws_at_published_odds", "Draws compared with --odds", result->draws_at_published_odds},
        {"outcomes_compared", "Outcomes compared with their odds", result->odds->tallies.count},
        {"boosted", "Boosted earnings", result->boosted},
        {"daily_claims", "Daily claims", result->daily_claims},
        {"gifts", "Gifts to everyone online", result->gifts},
        {"stakes", "Stakes", result->stakes},
        {"commands_applied", "Commands between workers", result->commands_applied},
        {"deliveries_confirmed", "Deliveries confirmed", result->deliveries_confirmed},
        {"deliveries_open", "Deliveries still open", result->deliveries_open},
    };
    struct grid grid = {.arena = call->arena};
    grid_column(&grid, "", false);
    grid_column(&grid, "", true);
    for (size_t i = 0; i < LW_COUNT(totals); i++) {
        cli_put(call, totals[i].key, json_integer((json_int_t)totals[i].count));
        if (totals[i].count == 0 && cli_has(call, "--rolls"))
            continue;
        grid_cell(&grid, totals[i].name);
        grid_cell(&grid, words_integer(call->arena, (int64_t)totals[i].count));
    }
    cli_put(call, "commands_on_their_way", json_integer((json_int_t)result->commands_on_their_way));
    grid_print(call, &grid);
}

static void show_unchecked(struct cli_call *call, const struct lw_verification *result,
                           struct audit_names missing_topics)
{
    struct lw_names sentences = {0};
    for (size_t i = 0; i < result->unchecked_count; i++)
        LW_APPEND(call->arena, sentences.items, sentences.count, result->unchecked[i]);
    for (size_t i = 0; i < missing_topics.count; i++)
        LW_APPEND(call->arena, sentences.items, sentences.count,
                  lw_text_format(call->arena, "There is no topic %s.", missing_topics.items[i]));
    json_t *list = json_array();
    cli_put(call, "unchecked", list);
    for (size_t i = 0; i < sentences.count; i++) {
        cli_print(call, i == 0 ? "Not checked:\n  %s\n" : "  %s\n", sentences.items[i]);
        json_array_append_new(list, lw_json_string(sentences.items[i]));
    }
}

static void print_violation(struct cli_call *call, const struct lw_violation *violation)
{
    cli_print(call, "  [%s]", violation->kind);
    if (violation->sequence != 0)
        cli_print(call, " %s, %s, event %" PRIu64 ":", violation->worker, violation->subject,
                  violation->sequence);
    cli_print(call, " %s\n", violation->message);
}

static void show_violations(struct cli_call *call, const struct lw_verification *result)
{
    json_t *list = json_array();
    cli_put(call, "violations", list);
    cli_put(call, "violation_count", json_integer((json_int_t)result->violation_total));
    if (result->violation_total == 0)
        cli_print(call, "No violations.\n");
    else
        cli_print(call, "%s:\n", words_count(call->arena, result->violation_total, "violation"));
    for (size_t i = 0; i < result->violation_count; i++) {
        const struct lw_violation *violation = &result->violations[i];
        if (i < PRINTED_MAX)
            print_violation(call, violation);
        json_array_append_new(list, json_pack("{s:s, s:o, s:o, s:I, s:o}", "kind", violation->kind,
                                              "worker", lw_json_string(violation->worker),
                                              "subject", lw_json_string(violation->subject),
                                              "sequence", (json_int_t)violation->sequence,
                                              "message", lw_json_string(violation->message)));
    }
    if (result->violation_total > PRINTED_MAX)
        cli_print(call, "  ... --json lists the first %d.\n", LW_VIOLATIONS_LISTED_MAX);
}

static void reject(void *verifier, const char *message)
{
    lw_verifier_reject(verifier, message);
}

static void feed_and_list(struct cli_call *call, struct lw_verifier *verifier,
                          const AuditEvent *event, json_t *list)
{
    struct lw_verification before = *lw_verifier_progress(verifier);
    lw_verifier_feed(verifier, event);
    const struct lw_verification *after = lw_verifier_progress(verifier);
    public_list_rolls(call, event,
                      after->violation_total > before.violation_total     ? "wrong"
                      : after->rolls_recomputed > before.rolls_recomputed ? "confirmed"
                                                                          : "not checked",
                      list);
}

/* Somebody who asks about rolls must not take "none is wrong" for "all are right". */
static bool all_rolls_confirmed(struct cli_call *call, const struct lw_verification *result)
{
    if (result->rolls == 0)
        return cli_fail(call, "These events have no rolls.");
    return result->rolls_recomputed == result->rolls ||
           cli_fail(call, "%s could not be checked.",
                    words_count(call->arena, result->rolls - result->rolls_recomputed, "roll"));
}

static bool verify_with(struct cli_call *call, const struct lw_dice_keys *keys)
{
    struct audit_query query = {0};
    struct lw_verify_options options = {.keys = keys,
                                        .rolls_only = cli_has(call, "--rolls"),
                                        .settled = cli_has(call, "--settled")};
    if (!cli_audit_query(call, &query) || !public_data_read(call, &options))
        return false;
    struct audit_log log = audit_log_open(&query);
    options.tables = &log.tables;
    options.start_expired = log.start_expired || query.from_ms > 0;
    struct lw_verifier *verifier = lw_verifier_open(options);
    log.query.listener = (struct audit_listener){.reject = reject, .context = verifier};
    json_t *list = options.rolls_only ? json_array() : NULL;
    if (list != NULL)
        cli_put(call, "roll_list", list);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        if (list != NULL)
            feed_and_list(call, verifier, event, list);
        else
            lw_verifier_feed(verifier, event);
    }

    bool clean = !log.failed;
    if (clean) {
        const struct lw_verification *result = lw_verifier_finish(verifier);
        show_totals(call, result);
        show_unchecked(call, result, log.missing);
        show_violations(call, result);
        clean = result->violation_total == 0 && (list == NULL || all_rolls_confirmed(call, result));
    }
    lw_verifier_close(verifier);
    return cli_audit_close(call, &log) && clean;
}

static bool verify(struct cli_call *call)
{
    if (call->settings->dice_file[0] == '\0' || cli_has(call, "--no-secret") ||
        cli_has(call, "--fairness"))
        return verify_with(call, NULL);
    struct lw_dice_keys keys = {0};
    struct lw_error error;
    bool clean = lw_secret_dice_keys(call->settings, &keys, &error)
                     ? verify_with(call, &keys)
                     : cli_fail(call, "%s To verify all else, give --no-secret.", error.text);
    sodium_memzero(&keys, sizeof(keys));
    return clean;
}

CLI_TOPIC(
    verify, "Audit",
    {
        .words = "verify",
        .summary = "Check the audit log",
        .help = "Checks that sequences have no gaps or repeats, that each balance follows "
                "from the last, that every roll is the dice's and outcomes come up as often "
                "as their odds say, that goods and commands between workers arrive once, "
                "that no delivery is confirmed twice, and that no revision of an item is "
                "staked twice. It also checks boosters, daily claims and gifts to everyone online. "
                "It says what it could not check.\n\n"
                "With --fairness it uses no secret, and with --file no cluster, so a player can "
                "run it on their own events.",
        .flags =
            {AUDIT_FILE_FLAG,
             {"--from", "TIME", "start here, and take what came before on trust"},
             {"--no-secret", NULL, "do not recompute rolls from the dice secret"},
             {"--fairness", "FILE",
              "recompute rolls from the output of `fairness show --json` instead", .repeats = true},
             {"--odds", "FILE", "compare a crate's draws with the output of `explain crate --json`",
              .repeats = true},
             {"--rolls", NULL, "check only the rolls, list each, and fail unless all are confirmed",
              .excludes = "--settled"},
             {"--settled", NULL, "the cluster is idle, so a command not yet applied is lost"}},
        .examples =
            {"verify", "verify --from 24h --json", "verify --file audit.jsonl",
             "verify --rolls --file mine.jsonl --fairness monday.json --fairness tuesday.json"},
        .reach = CLI_LIVE,
        .run = verify,
    });
