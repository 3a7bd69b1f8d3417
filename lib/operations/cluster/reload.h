/* A reload that staff ask for. */
#pragma once

#include "fleet/reload.h"
#include "operations/call.h"

/*
 * With no names, it reloads every worker. It waits for the call's time-out at most. An instance
 * that refuses or stays silent is one of the problems, and no failure. The result is also set if
 * only the audit log's record of the reload failed.
 */
bool lw_reload_workers(struct lw_call *call, struct lw_names workers, struct lw_reloaded *result);

/*
 * The first step of a config push: every instance of every worker loads the order's version, and
 * holds it. It replaces the result's instances and problems.
 */
void lw_reload_prepare(struct lw_call *call, struct rd_kafka_s *kafka, struct lw_reload_order order,
                       struct lw_reloaded *result);

/* Puts each instance's outcome in the audit log. */
bool lw_reload_record(struct lw_call *call, const struct lw_reloaded *reloaded);
