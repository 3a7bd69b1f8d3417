/* The boosters of a realm that is retired. */
#pragma once

#include "operations/call.h"
#include "proto/admin.h"

/* Moves the network's and every player's to the realm `into`, and counts them. */
bool lw_realm_move_boosters(struct lw_call *call, const RealmChange *retirement, uint64_t *count);
