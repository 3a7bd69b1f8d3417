/* Verbs that describe the CLI itself. */
#include "cli/complete.h"
#include "cli/help.h"
#include "cli/parse.h"

static bool help(struct cli_call *call)
{
    struct lw_names asked = cli_list(call, "VERB");
    if (asked.count == 1 && lw_text_equal(asked.items[0], "settings")) {
        lw_settings_print_help(call->out);
        return true;
    }
    const char *words = "";
    for (size_t i = 0; i < asked.count; i++) {
        const char *longer = cli_words_join(call->arena, words, asked.items[i]);
        if (cli_table_find(call->table, longer) == NULL &&
            cli_table_next_words(call->arena, call->table, longer).count == 0)
            return cli_unknown_word(call, words, asked.items[i]);
        words = longer;
    }
    return cli_help(call, words);
}

static bool completion(struct cli_call *call)
{
    fputs(cli_completion_script(cli_text(call, "bash|zsh|fish")), call->out);
    return true;
}

static bool manual(struct cli_call *call)
{
    if (lw_text_equal(cli_text(call, "man|markdown"), "man"))
        cli_write_man_page(call);
    else
        cli_write_markdown(call);
    return true;
}

CLI_TOPIC(manual, "Help",
          {
              .words = "help",
              .arguments = "[VERB...]",
              .summary = "Show a verb's help, or the cluster's settings",
              .examples = {"help tail", "help settings"},
              .streams = true,
              .run = help,
          },
          {
              .words = "completion",
              .arguments = "bash|zsh|fish",
              .summary = "Print a shell's completion script",
              .help = "Source the script from the shell's start-up file.",
              .examples = {"completion bash > lootworks.bash"},
              .streams = true,
              .run = completion,
          },
          {
              .words = "manual",
              .arguments = "man|markdown",
              .summary = "Print this reference as a man page or as Markdown",
              .examples = {"manual man | man -l -"},
              .streams = true,
              .run = manual,
          });
