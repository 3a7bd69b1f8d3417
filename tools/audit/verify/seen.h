/* The ids that a subject has used, so that a repeat shows however many others came between. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A set of hashes, each with the time until which it counts. NULL is empty, and free() ends it. */
struct seen;

bool seen_has(const struct seen *seen, const char *id, int64_t now_ms);

/* Expired entries are dropped as the set grows, so its size follows the number of live entries. */
void seen_add(struct seen **seen, const char *id, int64_t now_ms, int64_t until_ms);
