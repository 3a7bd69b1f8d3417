/* lootworks-crates. */
#include "process/process.h"
#include "workers/crates/crates.h"

int main(int argc, char **argv)
{
    return lw_process_main(&crates_worker, argc, argv);
}
