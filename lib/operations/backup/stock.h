/* Carries limited rewards' stock over from the old cluster's log, so none is won twice. */
#pragma once

#include "base/map.h"
#include "operations/backup/archive.h"
#include "operations/call.h"
#include "proto/audit.h"

/* `stocks` is one map that starts empty. Give it the backup's entries, and then each later event.
 */
void stock_note_entry(struct lw_arena *arena, struct lw_map *stocks, const BackupEntry *entry);
void stock_note_event(struct lw_arena *arena, struct lw_map *stocks, const AuditEvent *event);

/* Restocks each reward to what the old cluster had left. A repeat with this id changes nothing. */
bool stock_settle(struct lw_call *call, const struct lw_map *stocks, const char *id);
