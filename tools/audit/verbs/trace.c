/* `player history` and `trace`: where did it go? */
#include "audit/trace.h"
#include "audit/event.h"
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
    return valid && cli_audit_query(call, query);
}

static bool is_called(struct lw_arena *arena, const Good *good, const char *text)
{
    return strcasestr(event_good_text(arena, good), text) != NULL;
}

static bool moves_good(struct lw_arena *arena, const AuditEvent *event, const char *text)
{
    for (size_t i = 0; i < event->n_flows; i++)
        if (is_called(arena, event->flows[i]->good, text))
            return true;
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        for (size_t j = 0; j < event->delivery_steps[i]->n_goods; j++)
            if (is_called(arena, event->delivery_steps[i]->goods[j], text))
                return true;
    return false;
}

static bool history(struct cli_call *call)
{
    struct audit_query query = {0};
    struct story story;
    if (!begin(call, &query, &story) || !cli_audit_player(call, &query, cli_text(call, "PLAYER")))
        return false;
    const char *item = cli_text(call, "--item");
    struct lw_map player = {0};
    lw_map_put(call->arena, &player, query.player, query.player);

    struct audit_log log = audit_log_open(&query);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        if (!lw_text_equal(event->subject, query.player))
            event = story_narrow(&log.arena, event, &player);
        if (item == NULL || moves_good(&log.arena, event, item))
            story_add(&story, event);
    }
    bool read = cli_audit_close(call, &log);
    if (read) {
        cli_put(call, "player", json_string(query.player));
        cli_print(call, story.total > 0 ? "%s, in UTC:\n" : "The log has no such event about %s.\n",
                  query.player);
        story_sort(&story);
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
        story_tell(call, &story, subject);
        trace_conclude(call, &story, id);
    }
    story_deinit(&story);
    return found;
}

CLI_TOPIC(trace, "Audit",
          {
              .words = "player history",
              .arguments = "PLAYER",
              .summary = "Show what happened to a player, at every worker",
              .flags = {{"--item", "TEXT", "only where a good with this in its description moves"},
                        AUDIT_WORKER_FLAG,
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
              .flags = {AUDIT_TIME_FLAGS, LIMIT_FLAG, AUDIT_FILE_FLAG},
              .examples = {"trace order-1042", "trace sword-7f3a --file audit.jsonl"},
              .reach = CLI_LIVE,
              .run = trace,
          });
