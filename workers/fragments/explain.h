/* The config's chances and amounts, for `explain`. */
#pragma once

#include "decision/sheet.h"

void fragments_explain(struct lw_sheet *sheet, const void *loaded);
