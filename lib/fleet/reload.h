/* Has every instance read its config folder again. The reload applies everywhere or nowhere. */
#pragma once

#include <stdatomic.h>

#include "base/text.h"
#include "redis/fleet.h"
#include "settings/settings.h"

#define LW_RELOAD_OLD_RELEASE "It is of an earlier release. Finish the upgrade first."

struct lw_reloaded_instance {
    const char *worker;
    const char *instance;
    const char *outcome;          /* "reloaded", "unchanged", "refused", "no answer" and so on. */
    struct lw_reload_reply reply; /* Zeroed if none came. */
};

struct lw_reloaded {
    enum lw_reload_verdict verdict; /* Undecided in a dry run. */
    struct lw_reloaded_instance *instances;
    size_t instance_count;
    struct lw_names problems; /* Sentences. None means success. */
};

struct rd_kafka_s;

/* All of it is borrowed. The result lives in the arena. */
struct lw_reload_plan {
    struct lw_arena *arena;
    const struct lw_settings *settings;
    struct rd_kafka_s *kafka; /* From lw_admin_open. */
    struct lw_names workers;
    struct lw_reload_order order; /* With a new id. Its hold_ms is ignored. */
    int64_t timeout_ms;           /* For each of the two steps. */
    bool dry_run;
    const atomic_bool *stopping; /* Optional. Once it is true, no more replies are awaited. */
};

/* An instance that refuses or stays silent is one of the result's problems. */
void lw_reload_run(const struct lw_reload_plan *plan, struct lw_reloaded *result);

/* The first step alone. It replaces the result's instances and problems. */
void lw_reload_hold(const struct lw_reload_plan *plan, struct lw_reloaded *result);
