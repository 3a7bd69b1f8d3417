/* What each kind of topic must be like. It does no I/O. */
#pragma once

#include "base/map.h"
#include "kafka/admin.h"
#include "kafka/topics.h"

/* How many partitions a new topic gets. */
int32_t lw_topic_rules_partitions(const struct lw_settings *settings, enum lw_topic_kind kind);

/* How many replicas a topic should have. */
int32_t lw_topic_rules_replicas(const struct lw_settings *settings,
                                const struct lw_brokers *brokers);

/* The configuration of a new topic: Kafka's keys, and their values as strings, in the arena. */
struct lw_map lw_topic_rules_config(struct lw_arena *arena, const struct lw_settings *settings,
                                    enum lw_topic_kind kind, int32_t replicas);

/* Sets the health and the problem of a topic that exists, from its configuration on the broker. */
void lw_topic_rules_judge(struct lw_arena *arena, const struct lw_settings *settings,
                          enum lw_topic_kind kind, const struct lw_map *config,
                          struct lw_topic_status *topic);

/*
 * Lists the settings that a guarantee depends on and that the topic leaves to the provider's
 * defaults. `own` has the keys of `config` that the topic itself sets.
 */
void lw_topic_rules_reliances(struct lw_arena *arena, const struct lw_settings *settings,
                              enum lw_topic_kind kind, const struct lw_map *config,
                              const struct lw_map *own, struct lw_topic_status *topic);

/* Lowers the topic's health if it has fewer replicas than wanted. */
void lw_topic_rules_replicated(struct lw_arena *arena, int32_t wanted,
                               struct lw_topic_status *topic);

/* Marks a state topic unsafe if its partition count differs from its command topic's. */
void lw_topic_rules_pair(struct lw_arena *arena, const struct lw_topic_status *commands,
                         struct lw_topic_status *state);

/* Marks it unsafe if its rows were written under another partition count. */
void lw_topic_rules_recorded(struct lw_arena *arena, int32_t recorded,
                             struct lw_topic_status *state);
