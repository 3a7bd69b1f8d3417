/* libmicrohttpd parses HTTP. Each connection has a thread, which may wait for the cluster. */
#include "tools/desk/server.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <microhttpd.h>

#include "base/checked.h"
#include "base/clock.h"
#include "process/listener.h"
#include "settings/secrets.h"
#include "tools/desk/credentials.h"
#include "tools/desk/network.h"

enum {
    CONNECTIONS_MAX = 512,
    CONNECTIONS_PER_STRANGER_MAX = 128,
    HEAD_MAX_BYTES = 32 * 1024,
    IDLE_TIMEOUT_S = 30,
    UPLOAD_TIMEOUT_MS = 30 * 1000,
    STOP_POLL_MS = 10,
    /* A body that is too large is read up to this size, so that its sender hears why. */
    DISCARDED_MAX_BYTES = 64 * 1024 * 1024,
};

static const struct lw_token fixed_headers[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

struct desk_server {
    struct desk *desk;
    struct lw_arena arena;
    struct MHD_Daemon *daemon;
    bool has_tls;
    atomic_int requests; /* Those that have begun and not ended. */
    atomic_bool stopping;
};

/* One request, from its headers to the end of its response. */
struct exchange {
    struct lw_arena arena;
    struct desk_request request;
    int64_t started_at_ms;
    uint8_t *body;
    size_t capacity;
    size_t received_bytes;
    bool too_large;
};

static enum MHD_Result take_value(void *context, enum MHD_ValueKind kind, const char *key,
                                  const char *value)
{
    struct desk_request *request = context;
    struct lw_arena *arena = request->arena;
    value = value != NULL ? value : "";
    if (kind == MHD_GET_ARGUMENT_KIND) {
        lw_map_put(arena, &request->query, key, value);
        return MHD_YES;
    }
    /* HTTP says that a header which comes twice is one list. Nothing accepts a list of hosts. */
    struct lw_map_entry *entry = lw_map_enter(arena, &request->headers, lw_text_lower(arena, key));
    entry->value = entry->value != NULL
                       ? lw_text_format(arena, "%s, %s", (const char *)entry->value, value)
                       : LW_BORROW(value);
    return MHD_YES;
}

static struct exchange *begin(struct desk_server *server, struct MHD_Connection *connection,
                              const char *method, const char *path)
{
    struct exchange *exchange = lw_calloc(1, sizeof *exchange);
    struct desk_request *request = &exchange->request;
    *request = (struct desk_request){
        .desk = server->desk,
        .arena = &exchange->arena,
        .method = method,
        .path = path,
        .cookie = MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, DESK_COOKIE),
    };
    MHD_get_connection_values(connection, MHD_HEADER_KIND, take_value, request);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_value, request);
    request->client = desk_network_client(
        server->desk->network, request->arena,
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
        desk_header(request, "x-forwarded-for"));
    exchange->started_at_ms = lw_clock_monotonic_ms();
    exchange->too_large =
        strtoull(desk_header(request, "content-length"), NULL, 10) > DESK_BODY_MAX_BYTES;
    server->requests++;
    return exchange;
}

static void on_end(void *context, struct MHD_Connection *connection, void **slot,
                   enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    struct exchange *exchange = *slot;
    if (exchange == NULL)
        return;
    lw_arena_deinit(&exchange->arena);
    free(exchange);
    *slot = NULL;
    ((struct desk_server *)context)->requests--;
}

static void take_upload(struct exchange *exchange, const char *data, size_t size)
{
    struct lw_bytes *body = &exchange->request.body;
    exchange->too_large |= size > DESK_BODY_MAX_BYTES - body->size;
    if (exchange->too_large)
        return;
    if (body->size + size > exchange->capacity) {
        exchange->capacity = LW_MAX(2 * exchange->capacity, body->size + size);
        exchange->body = lw_arena_take(&exchange->arena, exchange->capacity);
        if (body->size > 0)
            memcpy(exchange->body, body->data, body->size);
        body->data = exchange->body;
    }
    memcpy(exchange->body + body->size, data, size);
    body->size += size;
}

static struct MHD_Response *response_of(const struct desk_response *response)
{
    if (response->file == NULL)
        return MHD_create_response_from_buffer(response->body.size, (void *)response->body.data,
                                               MHD_RESPMEM_MUST_COPY);
    struct stat status;
    int file = fstat(fileno(response->file), &status) == 0
                   ? fcntl(fileno(response->file), F_DUPFD_CLOEXEC, 0)
                   : -1;
    (void)fclose(response->file);
    return file >= 0 ? MHD_create_response_from_fd64((uint64_t)status.st_size, file) : NULL;
}

static enum MHD_Result respond(struct desk_server *server, struct MHD_Connection *connection,
                               struct exchange *exchange)
{
    struct desk_request *request = &exchange->request;
    if (exchange->too_large)
        desk_refuse(request, 413, "TOO_LARGE", "A request's body is at most %d KiB.",
                    DESK_BODY_MAX_BYTES / 1024);
    else
        desk_dispatch(request);
    desk_add_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, request->response.type);
    for (size_t i = 0; i < LW_COUNT(fixed_headers); i++)
        desk_add_header(request, fixed_headers[i].name, fixed_headers[i].value);
    if (server->has_tls)
        desk_add_header(request, "Strict-Transport-Security", "max-age=31536000");
    if (server->stopping)
        desk_add_header(request, MHD_HTTP_HEADER_CONNECTION, "close");

    struct MHD_Response *response = response_of(&request->response);
    if (response == NULL)
        return MHD_NO;
    for (size_t i = 0; i < request->response.header_count; i++)
        (void)MHD_add_response_header(response, request->response.headers[i].name,
                                      request->response.headers[i].value);
    enum MHD_Result queued = MHD_queue_response(connection, request->response.status, response);
    MHD_destroy_response(response);
    return queued;
}

/* Called once with the headers, once for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_size, void **slot)
{
    (void)version;
    struct exchange *exchange = *slot;
    if (exchange == NULL) {
        *slot = exchange = begin(context, connection, method, path);
        /* A sender that is still writing would miss an early answer, unless it asked for one. */
        bool awaits_leave = desk_header(&exchange->request, "expect")[0] != '\0';
        return exchange->too_large && awaits_leave ? respond(context, connection, exchange)
                                                   : MHD_YES;
    }
    if (*upload_size == 0)
        return respond(context, connection, exchange);
    take_upload(exchange, upload, *upload_size);
    exchange->received_bytes += *upload_size;
    *upload_size = 0;
    return lw_clock_left_ms(exchange->started_at_ms + UPLOAD_TIMEOUT_MS) > 0 &&
                   exchange->received_bytes <= DISCARDED_MAX_BYTES
               ? MHD_YES
               : MHD_NO;
}

static enum MHD_Result on_connection(void *context, const struct sockaddr *peer, socklen_t size)
{
    (void)size;
    if (desk_network_accepts(context, peer))
        return MHD_YES;
    lw_log_outage("strangers", LW_LOG_WARNING,
                  "Refused a connection without TLS from an address that is not in desk.proxies.");
    return MHD_NO;
}

/* An id in a path may hold an encoded "/", so the router decodes each part by itself. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

static bool read_tls(struct desk_server *server, struct MHD_OptionItem options[3],
                     struct lw_error *error)
{
    const struct lw_desk_settings *settings = server->desk->options;
    server->has_tls = settings->certificate_file[0] != '\0';
    if (!server->has_tls)
        return true;
    char *certificate = lw_secret_read(&server->arena, settings->certificate_file, error);
    if (certificate == NULL)
        return lw_error_set(error, "desk.certificate-file: %s", error->text);
    char *key = lw_secret_read(&server->arena, settings->key_file, error);
    if (key == NULL)
        return lw_error_set(error, "desk.key-file: %s", error->text);
    options[0] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_CERT, 0, certificate};
    options[1] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_KEY, 0, key};
    options[2] =
        (struct MHD_OptionItem){MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"};
    return true;
}

static bool start(struct desk_server *server, struct lw_error *error)
{
    struct desk *desk = server->desk;
    const struct lw_desk_settings *settings = desk->options;
    struct MHD_OptionItem tls[4] = {{MHD_OPTION_END, 0, NULL}};
    struct lw_listener listener;
    if (!read_tls(server, tls, error))
        return false;
    if (!lw_listener_open(settings->listen, &listener, error))
        return lw_error_set(error, "desk.listen: cannot listen on %s: %s.", settings->listen,
                            error->text);
    if (!desk_network_may_listen(desk->network, (struct sockaddr *)&listener.bound)) {
        (void)close(listener.socket);
        return lw_error_set(error,
                            "desk.listen: %s is not loopback, so tokens would cross the network in "
                            "the clear. Set desk.certificate-file and desk.key-file, or name the "
                            "proxy that does TLS in desk.proxies.",
                            settings->listen);
    }
    /* Behind a proxy, all connections come from one address. */
    unsigned per_address =
        server->has_tls && settings->proxies[0] == '\0' ? CONNECTIONS_PER_STRANGER_MAX : 0;
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            (server->has_tls ? MHD_USE_TLS : 0),
        0, on_connection, desk->network, on_request, server, MHD_OPTION_LISTEN_SOCKET,
        listener.socket, MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, per_address, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)HEAD_MAX_BYTES, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_TIMEOUT_S,
        MHD_OPTION_NOTIFY_COMPLETED, on_end, server, MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded,
        NULL, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
    if (server->daemon == NULL)
        return lw_error_set(error, "The HTTP server did not start.%s",
                            server->has_tls ? " Check that desk.certificate-file and desk.key-file "
                                              "are PEM files that belong together."
                                            : "");
    lw_log(LW_LOG_INFO, "The desk is at %s://%s", server->has_tls ? "https" : "http",
           listener.address);
    return true;
}

struct desk_server *desk_server_start(struct desk *desk, struct lw_error *error)
{
    struct desk_server *server = lw_calloc(1, sizeof *server);
    server->desk = desk;
    if (start(server, error))
        return server;
    desk_server_stop(server);
    return NULL;
}

void desk_server_stop(struct desk_server *server)
{
    if (server == NULL)
        return;
    if (server->daemon != NULL) {
        server->stopping = true;
        MHD_socket listener = MHD_quiesce_daemon(server->daemon);
        int64_t deadline_ms = lw_clock_monotonic_ms() + DESK_TIMEOUT_MS;
        while (server->requests > 0 && lw_clock_left_ms(deadline_ms) > 0)
            lw_clock_sleep_ms(STOP_POLL_MS);
        MHD_stop_daemon(server->daemon);
        (void)close(listener);
    }
    lw_arena_deinit(&server->arena);
    free(server);
}
