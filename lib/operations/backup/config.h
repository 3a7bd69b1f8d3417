/* The pushed config in a backup: every change, each after the files of its version. */
#pragma once

#include "operations/backup/archive.h"
#include "operations/call.h"

bool backup_config(struct lw_call *call, struct archive *archive);

/*
 * Fills the config topic, or goes on from where an earlier run stopped. If somebody has already
 * pushed another config under this prefix, that one stays.
 */
bool restore_config(struct lw_call *call, struct archive *archive);
