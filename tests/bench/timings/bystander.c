/*
 * bench_bystander WORKER plays 20 players who keep asking that worker a question, and prints how
 * many ms each round took, until its input ends. The cluster's settings come from the environment.
 */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "game/workers.h"
#include "operations/ask.h"
#include "proto/admin.h"

enum {
    PLAYERS = 20
};

static bool ask_round(struct lw_session *session, const char *worker)
{
    struct lw_arena arena = {0};
    struct lw_call call = {.session = session, .arena = &arena};
    struct lw_request requests[PLAYERS];
    for (int i = 0; i < PLAYERS; i++)
        requests[i] = (struct lw_request){
            .worker = worker,
            .subject = lw_text_format(&arena, "b157a9de-0000-4000-8000-%012d", i),
            .body = LW_NEW(&arena, ListBalances),
            .fresh_id = true};
    int64_t start_ms = lw_clock_monotonic_ms();
    bool answered = lw_ask_all(&call, requests, PLAYERS);
    if (answered)
        printf("%lld\n", (long long)(lw_clock_monotonic_ms() - start_ms));
    else
        (void)fprintf(stderr, "%s\n", call.failure.message);
    lw_arena_deinit(&arena);
    return answered && fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    struct lw_settings settings = {0};
    struct lw_error error = {"Usage: bench_bystander WORKER"};
    bool fine =
        argc == 2 &&
        lw_settings_load(&settings, &(struct lw_settings_input){.environment = environ}, &error);
    if (fine) {
        struct lw_session *session = lw_session_open("bystander", &settings, lw_workers);
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        while (fine && poll(&input, 1, 0) == 0)
            fine = ask_round(session, argv[1]);
        lw_session_close(session);
    } else {
        (void)fprintf(stderr, "%s\n", error.text);
    }
    lw_settings_deinit(&settings);
    return fine ? 0 : 1;
}
