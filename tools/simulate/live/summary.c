/* What a simulated run did and found, for people and as JSON. */
#include <inttypes.h>

#include "base/words.h"
#include "game/colours.h"
#include "tools/simulate/live/network.h"

enum {
    LINE_MAX_COLUMNS = 100,
    INDENT_COLUMNS = 13,
    NAMES_MAX = 12, /* Of one list. The JSON has all. */
};

/* Phrases after a label, parted by commas and wrapped. */
struct listing {
    struct cli_call *call;
    const char *label;
    size_t column; /* 0 before the first phrase. */
};

static void list(struct listing *listing, const char *phrase)
{
    size_t width = strlen(phrase);
    if (listing->column == 0 || listing->column + width + 3 > LINE_MAX_COLUMNS) {
        cli_print(listing->call, listing->column == 0 ? "  %-*s%s" : ",\n  %-*s%s",
                  INDENT_COLUMNS - 2, listing->column == 0 ? listing->label : "", phrase);
        listing->column = INDENT_COLUMNS + width;
    } else {
        cli_print(listing->call, ", %s", phrase);
        listing->column += width + 2;
    }
}

static void list_count(struct listing *listing, int64_t count, const char *what)
{
    struct lw_arena *arena = listing->call->arena;
    list(listing, lw_text_format(arena, "%s %s", words_integer(arena, count), what));
}

static void end_list(struct listing *listing)
{
    if (listing->column > 0)
        cli_print(listing->call, "\n");
    *listing = (struct listing){listing->call, "", 0};
}

static void print_names(struct listing *listing, const char *title, const struct lw_map *names)
{
    struct lw_arena *arena = listing->call->arena;
    for (size_t i = 0; i < names->count && i < NAMES_MAX; i++) {
        const char *name = lw_without_colours(arena, names->entries[i].key);
        list(listing, i == 0 ? lw_text_format(arena, "%s: %s", title, name) : name);
    }
    if (names->count > NAMES_MAX)
        list(listing, lw_text_format(arena, "and %zu more", names->count - NAMES_MAX));
    end_list(listing);
}

static void print_tally(struct cli_call *call, const struct sim_tally *tally)
{
    struct listing listing = {call, tally->worker, 0};
    list_count(&listing, tally->commands, "commands");
    for (size_t i = 0; i < tally->counts.count; i++)
        list_count(&listing, *(const int64_t *)tally->counts.entries[i].value,
                   tally->counts.entries[i].key);
    end_list(&listing);
    for (size_t i = 0; i < tally->names.count; i++)
        print_names(&listing, tally->names.entries[i].key, tally->names.entries[i].value);
    for (size_t i = 0; i < tally->refusals.count; i++) {
        const struct lw_map_entry *refusal = &tally->refusals.entries[i];
        list(&listing, lw_text_format(call->arena, "%s%s %s", i == 0 ? "refused: " : "",
                                      words_integer(call->arena, *(const int64_t *)refusal->value),
                                      refusal->key));
    }
    end_list(&listing);
}

static void print_totals(struct cli_call *call, const struct sim_report *report)
{
    const struct sim_progress *progress = &report->progress;
    struct listing listing = {call, "servers", 0};
    list_count(&listing, progress->joins, "joins");
    list_count(&listing, progress->saves, "saves");
    list_count(&listing, progress->crashes, "crashes");
    list_count(&listing, progress->deliveries, "deliveries");
    list_count(&listing, progress->doubts_settled, "doubts settled by saves");
    list_count(&listing, progress->cases_opened, "cases opened");
    list_count(&listing, progress->cases_resolved, "resolved");
    end_list(&listing);
    listing.label = "checked";
    list_count(&listing, progress->audit_events, "audit events");
    list_count(&listing, report->balances_compared, "balances");
    list_count(&listing, report->staked, "units staked");
    list_count(&listing, report->delivered, "delivered");
    end_list(&listing);
}

static void print_verdict(struct cli_call *call, const struct sim_report *report)
{
    for (size_t i = 0; i < report->problem_count; i++)
        cli_print(call, "problem: %s\n", report->problems[i]);
    if (report->problem_total > (int64_t)report->problem_count)
        cli_print(call, "and %" PRId64 " more problems\n",
                  report->problem_total - (int64_t)report->problem_count);
    if (report->waiting_for != NULL)
        return;
    if (report->lost == 0 && report->duplicated == 0)
        cli_print(call,
                  "Every inventory matches the audit log: nothing lost, nothing duplicated.\n");
    else
        cli_print(call, "Units lost: %s. Units duplicated: %s.\n",
                  words_integer(call->arena, report->lost),
                  words_integer(call->arena, report->duplicated));
}

static json_t *json_of_counts(const struct lw_map *counts)
{
    json_t *object = json_object();
    for (size_t i = 0; i < counts->count; i++)
        json_object_set_new(object, counts->entries[i].key,
                            json_integer(*(const int64_t *)counts->entries[i].value));
    return object;
}

static json_t *json_of_tally(const struct sim_tally *tally)
{
    json_t *lists = json_object();
    for (size_t i = 0; i < tally->names.count; i++) {
        const struct lw_map *names = tally->names.entries[i].value;
        json_t *array = json_array();
        for (size_t n = 0; n < names->count; n++)
            json_array_append_new(array, lw_json_string(names->entries[n].key));
        json_object_set_new(lists, tally->names.entries[i].key, array);
    }
    return json_pack("{sIsososo}", "commands", (json_int_t)tally->commands, "counts",
                     json_of_counts(&tally->counts), "refusals", json_of_counts(&tally->refusals),
                     "names", lists);
}

static void put_figures(struct cli_call *call, const struct sim_options *options,
                        const struct sim_report *report)
{
    const struct sim_progress *progress = &report->progress;
    const struct {
        const char *key;
        int64_t value;
    } figures[] = {
        {"seed", (int64_t)options->seed},
        {"servers", (int64_t)options->servers},
        {"players", (int64_t)options->players},
        {"actions", progress->actions},
        {"commands", progress->commands},
        {"answers", progress->answers},
        {"refusals", progress->refusals},
        {"deliveries", progress->deliveries},
        {"joins", progress->joins},
        {"saves", progress->saves},
        {"crashes", progress->crashes},
        {"doubts_settled", progress->doubts_settled},
        {"cases_opened", progress->cases_opened},
        {"cases_resolved", progress->cases_resolved},
        {"audit_events", progress->audit_events},
        {"balances_compared", report->balances_compared},
        {"staked", report->staked},
        {"delivered", report->delivered},
        {"lost", report->lost},
        {"duplicated", report->duplicated},
        {"problem_count", report->problem_total},
    };
    for (size_t i = 0; i < LW_COUNT(figures); i++)
        cli_put(call, figures[i].key, json_integer(figures[i].value));
}

static void put_findings(struct cli_call *call, const struct sim_report *report)
{
    cli_put(call, "settled", json_boolean(report->waiting_for == NULL));
    cli_put(call, "waiting_for",
            report->waiting_for != NULL ? lw_json_string(report->waiting_for) : json_null());
    json_t *problems = json_array(), *workers = json_object();
    for (size_t i = 0; i < report->problem_count; i++)
        json_array_append_new(problems, lw_json_string(report->problems[i]));
    for (size_t i = 0; i < report->tally_count; i++)
        json_object_set_new(workers, report->tallies[i].worker, json_of_tally(&report->tallies[i]));
    cli_put(call, "problems", problems);
    cli_put(call, "workers", workers);
}

void network_summarize(struct cli_call *call, const struct sim_options *options,
                       const struct sim_report *report, int64_t took_ms)
{
    struct lw_arena *arena = call->arena;
    const char *run = lw_text_format(arena, "%08" PRIx32, options->run);
    cli_print(call, "%s on %s took %s and sent %s in %.1f s (run %s).\n\n",
              words_count(arena, options->players, "player"),
              words_count(arena, options->servers, "server"),
              words_count(arena, (uint64_t)report->progress.actions, "action"),
              words_count(arena, (uint64_t)report->progress.commands, "command"),
              (double)took_ms / 1000, run);
    for (size_t i = 0; i < report->tally_count; i++)
        print_tally(call, &report->tallies[i]);
    cli_print(call, "\n");
    print_totals(call, report);
    cli_print(call, "\n");
    print_verdict(call, report);

    cli_put(call, "run", lw_json_string(run));
    cli_put(call, "seconds", json_real((double)took_ms / 1000));
    put_figures(call, options, report);
    put_findings(call, report);
}
