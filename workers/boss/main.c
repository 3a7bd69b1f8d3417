/* lootworks-boss. */
#include "process/process.h"
#include "workers/boss/boss.h"

int main(int argc, char **argv)
{
    return lw_process_main(&boss_worker, argc, argv);
}
