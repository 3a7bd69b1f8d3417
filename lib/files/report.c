/* Collects findings and counts. */
#include "files/report.h"

/* Findings quote users' files, and end up in terminals, logs and JSON. */
static const char *printable(struct lw_arena *arena, const char *text)
{
    char *copy = lw_text_clip(arena, text, LW_REPORT_MESSAGE_MAX_BYTES);
    bool is_utf8 = lw_text_is_utf8(lw_text_bytes(copy));
    for (char *c = copy; *c != '\0'; c++) {
        unsigned char byte = (unsigned char)*c;
        if (byte < 0x20 || byte == 0x7F)
            *c = ' ';
        else if (byte >= 0x80 && !is_utf8)
            *c = '?';
    }
    return copy;
}

static void add(struct lw_report *report, struct lw_findings *findings, struct lw_place place,
                const char *message)
{
    if (findings->count > LW_REPORT_FINDINGS_MAX)
        return;
    if (findings->count == LW_REPORT_FINDINGS_MAX)
        message = "There are too many findings to list the rest. Fix these and check again.";
    struct lw_finding finding = {
        .place = {printable(report->arena, place.file), place.line},
        .message = printable(report->arena, message),
    };
    LW_APPEND(report->arena, findings->items, findings->count, finding);
}

LW_PRINTF(4, 0)
static void add_once(struct lw_report *report, struct lw_findings *findings, struct lw_place place,
                     const char *format, va_list arguments)
{
    if (findings->count > LW_REPORT_FINDINGS_MAX)
        return;
    const char *message = lw_text_vformat(report->arena, format, arguments);
    const char *key = lw_text_format(report->arena, "%d\n%s\n%d\n%s", findings == &report->errors,
                                     place.file, place.line, message);
    if (lw_map_get(&report->seen, key) != NULL)
        return;
    lw_map_put(report->arena, &report->seen, key, report);
    add(report, findings, place, message);
}

void lw_report_error(struct lw_report *report, struct lw_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_once(report, &report->errors, place, format, arguments);
    va_end(arguments);
}

void lw_report_warn(struct lw_report *report, struct lw_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_once(report, &report->warnings, place, format, arguments);
    va_end(arguments);
}

struct summary {
    size_t warning_at;
    struct lw_map files;
};

void lw_report_summary(struct lw_report *report, struct lw_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(report->arena, format, arguments);
    va_end(arguments);

    struct summary *summary = lw_map_get(&report->summaries, message);
    if (summary == NULL) {
        summary = LW_ALLOC(report->arena, struct summary, 1);
        summary->warning_at = report->warnings.count;
        lw_map_put(report->arena, &report->summaries, message, summary);
        add(report, &report->warnings, place, message);
    }
    lw_map_put(report->arena, &summary->files, place.file, summary);
    if (summary->warning_at < LW_REPORT_FINDINGS_MAX)
        report->warnings.items[summary->warning_at].file_count = summary->files.count;
}

bool lw_report_may_search(struct lw_report *report)
{
    return report->spent.searches++ < LW_REPORT_SEARCHES_MAX;
}

void lw_report_count(struct lw_report *report, const char *kind, const char *name)
{
    struct lw_map *names = lw_map_get(&report->counts, kind);
    if (names == NULL) {
        names = LW_ALLOC(report->arena, struct lw_map, 1);
        lw_map_put(report->arena, &report->counts, kind, names);
    }
    lw_map_put(report->arena, names, name, names);
}

size_t lw_report_total(const struct lw_report *report, const char *kind)
{
    const struct lw_map *names = lw_map_get(&report->counts, kind);
    return names != NULL ? names->count : 0;
}

/* How often this error is in its file, on whatever lines. */
static size_t *tally(struct lw_arena *arena, struct lw_map *tallies, const struct lw_finding *error)
{
    const char *key = lw_text_format(arena, "%s\n%s", error->place.file, error->message);
    size_t *count = lw_map_get(tallies, key);
    if (count == NULL) {
        count = LW_ALLOC(arena, size_t, 1);
        lw_map_put(arena, tallies, key, count);
    }
    return count;
}

const struct lw_finding *lw_report_new_error(const struct lw_report *before,
                                             const struct lw_report *after)
{
    struct lw_arena scratch = {0};
    struct lw_map tallies = {0};
    for (size_t i = 0; i < before->errors.count; i++)
        ++*tally(&scratch, &tallies, &before->errors.items[i]);

    const struct lw_finding *found = NULL;
    for (size_t i = 0; i < after->errors.count && found == NULL; i++) {
        size_t *left = tally(&scratch, &tallies, &after->errors.items[i]);
        if (*left == 0)
            found = &after->errors.items[i];
        else
            --*left;
    }
    lw_arena_deinit(&scratch);
    return found;
}

const char *lw_finding_message(struct lw_arena *arena, const struct lw_finding *finding)
{
    if (finding->file_count <= 1)
        return finding->message;
    return lw_text_format(arena, "%s (The first of %zu such files.)", finding->message,
                          finding->file_count);
}

const char *lw_finding_format(struct lw_arena *arena, const struct lw_finding *finding)
{
    const char *message = lw_finding_message(arena, finding);
    if (finding->place.line == 0)
        return lw_text_format(arena, "%s: %s", finding->place.file, message);
    return lw_text_format(arena, "%s:%d: %s", finding->place.file, finding->place.line, message);
}
