/* The `lootworks` command. */
#include <unistd.h>

#include "cli/run.h"

int main(int argc, char **argv)
{
    struct cli_process process = {argc - 1, argv + 1, environ, stdout, stderr};
    return cli_run(cli_topics, &process);
}
