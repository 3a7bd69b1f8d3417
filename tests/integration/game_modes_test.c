/*
 * Follows docs/game-modes.md on a real cluster. A yaml block is written to the file that its first
 * line names. In a console block, each command must print the lines below it, and must succeed
 * unless one of them is a refusal.
 */
#include "proto/mailbox.h"
#include "tests/integration/verbs.h"

#define PAGE "docs/game-modes.md"
#define FENCE "```"

static struct cluster *cluster;

static void join(const char *player, char *name)
{
    ClaimPlayer *claim = LW_NEW(&cluster->arena, ClaimPlayer);
    claim->name = name;
    assert_applied(CALL(cluster, claim, .subject = player, .realm = "skyblock"));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player));
    EVENTUALLY(RUN(cluster, "lootworks", "mailbox", "list", name).status == 0);
}

/* The first line is the command, and the others are its output. */
static void run_step(char *const *lines, size_t count)
{
    const char *command = lines[0] + strlen("$ ");
    /* A leaderboard is read from Redis, which a worker writes only after it has answered. */
    if (count > 1 && strstr(command, " top ") != NULL)
        EVENTUALLY(strstr(SHELL(cluster, command).out, lines[1]) != NULL);
    struct run run = SHELL(cluster, command);
    bool is_refused = count > 1 && lw_text_starts_with(lines[1], "Refused");
    const char *printed =
        lw_text_format(&cluster->arena, "%s%s", run_expect(run, is_refused ? 1 : 0), run.err);
    for (size_t i = 1; i < count; i++)
        assert_contains(printed, lines[i]);
}

/* Returns how many commands the block has. */
static size_t run_block(char *const *lines, size_t count)
{
    size_t commands = 0;
    for (size_t at = 0, end; at < count; at = end, commands++) {
        require(lw_text_starts_with(lines[at], "$ "));
        for (end = at + 1; end < count && !lw_text_starts_with(lines[end], "$ ");)
            end++;
        run_step(lines + at, end - at);
    }
    return commands;
}

static void write_block(char *const *lines, size_t count)
{
    require(count > 0 && lw_text_starts_with(lines[0], "# "));
    cluster_file(cluster, lines[0] + strlen("# "),
                 lw_text_join(&cluster->arena, (const char *const *)lines, count, "\n"));
}

TEST(the_page_works_as_it_is_written)
{
    cluster = cluster_open("game-modes");
    START(cluster, "mailbox", "enchant", "workshop", "crates", "boss", "fragments", "skills");
    join("069a79f4-44e9-4726-a5be-fca90e38aaf5", "Notch");
    join(cluster_player(cluster, 1), "Alex");

    size_t count, commands = 0;
    char **lines =
        lw_text_split(&cluster->arena, run_expect(RUN(cluster, "cat", PAGE), 0), '\n', &count);
    for (size_t at = 0; at < count; at++) {
        if (!lw_text_starts_with(lines[at], FENCE))
            continue;
        const char *kind = lines[at] + strlen(FENCE);
        size_t first = ++at;
        while (at < count && !lw_text_equal(lines[at], FENCE))
            at++;
        if (lw_text_equal(kind, "yaml"))
            write_block(lines + first, at - first);
        else
            commands += run_block(lines + first, at - first);
    }
    assert_true(commands >= 20);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_works_as_it_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
