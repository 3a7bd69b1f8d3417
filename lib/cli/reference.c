/* The whole table as one document: a man page, or Markdown. */
#include "cli/flags.h"
#include "cli/help.h"

enum {
    MARKDOWN_WIDTH = 100,
};

#define SETTINGS_NOTE                                                                            \
    "A verb that is not offline also takes the settings that name a cluster, such as --brokers " \
    "and --prefix: see 'lootworks help settings'. A flag that would have no effect is refused."

/* How one format writes each part of the document. */
struct format {
    void (*section)(struct cli_call *call, const char *title);
    void (*verb)(struct cli_call *call, const struct cli_verb *verb);
    void (*paragraph)(struct cli_call *call, const char *text);
    void (*flag)(struct cli_call *call, const struct cli_flag *flag, bool is_first);
    void (*example)(struct cli_call *call, const char *example, bool is_first);
};

static void write_verb(struct cli_call *call, const struct format *format,
                       const struct cli_verb *verb)
{
    static const char *const reaches[] = {[CLI_OFFLINE] = "Offline",
                                          [CLI_READS_CONFIG] =
                                              "Reads the pushed config, or a folder",
                                          [CLI_LIVE] = "Live",
                                          [CLI_ASKS] = "Asks a worker",
                                          [CLI_CHANGES] = "Asks a worker",
                                          [CLI_DELIVERS] = "Asks a worker"};
    format->verb(call, verb);
    format->paragraph(call,
                      lw_text_format(call->arena, "%s. %s.", verb->summary, reaches[verb->reach]));
    if (verb->help != NULL)
        format->paragraph(call, verb->help);
    struct cli_flags flags = cli_verb_flags(call->arena, verb);
    for (size_t i = 0; i < flags.count; i++)
        format->flag(call, flags.items[i], i == 0);
    if (cli_verb_takes_setting(verb, cli_config_flag.name))
        format->flag(call, &cli_config_flag, flags.count == 0);
    for (size_t i = 0; i < CLI_EXAMPLES_MAX && verb->examples[i] != NULL; i++)
        format->example(call, verb->examples[i], i == 0);
}

static void write_document(struct cli_call *call, const struct format *format)
{
    format->paragraph(call, CLI_ABOUT);
    format->section(call, "Common flags");
    for (size_t i = 0; cli_common_flags[i].name != NULL; i++)
        format->flag(call, &cli_common_flags[i], i == 0);
    format->paragraph(call, SETTINGS_NOTE);
    format->section(call, "Exit codes");
    format->paragraph(call, CLI_EXIT_CODES);

    const struct cli_row *rows = call->table->rows;
    for (size_t i = 0; i < call->table->count; i++) {
        if (i == 0 || !lw_text_equal(rows[i].title, rows[i - 1].title))
            format->section(call, rows[i].title);
        write_verb(call, format, rows[i].verb);
    }
}

static const char *roff(struct cli_call *call, const char *text)
{
    static const struct lw_token escapes[] = {
        {"\\", "\\e"},  {"-", "\\-"},           {"'", "\\(aq"},
        {"`", "\\(ga"}, {"\n\n", "\n.PP\n\\&"}, {"\n", "\n.br\n\\&"},
    };
    /* \& keeps a line that starts with a full stop from being read as a request. */
    return lw_text_format(call->arena, "\\&%s",
                          lw_text_fill(call->arena, text, escapes, LW_COUNT(escapes)));
}

static void man_section(struct cli_call *call, const char *title)
{
    fprintf(call->out, ".SH %s\n", lw_text_upper(call->arena, title));
}

static void man_verb(struct cli_call *call, const struct cli_verb *verb)
{
    fprintf(call->out, ".SS %s\n%s\n", verb->words, roff(call, cli_verb_usage(call->arena, verb)));
}

static void man_paragraph(struct cli_call *call, const char *text)
{
    fprintf(call->out, ".PP\n%s\n", roff(call, text));
}

static void man_flag(struct cli_call *call, const struct cli_flag *flag, bool is_first)
{
    (void)is_first;
    fprintf(call->out, ".TP\n\\fB%s\\fR\n%s\n", roff(call, cli_flag_usage(call->arena, flag)),
            roff(call, flag->help));
}

static void man_example(struct cli_call *call, const char *example, bool is_first)
{
    fprintf(call->out, "%s.EX\nlootworks %s\n.EE\n", is_first ? ".PP\n" : "", roff(call, example));
}

void cli_write_man_page(struct cli_call *call)
{
    fputs(".TH LOOTWORKS 1 \"\" \"Lootworks " LW_VERSION "\"\n"
          ".SH NAME\nlootworks \\- operate a Lootworks cluster\n"
          ".SH SYNOPSIS\n.B lootworks\nVERB [ARGUMENT]... [FLAG]...\n"
          ".SH DESCRIPTION\n",
          call->out);
    write_document(call,
                   &(struct format){man_section, man_verb, man_paragraph, man_flag, man_example});
}

static const char *markdown(struct cli_call *call, const char *text)
{
    static const struct lw_token escapes[] = {{"|", "\\|"}, {"<", "\\<"}, {"*", "\\*"}};
    return lw_text_fill(call->arena, text, escapes, LW_COUNT(escapes));
}

static void markdown_section(struct cli_call *call, const char *title)
{
    fprintf(call->out, "\n## %s\n", title);
}

static void markdown_verb(struct cli_call *call, const struct cli_verb *verb)
{
    fprintf(call->out, "\n### %s\n\n`%s`\n", verb->words, cli_verb_usage(call->arena, verb));
}

static void markdown_paragraph(struct cli_call *call, const char *text)
{
    fputc('\n', call->out);
    cli_write_wrapped(call->out, markdown(call, text), 0, 0, MARKDOWN_WIDTH);
}

static void markdown_flag(struct cli_call *call, const struct cli_flag *flag, bool is_first)
{
    static const struct lw_token bar = {"|", "\\|"};
    fprintf(call->out, "%s| `%s` | %s |\n", is_first ? "\n| Flag | Meaning |\n|---|---|\n" : "",
            lw_text_fill(call->arena, cli_flag_usage(call->arena, flag), &bar, 1),
            markdown(call, flag->help));
}

static void markdown_example(struct cli_call *call, const char *example, bool is_first)
{
    fprintf(call->out, "%s    lootworks %s\n", is_first ? "\n" : "", example);
}

void cli_write_markdown(struct cli_call *call)
{
    fputs("<!-- Generated by `lootworks manual markdown` from the table of verbs. -->\n"
          "# The lootworks command\n",
          call->out);
    write_document(call, &(struct format){markdown_section, markdown_verb, markdown_paragraph,
                                          markdown_flag, markdown_example});
}
