/* The benchmark's load and its instruments: bench_driver JOB NAME=VALUE... */
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/driver/driver.h"

static const struct {
    const char *name;
    void (*run)(struct driver *driver);
} JOBS[] = {
    {"backlog", run_backlog}, {"balances", run_balances}, {"bare-loop", run_bare_loop},
    {"digest", run_digest},   {"openings", run_openings}, {"paced", run_paced},
    {"probe", run_probe},
};

void fail(const char *format, ...)
{
    struct lw_error error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.text, sizeof error.text, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "bench_driver: %s\n", error.text);
    _exit(EXIT_FAILURE);
}

void require(const struct driver *driver, bool succeeded)
{
    if (!succeeded)
        fail("%s", driver->error.text);
}

void require_kafka(rd_kafka_error_t *failure)
{
    if (failure != NULL)
        fail("%s", rd_kafka_error_string(failure));
}

const char *option(const struct driver *driver, const char *name)
{
    for (char **word = driver->options; *word != NULL; word++)
        if (lw_text_starts_with(*word, name) && (*word)[strlen(name)] == '=')
            return *word + strlen(name) + 1;
    fail("this job needs %s=VALUE", name);
}

int64_t number(const struct driver *driver, const char *name)
{
    const char *text = option(driver, name);
    char *end;
    int64_t value = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || value < 0)
        fail("%s is '%s', which is not a whole number", name, text);
    return value;
}

const char *topic(struct driver *driver, const struct lw_contract *worker, enum lw_topic_kind kind)
{
    return lw_topic_name(&driver->arena, driver->settings.prefix, worker->name, kind);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < LW_COUNT(JOBS) && argc > 1; i++) {
        if (!lw_text_equal(argv[1], JOBS[i].name))
            continue;
        struct driver driver = {.options = argv + 2};
        struct lw_settings_input input = {.environment = environ};
        require(&driver, lw_settings_load(&driver.settings, &input, &driver.error));
        JOBS[i].run(&driver);
        lw_arena_deinit(&driver.arena);
        lw_arena_deinit(&driver.scratch);
        lw_settings_deinit(&driver.settings);
        return EXIT_SUCCESS;
    }
    fail("there is no such job. tests/bench/run calls this program.");
}
