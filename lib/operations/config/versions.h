/* Reads the pushed versions of the game's config. */
#pragma once

#include "files/snapshot.h"
#include "operations/call.h"
#include "proto/config.h"

struct lw_config_history {
    const ConfigChange **changes; /* Oldest first. A change's number is its index plus one. */
    size_t count;
    const ConfigChange *current; /* The last one. NULL if there is none. */
    const char *denial; /* Set if Kafka's ACLs hide the topic. Then there are no changes. */
};

bool lw_config_history(struct lw_call *call, struct lw_config_history *history);

/*
 * The same, but it fails if the topic shows no change although Redis remembers a push. Use it where
 * taking a lost or hidden topic for an unused one would give a wrong result.
 */
bool lw_config_history_intact(struct lw_call *call, struct lw_config_history *history);

/* Whether a pushed version is in force. If not, the instances read their folders. */
bool lw_config_is_pushed(const struct lw_config_history *history);

/*
 * The latest change to the version with this name, or the change with this number. With a NULL name
 * it is the version in force. Returns NULL on failure.
 */
const ConfigChange *lw_config_find(struct lw_call *call, const struct lw_config_history *history,
                                   const char *name);

/* The files of a change's version. Returns NULL on failure. */
const struct lw_snapshot *lw_config_files(struct lw_call *call, const ConfigChange *change);

/* Writes the files into a folder that is new or empty. */
bool lw_config_save(struct lw_call *call, const struct lw_snapshot *files, const char *folder);

/* Creates the config topic if it is missing. Fails if the topic could lose a version. */
bool lw_config_require_topic(struct lw_call *call);

/* Tells each worker's Redis which change is in force. Running instances do so too, if this fails.
 */
void lw_config_announce(struct lw_call *call, const ConfigChange *change);
