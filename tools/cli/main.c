/* The `lootworks` command. */
#include <unistd.h>

#include "cli/run.h"
#include "game/workers.h"

int main(int argc, char **argv)
{
    struct cli_process process = {argc - 1, argv + 1, environ, stdout, stderr, lw_workers};
    return cli_run(cli_topics, &process);
}
