/* A bump allocator: many small allocations, freed together. Running out of memory aborts. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A zeroed struct is an empty arena. */
struct lw_arena {
    struct lw_arena_block *blocks;
    struct lw_arena_block *spares;
    size_t used_bytes; /* Handed out since the last reset. */
};

/* A borrowed view of bytes that something else owns. */
struct lw_bytes {
    const uint8_t *data;
    size_t size;
};

/* Returns zeroed memory, aligned for any type. Never returns NULL, even for a size of 0. */
__attribute__((returns_nonnull, malloc)) void *lw_arena_alloc(struct lw_arena *arena, size_t count,
                                                              size_t size);

/* Like lw_arena_alloc, but does not zero the memory. The caller must fill all of it. */
__attribute__((returns_nonnull, malloc)) void *lw_arena_take(struct lw_arena *arena, size_t size);

/* A copy, followed by a NUL. */
__attribute__((returns_nonnull)) void *lw_arena_copy(struct lw_arena *arena, const void *data,
                                                     size_t size);

/* Copies the bytes into the arena, followed by a NUL. A view with NULL data stays NULL. */
struct lw_bytes lw_arena_copy_bytes(struct lw_arena *arena, struct lw_bytes bytes);

/* Frees everything that was handed out, and keeps the ordinary blocks for reuse. */
void lw_arena_reset(struct lw_arena *arena);
void lw_arena_deinit(struct lw_arena *arena);

#define LW_ALLOC(arena, type, count) ((type *)lw_arena_alloc((arena), (count), sizeof(type)))

/*
 * Appends to an array in an arena, given as a pointer and a count:
 *
 *     LW_APPEND(arena, item->lore, item->n_lore, line);
 *
 * The capacity follows from the count, so the array must have been built by LW_APPEND from empty.
 * For any other, such as a list in a message that was unpacked, use LW_APPEND_COPY, which copies
 * the array each time.
 */
#define LW_APPEND(arena, array, count, ...) \
    LW_APPEND_WITH(lw_arena_grow, arena, array, count, __VA_ARGS__)
#define LW_APPEND_COPY(arena, array, count, ...) \
    LW_APPEND_WITH(lw_arena_grow_copy, arena, array, count, __VA_ARGS__)

#define LW_APPEND_WITH(grow, arena, array, count, ...)                           \
    do {                                                                         \
        __typeof__(*(array)) lw_appended = __VA_ARGS__;                          \
        (array) = grow((arena), (array), (count), sizeof(__typeof__(*(array)))); \
        (array)[(count)++] = lw_appended;                                        \
    } while (0)

__attribute__((returns_nonnull)) void *lw_arena_grow(struct lw_arena *arena, void *array,
                                                     size_t count, size_t size);
__attribute__((returns_nonnull)) void *lw_arena_grow_copy(struct lw_arena *arena, const void *array,
                                                          size_t count, size_t size);

/* Returns a heap array of `count` items with room for one more. It starts as NULL, of capacity 0.
 */
__attribute__((returns_nonnull)) void *lw_heap_grow(void *array, size_t count, size_t *capacity,
                                                    size_t size);

/* calloc and strdup that abort on failure, for what outlives every arena. The caller frees. */
__attribute__((returns_nonnull)) void *lw_calloc(size_t count, size_t size);
__attribute__((returns_nonnull)) char *lw_strdup(const char *text);
