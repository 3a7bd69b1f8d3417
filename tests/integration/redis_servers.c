/* Writes a server's settings to a file, starts it, and waits until its log says that it serves. */
#include "tests/integration/redis_servers.h"

const char *config_path(struct cluster *cluster, const char *name)
{
    return lw_text_format(&cluster->arena, "%s/%s", cluster->config, name);
}

const char *address_of(struct cluster *cluster, const struct child *server)
{
    return lw_text_format(&cluster->arena, "127.0.0.1:%d", server->port);
}

struct child *start_server(struct cluster *cluster, const char *program, const char *port_key,
                           const char *settings)
{
    struct lw_arena *arena = &cluster->arena;
    int port = harness_free_port();
    const char *name = lw_text_format(arena, "redis-%d.conf", port);
    cluster_file(cluster, name,
                 lw_text_format(arena, "bind 127.0.0.1\nport 0\n%s %d\ndir \"%s\"\n%s\n", port_key,
                                port, cluster->folder, settings));
    bool is_sentinel = lw_text_starts_with(settings, "sentinel");
    struct child *server =
        SPAWN(cluster, program, config_path(cluster, name), is_sentinel ? "--sentinel" : NULL);
    server->port = port;
    EVENTUALLY(strstr(harness_read_file(arena, server->out_path),
                      is_sentinel ? "+monitor" : "Ready to") != NULL);
    return server;
}

const char *acl_user_from_manual(struct cluster *cluster, const char *password)
{
    struct lw_arena *arena = &cluster->arena;
    const char *line = strstr(harness_read_file(arena, "docs/settings.md"), "user lootworks on");
    require(line != NULL);
    const struct lw_token ours[] = {
        {"PASSWORD", password},
        {"~lootworks:", lw_text_format(arena, "~%s:", cluster->settings.prefix)}};
    return lw_text_fill(arena, lw_arena_copy(arena, line, strcspn(line, "\n")), ours,
                        LW_COUNT(ours));
}

void await_reason(struct child *worker, const char *reason)
{
    EVENTUALLY(strstr(child_page(worker, "/readyz").body, reason) != NULL);
}
