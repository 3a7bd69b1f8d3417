/* Who may do what at the desk, and what it refuses before any endpoint runs. */
#include "tests/integration/desk/client.h"
#include "tests/integration/desk/openapi.h"
#include "tools/desk/routes.h"

#define AT(json, path) web_at(cluster, (json), (path))
#define TEXT(...) lw_text_format(&cluster->arena, __VA_ARGS__)
#define AS_JSON "Content-Type: application/json"

static struct cluster *cluster;
static struct child *mailbox;
static struct web *desk, *other_desk;

static int start(void **state)
{
    (void)state;
    cluster = cluster_open("desk-access");
    mailbox = cluster_start(cluster, "mailbox");
    START(cluster, "crates", "enchant", "fragments");
    desk = web_start(cluster);
    cluster_set(cluster, "LOOTWORKS_DESK_HOSTS", "desk.example.com");
    cluster_set(cluster, "LOOTWORKS_DESK_PROXIES", "127.0.0.1");
    other_desk = web_start(cluster);
    return 0;
}

static int stop(void **state)
{
    (void)state;
    cluster_close(cluster);
    return 0;
}

static bool lists(const json_t *texts, const char *text)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        if (lw_text_equal(json_string_value(json_array_get(texts, i)), text))
            return true;
    return false;
}

/* The names of an operation's query parameters, or of its body's fields. */
static json_t *fields_of(const json_t *operation)
{
    json_t *names = json_object(), *each;
    size_t i;
    json_array_foreach (json_object_get(operation, "parameters"), i, each)
        json_object_set(names, AT(openapi_resolve(each), "name"), each);
    const json_t *content = json_object_get(json_object_get(operation, "requestBody"), "content");
    const json_t *schema = json_object_get(json_object_get(content, "application/json"), "schema");
    json_object_update(names, json_object_get(schema, "properties"));
    json_object_update(names, json_object_get(openapi_resolve(schema), "properties"));
    return names;
}

static void assert_same_fields(const struct desk_route *route, const json_t *operation)
{
    json_t *described = fields_of(operation);
    size_t count = 0;
    char **fields = route->fields[0] != '\0'
                        ? lw_text_split(&cluster->arena, route->fields, ' ', &count)
                        : NULL;
    for (size_t i = 0; i < count; i++)
        if (json_object_del(described, fields[i]) != 0)
            harness_fail("The OpenAPI file lacks the field %s of %s", fields[i], route->path);
    if (json_object_size(described) > 0)
        harness_fail("%s lacks the field %s", route->path,
                     json_object_iter_key(json_object_iter(described)));
    json_decref(described);
}

TEST(the_openapi_file_and_the_server_have_the_same_endpoints_roles_and_fields)
{
    json_t *paths = json_deep_copy(json_object_get(openapi_document(), "paths")), *item;
    for (const struct desk_route *route = desk_routes; route->method != NULL; route++) {
        const char *method = lw_text_lower(&cluster->arena, route->method);
        item = json_object_get(paths, route->path);
        const json_t *operation = json_object_get(item, method);
        if (operation == NULL)
            harness_fail("The OpenAPI file lacks %s %s", route->method, route->path);
        for (size_t i = 0; i < LW_COUNT(lw_role_names); i++)
            assert_int_equal(lists(json_object_get(operation, "x-roles"), lw_role_names[i]),
                             route->roles >> i & 1);
        if (route->fields != NULL)
            assert_same_fields(route, operation);
        json_object_del(item, method);
    }
    const char *path;
    json_object_foreach (paths, path, item) {
        json_object_del(item, "parameters");
        if (json_object_size(item) > 0)
            harness_fail("The server lacks %s", path);
    }
    json_decref(paths);
    assert_string_equal(SEND(desk, "GET /v1/openapi.yaml").body,
                        harness_read_file(&cluster->arena, "tools/desk/openapi.yaml"));
}

/* Written apart from the server's table, so that a slip there fails here. S is for shop, U for
 * support, N for analyst and A for admin. */
static const struct lw_token who_may[] = {
    {"POST /v1/orders", "SA"},
    {"GET /v1/orders/x", "SUNA"},
    {"POST /v1/orders/x/refund", "SA"},
    {"GET /v1/session", "UNA"},
    {"DELETE /v1/session", "UNA"},
    {"GET /v1/search", "UNA"},
    {"GET /v1/trace", "UNA"},
    {"GET /v1/players/x", "UNA"},
    {"GET /v1/players/x/timeline", "UNA"},
    {"POST /v1/give", "UA"},
    {"POST /v1/take", "UA"},
    {"POST /v1/undo", "UA"},
    {"POST /v1/compensations", "UA"},
    {"GET /v1/cases", "UA"},
    {"GET /v1/cases/x", "UA"},
    {"POST /v1/cases/x/resolve", "UA"},
    {"GET /v1/approvals", "UA"},
    {"POST /v1/approvals/x/approve", "UA"},
    {"POST /v1/approvals/x/reject", "UA"},
    {"GET /v1/economy", "NA"},
    {"GET /v1/economy/outliers", "NA"},
    {"GET /v1/economy/balances", "NA"},
    {"GET /v1/exports/audit.csv", "NA"},
    {"GET /v1/events", "UNA"},
    {"POST /v1/boosters", "A"},
    {"POST /v1/boosters/x/end", "A"},
    {"POST /v1/crates/x/pause", "A"},
    {"POST /v1/crates/x/resume", "A"},
    {"GET /v1/health", "UNA"},
};

TEST(every_endpoint_admits_its_roles_and_no_other)
{
    size_t guarded = 0;
    for (const struct desk_route *route = desk_routes; route->method != NULL; route++)
        guarded += route->roles != 0;
    assert_int_equal(guarded, LW_COUNT(who_may));
    for (size_t role = 0; role < LW_COUNT(lw_role_names); role++) {
        const char *token =
            web_token(cluster, TEXT("a-%s", lw_role_names[role]), lw_role_names[role]);
        for (const struct lw_token *row = who_may; row < who_may + LW_COUNT(who_may); row++) {
            long status;
            EVENTUALLY((status = SEND(desk, row->name, token).status) != 429 && status != 503);
            bool may = strchr(row->value, "SUNA"[role]) != NULL;
            if (may ? status == 0 || status == 401 || status == 403 : status != 403)
                harness_fail("%s answers %s with %ld", row->name, lw_role_names[role], status);
        }
    }
    for (size_t i = 0; i < LW_COUNT(who_may); i++) {
        assert_string_equal(AT(EXPECT(401, desk, who_may[i].name), "error.code"), "NO_TOKEN");
        assert_string_equal(AT(EXPECT(401, desk, who_may[i].name, "lw_guess"), "error.code"),
                            "BAD_TOKEN");
    }
}

struct browser {
    const char *cookie, *csrf; /* Whole headers. */
};

static struct browser sign_in(const char *token)
{
    struct web_answer answer;
    const char *body = TEXT("{'token': '%s'}", token);
    EVENTUALLY((answer = SEND(desk, "POST /v1/session", NULL, body, {AS_JSON})).status == 200);
    assert_contains(answer.head, "; Secure; HttpOnly; SameSite=Strict");
    const char *cookie = strstr(answer.head, "__Host-lootworks=");
    require(cookie != NULL);
    return (struct browser){TEXT("Cookie: %.*s", (int)strcspn(cookie, ";"), cookie),
                            TEXT("X-CSRF-Token: %s", AT(answer.json, "csrf_token"))};
}

TEST(a_session_works_at_every_desk_and_changes_need_its_csrf_token)
{
    const char *token = web_token(cluster, "Anna", "admin");
    EXPECT(415, desk, "POST /v1/session", .body = TEXT("{'token': '%s'}", token));
    EXPECT(401, desk, "POST /v1/session", .body = "{'token': 'guess'}", .headers = {AS_JSON});
    struct browser anna = sign_in(token), second = sign_in(token);
    assert_string_equal(
        AT(EXPECT(200, other_desk, "GET /v1/session", .headers = {anna.cookie}), "name"), "anna");
    EXPECT(403, other_desk, "DELETE /v1/session", .headers = {anna.cookie});
    EXPECT(403, other_desk, "DELETE /v1/session", .headers = {anna.cookie, second.csrf});
    EXPECT(200, other_desk, "DELETE /v1/session", .headers = {anna.cookie, anna.csrf});
    EXPECT(401, other_desk, "GET /v1/session", .headers = {anna.cookie});
    EVENTUALLY(SEND(desk, "GET /v1/session", .headers = {anna.cookie}).status == 401);
    EXPECT(200, desk, "GET /v1/session", .headers = {second.cookie});
}

TEST(once_a_revocation_returns_no_desk_takes_the_token_and_its_secret_was_never_stored)
{
    const char *token = web_token(cluster, "ben", "analyst");
    struct browser ben = sign_in(token);
    EXPECT(200, other_desk, "GET /v1/session", token);
    run_expect(RUN(cluster, "lootworks", "desk", "token", "revoke", "ben"), 0);
    EXPECT(401, other_desk, "GET /v1/session", token);
    EXPECT(401, desk, "GET /v1/session", .headers = {ben.cookie});

    const char *listed =
        run_expect(RUN(cluster, "lootworks", "desk", "token", "list", "--json"), 0);
    assert_contains(listed, "\"ben\"");
    assert_null(strstr(listed, token));
    size_t count;
    AuditEvent **events = cluster_audit(cluster, "mailbox", &count);
    for (size_t i = 0; i < count; i++)
        assert_null(strstr(lw_json_format(&cluster->arena, events[i], 0), token));
    assert_null(strstr(child_log(desk->child), token));
}

static const char *repeated(char c, size_t count)
{
    return memset(lw_arena_alloc(&cluster->arena, count + 1, 1), c, count);
}

TEST(requests_past_a_limit_or_for_another_host_are_refused)
{
    const char *shop = web_token(cluster, "limited", "shop");
    EXPECT(421, desk, "GET /", .headers = {"Host: desk.example.com"});
    struct web_answer page = SEND(other_desk, "GET /", .headers = {"Host: desk.example.com"});
    assert_int_equal(page.status, 200);
    assert_contains(page.head, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    EXPECT(404, desk, "GET /odds");
    EXPECT(404, desk, "GET /..%2Fopenapi.yaml");
    assert_contains(SEND(desk, "PUT /v1/orders").head, "Allow: POST");

    const char *large = repeated(' ', DESK_BODY_MAX_BYTES + 1);
    EXPECT(413, desk, "POST /v1/orders", shop, large);
    EXPECT(413, desk, "POST /v1/orders", shop, large, {"Expect: 100-continue"});
    EXPECT(413, desk, "POST /v1/orders", shop, large, {"Transfer-Encoding: chunked"});
    const char *deep = TEXT("{'id': %s%s}", repeated('[', 40), repeated(']', 40));
    assert_contains(AT(EXPECT(400, desk, "POST /v1/orders", shop, deep), "error.message"),
                    "nested");
    EXPECT(400, desk, "POST /v1/orders", shop, repeated('[', 100000));
    EXPECT(400, desk, "POST /v1/orders", shop, "{'id': 'a', 'id': 'b'}");
    EXPECT(400, desk, "POST /v1/orders/a/refund?preview=true", shop);
    EVENTUALLY(child_metric(desk->child, "lootworks_desk_requests_total{route=\"GET /{file}\","
                                         "status=\"421\"}") == 1);
}

/* The mailbox is frozen until more requests have come than a stranger may send at once. */
TEST(a_burst_with_a_token_that_is_new_to_the_desk_is_not_taken_for_guessing)
{
    struct web *fresh = web_start(cluster);
    const char *header = TEXT("Authorization: Bearer %s", web_token(cluster, "burst", "shop"));
    child_signal(mailbox, SIGSTOP);
    struct child *curl = SPAWN(cluster, "curl", "--verbose", "--noproxy", "*", "--parallel",
                               "--parallel-immediate", "--parallel-max", "150", "--header", header,
                               TEXT("%s/v1/orders/[1-150]", fresh->url));
    child_await_log(curl, "GET /v1/orders/150 ");
    child_signal(mailbox, SIGCONT);
    const char *answers = run_expect(child_wait(curl), 0);
    assert_contains(answers, "\"error\"");
    assert_null(strstr(answers, "TOO_MANY_REQUESTS"));
}

TEST(with_tls_it_speaks_nothing_else)
{
    run_expect(RUN(cluster, "tests/integration/certificates", cluster->folder, "password"), 0);
    const char *pem = TEXT("%s/server.pem", cluster->folder);
    cluster_set(cluster, "LOOTWORKS_DESK_CERTIFICATE_FILE", pem);
    struct run half = RUN(cluster, "lootworks-desk", "--desk-listen=127.0.0.1:0");
    assert_int_equal(half.status, 78);
    assert_contains(half.err, "TLS needs both");
    cluster_set(cluster, "LOOTWORKS_DESK_KEY_FILE", pem);
    struct web *secure = web_start(cluster);
    assert_int_equal(SEND(secure, "GET /").status, 0);
    secure->url = TEXT("https%s", strchr(secure->url, ':'));
    secure->authority = TEXT("%s/ca.pem", cluster->folder);
    assert_contains(SEND(secure, "GET /").head, "Strict-Transport-Security");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_openapi_file_and_the_server_have_the_same_endpoints_roles_and_fields),
        cmocka_unit_test(every_endpoint_admits_its_roles_and_no_other),
        cmocka_unit_test(a_session_works_at_every_desk_and_changes_need_its_csrf_token),
        cmocka_unit_test(
            once_a_revocation_returns_no_desk_takes_the_token_and_its_secret_was_never_stored),
        cmocka_unit_test(requests_past_a_limit_or_for_another_host_are_refused),
        cmocka_unit_test(a_burst_with_a_token_that_is_new_to_the_desk_is_not_taken_for_guessing),
        cmocka_unit_test(with_tls_it_speaks_nothing_else),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
