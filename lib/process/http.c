/* The worker's three HTTP pages, on libmicrohttpd. */
#include "process/http.h"

#include <pthread.h>
#include <stdlib.h>

#include <microhttpd.h>

#include "base/text.h"
#include "process/listener.h"
#include "process/metrics.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define PROMETHEUS_TEXT "text/plain; version=0.0.4; charset=utf-8"

enum {
    CONNECTIONS_MAX = 64,
    IDLE_TIMEOUT_S = 10,
};

struct lw_http {
    struct MHD_Daemon *daemon;
    struct lw_listener listener;
    const char *worker;
    struct lw_health *health;

    pthread_mutex_t lock; /* For the rest. */
    char *metrics;
};

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               const char *body)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    if (response == NULL)
        return MHD_NO;
    (void)MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    (void)MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    (void)MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

/* Readiness is added here, since a loop that is stuck cannot say so. */
static enum MHD_Result serve_metrics(struct lw_http *http, struct MHD_Connection *connection,
                                     bool ready)
{
    struct lw_arena arena = {0};
    pthread_mutex_lock(&http->lock);
    const char *page = lw_text_format(&arena, "%s%s", lw_metrics_ready(&arena, http->worker, ready),
                                      http->metrics != NULL ? http->metrics : "");
    pthread_mutex_unlock(&http->lock);
    enum MHD_Result result = respond(connection, MHD_HTTP_OK, PROMETHEUS_TEXT, page);
    lw_arena_deinit(&arena);
    return result;
}

static enum MHD_Result serve(struct lw_http *http, struct MHD_Connection *connection,
                             const char *path)
{
    struct lw_error reason;
    enum lw_condition condition = lw_health_read(http->health, &reason);
    if (lw_text_equal(path, "/metrics"))
        return serve_metrics(http, connection, condition == LW_READY);
    bool readiness = lw_text_equal(path, "/readyz");
    if (!readiness && !lw_text_equal(path, "/healthz"))
        return respond(connection, MHD_HTTP_NOT_FOUND, PLAIN_TEXT,
                       "The pages are /healthz, /readyz and /metrics.\n");
    if (readiness ? condition == LW_READY : condition != LW_STUCK)
        return respond(connection, MHD_HTTP_OK, PLAIN_TEXT, readiness ? "ready\n" : "alive\n");
    lw_error_set(&reason, "%s\n", reason.text);
    return respond(connection, MHD_HTTP_SERVICE_UNAVAILABLE, PLAIN_TEXT, reason.text);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_size, void **request)
{
    (void)version, (void)upload, (void)upload_size, (void)request;
    if (!lw_text_equal(method, "GET") && !lw_text_equal(method, "HEAD"))
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, PLAIN_TEXT, "Use GET.\n");
    return serve(context, connection, path);
}

static bool start_daemon(struct lw_http *http, const char *text, struct lw_error *cause)
{
    if (!lw_listener_open(text, &http->listener, cause))
        return false;
    http->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, on_request, http, MHD_OPTION_LISTEN_SOCKET,
        http->listener.socket, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_TIMEOUT_S, MHD_OPTION_END);
    return http->daemon != NULL || lw_error_set(cause, "libmicrohttpd did not start");
}

struct lw_http *lw_http_start(const char *listen, const char *worker, struct lw_health *health,
                              struct lw_error *error)
{
    struct lw_http *http = lw_calloc(1, sizeof *http);
    http->worker = worker;
    http->health = health;
    pthread_mutex_init(&http->lock, NULL);
    if (lw_text_equal(listen, "off") || start_daemon(http, listen, error))
        return http;
    lw_error_set(error, "http.listen: cannot listen on %s: %s.", listen, error->text);
    lw_http_stop(http);
    return NULL;
}

const char *lw_http_address(const struct lw_http *http)
{
    return http->listener.address;
}

void lw_http_set_metrics(struct lw_http *http, char *page)
{
    pthread_mutex_lock(&http->lock);
    free(http->metrics);
    http->metrics = page;
    pthread_mutex_unlock(&http->lock);
}

void lw_http_stop(struct lw_http *http)
{
    if (http == NULL)
        return;
    if (http->daemon != NULL)
        MHD_stop_daemon(http->daemon);
    pthread_mutex_destroy(&http->lock);
    free(http->metrics);
    free(http);
}
