/* The mailbox on a testbed, and its commands in one line each. */
#pragma once

#include "base/text.h"
#include "game/goods.h"
#include "proto/mailbox.h"
#include "tests/support/testbed.h"
#include "workers/mailbox/mailbox.h"

enum {
    LEASE_MS = 2 * 60 * 1000
};

#define DAY_MS (INT64_C(24) * 60 * 60 * 1000)

struct testbed *counter_open(void);

Deposit *diamonds(struct testbed *bed, uint32_t amount);
ClaimPlayer *claim_as(struct testbed *bed, const char *name);
ResolveCase *resolution(struct testbed *bed, const char *case_id, CaseResolution how);

/* PLAYER is owed a diamond in the default realm. Returns the delivery's id. */
const char *owe(struct testbed *bed);
void join(struct testbed *bed, const char *server);
/* The server "a" has PLAYER, and holds a delivery. */
const Handover *held_by_a(struct testbed *bed);

/* Each is true if the mailbox took it, and false if it ignored it. */
bool confirm(struct testbed *bed, const char *server, const Handover *handover);
bool release(struct testbed *bed, const char *server, const Handover *handover);
bool doubt(struct testbed *bed, const char *server, const Handover *handover);

const MailboxPage *listed(struct testbed *bed);
const CasePage *open_cases(struct testbed *bed);
const Case *the_only_case(struct testbed *bed);
void resolve(struct testbed *bed, const char *case_id, CaseResolution how);

/* Of the last outputs. */
size_t handover_count(const struct testbed *bed);
const char *fact_of(const AuditEvent *event, const char *name);
