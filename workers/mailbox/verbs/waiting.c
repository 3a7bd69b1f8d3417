/* `mailbox waiting` and `mailbox move`: deliveries that do not arrive. */
#include "base/clock.h"
#include "base/times.h"
#include "base/words.h"
#include "cli/realms.h"
#include "cli/show/grid.h"
#include "operations/mailbox/deliveries.h"

enum {
    LISTED_DEFAULT = 50
};

static bool read_filter(struct cli_call *call, const char *realm_flag,
                        struct lw_pending_filter *filter)
{
    *filter = (struct lw_pending_filter){cli_text(call, "PLAYER"), cli_text(call, realm_flag), 0};
    const char *age = cli_text(call, "--older-than");
    if (age == NULL)
        return true;
    if (!times_parse(age, lw_clock_wall_ms(), false, &filter->until_ms))
        return cli_usage_error(call, "--older-than takes a time such as " TIMES_FORMS ".");
    filter->until_ms = LW_MAX(filter->until_ms, 1); /* 0 would turn the filter off. */
    return true;
}

static const char *place_of(const char *realm, bool stays_in_realm)
{
    if (*realm != '\0')
        return realm;
    return stays_in_realm ? "(servers with no realm)" : "(anywhere)";
}

static void show_realms(struct cli_call *call, const PendingPage *chosen)
{
    struct lw_map backlogs = {0};
    for (size_t i = 0; i < chosen->n_deliveries; i++)
        lw_realms_count(call->arena, &backlogs, chosen->deliveries[i]);
    const RealmList *known = backlogs.count > 0 ? lw_realms_known(call->op) : NULL;
    json_t *realms = json_array();
    cli_put(call, "realms", realms);
    for (size_t i = 0; i < backlogs.count; i++) {
        const struct realm_backlog *backlog = backlogs.entries[i].value;
        const char *doubt = lw_realm_doubt(call->arena, known, backlog->realm);
        cli_print(call, "  %s: %zu, since %s UTC.%s%s\n",
                  *backlog->realm != '\0' ? backlog->realm : "With no realm", backlog->count,
                  cli_time(call->arena, backlog->oldest_ms), doubt != NULL ? " " : "",
                  doubt != NULL ? doubt : "");
        json_array_append_new(realms, json_pack("{s:o, s:I, s:s, s:b}", "realm",
                                                lw_json_string(backlog->realm), "count",
                                                (json_int_t)backlog->count, "since",
                                                times_iso(call->arena, backlog->oldest_ms),
                                                "unknown", doubt != NULL));
    }
}

static bool waiting(struct cli_call *call)
{
    int64_t limit = LISTED_DEFAULT;
    struct lw_pending_filter filter;
    if (!cli_integer(call, "--limit", 0, INT32_MAX, &limit) || !read_filter(call, "--in", &filter))
        return false;
    const PendingPage *chosen = lw_pending_list(call->op, filter);
    if (chosen == NULL)
        return false;
    cli_put(call, "total", json_integer((json_int_t)chosen->n_deliveries));
    cli_put(call, "partial", json_boolean(chosen->partial));
    cli_print(call, "Pending deliveries: %zu\n", chosen->n_deliveries);
    show_realms(call, chosen);

    static const char *const headings[] = {"Delivery", "Deposited (UTC)", "Realm"};
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *listed = json_array();
    cli_put(call, "deliveries", listed);
    for (size_t i = 0; i < chosen->n_deliveries && i < (size_t)limit; i++) {
        const PendingDelivery *pending = chosen->deliveries[i];
        grid_cell(&grid, pending->delivery_id);
        grid_cell(&grid, cli_time(call->arena, pending->deposited_at_ms));
        grid_cell(&grid, place_of(pending->realm, pending->stays_in_realm));
        json_array_append_new(listed, cli_json(pending));
    }
    if (json_array_size(listed) > 0) {
        cli_print(call, "\n");
        grid_print(call, &grid);
    }
    if (chosen->n_deliveries > (size_t)limit)
        cli_print(call, "These are the oldest. --limit shows more.\n");
    if (chosen->partial)
        cli_note(call, "Part of the mailbox is being restored, so some may be missing.");
    return true;
}

static bool check_move(struct cli_call *call)
{
    if (cli_has(call, "--to") == cli_has(call, "--anywhere"))
        return cli_usage_error(call, "Give either --to REALM or --anywhere.");
    if (cli_has(call, "--to") && *cli_text(call, "--to") == '\0')
        return cli_usage_error(call, "--to is empty. For no realm, give --anywhere.");
    if (!cli_has(call, "PLAYER") && !cli_has(call, "--from"))
        return cli_usage_error(call, "Say what to move: a PLAYER, --from REALM, or both.");
    return true;
}

static bool move(struct cli_call *call)
{
    struct lw_move_request request = {.delivery_id = cli_text(call, "--delivery"),
                                      .to_realm = cli_text_or(call, "--to", "")};
    if (!check_move(call) || !read_filter(call, "--from", &request.which) ||
        !realms_check_delivery(call, request.to_realm))
        return false;
    struct lw_names moved;
    bool all = lw_pending_move(call->op, request, &moved);
    cli_put(call, "moved", cli_json_texts(moved));
    if (all || moved.count > 0)
        cli_print(call, "%s %zu %s to %s.\n", call->op->dry_run ? "Would move" : "Moved",
                  moved.count, moved.count == 1 ? "delivery" : "deliveries",
                  cli_text_or(call, "--to", "wherever the player is"));
    return all;
}

#define OLDER_THAN_FLAG                                                       \
    {                                                                         \
        "--older-than", "AGE", "only what has waited this long: 90m, 12h, 7d" \
    }

CLI_TOPIC(waiting, "Support",
          {
              .words = "mailbox waiting",
              .arguments = "[PLAYER]",
              .summary = "List the deliveries that wait for their players, oldest first",
              .help = "It counts them by realm, and points out a realm in which no player has "
                      "joined, such as a misspelt one.",
              .flags = {OLDER_THAN_FLAG,
                        {"--in", "REALM", "only those of this realm"},
                        {"--limit", "N", "list at most this many (default: 50)"}},
              .examples = {"mailbox waiting --older-than 7d", "mailbox waiting --in survivl"},
              .reach = CLI_ASKS,
              .run = waiting,
          },
          {
              .words = "mailbox move",
              .arguments = "[PLAYER]",
              .summary = "Send pending deliveries to another realm",
              .help = "It moves a player's, a realm's, or a player's in one realm. What a server "
                      "holds is left alone. A repeat moves nothing twice.",
              .flags = {CLI_REQUIRED_REASON_FLAG,
                        {"--from", "REALM", "only those of this realm"},
                        {"--to", "REALM", "the realm that gets them"},
                        {"--anywhere", NULL, "give them wherever the player is"},
                        {"--delivery", "ID", "only this one"},
                        OLDER_THAN_FLAG},
              .examples = {"mailbox move --from survivl --to survival --reason typo",
                           "mailbox move Notch --anywhere --reason ticket-41 --dry-run"},
              .reach = CLI_CHANGES,
              .run = move,
          });
