/* Runs a command line inside the test, and keeps what it printed. */
#include "tests/unit/cli/capture.h"

#include <stdlib.h>

#include "game/workers.h"

struct captured capture(const struct cli_topic *const *topics, const char *const *arguments)
{
    static char *out, *err;
    free(out);
    free(err);
    size_t out_size, err_size;
    struct cli_process process = {
        .argv = (char *const *)arguments,
        .out = open_memstream(&out, &out_size),
        .workers = lw_workers,
        .err = open_memstream(&err, &err_size),
    };
    while (arguments[process.argc] != NULL)
        process.argc++;
    int status = cli_run(topics, &process);
    fclose(process.out);
    fclose(process.err);
    return (struct captured){status, out, err};
}
