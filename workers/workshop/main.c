/* lootworks-workshop. */
#include "process/process.h"
#include "workers/workshop/workshop.h"

int main(int argc, char **argv)
{
    return lw_process_main(&workshop_worker, argc, argv);
}
