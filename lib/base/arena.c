/* The bump allocator. Under AddressSanitizer, what was not handed out stays poisoned. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/assert.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POISONING
#endif
#endif
#if defined(POISONING) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum {
    RED_ZONE_BYTES = 16
};
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
enum {
    RED_ZONE_BYTES = 0
};
#endif

enum {
    BLOCK_BYTES = 64 * 1024,
    ALIGNMENT = alignof(max_align_t),
    FIRST_CAPACITY = 4
};

struct lw_arena_block {
    struct lw_arena_block *next;
    size_t capacity;
    size_t used;
    alignas(max_align_t) uint8_t data[];
};

/* An outsized allocation gets a block of its own, behind the one in use. */
__attribute__((noinline)) static struct lw_arena_block *add_block(struct lw_arena *arena,
                                                                  size_t size)
{
    bool outsized = size > BLOCK_BYTES / 4;
    size_t capacity = outsized ? size : BLOCK_BYTES;
    struct lw_arena_block *block = arena->spares;
    if (capacity == BLOCK_BYTES && block != NULL)
        arena->spares = block->next;
    else
        block = malloc(sizeof *block + capacity);
    LW_ASSERT(block != NULL && "out of memory");
    struct lw_arena_block **link =
        outsized && arena->blocks != NULL ? &arena->blocks->next : &arena->blocks;
    *block = (struct lw_arena_block){.next = *link, .capacity = capacity};
    *link = block;
    ASAN_POISON_MEMORY_REGION(block->data, capacity);
    return block;
}

void *lw_arena_take(struct lw_arena *arena, size_t size)
{
    LW_ASSERT(size < SIZE_MAX / 2);
    size_t padded = (size + RED_ZONE_BYTES + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    struct lw_arena_block *block = arena->blocks;
    if (block == NULL || block->capacity - block->used < padded)
        block = add_block(arena, padded);
    uint8_t *memory = block->data + block->used;
    block->used += padded;
    arena->used_bytes += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *lw_arena_alloc(struct lw_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    LW_ASSERT(!__builtin_mul_overflow(count, size, &bytes));
    return memset(lw_arena_take(arena, bytes), 0, bytes);
}

void *lw_arena_copy(struct lw_arena *arena, const void *data, size_t size)
{
    LW_ASSERT(size < SIZE_MAX);
    char *copy = lw_arena_take(arena, size + 1);
    copy[size] = '\0';
    return size > 0 ? memcpy(copy, data, size) : copy;
}

struct lw_bytes lw_arena_copy_bytes(struct lw_arena *arena, struct lw_bytes bytes)
{
    if (bytes.data != NULL)
        bytes.data = lw_arena_copy(arena, bytes.data, bytes.size);
    return bytes;
}

static void free_blocks(struct lw_arena_block *block)
{
    while (block != NULL) {
        struct lw_arena_block *next = block->next;
        free(block);
        block = next;
    }
}

/* Memory that went back to the system would cost the next batch a page fault for each page. */
void lw_arena_reset(struct lw_arena *arena)
{
    for (struct lw_arena_block *block; (block = arena->blocks) != NULL;) {
        arena->blocks = block->next;
        if (block->capacity != BLOCK_BYTES) {
            free(block);
            continue;
        }
        ASAN_POISON_MEMORY_REGION(block->data, block->capacity);
        block->next = arena->spares;
        arena->spares = block;
    }
    arena->used_bytes = 0;
}

void lw_arena_deinit(struct lw_arena *arena)
{
    free_blocks(arena->blocks);
    free_blocks(arena->spares);
    *arena = (struct lw_arena){0};
}

static void *move(struct lw_arena *arena, const void *array, size_t count, size_t capacity,
                  size_t size)
{
    void *moved = lw_arena_alloc(arena, capacity, size);
    return count > 0 ? memcpy(moved, array, count * size) : moved;
}

void *lw_arena_grow(struct lw_arena *arena, void *array, size_t count, size_t size)
{
    if (count == 0)
        return lw_arena_alloc(arena, FIRST_CAPACITY, size);
    bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return full ? move(arena, array, count, count * 2, size) : array;
}

void *lw_arena_grow_copy(struct lw_arena *arena, const void *array, size_t count, size_t size)
{
    return move(arena, array, count, count + 1, size);
}

void *lw_heap_grow(void *array, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return array;
    *capacity = *capacity * 2 + FIRST_CAPACITY;
    void *moved = reallocarray(array, *capacity, size);
    LW_ASSERT(moved != NULL && "out of memory");
    return moved;
}

void *lw_calloc(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size > 0 ? size : 1);
    LW_ASSERT(memory != NULL && "out of memory");
    return memory;
}

char *lw_strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(lw_calloc(size, 1), text, size);
}
