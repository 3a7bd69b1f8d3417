/* lootworks-mailbox. */
#include "process/process.h"
#include "workers/mailbox/mailbox.h"

int main(int argc, char **argv)
{
    return lw_process_main(&mailbox_worker, argc, argv);
}
