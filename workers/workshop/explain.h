/* The chances of scrap and of the random pool, as tables. */
#pragma once

#include "decision/sheet.h"

/* Takes a struct workshop_config. */
void workshop_explain(struct lw_sheet *sheet, const void *loaded);
