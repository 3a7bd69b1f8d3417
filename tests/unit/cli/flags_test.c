/* Every verb against every flag: a flag that would have no effect is refused, never ignored. */
#include "cli/parse.h"
#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

static bool is_listed(const char *list, const char *name)
{
    struct lw_arena arena = {0};
    bool listed = strstr(list, lw_text_format(&arena, "|%s|", name)) != NULL;
    lw_arena_deinit(&arena);
    return listed;
}

/* Parses the verb with placeholders for its arguments and required flags, and with one more flag.
 */
static bool accepts(const struct cli_table *table, const struct cli_verb *verb,
                    const struct cli_flag *extra)
{
    struct lw_arena arena = {0};
    struct lw_names line = {0};
    line.items = (const char **)lw_text_split(&arena, verb->words, ' ', &line.count);
    struct lw_names typed = {0};
    for (size_t i = 0; i < line.count; i++)
        LW_APPEND(&arena, typed.items, typed.count, line.items[i]);
    struct cli_arguments arguments = cli_verb_arguments(&arena, verb);
    for (size_t i = 0; i < arguments.count; i++) {
        struct cli_names choices = cli_argument_choices(&arena, &arguments.items[i]);
        LW_APPEND(&arena, typed.items, typed.count, choices.count > 0 ? choices.items[0] : "x");
    }
    const struct cli_flag *own = cli_verb_flag(&arena, verb, extra->name);
    const struct cli_flag *tried = own != NULL ? own : extra;
    struct cli_flags flags = cli_verb_flags(&arena, verb);
    struct cli_flags given = {0};
    LW_APPEND(&arena, given.items, given.count, tried);
    for (size_t i = 0; i < flags.count; i++) {
        const struct cli_flag *flag = flags.items[i];
        bool is_needed = tried->needs != NULL && lw_text_equal(tried->needs, flag->name);
        if (flag != tried && (flag->required || is_needed))
            LW_APPEND(&arena, given.items, given.count, flag);
    }
    for (size_t i = 0; i < given.count; i++)
        LW_APPEND(&arena, typed.items, typed.count,
                  lw_text_format(&arena, "%s%s", given.items[i]->name,
                                 given.items[i]->value != NULL ? "=1" : ""));

    FILE *quiet = fopen("/dev/null", "w");
    assert_non_null(quiet);
    struct cli_call call = {
        .arena = &arena, .table = table, .out = quiet, .err = quiet, .json = json_object()};
    struct cli_line parsed = {0};
    bool accepted = cli_parse(&call, (int)typed.count, (char *const *)typed.items, &parsed);
    assert_int_equal(call.status, accepted ? 0 : 2);
    json_decref(call.json);
    assert_int_equal(fclose(quiet), 0);
    lw_arena_deinit(&arena);
    return accepted;
}

/* Calls the check for each verb, and fails where the parser disagrees with it. */
static void expect(const char *flag, bool (*takes)(const struct cli_verb *verb))
{
    struct lw_arena arena = {0};
    const struct cli_table *table = cli_table_new(&arena, cli_topics);
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_verb *verb = table->rows[i].verb;
        if (accepts(table, verb, &(struct cli_flag){.name = flag, .value = "V"}) != takes(verb))
            fail_msg("'%s' should %s %s", verb->words, takes(verb) ? "take" : "refuse", flag);
    }
    lw_arena_deinit(&arena);
}

/* There --realm and --actor choose events. */
static bool filters_the_log(const struct cli_verb *verb)
{
    return is_listed("|audit export|report|player history|trace|", verb->words);
}

static bool is_about_balances(const struct cli_verb *verb)
{
    return is_listed("|coins take|coins set|coins show|fragments give|fragments take|fragments set|"
                     "fragments spend|fragments send|fragments show|fragments top|skills show|"
                     "skills select|skills deselect|skills set|skills clear-cooldowns|crate give|"
                     "crate remove|crate stats|crate list|crate odds|player show|debts list|"
                     "debts forgive|season start|import players|export players|",
                     verb->words);
}

static bool has_a_realm(const struct cli_verb *verb)
{
    return is_listed("|compensate|season undo|coins top|item give|coins give|crate open|boss "
                     "spawn|boss hit|mailbox reissue|orders place|",
                     verb->words) ||
           filters_the_log(verb) ||
           is_listed("|audit outliers|boss list|cases resolve|", verb->words) ||
           is_about_balances(verb) || lw_text_starts_with(verb->words, "online give") ||
           is_listed("|booster start|booster list|online list|daily show|daily claim|",
                     verb->words);
}

TEST(only_a_verb_about_deliveries_or_balances_takes_a_realm)
{
    expect("--realm", has_a_realm);
    struct captured run = LOOTWORKS("pause", "--realm", "skyblock");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "--realm would have no effect on 'pause', so nothing was done");
}

TEST(a_verb_that_only_reads_takes_no_request_id_actor_reason_or_dry_run)
{
    static const char *const flags[] = {"--request-id", "--actor", "--reason", "--dry-run"};
    struct lw_arena arena = {0};
    const struct cli_table *table = cli_table_new(&arena, cli_topics);
    size_t readers = 0;
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_verb *verb = table->rows[i].verb;
        const char *space = strrchr(verb->words, ' ');
        if (!is_listed("|list|show|stats|odds|top|encounters|history|trace|status|check|verify|",
                       space != NULL ? space + 1 : verb->words))
            continue;
        readers++;
        for (size_t f = 0; f < LW_COUNT(flags); f++)
            if (!(filters_the_log(verb) && lw_text_equal(flags[f], "--actor")) &&
                accepts(table, verb, &(struct cli_flag){.name = flags[f], .value = "V"}))
                fail_msg("'%s' only reads, and takes %s", verb->words, flags[f]);
    }
    assert_true(readers >= 20);
    lw_arena_deinit(&arena);
}

static bool changes_no_value(const struct cli_verb *verb)
{
    const char *space = strrchr(verb->words, ' ');
    return is_listed("|list|show|stats|odds|top|encounters|history|trace|status|check|verify|"
                     "index|search|outliers|waiting|stock|pull|acls|backup|export|report|tail|"
                     "doctor|help|completion|manual|",
                     space != NULL ? space + 1 : verb->words) ||
           is_listed("|export players|import crates|topics create|topics accept|", verb->words) ||
           lw_text_starts_with(verb->words, "explain");
}

/* Its players are made up, and play as on a game server. */
static bool plays(const struct cli_verb *verb)
{
    return lw_text_equal(verb->words, "simulate");
}

/* These copy records, and leave no audit event that could hold a reason. */
static bool copies_records(const struct cli_verb *verb)
{
    return is_listed("|state restore|state mend|topics grow|", verb->words);
}

TEST(every_verb_that_changes_value_takes_a_dry_run_and_a_reason)
{
    struct lw_arena arena = {0};
    const struct cli_table *table = cli_table_new(&arena, cli_topics);
    size_t changers = 0;
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_verb *verb = table->rows[i].verb;
        if (changes_no_value(verb) || plays(verb))
            continue;
        changers++;
        if (!accepts(table, verb, &(struct cli_flag){.name = "--dry-run"}) ||
            !(copies_records(verb) || accepts(table, verb, &(struct cli_flag){.name = "--reason"})))
            fail_msg("'%s' lacks --dry-run or --reason", verb->words);
    }
    assert_true(changers >= 50);
    lw_arena_deinit(&arena);
}

static bool shows_settings(const struct cli_verb *verb)
{
    return lw_text_equal(verb->words, "config show");
}

static bool knows_topics(const struct cli_verb *verb)
{
    return is_listed("|topics create|topics check|state restore|doctor|config show|", verb->words);
}

static bool is_live(const struct cli_verb *verb)
{
    return !is_listed("|check|import crates|help|completion|manual|skills list|", verb->words) &&
           !lw_text_starts_with(verb->words, "explain");
}

static bool reads_the_config(const struct cli_verb *verb)
{
    return !is_listed("|check|import crates|help|completion|manual|", verb->words);
}

TEST(a_setting_is_refused_by_a_verb_that_does_not_read_it)
{
    expect("--batch-size", shows_settings);
    expect("--http-listen", shows_settings);
    expect("--topics-partitions", knows_topics);
    expect("--brokers", reads_the_config);
    expect("--redis-address", is_live);
    expect("--config", reads_the_config);
}

TEST(every_verb_takes_the_flags_that_its_help_shows_and_no_other)
{
    struct lw_arena arena = {0};
    const struct cli_table *table = cli_table_new(&arena, cli_topics);
    struct lw_map seen = {0};
    struct cli_flags all = {0};
    for (size_t i = 0; i < table->count; i++) {
        struct cli_flags flags = cli_verb_flags(&arena, table->rows[i].verb);
        for (size_t f = 0; f < flags.count; f++) {
            if (lw_map_get(&seen, flags.items[f]->name) == NULL)
                LW_APPEND(&arena, all.items, all.count, flags.items[f]);
            lw_map_put(&arena, &seen, flags.items[f]->name, flags.items[f]);
        }
    }
    for (size_t i = 0; i < table->count; i++) {
        const struct cli_verb *verb = table->rows[i].verb;
        size_t count;
        char **words = lw_text_split(&arena, verb->words, ' ', &count);
        const char *help = count == 1   ? LOOTWORKS(words[0], "--help").out
                           : count == 2 ? LOOTWORKS(words[0], words[1], "--help").out
                                        : LOOTWORKS(words[0], words[1], words[2], "--help").out;
        for (size_t f = 0; f < all.count; f++) {
            const char *name = all.items[f]->name;
            bool is_shown = strstr(help, lw_text_format(&arena, "\n  %s ", name)) != NULL;
            if (accepts(table, verb, all.items[f]) != is_shown)
                fail_msg("'%s' and its help disagree about %s", verb->words, name);
        }
    }
    lw_arena_deinit(&arena);
}

TEST(a_flag_that_another_would_cancel_is_refused)
{
    assert_contains(LOOTWORKS("send", "crates", "--timeout", "5").err,
                    "--timeout has no effect without --wait.");
    assert_contains(LOOTWORKS("explain", "fragments", "--block", "STONE", "--stack", "5").err,
                    "--stack has no effect without --entity.");
    assert_contains(LOOTWORKS("revoke", "o", "--reason", "r", "--all", "--player", "Bob").err,
                    "--all has no effect with --player.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_verb_about_deliveries_or_balances_takes_a_realm),
        cmocka_unit_test(a_verb_that_only_reads_takes_no_request_id_actor_reason_or_dry_run),
        cmocka_unit_test(every_verb_that_changes_value_takes_a_dry_run_and_a_reason),
        cmocka_unit_test(a_setting_is_refused_by_a_verb_that_does_not_read_it),
        cmocka_unit_test(every_verb_takes_the_flags_that_its_help_shows_and_no_other),
        cmocka_unit_test(a_flag_that_another_would_cancel_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
