/*
 * Shell completion. The shell's script only passes the command line to this code, so it always
 * matches the table of verbs.
 */
#include "cli/complete.h"

#include "cli/parse.h"

static bool takes_value(struct cli_call *call, const struct cli_verb *verb, char *text)
{
    const struct cli_flag *flag = cli_verb_flag(call->arena, verb, text);
    if (flag != NULL)
        return flag->value != NULL;
    struct lw_settings_input unused = {0};
    return lw_settings_take_flag(call->arena, &unused, 1, &text) < 0;
}

static struct cli_names candidates(struct cli_call *call, int argc, char *const *argv)
{
    const char *words = "";
    const struct cli_verb *verb = NULL;
    size_t position = 0;
    int at = 0;
    for (; at < argc - 1; at++) {
        if (cli_looks_like_flag(argv[at])) {
            at += takes_value(call, verb, argv[at]);
        } else if (verb != NULL) {
            position++;
        } else {
            words = cli_words_join(call->arena, words, argv[at]);
            verb = cli_table_find(call->table, words);
        }
    }
    if (at == argc) /* The last argument is a flag's value. */
        return (struct cli_names){0};
    if (argv[at][0] == '-')
        return cli_verb_flag_names(call->arena, verb);
    if (verb == NULL)
        return cli_table_next_words(call->arena, call->table, words);
    struct cli_arguments arguments = cli_verb_arguments(call->arena, verb);
    if (position >= arguments.count)
        return (struct cli_names){0};
    return cli_argument_choices(call->arena, &arguments.items[position]);
}

void cli_complete(struct cli_call *call, int argc, char *const *argv)
{
    struct cli_names names = candidates(call, argc, argv);
    for (size_t i = 0; i < names.count; i++)
        if (lw_text_starts_with(names.items[i], argv[argc - 1]))
            fprintf(call->out, "%s\n", names.items[i]);
}

const char *cli_completion_script(const char *shell)
{
    if (lw_text_equal(shell, "bash"))
        return "_lootworks() {\n"
               "    mapfile -t COMPREPLY < <(\"$1\" " CLI_COMPLETE_WORD
               " \"${COMP_WORDS[@]:1:COMP_CWORD}\")\n"
               "}\n"
               "complete -o default -F _lootworks lootworks\n";
    if (lw_text_equal(shell, "zsh"))
        return "_lootworks() {\n"
               "    local -a found=(${(f)\"$(\"$words[1]\" " CLI_COMPLETE_WORD
               " \"${(@)words[2,CURRENT]}\")\"})\n"
               "    compadd -a found || _files\n"
               "}\n"
               "compdef _lootworks lootworks\n";
    return "function __lootworks_complete\n"
           "    set -l line (commandline -opc)\n"
           "    set -l word (commandline -ct)\n"
           "    $line[1] " CLI_COMPLETE_WORD
           " $line[2..] \"$word\" | string match '*'; or __fish_complete_path \"$word\"\n"
           "end\n"
           "complete -c lootworks -f -a '(__lootworks_complete)'\n";
}
