/* The enchanter's prices, odds and caps, as tables. */
#pragma once

#include "decision/sheet.h"
#include "workers/enchant/config.h"

/* Takes a struct enchant_config. */
void enchant_explain(struct lw_sheet *sheet, const void *loaded);

/* A table of one row. The weight is at most ENCHANT_WEIGHT_MAX. */
void enchant_explain_weight(struct lw_sheet *sheet, const struct enchant_config *config,
                            uint32_t weight, bool has_ticket);
