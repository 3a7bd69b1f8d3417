/* One run of a verb: what was typed, and where its output goes. */
#include "cli/call.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/times.h"
#include "base/visible.h"

struct lw_names cli_list(const struct cli_call *call, const char *name)
{
    const struct lw_names *values = lw_map_get(&call->values, name);
    LW_ASSERT(values != NULL);
    return *values;
}

bool cli_has(const struct cli_call *call, const char *name)
{
    return cli_list(call, name).count > 0;
}

const char *cli_text(const struct cli_call *call, const char *name)
{
    struct lw_names values = cli_list(call, name);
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

/*
 * Only a line end in the format ends a line. The arguments come from players, servers and files, so
 * they must not forge a line or steer the operator's terminal.
 */
LW_PRINTF(2, 0)
static void write_visibly(FILE *stream, const char *format, va_list arguments)
{
    struct lw_arena scratch = {0};
    size_t done = 0;
    for (const char *end = format;; end++) {
        end += strcspn(end, "\n");
        va_list copy;
        va_copy(copy, arguments);
        const char *start = lw_arena_copy(&scratch, format, (size_t)(end - format));
        const char *so_far = lw_text_vformat(&scratch, start, copy);
        va_end(copy);
        lw_visible_write(stream, lw_text_bytes(so_far + done));
        if (*end == '\0')
            break;
        fputc('\n', stream);
        done = strlen(so_far) + 1;
        if (end[1] == '\0')
            break;
    }
    lw_arena_deinit(&scratch);
}

LW_PRINTF(3, 0)
static void write_line(struct cli_call *call, const char *lead, const char *format,
                       va_list arguments)
{
    /* Standard error has no buffer, so the line is gathered and goes out in one write. */
    char *line = NULL;
    size_t size = 0;
    FILE *gathered = open_memstream(&line, &size);
    LW_ASSERT(gathered != NULL);
    fputs(lead, gathered);
    write_visibly(gathered, format, arguments);
    fputc('\n', gathered);
    LW_ASSERT(fclose(gathered) == 0);
    fflush(call->out);
    fwrite(line, 1, size, call->err);
    free(line);
}

LW_PRINTF(3, 0)
static bool report(struct cli_call *call, int status, const char *format, va_list arguments)
{
    write_line(call, "lootworks: ", format, arguments);
    cli_put(call, "error", lw_json_string(lw_text_vformat(call->arena, format, arguments)));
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
    va_list arguments;
    va_start(arguments, format);
    write_visibly(call->out, format, arguments);
    va_end(arguments);
}

void cli_note(struct cli_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(call, "", format, arguments);
    va_end(arguments);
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
    json_t *fields = cli_json(message);
    json_object_update(call->json, fields);
    json_decref(fields);
}

json_t *cli_json(const void *message)
{
    return lw_json_from_message(message, LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES);
}

json_t *cli_json_texts(struct lw_names texts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < texts.count; i++)
        json_array_append_new(list, lw_json_string(texts.items[i]));
    return list;
}

const char *cli_time(struct lw_arena *arena, int64_t ms)
{
    return times_format(arena, "%Y-%m-%d %H:%M:%S", ms);
}
