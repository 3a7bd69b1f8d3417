/* Programs that a test starts. None outlives the test's process, however that ends. */
#pragma once

#include <signal.h>
#include <stdio.h>

#include "tests/integration/harness/wait.h"

struct child {
    struct lw_arena *arena;
    const char *name;
    const char *const *arguments;   /* Then NULL. */
    const char *const *environment; /* "NAME=VALUE", over the test's own less its LOOTWORKS_*. */
    const char *out_path;
    const char *err_path; /* Both are appended to, across restarts. */
    int port;             /* A worker's HTTP port, or a server's own. */
    bool is_worker;

    pid_t pid;  /* 0 once it has ended. */
    int status; /* Then its exit code, or 128 and the signal. */
    struct child *next;
};

/* What a program did. The texts are in the child's arena. */
struct run {
    int status;
    const char *out;
    const char *err;
};

/* Starts it, or starts it again once it has ended. It does not wait for it to be ready. */
void child_launch(struct child *child);
/* The same, and waits for a worker to be ready. */
void child_restart(struct child *child);

bool child_runs(struct child *child);
void child_signal(struct child *child, int signal);
void child_kill(struct child *child);       /* SIGKILL. It must not have ended by itself. */
void child_stop(struct child *child);       /* SIGTERM, which must end it with status 0. */
struct run child_wait(struct child *child); /* For it to end by itself. */

/* Kills it if it runs, and lets go of it. Call it before its arena is freed. */
void child_forget(struct child *child);

/* Standard error so far, where a worker logs. */
const char *child_log(struct child *child);
void child_await_log(struct child *child, const char *part);

/* A status of 0 means that nothing answered. */
struct page {
    int status;
    const char *body;
};
struct page child_page(struct child *child, const char *path);
void child_await_ready(struct child *child);

/* The sum of the samples in /metrics whose line starts so: "lootworks_batches_total". */
double child_metric(struct child *child, const char *start);

/* A port on loopback that nothing listens on. */
int harness_free_port(void);

/* The whole file, or "" if there is none. */
const char *harness_read_file(struct lw_arena *arena, const char *path);
