/* The crates worker: virtual keys, openings, and the menus and previews that show their odds. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker crates_worker;
