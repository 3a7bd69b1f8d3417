/* The files that are built into the program, and its readiness. */
#include "files/folder.h"
#include "process/health.h"
#include "tools/desk/routes.h"

extern const struct lw_folder desk_files;

static const struct lw_token types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".yaml", "application/yaml"},
};

static bool serve(struct desk_request *request, const char *path)
{
    const char *type = NULL;
    for (size_t i = 0; i < LW_COUNT(types); i++)
        if (lw_text_ends_with(path, types[i].name))
            type = types[i].value;
    for (size_t i = 0; type != NULL && i < desk_files.file_count; i++) {
        if (!lw_text_equal(desk_files.files[i].path, path))
            continue;
        request->response = (struct desk_response){
            .status = 200, .type = type, .body = lw_text_bytes(desk_files.files[i].text)};
        return true;
    }
    return desk_refuse(request, 404, "NOT_FOUND", "There is no such page.");
}

bool api_file(struct desk_request *request)
{
    const char *name = request->parameter;
    if (lw_text_equal(name, "odds") || lw_text_equal(name, "odds.html"))
        name = request->desk->options->public_odds ? "odds.html" : "none";
    return serve(request,
                 lw_text_format(request->arena, "pages/%s", name[0] != '\0' ? name : "index.html"));
}

bool api_openapi(struct desk_request *request)
{
    return serve(request, "openapi.yaml");
}

bool api_ready(struct desk_request *request)
{
    struct lw_error reason;
    if (lw_health_read(request->desk->health, &reason) != LW_READY)
        return desk_refuse(request, 503, "UNAVAILABLE", "The desk is not ready. Its log says why.");
    return desk_reply(request, 200, json_pack("{sb}", "ready", true));
}
