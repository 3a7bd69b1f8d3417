/* The cluster's topics: their creation, and checks that they cannot lose data. */
#pragma once

#include "base/error.h"
#include "base/topic.h"
#include "settings/settings.h"

enum {
    LW_TOPIC_SAFE_REPLICAS = 3
};

enum lw_topic_health {
    LW_TOPIC_FINE,
    LW_TOPIC_RISKY,   /* It works, but less safely or for less long than it should. */
    LW_TOPIC_MISSING, /* Worth waiting for. */
    LW_TOPIC_UNSAFE,  /* It would lose data, so no worker may start on it. */
};

/*
 * A setting that the topic does not set itself, so a guarantee holds only while the provider keeps
 * its default.
 */
struct lw_topic_reliance {
    const char *key;
    const char *value;   /* The brokers' default. NULL if they do not report one. */
    const char *promise; /* Follows "the promise that". */
};

struct lw_topic_status {
    const char *name;
    int32_t partitions;
    int32_t replicas;
    bool too_few_replicas; /* For the size of the cluster. */
    bool denied;           /* An answer topic that Kafka's ACLs close to us. */
    bool created;          /* By this call. */
    enum lw_topic_health health;
    const char *problem; /* What is wrong and how to mend it. NULL if it is fine. */
    struct lw_topic_reliance *reliances;
    size_t reliance_count;
};

/* Each worker's five topics in the order of lw_topic_kind, then the dead letters. */
struct lw_topics {
    struct lw_topic_status *topics;
    size_t count;
    const struct lw_topic_status *worst;
};

/* These functions return false if Kafka did not answer or refused. `out` lives in the arena. */

bool lw_topics_check(struct lw_arena *arena, const struct lw_settings *settings,
                     const char *const *workers, size_t worker_count, struct lw_topics *out,
                     struct lw_error *error);

/*
 * Creates what is missing, changes nothing that exists, waits for leaders, and checks. It leaves
 * out the settings that the brokers' policy refuses.
 */
bool lw_topics_create(struct lw_arena *arena, const struct lw_settings *settings,
                      const char *const *workers, size_t worker_count, struct lw_topics *out,
                      struct lw_error *error);

/* Checks the config topic, and with `create` makes it first. Only `config push` needs that topic.
 */
bool lw_topics_config(struct lw_arena *arena, const struct lw_settings *settings, bool create,
                      struct lw_topics *out, struct lw_error *error);
