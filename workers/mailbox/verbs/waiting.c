/* `mailbox waiting` and `mailbox move`: deliveries that do not arrive. */
#include "base/clock.h"
#include "cli/realms.h"
#include "cli/show/grid.h"
#include "cli/show/times.h"
#include "cli/show/words.h"
#include "operations/support/desk.h"

enum {
    LISTED_DEFAULT = 50
};

struct selection {
    const char *player, *realm; /* Each may be NULL. */
    int64_t until_ms;
    PendingDelivery **items; /* Oldest first. */
    size_t count;
    bool partial;
};

static void consider(struct cli_call *call, struct selection *chosen, PendingDelivery *pending)
{
    if (pending->deposited_at_ms <= chosen->until_ms &&
        (chosen->realm == NULL || lw_text_equal_any_case(chosen->realm, pending->realm)))
        LW_APPEND(call->arena, chosen->items, chosen->count, pending);
}

static bool select_of_everyone(struct cli_call *call, struct selection *chosen)
{
    ListPending *query = LW_NEW(call->arena, ListPending);
    for (bool more = true; more;) {
        const PendingPage *page = desk_query(call, "pending", query);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_deliveries; i++)
            consider(call, chosen, page->deliveries[i]);
        chosen->partial |= page->partial;
        query->after = page->next;
        more = *page->next != '\0' &&
               (page->n_deliveries == 0 ||
                page->deliveries[page->n_deliveries - 1]->deposited_at_ms <= chosen->until_ms);
    }
    return true;
}

static bool select_of_player(struct cli_call *call, struct selection *chosen)
{
    ListMailbox *query = LW_NEW(call->arena, ListMailbox);
    query->limit = UINT32_MAX;
    do {
        const MailboxPage *page = desk_query(call, chosen->player, query);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_deliveries; i++) {
            const Delivery *delivery = page->deliveries[i];
            PendingDelivery *pending = LW_NEW(call->arena, PendingDelivery);
            pending->player = LW_BORROW(chosen->player);
            pending->delivery_id = delivery->delivery_id;
            pending->realm = delivery->realm;
            pending->deposited_at_ms = delivery->deposited_at_ms;
            pending->stays_in_realm = delivery->stays_in_realm;
            if (delivery->state == DELIVERY_STATE_PENDING)
                consider(call, chosen, pending);
        }
        query->after = page->next;
    } while (*query->after != '\0');
    return true;
}

static bool select_pending(struct cli_call *call, const char *realm_flag, struct selection *chosen)
{
    *chosen = (struct selection){.realm = cli_text(call, realm_flag), .until_ms = INT64_MAX};
    const char *age = cli_text(call, "--older-than");
    if (age != NULL && !times_parse(age, lw_clock_wall_ms(), false, &chosen->until_ms))
        return cli_usage_error(call, "--older-than takes a time such as " TIMES_FORMS ".");
    if (!cli_has(call, "PLAYER"))
        return select_of_everyone(call, chosen);
    return cli_player(call, cli_text(call, "PLAYER"), &chosen->player) &&
           select_of_player(call, chosen);
}

static const char *place_of(const char *realm, bool stays_in_realm)
{
    if (*realm != '\0')
        return realm;
    return stays_in_realm ? "(servers with no realm)" : "(anywhere)";
}

static void show_realms(struct cli_call *call, const struct selection *chosen)
{
    struct lw_map backlogs = {0};
    for (size_t i = 0; i < chosen->count; i++)
        realms_count(call->arena, &backlogs, chosen->items[i]);
    const RealmList *known = backlogs.count > 0 ? realms_known(call) : NULL;
    json_t *realms = json_array();
    cli_put(call, "realms", realms);
    for (size_t i = 0; i < backlogs.count; i++) {
        const struct realm_backlog *backlog = backlogs.entries[i].value;
        const char *doubt = realms_doubt(call->arena, known, backlog->realm);
        cli_print(call, "  %s: %zu, since %s UTC.%s%s\n",
                  *backlog->realm != '\0' ? backlog->realm : "With no realm", backlog->count,
                  desk_time(call->arena, backlog->oldest_ms), doubt != NULL ? " " : "",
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
    struct selection chosen;
    if (!cli_integer(call, "--limit", 0, INT32_MAX, &limit) ||
        !select_pending(call, "--in", &chosen))
        return false;
    cli_put(call, "total", json_integer((json_int_t)chosen.count));
    cli_put(call, "partial", json_boolean(chosen.partial));
    cli_print(call, "Pending deliveries: %zu\n", chosen.count);
    show_realms(call, &chosen);

    static const char *const headings[] = {"Delivery", "Deposited (UTC)", "Realm"};
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *listed = json_array();
    cli_put(call, "deliveries", listed);
    for (size_t i = 0; i < chosen.count && i < (size_t)limit; i++) {
        const PendingDelivery *pending = chosen.items[i];
        grid_cell(&grid, pending->delivery_id);
        grid_cell(&grid, desk_time(call->arena, pending->deposited_at_ms));
        grid_cell(&grid, place_of(pending->realm, pending->stays_in_realm));
        json_array_append_new(listed, desk_json(pending));
    }
    if (json_array_size(listed) > 0) {
        cli_print(call, "\n");
        grid_print(call, &grid);
    }
    if (chosen.count > (size_t)limit)
        cli_print(call, "These are the oldest. --limit shows more.\n");
    if (chosen.partial)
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

static bool report_moves(struct cli_call *call, const struct cli_request *requests, size_t count)
{
    json_t *moved = json_array();
    cli_put(call, "moved", moved);
    const Refusal *refusal = NULL;
    for (size_t i = 0; i < count; i++) {
        const MoveDelivery *body = requests[i].body;
        const Refusal *its = requests[i].header->refusal;
        if (its == NULL)
            json_array_append_new(moved, json_string(body->delivery_id));
        else if (!lw_text_equal(its->code, "NOT_PENDING"))
            refusal = its;
    }
    size_t done = json_array_size(moved);
    cli_print(call, "%s %zu %s to %s.\n", cli_has(call, "--dry-run") ? "Would move" : "Moved", done,
              done == 1 ? "delivery" : "deliveries",
              cli_text_or(call, "--to", "wherever the player is"));
    return refusal == NULL || cli_fail(call, "Refused (%s): %s", refusal->code, refusal->message);
}

static bool move(struct cli_call *call)
{
    struct selection chosen;
    if (!check_move(call) || !select_pending(call, "--from", &chosen))
        return false;
    if (chosen.partial)
        return cli_fail(call, "Part of the mailbox is being restored. Try again in a moment.");
    const char *to = cli_text_or(call, "--to", ""), *only = cli_text(call, "--delivery");
    struct cli_request *requests = NULL;
    size_t count = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        const PendingDelivery *pending = chosen.items[i];
        if ((only != NULL && !lw_text_equal(only, pending->delivery_id)) ||
            (lw_text_equal_any_case(pending->realm, to) && !pending->stays_in_realm))
            continue;
        MoveDelivery *body = LW_NEW(call->arena, MoveDelivery);
        body->delivery_id = pending->delivery_id;
        body->to_realm = LW_BORROW(to);
        body->reason = LW_BORROW(cli_text(call, "--reason"));
        body->dry_run = cli_has(call, "--dry-run");
        LW_APPEND(call->arena, requests, count,
                  {.worker = "mailbox", .subject = pending->player, .body = body});
    }
    if (only != NULL && count == 0)
        return cli_fail(call, "%s is not pending in another realm for this player.", only);
    if (!cli_ask_all(call, requests, count) || !report_moves(call, requests, count))
        return false;
    realms_warn(call, to);
    return true;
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
              .flags = {DESK_CHANGE_FLAGS,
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
