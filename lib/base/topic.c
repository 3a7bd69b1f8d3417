/* Topic names, and Kafka's murmur2 partitioner, which rules need without linking to Kafka. */
#include "base/topic.h"

#include "base/assert.h"
#include "base/text.h"

enum {
    PARTITION_MAX_DIGITS = 6
};

char *lw_topic_name(struct lw_arena *arena, const char *prefix, const char *worker,
                    enum lw_topic_kind kind)
{
    static const char *const SUFFIXES[] = {"commands", "results", "audit", "state", "answers"};
    if (kind == LW_TOPIC_DEAD_LETTERS)
        return lw_text_format(arena, "%s.dead-letters", prefix);
    if (kind == LW_TOPIC_CONFIG)
        return lw_text_format(arena, "%s.config", prefix);
    return lw_text_format(arena, "%s.%s.%s", prefix, worker, SUFFIXES[kind]);
}

static uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t word = 0;
    for (size_t i = 0; i < count; i++)
        word |= (uint32_t)bytes[i] << (8 * i);
    return word;
}

static uint32_t murmur2(struct lw_bytes key)
{
    static const uint32_t KAFKA_SEED = 0x9747b28c;
    static const uint32_t MULTIPLIER = 0x5bd1e995;
    uint32_t hash = KAFKA_SEED ^ (uint32_t)key.size;
    size_t at = 0;
    for (; key.size - at >= 4; at += 4) {
        uint32_t word = little_endian(key.data + at, 4) * MULTIPLIER;
        hash = (hash * MULTIPLIER) ^ ((word ^ (word >> 24)) * MULTIPLIER);
    }
    if (at < key.size)
        hash = (hash ^ little_endian(key.data + at, key.size - at)) * MULTIPLIER;
    hash = (hash ^ (hash >> 13)) * MULTIPLIER;
    return hash ^ (hash >> 15);
}

int32_t lw_topic_partition(struct lw_bytes key, int32_t partition_count)
{
    LW_ASSERT(partition_count > 0);
    int32_t named = lw_topic_named_partition(key);
    if (named >= 0 && named < partition_count)
        return named;
    return (int32_t)(murmur2(key) & INT32_MAX) % partition_count;
}

char *lw_topic_partition_key(struct lw_arena *arena, int32_t partition)
{
    /* Each read of a partition's row needs this, so it avoids printf. */
    char text[sizeof "$p4294967295"] = {0};
    char *start = text + sizeof text - 1;
    uint32_t rest = (uint32_t)partition;
    do
        *--start = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    *--start = 'p';
    *--start = '$';
    return lw_text_copy(arena, start);
}

int32_t lw_topic_named_partition(struct lw_bytes key)
{
    if (key.size < 3 || key.size > 2 + PARTITION_MAX_DIGITS || key.data[0] != '$' ||
        key.data[1] != 'p' || (key.data[2] == '0' && key.size > 3))
        return -1;
    int32_t partition = 0;
    for (size_t i = 2; i < key.size; i++) {
        if (key.data[i] < '0' || key.data[i] > '9')
            return -1;
        partition = partition * 10 + (key.data[i] - '0');
    }
    return partition;
}
