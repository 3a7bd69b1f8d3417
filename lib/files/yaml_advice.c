/* Turns libyaml's errors, which say what its scanner saw, into the author's likely mistake. */
#include "files/yaml_internal.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

enum {
    /* libyaml reads a line whose key it misses as text, and stumbles at the next key. */
    LINES_LATE_MAX = 8
};

static const struct {
    const char *seen;
    const char *advice;
} syntax_advice[] = {
    {"control characters", "Remove the invisible character from this line."},
    {"cannot start any token", "Put a value that starts with '%', '@' or '`' in quotes."},
    {"mapping values are not allowed",
     "Check the indentation here and on the line above, and put text that has ': ' in quotes."},
    {"unknown escape", "Between double quotes, write a backslash twice."},
    {"quoted scalar", "A quote that opens on this line is never closed."},
    {"an anchor", "Put text that starts with a colour code such as '&6' in quotes."},
    {"an alias", "Put text that starts with '*' in quotes."},
    {"simple key", "A key needs a colon and a space after it."},
    {"block", "Check the indentation, and the quotes here and above: inside single quotes, write "
              "an apostrophe twice."},
    {"flow", "Close the bracket, or put text that starts with '[' or '{' in quotes."},
};

const char *lw_yaml_pasted_fault(const char *line)
{
    const char *start = line + strspn(line, " -");
    const char *after_key = start + strspn(start, KEY_CHARACTERS);
    if (lw_text_starts_with(line, "```"))
        return "This line is a code fence from a chat or a web page. Remove it and the one that "
               "closes it.";
    if (*start == '\t')
        return "This line is indented with a tab. Use spaces.";
    if (lw_text_starts_with(start, NO_BREAK_SPACE))
        return "This line is indented with no-break spaces. Use ordinary ones.";
    if (after_key > start && lw_text_starts_with(after_key, ":" NO_BREAK_SPACE))
        return "The colon is followed by a no-break space. Use an ordinary one.";
    if (after_key > start && lw_text_starts_with(after_key, "\uFF1A"))
        return "The key is followed by a full-width colon. Use ':' and a space.";
    return NULL;
}

const char *lw_yaml_advice(const char *seen, const char *text, int *line)
{
    const char *pasted = NULL;
    int pasted_line = 0;
    for (int at = 1; at <= *line && text != NULL; at++) {
        const char *fault = at + LINES_LATE_MAX >= *line ? lw_yaml_pasted_fault(text) : NULL;
        if (fault != NULL && pasted == NULL) {
            pasted = fault;
            pasted_line = at;
        }
        text = strchr(text, '\n');
        text = text != NULL ? text + 1 : NULL;
    }
    if (pasted != NULL) {
        *line = pasted_line;
        return pasted;
    }
    for (size_t i = 0; i < LW_COUNT(syntax_advice); i++) {
        if (strstr(seen, syntax_advice[i].seen) != NULL)
            return syntax_advice[i].advice;
    }
    return "Check this line and the one above.";
}
