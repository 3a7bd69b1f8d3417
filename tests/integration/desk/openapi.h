/* The desk's OpenAPI file, and a check of answers against it. */
#pragma once

#include <jansson.h>

/* Read once, with every scalar as text. It lasts as long as the process. */
const json_t *openapi_document(void);

/* Follows a "$ref", if the node has one. */
const json_t *openapi_resolve(const json_t *node);

/*
 * Fails the test unless the file describes this answer. `path` is the route's pattern. An object
 * may have no field that its schema does not list. `body` is NULL if the answer is not JSON.
 */
void openapi_check(const char *method, const char *path, long status, const char *type,
                   const json_t *body);
