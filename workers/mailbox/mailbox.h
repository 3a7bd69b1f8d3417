/* The mailbox worker: what is owed to players, cases, and players' names. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker mailbox_worker;
