/* `item give`: a custom item from the workshop's catalog. */
#include "cli/ask.h"
#include "elitemobs/catalog.h"
#include "game/goods.h"
#include "proto/workshop.h"

static bool give(struct cli_call *call)
{
    int64_t amount = 1;
    int64_t level = 1;
    GiveCustomItem *body = LW_NEW(call->arena, GiveCustomItem);
    struct lw_request request = {.worker = "workshop", .body = body};
    if (!cli_integer(call, "N", 1, LW_ITEM_MAX_AMOUNT, &amount) ||
        !cli_integer(call, "--level", 0, LW_CUSTOM_ITEM_LEVEL_MAX, &level))
        return false;
    body->custom_item_id = LW_BORROW(cli_text(call, "ITEM"));
    body->amount = (uint32_t)amount;
    body->level = (uint32_t)level;
    bool waits;
    if (!cli_grant(call, cli_text(call, "PLAYER"), &request, &waits))
        return false;
    if (waits)
        return true;
    const WorkshopItem *given = request.result;
    cli_put_message(call, given);
    cli_print(call, "The mailbox %s %u of %s to %s.\n",
              cli_has(call, "--dry-run") ? "would deliver" : "delivers", given->item->amount,
              given->item->custom_item_id, cli_text(call, "PLAYER"));
    return true;
}

CLI_TOPIC(item, "Coins and items",
          {
              .words = "item give",
              .arguments = "ITEM N PLAYER",
              .summary = "Give a player an item from EliteMobs/customitems",
              .flags = {{"--level", "N", "the level of an item that scales; 1 by default"}},
              .examples = {"item give elite_lucky_ticket 3 Notch",
                           "item give ember_blade.yml 1 Notch --level 50"},
              .reach = CLI_DELIVERS,
              .run = give,
          });
