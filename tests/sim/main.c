/* Plays seeds of the deterministic simulator, and stops at the first that fails. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/sim/network.h"

static const char USAGE[] =
    "usage: simulator [--seed FIRST] [--seeds COUNT] [--trace] [--keep-going] [--archive FILE]\n";

static struct {
    const struct lab *lab;
    unsigned long long seed;
} playing;

static void report_failure(const char *problem, bool with_trace)
{
    if (with_trace && !playing.lab->trace_aloud)
        lab_print_trace(playing.lab);
    (void)fprintf(stderr, "Seed %llu failed: %s\n", playing.seed, problem);
    if (with_trace)
        (void)fprintf(stderr, "Replay it with: tests/sim/run --seed %llu --trace\n", playing.seed);
}

/* abort() raises this in the one thread, outside stdio. */
static void on_abort(int signal_number)
{
    (void)signal_number;
    report_failure("an invariant broke", true);
    _exit(1);
}

static bool read_number(const char *text, unsigned long long *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && *end == '\0' && errno == 0;
}

int main(int argc, char **argv)
{
    unsigned long long first = 1;
    unsigned long long count = 1;
    bool aloud = false;
    bool keep_going = false;
    const char *archive_path = NULL;
    for (int i = 1; i < argc; i++) {
        bool is_first = lw_text_equal(argv[i], "--seed");
        if (lw_text_equal(argv[i], "--trace")) {
            aloud = true;
        } else if (lw_text_equal(argv[i], "--keep-going")) {
            keep_going = true;
        } else if (lw_text_equal(argv[i], "--archive") && i + 1 < argc) {
            archive_path = argv[++i];
        } else if ((!is_first && !lw_text_equal(argv[i], "--seeds")) || ++i == argc ||
                   !read_number(argv[i], is_first ? &first : &count)) {
            (void)fputs(USAGE, stderr);
            return 2;
        }
    }
    (void)sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
    (void)sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_abort}, NULL);

    struct lab_totals totals = {0};
    unsigned long long failures = 0;
    for (playing.seed = first; playing.seed - first < count; playing.seed++) {
        struct lab *lab = lab_open(playing.seed);
        playing.lab = lab;
        lab->trace_aloud = aloud;
        lab_play_network(lab, archive_path, &totals);
        failures += lab->problem != NULL;
        if (lab->problem != NULL)
            report_failure(lab->problem, !keep_going);
        lab_close(lab);
        if (failures > 0 && !keep_going)
            return 1;
    }
    printf("%llu seeds, %llu failed: %lld commands, %lld audit events, %lld deliveries, %lld cases "
           "and %lld faults in %lld simulated minutes.\n",
           count, failures, (long long)totals.commands, (long long)totals.audit_events,
           (long long)totals.deliveries, (long long)totals.cases, (long long)totals.faults,
           (long long)totals.seconds / 60);
    return failures > 0;
}
