/* lootworks-skills. */
#include "process/process.h"
#include "workers/skills/skills.h"

int main(int argc, char **argv)
{
    return lw_process_main(&skills_worker, argc, argv);
}
