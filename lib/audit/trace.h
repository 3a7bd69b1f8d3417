/* Follows one id through the log, to what caused it and to what came of it. */
#pragma once

#include "audit/log.h"
#include "audit/story.h"

/*
 * Fills the story and sorts it. Each event comes without its parts that belong to other trails. An
 * id that the log does not have gives an empty story. The query's realm, actor and crate are
 * ignored, since they would cut the trail.
 */
bool trace_follow(const struct audit_query *query, const char *id, struct story *story,
                  struct lw_error *error);
