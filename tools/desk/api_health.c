/* What `lootworks doctor` and `lootworks status` know. */
#include "operations/cluster/doctor.h"
#include "operations/cluster/status.h"
#include "tools/desk/routes.h"
#include "tools/desk/tebex.h"

static void add_check(json_t *checks, const char *name, enum checkup_level level,
                      const char *message, const char *advice)
{
    static const char *const states[] = {
        [CHECKUP_FINE] = "ok", [CHECKUP_WARNING] = "warning", [CHECKUP_FAULT] = "problem"};
    json_array_append_new(checks, json_pack("{ss ss so so}", "name", name, "state", states[level],
                                            "message", lw_json_string(message), "advice",
                                            lw_json_text(advice)));
}

static json_t *worker_json(struct lw_arena *arena, const struct lw_worker_status *worker)
{
    struct lw_names problems = {0};
    for (size_t i = 0; i < worker->instance_count; i++)
        if (worker->instances[i].trouble != NULL)
            LW_APPEND(arena, problems.items, problems.count,
                      lw_text_format(arena, "%s: %s", worker->instances[i].name,
                                     worker->instances[i].trouble));
    return json_pack("{ss sI sI sI so}", "name", worker->name, "instances",
                     (json_int_t)worker->instance_count, "ready",
                     (json_int_t)(worker->instance_count - problems.count), "lag",
                     (json_int_t)worker->lag, "problems", lw_json_texts(problems));
}

/* Returns whether the file is sound. */
static bool check_tebex(struct desk_request *request, json_t *checks)
{
    const char *fault;
    if (request->desk->tebex_secret == NULL)
        return true;
    const struct tebex_config *config =
        tebex_config_read(request->arena, request->desk->settings->config, &fault);
    add_check(checks, "tebex", fault != NULL ? CHECKUP_FAULT : CHECKUP_FINE,
              fault != NULL ? fault
                            : lw_text_format(request->arena, "Packages in " TEBEX_FILE ": %zu.",
                                             config->packages.count),
              fault != NULL ? "No webhook is taken until the file is fixed." : NULL);
    return fault == NULL;
}

bool api_health(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    struct lw_doctor_report report;
    struct lw_status status;
    if (!lw_doctor(call, (struct lw_doctor_request){0}, &report) ||
        !lw_status(call, (struct lw_names){0}, &status))
        return false;
    json_t *checks = json_array(), *workers = json_array();
    for (size_t i = 0; i < report.count; i++)
        add_check(checks, report.findings[i].check, report.findings[i].level,
                  report.findings[i].message, report.findings[i].mend);
    for (size_t i = 0; i < status.problems.count; i++)
        add_check(checks, "status", CHECKUP_FAULT, status.problems.items[i], NULL);
    for (size_t i = 0; i < status.worker_count; i++)
        json_array_append_new(workers, worker_json(request->arena, &status.workers[i]));
    bool healthy = check_tebex(request, checks) && report.counts[CHECKUP_FAULT] == 0 &&
                   status.problems.count == 0;
    return desk_reply(
        request, 200,
        json_pack("{sb so so}", "healthy", healthy, "checks", checks, "workers", workers));
}
