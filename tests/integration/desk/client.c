/* Requests through libcurl. */
#include "tests/integration/desk/client.h"

#include <curl/curl.h>
#include <stdlib.h>

#include "tests/integration/desk/openapi.h"
#include "tools/desk/routes.h"

struct web *web_start(struct cluster *cluster)
{
    struct lw_arena *arena = &cluster->arena;
    struct web *web = LW_ALLOC(arena, struct web, 1);
    int port = harness_free_port(), probes = harness_free_port();
    web->cluster = cluster;
    web->url = lw_text_format(arena, "http://127.0.0.1:%d", port);
    web->child =
        SPAWN(cluster, "lootworks-desk", lw_text_format(arena, "--desk-listen=127.0.0.1:%d", port),
              lw_text_format(arena, "--http-listen=127.0.0.1:%d", probes));
    web->child->is_worker = true;
    web->child->port = probes;
    child_await_ready(web->child);
    return web;
}

const char *web_token(struct cluster *cluster, const char *name, const char *role)
{
    struct run run =
        RUN(cluster, "lootworks", "desk", "token", "add", name, "--role", role, "--json");
    return web_at(cluster, cluster_json(cluster, run_expect(run, 0)), "token");
}

const char *web_quoted(struct cluster *cluster, const char *body)
{
    return lw_text_fill(&cluster->arena, body, &(struct lw_token){"'", "\""}, 1);
}

struct text {
    struct lw_arena *arena;
    const char *so_far;
};

static size_t gather(char *data, size_t size, size_t count, void *context)
{
    struct text *text = context;
    text->so_far = lw_text_format(text->arena, "%s%.*s", text->so_far, (int)(size * count), data);
    return size * count;
}

static void hold_to_openapi(struct web *web, const char *method, const char *path, const char *type,
                            struct web_answer *answer)
{
    struct lw_arena *arena = &web->cluster->arena;
    const char *parameter, *allowed;
    const struct desk_route *route = desk_route_find(
        arena, method, lw_arena_copy(arena, path, strcspn(path, "?")), &parameter, &allowed);
    if (lw_text_equal(type, "application/json"))
        answer->json = cluster_json(web->cluster, answer->body);
    if (route != NULL)
        openapi_check(method, route->path, answer->status, type, answer->json);
}

struct web_answer web_send(struct web *web, struct web_request request)
{
    struct lw_arena *arena = &web->cluster->arena;
    const char *path = strchr(request.line, ' ') + 1;
    const char *method = lw_arena_copy(arena, request.line, (size_t)(path - 1 - request.line));
    struct text head = {arena, ""}, body = {arena, ""};
    struct curl_slist *headers = NULL;
    if (request.token != NULL)
        headers = curl_slist_append(
            headers, lw_text_format(arena, "Authorization: Bearer %s", request.token));
    for (size_t i = 0; i < LW_COUNT(request.headers) && request.headers[i] != NULL; i++)
        headers = curl_slist_append(headers, request.headers[i]);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, lw_text_format(arena, "%s%s", web->url, path));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)PATIENCE_MS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, gather);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &head);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, gather);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    if (web->authority != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, web->authority);
    if (request.body != NULL)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, web_quoted(web->cluster, request.body));

    struct web_answer answer = {0};
    char *type = NULL;
    if (curl_easy_perform(curl) == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
        curl_easy_getinfo(curl, CURLINFO_CONTENT_TYPE, &type);
    }
    answer.head = head.so_far;
    answer.body = body.so_far;
    if (type != NULL)
        hold_to_openapi(web, method, path, type, &answer);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return answer;
}

static bool is_final(struct web_answer answer, long expected)
{
    return answer.status == expected || (answer.status != 429 && answer.status != 503);
}

json_t *web_expect(struct web *web, long status, struct web_request request)
{
    struct web_answer answer;
    bool retried = false;
    EVENTUALLY((answer = web_send(web, request), retried |= !is_final(answer, status),
                is_final(answer, status)));
    /* An order that was answered with 503 may have been placed all the same. */
    if (answer.status != status && !(retried && status == 201 && answer.status == 200))
        harness_fail("%s answered %ld, not %ld: %s", request.line, answer.status, status,
                     answer.body);
    return answer.json;
}

const char *web_at(struct cluster *cluster, const json_t *json, const char *path)
{
    size_t count;
    char **parts = lw_text_split(&cluster->arena, path, '.', &count);
    for (size_t i = 0; i < count; i++)
        json = json_is_array(json) ? json_array_get(json, strtoul(parts[i], NULL, 10))
                                   : json_object_get(json, parts[i]);
    if (json == NULL)
        return "(absent)";
    return json_is_string(json) ? json_string_value(json) : lw_json_dump(&cluster->arena, json);
}

int64_t web_balance(struct cluster *cluster, const char *worker, const char *player,
                    const char *ledger)
{
    size_t count;
    int64_t sum = 0;
    AuditEvent **events = cluster_audit(cluster, worker, &count);
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < events[i]->n_movements; at++)
            if (lw_text_equal(events[i]->subject, player) &&
                lw_text_equal(events[i]->movements[at]->ledger, ledger))
                sum += events[i]->movements[at]->delta;
    return sum;
}
