/* Matches a command line against the table of verbs. */
#include "cli/parse.h"

#include <ctype.h>

#include "base/suggest.h"

struct parser {
    struct cli_call *call;
    struct cli_line *line;
    int argc;
    char *const *argv;
    int at;
    struct lw_names positional;
};

bool cli_looks_like_flag(const char *text)
{
    return text[0] == '-' && text[1] != '\0' && text[1] != '.' && !isdigit((unsigned char)text[1]);
}

static bool is_among(struct cli_names names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (lw_text_equal(names.items[i], name))
            return true;
    return false;
}

static const char *list_names(struct lw_arena *arena, struct cli_names names)
{
    return lw_text_join(arena, names.items, names.count, ", ");
}

/* Ends a sentence with the nearest name, or else with all of them. */
static const char *offer(struct lw_arena *arena, const char *unknown, struct cli_names names)
{
    const char *ending = lw_suggest_among(arena, unknown, names.items, names.count);
    if (names.count == 0 || !lw_text_equal(ending, "."))
        return ending;
    return lw_text_format(arena, ". Choose from: %s.", list_names(arena, names));
}

bool cli_unknown_word(struct cli_call *call, const char *words, const char *word)
{
    struct cli_names next = cli_table_next_words(call->arena, call->table, words);
    return cli_usage_error(call, "There is no verb '%s'%s",
                           cli_words_join(call->arena, words, word),
                           offer(call->arena, word, next));
}

static struct lw_names *values_of(struct cli_call *call, const char *name)
{
    struct lw_names *values = lw_map_get(&call->values, name);
    if (values == NULL) {
        values = LW_ALLOC(call->arena, struct lw_names, 1);
        lw_map_put(call->arena, &call->values, name, values);
    }
    return values;
}

/* `kind` is the value's name in the help. Only a path may hold bytes that are not UTF-8. */
static bool add_value(struct cli_call *call, const char *name, const char *kind, const char *text)
{
    bool is_path = kind != NULL && (strstr(kind, "FILE") != NULL || strstr(kind, "DIR") != NULL);
    if (!is_path && !lw_text_is_utf8(lw_text_bytes(text)))
        return cli_usage_error(call, "%s is not UTF-8 text.", name);
    struct lw_names *values = values_of(call, name);
    LW_APPEND(call->arena, values->items, values->count, text);
    return true;
}

static bool take_verb_flag(struct parser *parser, const struct cli_flag *flag, const char *attached)
{
    struct cli_call *call = parser->call;
    const char *text = attached;
    parser->at++;
    if (flag->value == NULL) {
        if (attached != NULL)
            return cli_usage_error(call, "%s takes no value.", flag->name);
        text = "";
    } else if (attached == NULL) {
        if (parser->at == parser->argc || lw_text_starts_with(parser->argv[parser->at], "--"))
            return cli_usage_error(call, "%s needs a value: %s.", flag->name,
                                   cli_flag_usage(call->arena, flag));
        text = parser->argv[parser->at++];
    }
    if (!flag->repeats && values_of(call, flag->name)->count > 0)
        return cli_usage_error(call, "%s is given twice.", flag->name);
    return add_value(call, flag->name, flag->value, text);
}

static bool refuse_without_effect(struct cli_call *call, const char *name)
{
    return cli_usage_error(call, "%s would have no effect on '%s', so nothing was done.", name,
                           call->verb->words);
}

static bool is_shared_flag(const char *name)
{
    for (const struct cli_flag *flag = cli_shared_flags; flag->name != NULL; flag++)
        if (lw_text_equal(flag->name, name))
            return true;
    return false;
}

static bool take_flag(struct parser *parser)
{
    struct cli_call *call = parser->call;
    const char *text = parser->argv[parser->at];
    const char *equals = strchr(text, '=');
    const char *name = lw_arena_copy(call->arena, text, strcspn(text, "="));

    const struct cli_flag *flag = cli_verb_flag(call->arena, call->verb, name);
    if (flag != NULL)
        return take_verb_flag(parser, flag, equals != NULL ? equals + 1 : NULL);

    int taken = lw_settings_take_flag(call->arena, &parser->line->settings,
                                      parser->argc - parser->at, parser->argv + parser->at);
    if (taken < 0)
        return cli_usage_error(call, "%s needs a value.", name);
    if (taken > 0) {
        parser->at += taken;
        return true;
    }
    if (call->verb != NULL && is_shared_flag(name))
        return refuse_without_effect(call, name);
    struct cli_names known = cli_verb_flag_names(call->arena, call->verb);
    if (is_among(known, name))
        return cli_usage_error(call, "%s takes no value.", name);
    return cli_usage_error(call, "There is no flag %s %s%s", name,
                           call->verb != NULL ? "here" : "before the verb",
                           lw_suggest_among(call->arena, name, known.items, known.count));
}

static bool take_word(struct parser *parser)
{
    struct cli_call *call = parser->call;
    const char *word = parser->argv[parser->at++];
    struct cli_names next = cli_table_next_words(call->arena, call->table, parser->line->words);
    if (parser->positional.count == 0 && is_among(next, word)) {
        parser->line->words = cli_words_join(call->arena, parser->line->words, word);
        call->verb = cli_table_find(call->table, parser->line->words);
        return true;
    }
    if (call->verb == NULL)
        return cli_unknown_word(call, parser->line->words, word);
    LW_APPEND(call->arena, parser->positional.items, parser->positional.count, word);
    return true;
}

/* The switches that hold wherever they stand, so that a usage error obeys --json too. */
static bool *common_switch(struct parser *parser, const char *text)
{
    if (lw_text_equal(text, "--json"))
        return &parser->call->wants_json;
    if (lw_text_equal(text, "--help") || lw_text_equal(text, "-h"))
        return &parser->line->wants_help;
    return lw_text_equal(text, "--version") ? &parser->line->wants_version : NULL;
}

static bool take_all(struct parser *parser)
{
    LW_ASSERT(parser->call != NULL);
    int flags_end = 0;
    for (; flags_end < parser->argc && !lw_text_equal(parser->argv[flags_end], "--"); flags_end++) {
        bool *wanted = common_switch(parser, parser->argv[flags_end]);
        if (wanted != NULL)
            *wanted = true;
    }
    while (parser->at < parser->argc) {
        const char *text = parser->argv[parser->at];
        bool is_flag = parser->at <= flags_end && cli_looks_like_flag(text);
        if (is_flag && (parser->at == flags_end || common_switch(parser, text) != NULL))
            parser->at++;
        else if (!(is_flag ? take_flag(parser) : take_word(parser)))
            return false;
    }
    return true;
}

static bool bind_argument(struct cli_call *call, const struct cli_argument *argument,
                          const char *text)
{
    struct cli_names choices = cli_argument_choices(call->arena, argument);
    if (choices.count > 0 && !is_among(choices, text))
        return cli_usage_error(call, "'%s' does not fit %s%s", text, argument->name,
                               offer(call->arena, text, choices));
    return add_value(call, argument->name, argument->name, text);
}

static bool bind_arguments(struct cli_call *call, struct lw_names given)
{
    struct cli_arguments arguments = cli_verb_arguments(call->arena, call->verb);
    const char *usage = cli_verb_usage(call->arena, call->verb);
    size_t used = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        const struct cli_argument *argument = &arguments.items[i];
        const struct lw_names *values = values_of(call, argument->name);
        while (used < given.count && (values->count == 0 || argument->repeats))
            if (!bind_argument(call, argument, given.items[used++]))
                return false;
        if (values->count == 0 && !argument->optional)
            return cli_usage_error(call, "%s is missing. Usage: %s", argument->name, usage);
    }
    if (used < given.count)
        return cli_usage_error(call, "'%s' is one argument too many. Usage: %s", given.items[used],
                               usage);
    return true;
}

static bool is_given(struct cli_call *call, const char *name)
{
    return values_of(call, name)->count > 0;
}

static bool check_flag(struct cli_call *call, const struct cli_flag *flag)
{
    if (!is_given(call, flag->name))
        return !flag->required || cli_usage_error(call, "%s is missing. Usage: %s", flag->name,
                                                  cli_verb_usage(call->arena, call->verb));
    if (flag->needs != NULL && !is_given(call, flag->needs))
        return cli_usage_error(call, "%s has no effect without %s.", flag->name, flag->needs);
    if (flag->excludes != NULL && is_given(call, flag->excludes))
        return cli_usage_error(call, "%s has no effect with %s.", flag->name, flag->excludes);
    return true;
}

static bool check_flags(struct cli_call *call, const struct lw_settings_input *settings)
{
    /* Code that several verbs share may ask for a shared flag that this one does not take. */
    for (const struct cli_flag *flag = cli_shared_flags; flag->name != NULL; flag++)
        values_of(call, flag->name);

    struct cli_flags flags = cli_verb_flags(call->arena, call->verb);
    for (size_t i = 0; i < flags.count; i++)
        if (!check_flag(call, flags.items[i]))
            return false;
    for (size_t i = 0; i < settings->flag_count; i += 2)
        if (!cli_verb_takes_setting(call->verb, settings->flags[i]))
            return refuse_without_effect(call, settings->flags[i]);
    return true;
}

bool cli_parse(struct cli_call *call, int argc, char *const *argv, struct cli_line *line)
{
    struct parser parser = {.call = call, .line = line, .argc = argc, .argv = argv};
    line->words = "";
    line->wants_help = argc == 0;
    if (!take_all(&parser))
        return false;
    if (line->wants_help || line->wants_version)
        return true;
    if (call->verb == NULL)
        return cli_usage_error(
            call, "'%s' needs one of: %s.", line->words[0] != '\0' ? line->words : "lootworks",
            list_names(call->arena, cli_table_next_words(call->arena, call->table, line->words)));
    return bind_arguments(call, parser.positional) && check_flags(call, &line->settings);
}
