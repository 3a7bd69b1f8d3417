/* The workers' libraries that are linked into the CLI. */
#pragma once

struct lw_worker;

/* Every worker's descriptor, then NULL. The build writes this list. */
extern const struct lw_worker *const cli_workers[];
