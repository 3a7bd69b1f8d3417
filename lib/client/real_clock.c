/* The machine's clock, as a seam. */
#include "base/clock.h"
#include "client/real.h"

static int64_t now_ms(void *context)
{
    (void)context;
    return lw_clock_wall_ms();
}

struct lw_client_clock lw_client_wall_clock(void)
{
    return (struct lw_client_clock){.now_ms = now_ms};
}
