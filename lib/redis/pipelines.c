/* The store's command buffer, and its connections. */
#include "redis/pipelines.h"

#include "base/text.h"

void lw_pipelines_init(struct lw_pipelines *pipes, const struct lw_settings *settings,
                       const char *worker)
{
    pipes->settings = lw_settings_redis(settings, worker);
    pipes->key_prefix = lw_text_format(&pipes->lasting, "%s:{%s:", settings->prefix, worker);
    pipes->common.redis = lw_redis_open(pipes->settings);
    pipes->current = &pipes->common;
}

void lw_pipelines_deinit(struct lw_pipelines *pipes)
{
    lw_redis_close(pipes->common.redis);
    for (size_t i = 0; i < pipes->count; i++)
        lw_redis_close(pipes->by_partition[i].redis);
    lw_arena_deinit(&pipes->lasting);
    lw_arena_deinit(&pipes->scratch);
}

static void disconnect(struct lw_pipeline *pipeline)
{
    lw_redis_disconnect(pipeline->redis);
    pipeline->unread_replies = 0;
}

void lw_pipelines_reset(struct lw_pipelines *pipes)
{
    pipes->resets++;
    disconnect(&pipes->common);
    for (size_t i = 0; i < pipes->count; i++)
        disconnect(&pipes->by_partition[i]);
}

const char *lw_pipelines_key(struct lw_pipelines *pipes, int32_t partition, const char *which)
{
    return lw_text_format(&pipes->scratch, "%s%d}:%s", pipes->key_prefix, partition, which);
}

void lw_pipelines_turn_to(struct lw_pipelines *pipes, int32_t partition)
{
    while (pipes->sharded && pipes->count <= (size_t)partition)
        LW_APPEND(&pipes->lasting, pipes->by_partition, pipes->count,
                  {.redis = lw_redis_open(pipes->settings)});
    pipes->current = pipes->sharded ? &pipes->by_partition[partition] : &pipes->common;
    if (pipes->current->unread_replies == 0)
        lw_redis_route(pipes->current->redis,
                       pipes->sharded ? lw_pipelines_key(pipes, partition, "") : "");
}

void lw_command_add(struct lw_pipelines *pipes, struct lw_bytes word)
{
    LW_APPEND(&pipes->scratch, pipes->words, pipes->word_count, word);
}

void lw_command_add_text(struct lw_pipelines *pipes, const char *word)
{
    lw_command_add(pipes, lw_text_bytes(word));
}

void lw_command_start(struct lw_pipelines *pipes, const char *name, int32_t partition,
                      const char *which)
{
    lw_command_add_text(pipes, name);
    lw_command_add_text(pipes, lw_pipelines_key(pipes, partition, which));
}

void lw_command_queue(struct lw_pipelines *pipes)
{
    lw_redis_append(pipes->current->redis, pipes->words, pipes->word_count);
    pipes->current->unread_replies++;
    pipes->words = NULL;
    pipes->word_count = 0;
}

void lw_command_make_room(struct lw_pipelines *pipes)
{
    if (pipes->word_count + 2 <= LW_COMMAND_MAX_WORDS)
        return;
    const struct lw_bytes *head = pipes->words;
    lw_command_queue(pipes);
    for (size_t i = 0; i < LW_COMMAND_HEAD_WORDS; i++)
        lw_command_add(pipes, head[i]);
}

void lw_command_queue_word(struct lw_pipelines *pipes, const char *name)
{
    lw_command_add_text(pipes, name);
    lw_command_queue(pipes);
}

void lw_command_queue_unless_empty(struct lw_pipelines *pipes)
{
    if (pipes->word_count > LW_COMMAND_HEAD_WORDS)
        lw_command_queue(pipes);
    pipes->words = NULL;
    pipes->word_count = 0;
}

redisReply *lw_pipelines_next_reply(struct lw_pipelines *pipes, struct lw_error *error)
{
    redisReply *reply = lw_redis_reply(pipes->current->redis, error);
    if (reply != NULL)
        pipes->current->unread_replies--;
    else
        lw_pipelines_reset(pipes);
    return reply;
}

redisReply *lw_pipelines_last_reply(struct lw_pipelines *pipes, struct lw_error *error)
{
    redisReply *reply = lw_pipelines_next_reply(pipes, error);
    while (reply != NULL && pipes->current->unread_replies > 0) {
        freeReplyObject(reply);
        reply = lw_pipelines_next_reply(pipes, error);
    }
    return reply;
}
