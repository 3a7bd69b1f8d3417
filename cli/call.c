/* One run of a verb: what was typed, and where its output goes. */
#include "cli/call.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct cli_values cli_list(const struct cli_call *call, const char *name)
{
    const struct cli_values *values = lw_map_get(&call->values, name);
    LW_ASSERT(values != NULL);
    return *values;
}

bool cli_has(const struct cli_call *call, const char *name)
{
    return cli_list(call, name).count > 0;
}

const char *cli_text(const struct cli_call *call, const char *name)
{
    struct cli_values values = cli_list(call, name);
    return values.count > 0 ? values.items[0] : NULL;
}

const char *cli_text_or(const struct cli_call *call, const char *name, const char *fallback)
{
    return cli_has(call, name) ? cli_text(call, name) : fallback;
}

bool cli_integer(struct cli_call *call, const char *name, int64_t min, int64_t max, int64_t *value)
{
    const char *text = cli_text(call, name);
    if (text == NULL)
        return true;
    char *end;
    errno = 0;
    int64_t parsed = strtoll(text, &end, 10);
    if (!lw_text_is_made_of(text, "+-0123456789") || *end != '\0' || errno != 0 || parsed < min ||
        parsed > max)
        return cli_usage_error(
            call, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'.", name, min,
            max, text);
    *value = parsed;
    return true;
}

bool cli_number(struct cli_call *call, const char *name, double min, double max, double *value)
{
    const char *text = cli_text(call, name);
    if (text == NULL)
        return true;
    char *end;
    double parsed = strtod(text, &end);
    if (!lw_text_is_made_of(text, "+-.eE0123456789") || *end != '\0' ||
        !(parsed >= min && parsed <= max))
        return cli_usage_error(call, "%s must be a number from %.15g to %.15g, not '%s'.", name,
                               min, max, text);
    *value = parsed;
    return true;
}

/* Names come from players and from config files, and must not steer the operator's terminal. */
static void write_tamed(FILE *stream, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        bool is_c1 = at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F;
        bool is_c0 = iscntrl(*at) && *at != '\n' && *at != '\t';
        fputc(is_c0 || is_c1 ? '?' : *at, stream);
        at += is_c1;
    }
}

static void write_line(struct cli_call *call, const char *lead, const char *text)
{
    fflush(call->out);
    fputs(lead, call->err);
    write_tamed(call->err, text);
    fputc('\n', call->err);
}

LW_PRINTF(3, 0)
static bool report(struct cli_call *call, int status, const char *format, va_list arguments)
{
    const char *message = lw_text_vformat(call->arena, format, arguments);
    write_line(call, "lootworks: ", message);
    cli_put(call, "error", lw_json_string(message));
    call->status = status;
    return false;
}

bool cli_fail(struct cli_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(call, EXIT_FAILURE, format, arguments);
    va_end(arguments);
    return false;
}

bool cli_usage_error(struct cli_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(call, LW_EXIT_USAGE, format, arguments);
    va_end(arguments);
    fprintf(call->err, "See 'lootworks %s%s--help'.\n", call->verb != NULL ? call->verb->words : "",
            call->verb != NULL ? " " : "");
    return false;
}

void cli_print(struct cli_call *call, const char *format, ...)
{
    if (call->wants_json)
        return;
    struct lw_arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    write_tamed(call->out, lw_text_vformat(&scratch, format, arguments));
    va_end(arguments);
    lw_arena_deinit(&scratch);
}

void cli_note(struct cli_call *call, const char *format, ...)
{
    struct lw_arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    write_line(call, "", lw_text_vformat(&scratch, format, arguments));
    va_end(arguments);
    lw_arena_deinit(&scratch);
}

void cli_put(struct cli_call *call, const char *key, json_t *value)
{
    int failed = json_object_set_new(call->json, key, value);
    LW_ASSERT(!failed);
}

void cli_put_message(struct cli_call *call, const void *message)
{
    if (message == NULL)
        return;
    json_t *fields = lw_json_from_message(message, LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES);
    json_object_update(call->json, fields);
    json_decref(fields);
}

const void *cli_load(struct cli_call *call, const void *(*load)(struct lw_loader *loader))
{
    const char *root = call->settings->config;
    struct lw_folder folder = {.root = root};
    struct lw_loader loader;
    lw_loader_init(&loader, call->arena, root[0] != '\0' ? &folder : NULL);
    const void *config = load(&loader);

    struct lw_findings errors = loader.report->errors;
    if (errors.count > 0)
        cli_note(call,
                 "Errors in the config leave something out. 'lootworks check %s' lists all %zu. "
                 "The first:\n  %s",
                 root, errors.count, lw_finding_format(call->arena, &errors.items[0]));
    return config;
}
