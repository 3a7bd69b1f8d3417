/* `mailbox`: what is owed to a player, and the restoring of lost items. */
#include <inttypes.h>

#include "audit/event.h"
#include "cli/ask.h"
#include "cli/audit.h"
#include "game/goods.h"
#include "operations/mailbox/deliveries.h"

enum {
    LISTED_DEFAULT = 50
};

static const char *state_text(struct lw_arena *arena, const Delivery *delivery)
{
    if (delivery->state == DELIVERY_STATE_HELD)
        return lw_text_format(arena, "held by %s until %s", delivery->server_id,
                              cli_time(arena, delivery->lease_ends_at_ms));
    if (delivery->state == DELIVERY_STATE_IN_DOUBT)
        return lw_text_format(arena, "in doubt, as the case %s", delivery->case_id);
    return "pending";
}

static const char *realm_text(struct lw_arena *arena, const char *realm)
{
    return *realm != '\0' ? lw_text_format(arena, " in the realm %s", realm) : "";
}

static void print_delivery(struct cli_call *call, const Delivery *delivery)
{
    struct lw_arena *arena = call->arena;
    cli_print(call, "\n%s\n  %s%s; deposited %s%s%s\n", delivery->delivery_id,
              state_text(arena, delivery), realm_text(arena, delivery->realm),
              cli_time(arena, delivery->deposited_at_ms), *delivery->reason ? " for " : "",
              delivery->reason);
    for (size_t i = 0; i < delivery->n_goods; i++)
        cli_print(call, "  - %s\n", event_good_text(arena, delivery->goods[i]));
}

static void show_player(struct cli_call *call, const char *player, const MailboxPage *page)
{
    cli_put(call, "player", json_string(player));
    cli_put(call, "name", lw_json_string(page->name));
    cli_put(call, "server_id", lw_json_string(page->server_id));
    cli_print(call, "%s%s%s is %s%s%s.\n", page->name, *page->name ? ", " : "", player,
              *page->server_id ? "on " : "on no server", page->server_id,
              realm_text(call->arena, page->realm));
}

static bool list(struct cli_call *call)
{
    const char *player;
    /* A script that asks for JSON gets all of it, unless it asks for less. */
    int64_t limit = call->wants_json ? INT32_MAX : LISTED_DEFAULT;
    if (!cli_integer(call, "--limit", 1, INT32_MAX, &limit) ||
        !lw_player_find(call->op, cli_text(call, "PLAYER"), &player))
        return false;
    const MailboxPage *page =
        lw_deliveries_list(call->op, player, cli_text_or(call, "--after", ""), (size_t)limit);
    if (page == NULL)
        return false;
    json_t *deliveries = json_array();
    cli_put(call, "deliveries", deliveries);
    show_player(call, player, page);
    for (size_t i = 0; i < page->n_deliveries; i++) {
        if (!call->wants_json)
            print_delivery(call, page->deliveries[i]);
        json_array_append_new(deliveries, cli_json(page->deliveries[i]));
    }
    cli_put(call, "next", lw_json_string(page->next));
    if (*page->next != '\0')
        cli_print(call, "\nMore is owed. For the next page, add --after %s\n", page->next);
    if (json_array_size(deliveries) == 0)
        cli_print(call,
                  cli_has(call, "--after") ? "Nothing more is owed.\n" : "Nothing is owed.\n");
    return true;
}

static void show_reissue(struct cli_call *call, const struct recorded *found, const char *realm)
{
    struct lw_arena *arena = call->arena;
    const Reissue *reissue = found->reissue;
    cli_print(call, "%s to %s%s, from %s of %s:\n", reissue->dry_run ? "Would restore" : "Restored",
              found->player, realm_text(arena, realm), reissue->record,
              cli_time(arena, found->at_ms));
    json_t *items = json_array();
    for (size_t i = 0; i < reissue->n_items; i++) {
        cli_print(call, "  %" PRIu32 ". %s\n", reissue->items[i]->position,
                  event_good_text(arena, lw_good_item(arena, reissue->items[i]->item)));
        json_array_append_new(items, cli_json(reissue->items[i]));
    }
    cli_put(call, "player", lw_json_string(found->player));
    cli_put(call, "realm", lw_json_string(realm));
    cli_put(call, "record", lw_json_string(reissue->record));
    cli_put(call, "items", items);
}

static bool reissue(struct cli_call *call)
{
    int64_t position = 0;
    struct lw_reissue_request request = {cli_text(call, "ID"),
                                         .player = cli_text(call, "--player")};
    if (!cli_audit_query(call, &request.log) ||
        !cli_integer(call, "--item", 1, UINT32_MAX, &position))
        return false;
    request.position = (uint32_t)position;
    struct lw_reissued reissued;
    bool done = lw_reissue(call->op, request, &reissued);
    if (!(call->op->dry_run ? done : cli_answered(call, done, &reissued.answer)))
        return false;
    show_reissue(call, &reissued.record, reissued.answer.realm);
    if (call->op->dry_run)
        return true;
    const Deposited *deposited = reissued.answer.result;
    cli_put_message(call, deposited);
    cli_print(call, "The new delivery is %s.\n", deposited->delivery_id);
    return true;
}

CLI_TOPIC(
    mailbox, "Support",
    {
        .words = "mailbox list",
        .arguments = "PLAYER",
        .summary = "List what is owed to a player",
        .help = "Shows every realm, oldest first. Times are in UTC.",
        .flags = {{"--limit", "N", "list at most this many (default: 50, or all with --json)"},
                  {"--after", "ID", "start after this delivery, where a page ended"}},
        .examples = {"mailbox list Notch", "mailbox list Notch --limit 500 --json"},
        .reach = CLI_ASKS,
        .run = list,
    },
    {
        .words = "mailbox reissue",
        .arguments = "ID",
        .summary = "Restore an item that the audit log records, once",
        .help = "ID is a delivery's id, the id of a request with a stake, or an item's "
                "serial, which stands for its latest revision. The items go to the player "
                "and the realm of that record. Lootworks cannot see inventories: check first "
                "that the player has really lost them.",
        .flags = {CLI_REQUIRED_REASON_FLAG,
                  {"--item", "N", "only this one of the record's items"},
                  {"--player", "PLAYER", "search only this player's records, which is faster"},
                  AUDIT_FILE_FLAG},
        .examples = {"mailbox reissue blade-7f3a --player Notch --reason rollback --dry-run"},
        .reach = CLI_DELIVERS,
        .run = reissue,
    });
