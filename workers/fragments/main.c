/* lootworks-fragments. */
#include "process/process.h"
#include "workers/fragments/fragments.h"

int main(int argc, char **argv)
{
    return lw_process_main(&fragments_worker, argc, argv);
}
