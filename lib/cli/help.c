/* The help on the terminal. */
#include "cli/help.h"

#include "cli/flags.h"

enum {
    WIDTH = 80,
    TERM_WIDTH = 26,
};

void cli_write_wrapped(FILE *out, const char *text, size_t column, size_t indent, size_t width)
{
    bool line_has_word = false;
    while (*text != '\0') {
        size_t length = strcspn(text, " \n");
        if (line_has_word && column + 1 + length > width) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (line_has_word) {
            fputc(' ', out);
            column++;
        }
        column += fwrite(text, 1, length, out);
        line_has_word = true;
        text += length;
        if (*text == '\n') {
            fputc('\n', out);
            column = 0;
            line_has_word = false;
        }
        text += *text != '\0';
    }
    fputc('\n', out);
}

static void write_entry(FILE *out, const char *term, const char *text)
{
    if (strlen(term) + 4 > TERM_WIDTH)
        fprintf(out, "  %s\n%*s", term, TERM_WIDTH, "");
    else
        fprintf(out, "  %-*s", TERM_WIDTH - 2, term);
    cli_write_wrapped(out, text, TERM_WIDTH, TERM_WIDTH, WIDTH);
}

static void write_flag(struct cli_call *call, const struct cli_flag *flag)
{
    write_entry(call->out, cli_flag_usage(call->arena, flag), flag->help);
}

static void write_flags(struct cli_call *call, const struct cli_verb *verb)
{
    fputs("\nFlags:\n", call->out);
    struct cli_flags flags = cli_verb_flags(call->arena, verb);
    for (size_t i = 0; i < flags.count; i++)
        write_flag(call, flags.items[i]);
    if (cli_verb_takes_setting(verb, cli_config_flag.name))
        write_flag(call, &cli_config_flag);
    for (size_t i = 0; cli_common_flags[i].name != NULL; i++)
        write_flag(call, &cli_common_flags[i]);
}

static void write_verb(struct cli_call *call, const struct cli_verb *verb)
{
    FILE *out = call->out;
    fprintf(out, "%s.\n\nUsage: ", verb->summary);
    cli_write_wrapped(out, cli_verb_usage(call->arena, verb), strlen("Usage: "), 11, WIDTH);
    if (verb->help != NULL) {
        fputc('\n', out);
        cli_write_wrapped(out, verb->help, 0, 0, WIDTH);
    }
    write_flags(call, verb);
    for (size_t i = 0; i < CLI_EXAMPLES_MAX && verb->examples[i] != NULL; i++)
        fprintf(out, "%s  lootworks %s\n", i == 0 ? "\nExamples:\n" : "", verb->examples[i]);
    if (verb->reach >= CLI_READS_CONFIG)
        fputs("\nFor the flags that name the cluster, see 'lootworks help settings'.\n", out);
}

static void write_list(struct cli_call *call, const char *words)
{
    const char *title = "";
    for (size_t i = 0; i < call->table->count; i++) {
        const struct cli_row *row = &call->table->rows[i];
        if (!cli_verb_is_under(row->verb, words))
            continue;
        if (!lw_text_equal(row->title, title))
            fprintf(call->out, "\n%s:\n", row->title);
        title = row->title;
        write_entry(call->out, row->verb->words, row->verb->summary);
    }
}

bool cli_help(struct cli_call *call, const char *words)
{
    const struct cli_verb *verb = cli_table_find(call->table, words);
    if (verb != NULL) {
        write_verb(call, verb);
        return true;
    }
    fprintf(call->out, "Usage: lootworks %s [ARGUMENT]... [FLAG]...\n",
            cli_words_join(call->arena, words, "VERB"));
    if (words[0] == '\0') {
        fputc('\n', call->out);
        cli_write_wrapped(call->out, CLI_ABOUT, 0, 0, WIDTH);
    }
    write_list(call, words);
    write_flags(call, NULL);
    fputs("\nEach verb has its own --help, with examples.\n", call->out);
    cli_write_wrapped(call->out, "Exit codes: " CLI_EXIT_CODES, 0, 0, WIDTH);
    return true;
}
