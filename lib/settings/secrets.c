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

/* NULL, or what is wrong with the line. */
static const char *add_dice_line(struct lw_arena *arena, const char *text,
                                 struct lw_dice_keys *keys)
{
    char *id = lw_text_trim(arena, text);
    if (*id == '\0' || *id == '#')
        return NULL;
    char *secret = id + strcspn(id, " \t");
    if (*secret == '\0')
        return "A line is an id, a space and a secret.";
    *secret++ = '\0';
    secret += strspn(secret, " \t");
    /* Were the rest part of the secret, editing a remark would change every roll. */
    char *rest = secret + strcspn(secret, " \t");
    if (*rest != '\0' && rest[strspn(rest, " \t")] != '#')
        return "A secret has no spaces.";
    *rest = '\0';
    return lw_dice_keys_add(keys, id, lw_text_bytes(secret));
}

static bool read_dice_file(struct lw_arena *arena, const char *path, struct lw_dice_keys *keys,
                           struct lw_error *error)
{
    const char *text = lw_secret_read(arena, path, error);
    if (text == NULL)
        return lw_error_set(error, "dice.file: %s", error->text);
    size_t count;
    char **lines = lw_text_split(arena, text, '\n', &count);
    for (size_t i = 0; i < count; i++) {
        const char *problem = add_dice_line(arena, lines[i], keys);
        if (problem != NULL)
            return lw_error_set(error, "%s:%zu: %s", path, i + 1, problem);
    }
    return keys->count > 0 || lw_error_set(error, "%s holds no dice secret.", path);
}

bool lw_secret_dice_keys(const struct lw_settings *settings, struct lw_dice_keys *keys,
                         struct lw_error *error)
{
    *keys = (struct lw_dice_keys){0};
    if (*settings->dice_file == '\0')
        return lw_error_set(
            error, "dice.file is not set, and no default secret ships. Make one for "
                   "the whole cluster with `(umask 077; echo \"1 $(openssl rand -hex 32)\" "
                   "> dice)`, and name it with --dice-file or LOOTWORKS_DICE_FILE.");
    struct lw_arena arena = {0};
    bool read = read_dice_file(&arena, settings->dice_file, keys, error);
    lw_arena_deinit(&arena);
    return read;
}

bool lw_secret_dice_current(const struct lw_settings *settings, struct lw_dice_keys *keys,
                            struct lw_error *error)
{
    if (!lw_secret_dice_keys(settings, keys, error))
        return false;
    if (*settings->dice_current == '\0')
        return keys->count == 1 ||
               lw_error_set(error, "%s has %zu secrets, so dice.current must name one of them.",
                            settings->dice_file, keys->count);
    const struct lw_dice_key *key = lw_dice_keys_find(keys, settings->dice_current);
    if (key == NULL)
        return lw_error_set(error, "dice.current is not the id of any secret in %s.",
                            settings->dice_file);
    keys->current = (size_t)(key - keys->keys);
    return true;
}
