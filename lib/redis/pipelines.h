/*
 * Builds the store's commands, queues them, and reads their replies in order.
 *
 * One server has one pipeline. A Redis Cluster allows a transaction only one hash tag, and a WATCH
 * belongs to its connection, so there each partition has a pipeline and a connection of its own.
 */
#pragma once

#include "redis/connection.h"

enum {
    /* ElastiCache Serverless refuses a command of more than 3,999 words. */
    LW_COMMAND_MAX_WORDS = 3998,
    LW_COMMAND_HEAD_WORDS = 2, /* A command's name and its key. */
};

struct lw_pipeline {
    struct lw_redis *redis;
    size_t unread_replies;
};

struct lw_pipelines {
    struct lw_redis_settings settings;
    const char *key_prefix; /* "<prefix>:{<worker>:" */
    struct lw_pipeline common;
    struct lw_pipeline *by_partition; /* Used in place of the common one when `sharded` is set. */
    size_t count;
    bool sharded;
    struct lw_pipeline *current;
    uint64_t resets; /* How often the connections have been dropped. */

    struct lw_arena lasting;
    struct lw_arena scratch; /* For keys and words. Its user may reset it between commands. */
    struct lw_bytes *words;  /* The command being built. */
    size_t word_count;
};

/* The struct must be zeroed, and must not move afterwards. It connects on first use. */
void lw_pipelines_init(struct lw_pipelines *pipes, const struct lw_settings *settings,
                       const char *worker);
void lw_pipelines_deinit(struct lw_pipelines *pipes);

/* Drops every connection, so that no WATCH and no unread reply is left. */
void lw_pipelines_reset(struct lw_pipelines *pipes);

/* Later commands and replies use this partition's pipeline. */
void lw_pipelines_turn_to(struct lw_pipelines *pipes, int32_t partition);

/* "<prefix>:{<worker>:<partition>}:<which>" */
const char *lw_pipelines_key(struct lw_pipelines *pipes, int32_t partition, const char *which);

/* These build a command. They borrow its words until it is queued. */
void lw_command_start(struct lw_pipelines *pipes, const char *name, int32_t partition,
                      const char *which);
void lw_command_add(struct lw_pipelines *pipes, struct lw_bytes word);
void lw_command_add_text(struct lw_pipelines *pipes, const char *word);
/* If the command has no room for two more words, queues it and starts another on the same key. */
void lw_command_make_room(struct lw_pipelines *pipes);

void lw_command_queue(struct lw_pipelines *pipes);
/* Queues a command of one word. */
void lw_command_queue_word(struct lw_pipelines *pipes, const char *name);
/* Drops the command instead if it has only its name and its key. */
void lw_command_queue_unless_empty(struct lw_pipelines *pipes);

/* The caller frees the reply. After a failure these reset the pipelines and return NULL. */
redisReply *lw_pipelines_next_reply(struct lw_pipelines *pipes, struct lw_error *error);
/* Skips to the reply to the last command that was queued. */
redisReply *lw_pipelines_last_reply(struct lw_pipelines *pipes, struct lw_error *error);
