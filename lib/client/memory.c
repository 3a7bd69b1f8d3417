/* A journal in memory. */
#include "client/memory.h"

#include <stdlib.h>
#include <string.h>

static bool read_all(void *context, struct lw_arena *arena, struct lw_bytes *bytes,
                     struct lw_error *error)
{
    (void)error;
    const struct lw_client_memory *memory = context;
    *bytes = (struct lw_bytes){0};
    if (memory->size > 0)
        *bytes = (struct lw_bytes){lw_arena_copy(arena, memory->data, memory->size), memory->size};
    return true;
}

static bool append(void *context, struct lw_bytes bytes, struct lw_error *error)
{
    (void)error;
    struct lw_client_memory *memory = context;
    if (bytes.size == 0)
        return true;
    if (memory->size + bytes.size > memory->capacity) {
        memory->capacity = 2 * (memory->size + bytes.size);
        uint8_t *grown = realloc(memory->data, memory->capacity);
        LW_ASSERT(grown != NULL);
        memory->data = grown;
    }
    memcpy(memory->data + memory->size, bytes.data, bytes.size);
    memory->size += bytes.size;
    return true;
}

static bool replace(void *context, struct lw_bytes bytes, struct lw_error *error)
{
    ((struct lw_client_memory *)context)->size = 0;
    return append(context, bytes, error);
}

struct lw_client_storage lw_client_memory_storage(struct lw_client_memory *memory)
{
    return (struct lw_client_storage){memory, read_all, append, replace};
}

void lw_client_memory_deinit(struct lw_client_memory *memory)
{
    free(memory->data);
    *memory = (struct lw_client_memory){0};
}
