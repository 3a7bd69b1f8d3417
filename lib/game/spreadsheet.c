/* Quotes and guards one cell of a CSV file. */
#include "game/spreadsheet.h"

#include <strings.h>

#include "base/text.h"
#include "game/player.h"

/* "Mar1", "dec 25" */
static bool is_month_and_day(const char *text)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    size_t letters = strcspn(text, " -0123456789");
    const char *day = text + letters + strspn(text + letters, " -");
    if (letters < 3 || !lw_text_is_made_of(day, "0123456789"))
        return false;
    for (size_t i = 0; i < LW_COUNT(months); i++)
        if (strncasecmp(text, months[i], letters) == 0)
            return true;
    return false;
}

/* It would be turned into a number, a date or a boolean, and be shown as something else. */
static bool would_be_converted(const char *text)
{
    size_t size = strlen(text);
    if (lw_player_is_id(text))
        return false;
    if (strspn(text, "0123456789") == size)
        return size > 11 || (text[0] == '0' && size > 1);
    return (strspn(text, "0123456789eE.,:/-% ") == size && strpbrk(text, "0123456789") != NULL &&
            strchr("eE", text[0]) == NULL) ||
           is_month_and_day(text) || strcasecmp(text, "true") == 0 ||
           strcasecmp(text, "false") == 0;
}

/* A spreadsheet runs a value that starts as a formula does, even a quoted one. */
static bool needs_apostrophe(const char *text)
{
    const char *first = text + strspn(text, " ");
    return (*first != '\0' && strchr("=+-@\t\r\n'", *first) != NULL) || would_be_converted(text);
}

/* Spreadsheets in some languages split at semicolons, whatever the quotes say about commas. */
static bool starts_formula_after_split(const char *at)
{
    const char *next = at + 1 + strspn(at + 1, " \"");
    return strchr(";\n\r\t", *at) != NULL && *next != '\0' && strchr("=+-@", *next) != NULL;
}

void lw_csv_write_text(FILE *out, const char *text)
{
    bool is_utf8 = lw_text_is_utf8(lw_text_bytes(text));
    bool quoted = strpbrk(text, ",;\"\r\n\t") != NULL;
    fputs(quoted ? "\"" : "", out);
    fputs(needs_apostrophe(text) ? "'" : "", out);
    if (!quoted && is_utf8) {
        fputs(text, out);
        return;
    }
    for (const char *at = text; *at != '\0'; at++) {
        fputc(is_utf8 || (unsigned char)*at < 0x80 ? *at : '?', out);
        fputs(*at == '"' ? "\"" : starts_formula_after_split(at) ? "'" : "", out);
    }
    fputs(quoted ? "\"" : "", out);
}
