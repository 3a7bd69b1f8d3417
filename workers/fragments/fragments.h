/* The fragments worker. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker fragments_worker;
