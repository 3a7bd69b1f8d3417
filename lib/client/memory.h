/* A journal in memory, for simulations: it outlives a client, but not the process. */
#pragma once

#include "client/seams.h"

/* Zeroed, it is empty. */
struct lw_client_memory {
    uint8_t *data;
    size_t size;
    size_t capacity;
};

struct lw_client_storage lw_client_memory_storage(struct lw_client_memory *memory);
void lw_client_memory_deinit(struct lw_client_memory *memory);
