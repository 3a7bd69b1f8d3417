/* Starts, signals and reaps programs, and reads a worker's HTTP pages. */
#include "tests/integration/harness/child.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHOWN_BYTES = 2500,
    /* A program that plays a whole network takes far longer than any one condition. */
    RUN_PATIENCE_MS = 4 * PATIENCE_MS,
    EXIT_CANNOT_RUN = 127,
    EXIT_SIGNALLED = 128,
};

static struct child *children;

static const char *read_all(struct lw_arena *arena, FILE *input)
{
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', input);
    const char *copy = size > 0 ? lw_arena_copy(arena, text, (size_t)size) : "";
    free(text);
    fclose(input);
    return copy;
}

const char *harness_read_file(struct lw_arena *arena, const char *path)
{
    FILE *input = fopen(path, "re");
    return input != NULL ? read_all(arena, input) : "";
}

void harness_fail(const char *format, ...)
{
    for (struct child *child = children; child != NULL; child = child->next) {
        const char *log = child_log(child);
        size_t size = strlen(log);
        if (size > 0 && (child->is_worker || child->pid != 0 || child->status != 0))
            fprintf(stderr, "---- %s\n%s", child->err_path,
                    log + (size > SHOWN_BYTES ? size - SHOWN_BYTES : 0));
    }
    va_list arguments;
    va_start(arguments, format);
    fputs("---- ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fail();
    abort();
}

static bool overrides(const char *const *variables, const char *variable)
{
    size_t name_size = strcspn(variable, "=") + 1;
    for (; variables != NULL && *variables != NULL; variables++)
        if (strncmp(*variables, variable, name_size) == 0)
            return true;
    return false;
}

/* Of two values for a name, the later counts. */
static char *const *environment_of(const struct child *child)
{
    const char **all = NULL;
    size_t count = 0;
    for (char **own = environ; *own != NULL; own++)
        if (!lw_text_starts_with(*own, "LOOTWORKS_") && !overrides(child->environment, *own))
            LW_APPEND(child->arena, all, count, *own);
    for (const char *const *added = child->environment; added != NULL && *added != NULL; added++)
        if (!overrides(added + 1, *added))
            LW_APPEND(child->arena, all, count, *added);
    LW_APPEND(child->arena, all, count, NULL);
    return (char *const *)all;
}

static void redirect(int target, const char *path, int flags)
{
    if (dup2(open(path, flags | O_CLOEXEC, 0644), target) < 0)
        _exit(EXIT_CANNOT_RUN);
}

void child_launch(struct child *child)
{
    require(child->pid == 0);
    child_forget(child);
    char *const *environment = environment_of(child);
    child->pid = fork();
    require(child->pid >= 0);
    if (child->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGPIPE, SIG_DFL);
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
        redirect(STDOUT_FILENO, child->out_path, O_WRONLY | O_CREAT | O_APPEND);
        redirect(STDERR_FILENO, child->err_path, O_WRONLY | O_CREAT | O_APPEND);
        execvpe(child->arguments[0], (char *const *)child->arguments, environment);
        perror(child->arguments[0]);
        _exit(EXIT_CANNOT_RUN);
    }
    child->next = children;
    children = child;
}

void child_restart(struct child *child)
{
    child_launch(child);
    if (child->is_worker)
        child_await_ready(child);
}

static void reap(struct child *child, int options)
{
    int status;
    if (child->pid == 0 || waitpid(child->pid, &status, options) != child->pid)
        return;
    child->pid = 0;
    child->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}

bool child_runs(struct child *child)
{
    reap(child, WNOHANG);
    return child->pid != 0;
}

static void require_running(struct child *child)
{
    if (!child_runs(child))
        harness_fail("%s has ended, with status %d", child->name, child->status);
}

void child_signal(struct child *child, int signal)
{
    require_running(child);
    kill(child->pid, signal);
}

void child_kill(struct child *child)
{
    child_signal(child, SIGKILL);
    reap(child, 0);
}

void child_stop(struct child *child)
{
    child_signal(child, SIGTERM);
    if (child_wait(child).status != 0)
        harness_fail("%s answered SIGTERM with status %d", child->name, child->status);
}

struct run child_wait(struct child *child)
{
    int64_t give_up_ms = lw_clock_monotonic_ms() + RUN_PATIENCE_MS;
    for (; child_runs(child); lw_clock_sleep_ms(PROBE_EVERY_MS / 5))
        if (lw_clock_left_ms(give_up_ms) == 0)
            harness_fail("%s does not end", child->name);
    return (struct run){child->status, harness_read_file(child->arena, child->out_path),
                        child_log(child)};
}

void child_forget(struct child *child)
{
    if (child_runs(child))
        kill(child->pid, SIGKILL);
    reap(child, 0);
    for (struct child **link = &children; *link != NULL; link = &(*link)->next) {
        if (*link == child) {
            *link = child->next;
            return;
        }
    }
}

const char *child_log(struct child *child)
{
    return harness_read_file(child->arena, child->err_path);
}

void child_await_log(struct child *child, const char *part)
{
    EVENTUALLY(!child_runs(child) || strstr(child_log(child), part) != NULL);
    if (strstr(child_log(child), part) == NULL)
        harness_fail("%s ended without logging \"%s\"", child->name, part);
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/*
 * A port stays unbound while its server starts, so a suite reserves whole blocks of them. The lock
 * is a name in the abstract socket namespace, which the kernel frees when the suite ends.
 */
static bool reserve_block(int first_port)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    (void)snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "lootworks-ports-%d", first_port);
    int lock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(lock, (struct sockaddr *)&name, sizeof name) == 0)
        return true;
    close(lock);
    return false;
}

/* Below the ports that connections are given, so that none takes it while its server is down. */
int harness_free_port(void)
{
    enum {
        FIRST = 10000,
        COUNT = 9000,
        BLOCK = 60
    };
    static unsigned asked;
    for (int tries = 0; tries < COUNT; tries++) {
        int port = FIRST + (int)(((unsigned)getpid() * BLOCK + asked) % COUNT);
        if (asked % BLOCK == 0 && !reserve_block(port)) {
            asked += BLOCK;
            continue;
        }
        asked++;
        struct sockaddr_in address = loopback(port);
        int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        bool is_free = bind(probe, (struct sockaddr *)&address, sizeof address) == 0;
        close(probe);
        if (is_free)
            return port;
    }
    harness_fail("no port is free");
}

struct page child_page(struct child *child, const char *path)
{
    require_running(child);
    struct sockaddr_in address = loopback(child->port);
    struct timeval patience = {.tv_sec = PATIENCE_MS / 1000};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(connection, (struct sockaddr *)&address, sizeof address) != 0 ||
        dprintf(connection, "GET %s HTTP/1.0\r\n\r\n", path) < 0) {
        close(connection);
        return (struct page){0, ""};
    }
    const char *response = read_all(child->arena, fdopen(connection, "r"));
    const char *body = strstr(response, "\r\n\r\n");
    if (body == NULL)
        return (struct page){0, ""};
    return (struct page){(int)strtol(response + strlen("HTTP/1.0 "), NULL, 10), body + 4};
}

void child_await_ready(struct child *child)
{
    EVENTUALLY(child_page(child, "/readyz").status == 200);
}

double child_metric(struct child *child, const char *start)
{
    struct page page = child_page(child, "/metrics");
    if (page.status != 200)
        harness_fail("%s answers /metrics with status %d", child->name, page.status);
    size_t count;
    char **lines = lw_text_split(child->arena, page.body, '\n', &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        if (lw_text_starts_with(lines[i], start))
            sum += strtod(strrchr(lines[i], ' '), NULL);
    return sum;
}
