/* The cut of a live backup, on random histories of partitions that send each other commands. */
#include "operations/backup/cut.h"

#include <stdlib.h>

#include "tests/support/test.h"

enum {
    PARTITIONS = 4,
    TURNS = 60,
    SEEDS = 2000,
};

/* When a command was sent and decided: the number of each partition's step, or SIZE_MAX. */
struct command {
    size_t from, to;
    size_t sent_in, decided_in;
    struct cut_arrival arrival;
};

struct history {
    struct lw_arena arena;
    struct cut_partition partitions[PARTITIONS];
    struct command *commands;
    size_t command_count;
    size_t at_instant[PARTITIONS]; /* Each partition's last step, halfway through. */
    unsigned seed;
};

static size_t below(struct history *history, size_t limit)
{
    return (size_t)rand_r(&history->seed) % limit;
}

static void commit(struct history *history, size_t number)
{
    struct cut_partition *partition = &history->partitions[number];
    struct cut_step step = partition->steps[partition->step_count - 1];
    step.offset++;
    step.input_offset +=
        (int64_t)below(history, partition->arrival_count - (size_t)step.input_offset + 1);
    for (size_t i = 0; i < history->command_count; i++) {
        struct command *command = &history->commands[i];
        if (command->to == number && command->decided_in == SIZE_MAX &&
            command->arrival.offset < step.input_offset)
            command->decided_in = partition->step_count;
    }
    if (below(history, 3) > 0) {
        if (step.stream == 0 || below(history, 20) == 0)
            step = (struct cut_step){step.offset, step.input_offset, 1 + history->command_count, 0};
        size_t to = below(history, PARTITIONS);
        struct cut_partition *receiver = &history->partitions[to];
        struct cut_arrival arrival = {(int64_t)receiver->arrival_count, step.stream,
                                      ++step.position};
        LW_APPEND(&history->arena, receiver->arrivals, receiver->arrival_count, arrival);
        LW_APPEND(&history->arena, history->commands, history->command_count,
                  {number, to, partition->step_count, SIZE_MAX, arrival});
    }
    LW_APPEND(&history->arena, partition->steps, partition->step_count, step);
}

/* Each partition's end is taken at some moment of the second half. */
static void play(struct history *history)
{
    size_t read_at[PARTITIONS];
    for (size_t i = 0; i < PARTITIONS; i++) {
        LW_APPEND(&history->arena, history->partitions[i].steps, history->partitions[i].step_count,
                  {.offset = -1});
        read_at[i] = TURNS / 2 + below(history, TURNS / 2);
    }
    for (size_t turn = 0; turn < TURNS; turn++) {
        commit(history, below(history, PARTITIONS));
        for (size_t i = 0; i < PARTITIONS; i++) {
            size_t last = history->partitions[i].step_count - 1;
            history->at_instant[i] = turn <= TURNS / 2 ? last : history->at_instant[i];
            history->partitions[i].chosen =
                turn <= read_at[i] ? last : history->partitions[i].chosen;
        }
    }
}

TEST(no_command_is_decided_before_the_cut_and_sent_after_it)
{
    size_t moved_back = 0;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct history history = {.seed = seed};
        play(&history);
        size_t first_choice = history.partitions[0].chosen;
        struct cut cut = {&history.arena, history.partitions, .count = PARTITIONS};
        assert_true(cut_choose(&cut));
        moved_back += history.partitions[0].chosen < first_choice;
        for (size_t i = 0; i < PARTITIONS; i++)
            assert_true(history.partitions[i].chosen >= history.at_instant[i]);
        for (size_t i = 0; i < history.command_count; i++) {
            const struct command *command = &history.commands[i];
            bool sent = command->sent_in <= history.partitions[command->from].chosen;
            assert_true(sent || command->decided_in > history.partitions[command->to].chosen);
            assert_int_equal(cut_excludes(&cut, command->arrival.stream, command->arrival.position),
                             !sent);
        }
        lw_arena_deinit(&history.arena);
    }
    assert_true(moved_back > SEEDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_command_is_decided_before_the_cut_and_sent_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
