/* A worker as a program: flags, settings, start-up checks, signals, HTTP, and the runtime's loop.
 */
#pragma once

struct lw_worker;

/* The whole of a worker's main(). Returns 0 after SIGTERM, 2 for usage, 78 for a bad set-up. */
int lw_process_main(const struct lw_worker *worker, int argc, char **argv);
