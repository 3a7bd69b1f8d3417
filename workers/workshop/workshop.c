/* The workshop worker's tables. It keeps no rows of its own. */
#include "workers/workshop/workshop.h"

#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "workers/workshop/explain.h"
#include "workers/workshop/rules.h"

static const struct lw_command commands[] = {
    {.type = LW_DESCRIPTOR(ScrapItems),
     .kind = LW_REQUEST,
     .decide = scrap_items,
     .takes_stake = true,
     .pausable = true},
    {.type = LW_DESCRIPTOR(RepairItem),
     .kind = LW_REQUEST,
     .decide = repair_item,
     .takes_stake = true,
     .pausable = true},
    {.type = LW_DESCRIPTOR(UnbindItem),
     .kind = LW_REQUEST,
     .decide = unbind_item,
     .takes_stake = true,
     .pausable = true},
    {.type = LW_DESCRIPTOR(DescribeWorkshop),
     .kind = LW_QUERY,
     .decide = scrap_describe,
     .subject = LW_SUBJECT_ANY},
    {.type = LW_DESCRIPTOR(ListCustomItems),
     .kind = LW_QUERY,
     .decide = catalog_list,
     .subject = LW_SUBJECT_ANY},
    {.type = LW_DESCRIPTOR(GiveCustomItem), .kind = LW_GRANT, .decide = catalog_give},
    {.type = LW_DESCRIPTOR(DrawCustomItem),
     .kind = LW_REQUEST,
     .decide = catalog_draw,
     .pausable = true},
};

static const struct lw_refusal refusals[] = {WORKSHOP_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker workshop_worker = {
    .contract = &lw_workshop_contract,
    .summary = "Scraps, repairs and unbinds items, and hands out custom items",
    .config_folder = "EliteMobs",
    .config_counts =
        LW_CONFIG_COUNTS({"items", "Items"}, {"books", "Books"}, {"scrap", "Scrap items"}),
    .load = workshop_config_load,
    .explain = workshop_explain,
    .is_subject = lw_player_is_id,
    .custody = &lw_mailbox_custody,
    .boosts = BOOST_TARGET_SCRAP,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};
