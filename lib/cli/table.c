/* Questions about the table of verbs, for the parser and for all that describes it. */
#include "cli/table.h"

#include "base/text.h"
#include "game/contracts.h"

static bool has_title(const struct cli_table *table, const char *title)
{
    for (size_t i = 0; i < table->count; i++)
        if (lw_text_equal(table->rows[i].title, title))
            return true;
    return false;
}

const struct cli_table *cli_table_new(struct lw_arena *arena, const struct cli_topic *const *topics)
{
    struct cli_table *table = LW_ALLOC(arena, struct cli_table, 1);
    for (; *topics != NULL; topics++) {
        const char *title = (*topics)->title;
        if (has_title(table, title))
            continue;
        for (const struct cli_topic *const *topic = topics; *topic != NULL; topic++) {
            if (!lw_text_equal((*topic)->title, title))
                continue;
            for (size_t i = 0; i < (*topic)->verb_count; i++)
                LW_APPEND(arena, table->rows, table->count, {title, &(*topic)->verbs[i]});
        }
    }
    return table;
}

const struct cli_verb *cli_table_find(const struct cli_table *table, const char *words)
{
    for (size_t i = 0; i < table->count; i++)
        if (lw_text_equal(table->rows[i].verb->words, words))
            return table->rows[i].verb;
    return NULL;
}

bool cli_verb_is_under(const struct cli_verb *verb, const char *words)
{
    size_t length = strlen(words);
    return length == 0 || (lw_text_starts_with(verb->words, words) &&
                           (verb->words[length] == '\0' || verb->words[length] == ' '));
}

static void add_once(struct lw_arena *arena, struct cli_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (lw_text_equal(names->items[i], name))
            return;
    LW_APPEND(arena, names->items, names->count, name);
}

struct cli_names cli_table_next_words(struct lw_arena *arena, const struct cli_table *table,
                                      const char *words)
{
    struct cli_names names = {0};
    for (size_t i = 0; i < table->count; i++) {
        if (!cli_verb_is_under(table->rows[i].verb, words))
            continue;
        const char *rest = table->rows[i].verb->words + strlen(words);
        rest += strspn(rest, " ");
        if (*rest != '\0')
            add_once(arena, &names, lw_arena_copy(arena, rest, strcspn(rest, " ")));
    }
    return names;
}

struct cli_arguments cli_verb_arguments(struct lw_arena *arena, const struct cli_verb *verb)
{
    struct cli_arguments arguments = {0};
    if (verb->arguments == NULL || verb->arguments[0] == '\0')
        return arguments;
    size_t count;
    char **parts = lw_text_split(arena, verb->arguments, ' ', &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = parts[i] + strspn(parts[i], "[");
        struct cli_argument argument = {
            .name = lw_arena_copy(arena, name, strcspn(name, "].")),
            .optional = name != parts[i],
            .repeats = strstr(name, "...") != NULL,
        };
        LW_APPEND(arena, arguments.items, arguments.count, argument);
    }
    return arguments;
}

struct cli_names cli_argument_choices(struct lw_arena *arena, const struct cli_argument *argument)
{
    struct cli_names names = {0};
    if (strchr(argument->name, '|') != NULL)
        names.items = (const char **)lw_text_split(arena, argument->name, '|', &names.count);
    if (lw_text_equal(argument->name, "WORKER"))
        for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
            LW_APPEND(arena, names.items, names.count, lw_contracts[i]->name);
    return names;
}

const char *cli_flag_usage(struct lw_arena *arena, const struct cli_flag *flag)
{
    return flag->value == NULL ? flag->name : cli_words_join(arena, flag->name, flag->value);
}

const char *cli_verb_usage(struct lw_arena *arena, const struct cli_verb *verb)
{
    const char *usage = cli_words_join(arena, "lootworks", verb->words);
    if (verb->arguments != NULL && verb->arguments[0] != '\0')
        usage = cli_words_join(arena, usage, verb->arguments);
    for (size_t i = 0; i < CLI_FLAGS_MAX && verb->flags[i].name != NULL; i++) {
        const struct cli_flag *flag = &verb->flags[i];
        usage = lw_text_format(arena, "%s %s%s%s%s", usage, flag->required ? "" : "[",
                               cli_flag_usage(arena, flag), flag->required ? "" : "]",
                               flag->repeats ? "..." : "");
    }
    return usage;
}

const char *cli_words_join(struct lw_arena *arena, const char *words, const char *next)
{
    return lw_text_format(arena, "%s%s%s", words, words[0] == '\0' ? "" : " ", next);
}
