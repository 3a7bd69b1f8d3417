/* The program `lootworks-desk`. */
#include <unistd.h>

#include "audit/store.h"
#include "base/clock.h"
#include "game/workers.h"
#include "operations/orders/state.h"
#include "process/flags.h"
#include "process/http.h"
#include "process/signals.h"
#include "settings/secrets.h"
#include "tools/desk/credentials.h"
#include "tools/desk/limiter.h"
#include "tools/desk/metrics.h"
#include "tools/desk/network.h"
#include "tools/desk/server.h"

#define HELP                                                                             \
    "Takes a shop's orders over HTTP, and serves the staff's pages.\n\n"                 \
    "It stores nothing, so any number may run at once. It listens on loopback, and\n"    \
    "elsewhere only with TLS or a declared proxy. Make a token for each shop and each\n" \
    "member of staff with `lootworks desk token add`. A wrong set-up exits with 78.\n\n" \
    "Examples:\n"                                                                        \
    "  lootworks-desk --config /etc/lootworks\n"                                         \
    "  lootworks-desk --desk-proxies 127.0.0.1 --desk-hosts desk.example.com\n"

enum {
    TURN_MS = 100,
    INDEX_EVERY_MS = 1000,
    REFUNDS_EVERY_MS = 2000,
    PROBE_EVERY_MS = 2000,
    PROBE_TIMEOUT_MS = 3000,
    PATIENCE_MS = 120 * 1000,
};

/* The desk is ready while the mailbox answers, since that worker checks every token. */
static void probe_mailbox(struct desk *desk)
{
    struct lw_arena arena = {0};
    struct lw_call call = {
        .session = desk->session, .arena = &arena, .timeout_ms = PROBE_TIMEOUT_MS};
    struct lw_request probe = {
        .subject = LW_DESK_SUBJECT, .body = LW_NEW(&arena, CheckCredential), .fresh_id = true};
    bool ready = lw_ask_all(&call, &probe, 1) && lw_refused_as(&probe, "NO_SUCH_TOKEN");
    const char *why = probe.header != NULL
                          ? "The mailbox worker is older than the desk. Upgrade it."
                          : call.failure.message;
    lw_health_beat(desk->health, ready ? NULL : why);
    if (ready)
        lw_log_recovered("mailbox", "The mailbox answers again.");
    else
        lw_log_outage("mailbox", LW_LOG_WARNING, "%s", why);
    lw_arena_deinit(&arena);
}

/* Keeps the index fresh, so that no page has much of the log to read first. */
static void *keep_index(void *store)
{
    for (int64_t next_ms = 0; !lw_signals_stop_asked(); lw_clock_sleep_ms(TURN_MS)) {
        struct lw_error error;
        if (lw_clock_left_ms(next_ms) > 0)
            continue;
        if (audit_store_refresh(store, &error))
            lw_log_recovered("index", "The audit log's index is up to date again.");
        else if (!lw_signals_stop_asked())
            lw_log_outage("index", LW_LOG_WARNING, "Cannot index the audit log: %s", error.text);
        next_ms = lw_clock_monotonic_ms() + INDEX_EVERY_MS;
    }
    return NULL;
}

/* Finishes the refunds that any desk or CLI began and could not finish. */
static void *finish_refunds(void *session)
{
    int64_t last_run_ms = 0;
    for (int64_t next_ms = 0; !lw_signals_stop_asked(); lw_clock_sleep_ms(TURN_MS)) {
        if (lw_clock_left_ms(next_ms) > 0)
            continue;
        struct lw_arena arena = {0};
        struct lw_call call = {.session = session, .arena = &arena, .timeout_ms = PROBE_TIMEOUT_MS};
        int64_t now_ms = lw_clock_wall_ms();
        /* The probe reports a mailbox that does not answer. */
        if (lw_refunds_resume(&call, last_run_ms, lw_signals_stop_asked))
            last_run_ms = now_ms;
        lw_arena_deinit(&arena);
        next_ms = lw_clock_monotonic_ms() + REFUNDS_EVERY_MS;
    }
    return NULL;
}

static void serve_until_stopped(struct desk *desk, struct lw_http *probes)
{
    int64_t probe_at_ms = 0;
    pthread_t indexer, refunder;
    lw_signals_defer_stop();
    LW_ASSERT(pthread_create(&indexer, NULL, keep_index, desk->session->audit) == 0);
    LW_ASSERT(pthread_create(&refunder, NULL, finish_refunds, desk->session) == 0);
    while (!lw_signals_stop_asked()) {
        if (lw_clock_left_ms(probe_at_ms) == 0) {
            probe_mailbox(desk);
            lw_http_set_metrics(probes, desk_metrics_page(desk->metrics));
            probe_at_ms = lw_clock_monotonic_ms() + PROBE_EVERY_MS;
        }
        lw_clock_sleep_ms(TURN_MS);
    }
    lw_health_beat(desk->health, "Stopping.");
    audit_store_interrupt(desk->session->audit);
    pthread_join(indexer, NULL);
    pthread_join(refunder, NULL);
}

static bool read_settings(struct desk *desk, struct lw_arena *arena, struct lw_error *error)
{
    const struct lw_desk_settings *settings = desk->options;
    if (lw_text_equal(settings->listen, "off"))
        return lw_error_set(error, "desk.listen is off, so the desk has nothing to do.");
    if (settings->tebex_secret_file[0] != '\0' &&
        (desk->tebex_secret = lw_secret_read(arena, settings->tebex_secret_file, error)) == NULL)
        return lw_error_set(error, "desk.tebex-secret-file: %s", error->text);
    desk->network = desk_network_new(arena, settings, error);
    return desk->network != NULL;
}

static bool run(const struct lw_settings *settings, struct lw_arena *arena, struct lw_error *error)
{
    struct desk desk = {
        .settings = settings, .options = &settings->desk, .odds_lock = PTHREAD_MUTEX_INITIALIZER};
    struct lw_log_options log = lw_settings_log(settings, "lootworks-desk");
    lw_log_configure(&log);
    lw_signals_start(settings->shutdown_timeout_ms);
    if (!read_settings(&desk, arena, error))
        return false;
    desk.session = lw_session_open("desk", settings, lw_workers);
    desk.health = lw_health_new(PATIENCE_MS);
    desk.credentials = desk_credentials_new();
    desk.limiter = desk_limiter_new();
    desk.metrics = desk_metrics_new();
    lw_health_beat(desk.health, "Starting.");

    struct lw_http *probes = lw_http_start(settings->http_listen, "desk", desk.health, error);
    struct desk_server *server = probes != NULL ? desk_server_start(&desk, error) : NULL;
    bool started = server != NULL;
    if (started) {
        const char *http = lw_http_address(probes);
        lw_log(LW_LOG_INFO, "Starting lootworks-desk %s for %s. HTTP: %s.", LW_VERSION,
               settings->prefix, *http != '\0' ? http : "off");
        serve_until_stopped(&desk, probes);
    }
    desk_server_stop(server);
    lw_http_stop(probes);
    json_decref(desk.odds);
    desk_metrics_free(desk.metrics);
    desk_limiter_free(desk.limiter);
    desk_credentials_free(desk.credentials);
    lw_health_free(desk.health);
    lw_session_close(desk.session);
    return started;
}

int main(int argc, char **argv)
{
    struct lw_arena arena = {0};
    struct lw_settings settings = {0};
    struct lw_settings_input input = {.environment = environ};
    struct lw_error error;
    int status;
    if (lw_flags_parse(&arena, "desk", HELP, argc, argv, &input, &status) &&
        !(lw_settings_load(&settings, &input, &error) && run(&settings, &arena, &error))) {
        lw_log(LW_LOG_ERROR, "%s", error.text);
        status = LW_EXIT_BAD_SETTINGS;
    }
    lw_settings_deinit(&settings);
    lw_arena_deinit(&arena);
    return status;
}
