/* Finds which topic settings a provider's policy allows. It does no I/O of its own. */
#pragma once

#include "base/error.h"
#include "base/map.h"

enum lw_policy_answer {
    LW_POLICY_ALLOWS,
    LW_POLICY_REFUSES, /* The error has the broker's words. */
    LW_POLICY_FAILED,  /* Kafka did not answer, or failed for another reason. */
};

/* Asks whether a topic with this configuration could be created, without creating it. */
typedef enum lw_policy_answer lw_policy_ask(void *context, const struct lw_map *config,
                                            struct lw_error *error);

/*
 * Removes from `config` the settings that the policy refuses, and no others. False if the policy
 * refuses the topic whatever is left out.
 */
bool lw_topic_policy_fit(struct lw_arena *arena, struct lw_map *config, lw_policy_ask *ask,
                         void *context, struct lw_error *error);
