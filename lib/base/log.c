/* Writes log lines, and holds back the repeats of an outage. */
#include "base/log.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/visible.h"

enum {
    MESSAGE_MAX_BYTES = 2048,
    NAME_MAX_BYTES = 96,
    OUTAGES_MAX = 64,
};

struct outage {
    char name[NAME_MAX_BYTES]; /* Empty in a free slot. */
    int64_t written_at_ms;
    unsigned left_out;
};

static const char *const LEVEL_NAMES[] = {"debug", "info", "warning", "error"};

/* A process has one standard error, which librdkafka's threads write to as well. */
static struct {
    pthread_mutex_t lock;
    struct lw_log_options options;
    char program[NAME_MAX_BYTES];
    struct outage outages[OUTAGES_MAX];
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER, .options.level = LW_LOG_INFO};

void lw_log_configure(const struct lw_log_options *options)
{
    pthread_mutex_lock(&shared.lock);
    shared.options = *options;
    (void)snprintf(shared.program, sizeof shared.program, "%s",
                   options->program != NULL ? options->program : "");
    memset(shared.outages, 0, sizeof shared.outages);
    pthread_mutex_unlock(&shared.lock);
}

static void put_line(FILE *line, bool json, enum lw_log_level level, const char *message,
                     unsigned left_out)
{
    int64_t now_ms = lw_clock_wall_ms();
    time_t seconds = now_ms / 1000;
    struct tm parts;
    char stamp[32];
    (void)strftime(stamp, sizeof stamp, json ? "%FT%T" : "%T",
                   json ? gmtime_r(&seconds, &parts) : localtime_r(&seconds, &parts));
    if (!json) {
        (void)fprintf(line, "%s.%03d %-7s ", stamp, (int)(now_ms % 1000), LEVEL_NAMES[level]);
        lw_visible_write(line, lw_text_bytes(message));
        if (left_out > 0)
            (void)fprintf(line, " (%u like it left out)", left_out);
        (void)fputc('\n', line);
        return;
    }
    (void)fprintf(line, "{\"time\":\"%s.%03dZ\",\"level\":\"%s\",\"program\":", stamp,
                  (int)(now_ms % 1000), LEVEL_NAMES[level]);
    lw_json_write_string(line, shared.program);
    (void)fputs(",\"message\":", line);
    lw_json_write_string(line, message);
    if (left_out > 0)
        (void)fprintf(line, ",\"left_out\":%u", left_out);
    (void)fputs("}\n", line);
}

/* Needs the lock. The line goes out in one write, so processes that share a file never mix. */
LW_PRINTF(3, 0)
static void write_line(enum lw_log_level level, unsigned left_out, const char *format,
                       va_list arguments)
{
    if (level < shared.options.level || level >= LW_LOG_OFF)
        return;
    char message[MESSAGE_MAX_BYTES];
    (void)vsnprintf(message, sizeof message, format, arguments);

    FILE *stream = shared.options.stream != NULL ? shared.options.stream : stderr;
    bool json = shared.options.format == LW_LOG_JSON ||
                (shared.options.format == LW_LOG_AUTO && !isatty(fileno(stream)));
    char bytes[6 * (MESSAGE_MAX_BYTES + 2 * NAME_MAX_BYTES)];
    FILE *line = fmemopen(bytes, sizeof bytes, "w");
    if (line == NULL)
        return;
    put_line(line, json, level, message, left_out);
    (void)fclose(line);
    (void)fputs(bytes, stream);
    (void)fflush(stream);
}

void lw_log(enum lw_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&shared.lock);
    write_line(level, 0, format, arguments);
    pthread_mutex_unlock(&shared.lock);
    va_end(arguments);
}

static struct outage *find_outage(const char *name)
{
    for (size_t i = 0; i < OUTAGES_MAX; i++) {
        if (strncmp(shared.outages[i].name, name, NAME_MAX_BYTES - 1) == 0)
            return &shared.outages[i];
    }
    return NULL;
}

/* Takes a free slot, or else the one that has been quiet longest. */
static struct outage *open_outage(const char *name, int64_t now_ms)
{
    struct outage *slot = find_outage("");
    if (slot == NULL) {
        slot = shared.outages;
        for (size_t i = 1; i < OUTAGES_MAX; i++) {
            if (shared.outages[i].written_at_ms < slot->written_at_ms)
                slot = &shared.outages[i];
        }
    }
    *slot = (struct outage){.written_at_ms = now_ms - LW_LOG_REPEAT_MS};
    (void)snprintf(slot->name, sizeof slot->name, "%s", name);
    return slot;
}

void lw_log_outage(const char *name, enum lw_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&shared.lock);
    int64_t now_ms = lw_clock_monotonic_ms();
    struct outage *outage = find_outage(name);
    if (outage == NULL)
        outage = open_outage(name, now_ms);
    if (now_ms - outage->written_at_ms >= LW_LOG_REPEAT_MS) {
        write_line(level, outage->left_out, format, arguments);
        outage->written_at_ms = now_ms;
        outage->left_out = 0;
    } else {
        outage->left_out++;
    }
    pthread_mutex_unlock(&shared.lock);
    va_end(arguments);
}

void lw_log_recovered(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&shared.lock);
    struct outage *outage = find_outage(name);
    if (outage != NULL) {
        write_line(LW_LOG_INFO, 0, format, arguments);
        outage->name[0] = '\0';
    }
    pthread_mutex_unlock(&shared.lock);
    va_end(arguments);
}
