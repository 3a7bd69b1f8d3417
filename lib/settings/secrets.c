/* Reads secrets from files. */
#include "settings/secrets.h"

#include <errno.h>

#include "base/text.h"

char *lw_secret_read(struct lw_arena *arena, const char *path, struct lw_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        /* A secret that was pasted in place of its file's name must not be repeated. */
        bool quotable = errno != ENOENT || path[0] == '/' || lw_text_starts_with(path, "./");
        lw_error_set(error, "cannot read %s: %s.", quotable ? path : "the file that it names",
                     strerror(errno));
        return NULL;
    }
    char *text = lw_arena_alloc(arena, LW_SECRET_MAX_BYTES + 2, 1);
    size_t size = fread(text, 1, LW_SECRET_MAX_BYTES + 1, file);
    const char *problem = ferror(file) ? strerror(errno) : NULL;
    (void)fclose(file);

    if (size > LW_SECRET_MAX_BYTES)
        problem = "it is over 64 KiB";
    else if (strlen(text) != size)
        problem = "it is not text";
    while (size > 0 && (text[size - 1] == '\n' || text[size - 1] == '\r'))
        text[--size] = '\0';
    if (problem == NULL && size == 0)
        problem = "it is empty";
    if (problem != NULL) {
        lw_error_set(error, "cannot read %s: %s.", path, problem);
        return NULL;
    }
    return lw_text_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}
