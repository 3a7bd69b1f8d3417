/* Works out what a config push or a rollback would do, and refuses an unsafe one. It only reads. */
#pragma once

#include "operations/config/versions.h"

struct lw_config_push {
    const char *folder;
    bool allow_errors;  /* Accept errors that the version in force does not have. */
    bool allow_removal; /* Accept the loss of a whole subsystem, such as crates/. */
};

struct lw_config_rollback {
    const char *version; /* A name or a number. NULL is the version before the one in force. */
    bool to_folders;     /* End the use of pushed config. */
};

struct lw_config_plan {
    const struct lw_report *findings; /* Of a push: the folder's. Set even if it is refused. */
    struct lw_config_history history;
    const struct lw_snapshot *before; /* NULL if no version is in force, or its files are lost. */
    const struct lw_snapshot *after;  /* NULL if the instances go back to their folders. */
    ConfigChange *change;             /* To append. NULL if nothing has to change. */
    const ConfigChange *earlier;      /* With no `change`: the one that already did this. */
    bool repeated;                    /* `earlier` has the call's request id. */
};

bool lw_config_plan_push(struct lw_call *call, struct lw_config_push request,
                         struct lw_config_plan *plan);
bool lw_config_plan_rollback(struct lw_call *call, struct lw_config_rollback request,
                             struct lw_config_plan *plan);
