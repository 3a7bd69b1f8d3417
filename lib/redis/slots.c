/* The hash slots of the Redis Cluster specification, and the reply to CLUSTER SLOTS. */
#include "redis/slots.h"

#include "base/text.h"

enum {
    CRC16_POLYNOMIAL = 0x1021,
    FIRST_NODE = 2, /* An entry is its first slot, its last slot, its master, and its replicas. */
};

int lw_slot_of(const char *key)
{
    size_t size = strlen(key);
    const char *open = strchr(key, '{');
    const char *close = open != NULL ? strchr(open, '}') : NULL;
    if (close != NULL && close > open + 1) {
        key = open + 1;
        size = (size_t)(close - key);
    }
    unsigned crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= (unsigned)(unsigned char)key[i] << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc & 0x8000) != 0 ? crc << 1 ^ CRC16_POLYNOMIAL : crc << 1;
    }
    return (int)(crc % LW_SLOT_COUNT);
}

/* Adds the node if it is new, and sets `*index`. False if the entry has no address. */
static bool add_node(struct lw_slots *slots, const redisReply *node, const char *asked_host,
                     size_t *index)
{
    const redisReply *host = lw_redis_element(node, 0, REDIS_REPLY_STRING);
    const redisReply *port = lw_redis_element(node, 1, REDIS_REPLY_INTEGER);
    if (port == NULL || (host != NULL && lw_text_equal(host->str, "?")))
        return false;
    /* A node with no host is reached at the host that was asked. */
    const char *address = lw_address_format(
        &slots->arena, host != NULL && host->len > 0 ? host->str : asked_host, (int)port->integer);
    for (*index = 0; *index < slots->node_count; ++*index)
        if (lw_text_equal(slots->nodes[*index], address))
            return true;
    LW_APPEND(&slots->arena, slots->nodes, slots->node_count, address);
    return true;
}

void lw_slots_read(struct lw_slots *slots, const redisReply *reply, const char *address)
{
    struct lw_address asked = {0};
    (void)lw_address_parse(address, &asked);
    lw_slots_deinit(slots);
    for (size_t i = 0; i < reply->elements; i++) {
        const redisReply *entry = reply->element[i];
        const redisReply *first = lw_redis_element(entry, 0, REDIS_REPLY_INTEGER);
        const redisReply *last = lw_redis_element(entry, 1, REDIS_REPLY_INTEGER);
        for (size_t at = FIRST_NODE; first != NULL && last != NULL && at < entry->elements; at++) {
            size_t node;
            if (add_node(slots, entry->element[at], asked.host, &node) && at == FIRST_NODE)
                LW_APPEND(&slots->arena, slots->ranges, slots->range_count,
                          {(int)first->integer, (int)last->integer, node});
        }
    }
}

const struct lw_slot_range *lw_slots_find(const struct lw_slots *slots, int slot)
{
    for (size_t i = 0; i < slots->range_count; i++)
        if (slots->ranges[i].first <= slot && slot <= slots->ranges[i].last)
            return &slots->ranges[i];
    return NULL;
}

void lw_slots_deinit(struct lw_slots *slots)
{
    lw_arena_deinit(&slots->arena);
    *slots = (struct lw_slots){0};
}
