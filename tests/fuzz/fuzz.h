/* The fuzz targets. Each takes any bytes, and aborts or fails a cmocka assertion on a fault. */
#pragma once

#include "base/message.h"
#include "decision/worker.h"

struct fuzz_target {
    const char *name;
    void (*run)(const struct lw_worker *worker, struct lw_bytes input);
    const struct lw_worker *worker; /* NULL if it needs none. */
};

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];

/* The seven workers, then NULL. Each loads our default config once, and then remembers it. */
const struct lw_worker *const *fuzz_workers(void);

void fuzz_commands(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_config(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_crate_import(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_settings(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_csv(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_nbt(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_state(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_journal(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_json(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_audit(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_desk_request(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_desk_order(const struct lw_worker *worker, struct lw_bytes input);
void fuzz_tebex(const struct lw_worker *worker, struct lw_bytes input);
