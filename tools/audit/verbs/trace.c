/* `player history` and `trace`: follow a player's or an id's events through the audit log. */
#include "audit/trace.h"
#include "audit/history.h"
#include "cli/audit.h"
#include "tools/audit/story.h"

#define LIMIT_FLAG                                                      \
    {                                                                   \
        "--limit", "N", "show only the latest N events; 200 by default" \
    }

enum {
    LIMIT_DEFAULT = 200,
    LIMIT_MAX = 1000000,
};

static bool begin(struct cli_call *call, struct audit_query *query, struct story *story)
{
    int64_t limit = LIMIT_DEFAULT;
    bool valid = cli_integer(call, "--limit", 1, LIMIT_MAX, &limit);
    *story = (struct story){.limit = (size_t)limit};
    return valid && cli_audit_query(call, query) && cli_audit_filters(call, query);
}

static bool history(struct cli_call *call)
{
    struct audit_query query = {0};
    struct story story;
    if (!begin(call, &query, &story) || !cli_audit_player(call, &query, cli_text(call, "PLAYER")))
        return false;
    struct lw_error error;
    bool read = history_of_player(&query, cli_text(call, "--item"), &story, &error) ||
                cli_fail(call, "%s", error.text);
    if (read) {
        cli_put(call, "player", json_string(query.player));
        cli_print(call, story.total > 0 ? "%s, in UTC:\n" : "The log has no such event about %s.\n",
                  query.player);
        story_tell(call, &story, query.player);
    }
    story_deinit(&story);
    return read;
}

static const char *sole_subject(const struct story *story)
{
    for (size_t i = 1; i < story->count; i++)
        if (!lw_text_equal(story->events[i]->subject, story->events[0]->subject))
            return NULL;
    return story->events[0]->subject;
}

/* A trail is followed through every event, so the filters only choose what is shown of it. */
static void tell_chosen(struct cli_call *call, const struct audit_query *query,
                        const struct story *story, const char *subject)
{
    struct story chosen = {.total = story->total - story->count};
    for (size_t i = 0; i < story->count; i++)
        if (audit_query_takes(query, story->events[i]))
            LW_APPEND(call->arena, chosen.events, chosen.count, story->events[i]);
    chosen.total += chosen.count;
    story_tell(call, &chosen, subject);
}

static bool trace(struct cli_call *call)
{
    struct audit_query query = {0};
    struct story story;
    const char *id = lw_text_trim(call->arena, cli_text(call, "ID"));
    if (id[0] == '\0')
        return cli_usage_error(call, "ID is empty.");
    struct lw_error error;
    bool found = begin(call, &query, &story) &&
                 (trace_follow(&query, id, &story, &error) || cli_fail(call, "%s", error.text));
    if (found && story.total == 0)
        found = cli_fail(call,
                         "No request, delivery, case, encounter or item serial in the log is "
                         "'%s'. 'lootworks player history PLAYER' shows a player's ids.",
                         id);
    if (found) {
        const char *subject = sole_subject(&story);
        subject = subject != NULL ? lw_text_copy(call->arena, subject) : NULL;
        cli_print(call, "%s%s%s, in UTC:\n", id, subject != NULL ? ", about " : "",
                  subject != NULL ? subject : "");
        tell_chosen(call, &query, &story, subject);
        trace_conclude(call, &story, id);
    }
    story_deinit(&story);
    return found;
}

CLI_TOPIC(
    trace, "Audit",
    {
        .words = "player history",
        .arguments = "PLAYER",
        .summary = "Show what happened to a player, at every worker",
        .flags = {{"--item", "TEXT",
                   "only the story of the item with this serial, or with this in its description"},
                  AUDIT_WORKER_FLAG,
                  AUDIT_FILTER_FLAGS,
                  AUDIT_TIME_FLAGS,
                  LIMIT_FLAG,
                  AUDIT_FILE_FLAG},
        .examples = {"player history Notch --from 2d", "player history Notch --item sword"},
        .reach = CLI_LIVE,
        .run = history,
    },
    {
        .words = "trace",
        .arguments = "ID",
        .summary = "Follow a request, case or item down to the confirmed delivery",
        .help = "ID is a request id, an item's serial, or the id of a delivery, a case, an "
                "opening, a challenge or an encounter. It shows what led to it and what came "
                "of it, across workers, and ends with where each delivery and case stands.",
        .flags = {AUDIT_TIME_FLAGS, AUDIT_FILTER_FLAGS, LIMIT_FLAG, AUDIT_FILE_FLAG},
        .examples = {"trace order-1042", "trace sword-7f3a --file audit.jsonl"},
        .reach = CLI_LIVE,
        .run = trace,
    });
