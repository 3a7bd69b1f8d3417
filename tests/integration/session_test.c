/* One session serves many threads at once, outlives its broker, and keeps nothing of a call. */
#include <malloc.h>
#include <pthread.h>

#include "game/workers.h"
#include "operations/mailbox/cases.h"
#include "operations/player.h"
#include "proto/enchant.h"
#include "tests/integration/harness/harness.h"

enum {
    THREADS = 16,
    GROWTH_MAX_BYTES = 4 * 1024 * 1024,
};

static struct cluster *cluster;
static struct lw_session *session;

struct outcome {
    enum lw_failure_kind failure;
    bool applied; /* By this very call. */
    bool dry_run;
    int64_t coins;
};

static struct outcome give(struct lw_call call, const char *player, int64_t amount)
{
    struct lw_arena arena = {0};
    call.session = session;
    call.arena = &arena;
    GiveCoins *body = LW_NEW(&arena, GiveCoins);
    body->amount = amount;
    struct lw_request request = {.body = body};
    struct outcome answer = {0};
    if (lw_grant(&call, player, &request))
        answer = (struct outcome){.applied = !request.header->repeated && !request.header->dry_run,
                                  .dry_run = request.header->dry_run,
                                  .coins = ((const CoinBalance *)request.result)->coins};
    answer.failure = call.failure.kind;
    lw_arena_deinit(&arena);
    return answer;
}

struct sender {
    pthread_t thread;
    bool dry_run;
    int first, count;
    int applied, wrong;
};

/* Every thread sends the same request ids to the same player. */
static void *send_orders(void *context)
{
    struct sender *sender = context;
    for (int i = sender->first; i < sender->first + sender->count; i++) {
        char id[32];
        (void)snprintf(id, sizeof id, "order-%d", i);
        struct outcome answer = give(
            (struct lw_call){.request_id = id, .dry_run = sender->dry_run, .timeout_ms = 120000},
            PLAYER, 1);
        sender->applied += answer.applied;
        sender->wrong += answer.failure != LW_FAIL_NONE || (answer.dry_run && !sender->dry_run);
    }
    return NULL;
}

static void race(int first, int count)
{
    struct sender senders[THREADS];
    for (int i = 0; i < THREADS; i++) {
        senders[i] = (struct sender){.dry_run = i % 2 == 0, .first = first, .count = count};
        assert_int_equal(pthread_create(&senders[i].thread, NULL, send_orders, &senders[i]), 0);
    }
    int applied = 0, wrong = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(senders[i].thread, NULL);
        applied += senders[i].applied;
        wrong += senders[i].wrong;
    }
    assert_int_equal(wrong, 0);
    assert_int_equal(applied, count);
}

static size_t heap_bytes(void)
{
    return mallinfo2().uordblks;
}

static void calls_with_one_id_each_get_their_own_answer_and_leave_nothing(void)
{
    race(0, 20);
    size_t before = heap_bytes();
    race(20, 100);
    assert_int_equal(give((struct lw_call){0}, PLAYER, 1).coins, 121);
    /* Each call's arena alone would pass this within a few hundred calls. */
    EVENTUALLY(heap_bytes() < before + GROWTH_MAX_BYTES);
}

static void failures_have_kinds(void)
{
    assert_int_equal(give((struct lw_call){0}, "@a", 1).failure, LW_FAIL_BAD_INPUT);
    assert_int_equal(give((struct lw_call){.actor = "two\nlines"}, PLAYER, 1).failure,
                     LW_FAIL_BAD_INPUT);
    assert_int_equal(give((struct lw_call){0}, PLAYER, -1).failure, LW_FAIL_REFUSED);
    struct lw_call call = {.session = session, .arena = &cluster->arena};
    const char *uuid;
    assert_false(lw_player_find(&call, "Nobody", &uuid));
    assert_int_equal(call.failure.kind, LW_FAIL_NOT_FOUND);
    assert_string_equal(call.failure.refusal->code, "UNKNOWN_NAME");
    assert_null(lw_case_get(&call, "mailbox:" PLAYER ":1:1"));
    assert_int_equal(call.failure.kind, LW_FAIL_NOT_FOUND);
}

static void a_late_answer_reaches_no_later_call(struct child *worker)
{
    child_stop(worker);
    struct lw_call call = {.request_id = "late", .dry_run = true, .timeout_ms = 50};
    assert_int_equal(give(call, OTHER_PLAYER, 5).failure, LW_FAIL_TIMED_OUT);
    child_restart(worker);
    assert_true(give((struct lw_call){.request_id = "late", .timeout_ms = 120000}, OTHER_PLAYER, 5)
                    .applied);
}

static void the_session_outlives_its_broker(struct child *broker)
{
    child_kill(broker);
    struct lw_settings hasty = cluster->settings;
    hasty.connect_timeout_ms = 200;
    struct lw_call call = {.session = lw_session_open("hasty", &hasty, lw_workers),
                           .arena = &cluster->arena};
    assert_null(lw_cases_list(&call, NULL, false));
    assert_int_equal(call.failure.kind, LW_FAIL_UNAVAILABLE);
    lw_session_close(call.session);
    child_restart(broker);
    EVENTUALLY(
        give((struct lw_call){.request_id = "outage", .timeout_ms = 2000}, OTHER_PLAYER, 1).coins ==
        6);
}

static void one_session_serves_a_server(void **state)
{
    (void)state;
    cluster = cluster_open("session");
    struct child *broker = cluster_own_broker(cluster, NULL);
    cluster_start(cluster, "mailbox");
    struct child *worker = cluster_start(cluster, "enchant");
    session = lw_session_open("test", &cluster->settings, lw_workers);
    calls_with_one_id_each_get_their_own_answer_and_leave_nothing();
    failures_have_kinds();
    a_late_answer_reaches_no_later_call(worker);
    the_session_outlives_its_broker(broker);
    lw_session_close(session);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_session_serves_a_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
