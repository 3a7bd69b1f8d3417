/* lootworks-enchant. */
#include "process/process.h"
#include "workers/enchant/enchant.h"

int main(int argc, char **argv)
{
    return lw_process_main(&enchant_worker, argc, argv);
}
