/* The getters for text, booleans and choices. */
#include "files/yaml_internal.h"

enum {
    CHOICES_LISTED_MAX = 12
};

const char *lw_yaml_text(const struct lw_yaml *node, const char *path, const char *fallback)
{
    node = lw_yaml_scalar(node, path, "text");
    return node != NULL ? node->text : fallback;
}

const char *lw_yaml_word(const struct lw_yaml *node, const char *path, const char *fallback)
{
    node = lw_yaml_scalar(node, path, "text");
    const char *word = node != NULL ? lw_yaml_trim(lw_yaml_arena(node), node->text) : "";
    return *word != '\0' ? word : fallback;
}

struct lw_texts lw_yaml_texts(const struct lw_yaml *node, const char *path)
{
    struct lw_texts texts = {0};
    LW_YAML_EACH (item, lw_yaml_list(node, path)) {
        const char *text = lw_yaml_text(item, "", NULL);
        if (text != NULL)
            LW_APPEND(lw_yaml_arena(item), texts.items, texts.count, (char *)text);
    }
    return texts;
}

static int index_of(const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (names[i] != NULL && word[at] != '\0' &&
               lw_text_fold(word[at]) == lw_text_fold(names[i][at]))
            at++;
        if (names[i] != NULL && word[at] == '\0' && names[i][at] == '\0')
            return (int)i;
    }
    return -1;
}

bool lw_yaml_bool(const struct lw_yaml *node, const char *path, bool fallback)
{
    static const char *const names[] = {"false", "true", "no", "yes", "off", "on"};
    node = lw_yaml_scalar(node, path, "true or false");
    const char *word = lw_yaml_word(node, "", NULL);
    if (word == NULL)
        return fallback;
    int index = index_of(word, names, LW_COUNT(names));
    if (index >= 0)
        return index % 2 == 1;
    lw_yaml_error(node, "%s must be true or false, not '%s'%s", lw_yaml_name(node),
                  lw_yaml_excerpt(node), lw_suggest_among(lw_yaml_arena(node), word, names, 2));
    return fallback;
}

static const char *list_choices(struct lw_arena *arena, const char *const *names, size_t count)
{
    if (count > CHOICES_LISTED_MAX)
        return "a known name";
    const char *list = NULL;
    for (size_t i = 0; i < count; i++) {
        if (names[i] != NULL)
            list = list == NULL ? lw_text_format(arena, "one of %s", names[i])
                                : lw_text_format(arena, "%s, %s", list, names[i]);
    }
    return list != NULL ? list : "absent";
}

int lw_yaml_choice(const struct lw_yaml *node, const char *path, int fallback,
                   const char *const *names, size_t count)
{
    node = lw_yaml_scalar(node, path, "a name");
    const char *word = lw_yaml_word(node, "", NULL);
    if (word == NULL)
        return fallback;
    int index = index_of(word, names, count);
    if (index >= 0)
        return index;
    struct lw_arena *arena = lw_yaml_arena(node);
    lw_yaml_error(node, "%s must be %s, not '%s'%s", lw_yaml_name(node),
                  list_choices(arena, names, count), lw_yaml_excerpt(node),
                  lw_suggest_among(arena, word, names, count));
    return fallback;
}
