/* The config topic and its marker in Redis, for operations. */
#include "operations/config/versions.h"

#include <errno.h>
#include <glib.h>

#include "fleet/roster.h"
#include "kafka/config_log.h"
#include "kafka/topics.h"
#include "operations/workers.h"

enum {
    NAME_SHOWN_MAX_BYTES = 60
};

bool lw_config_history(struct lw_call *call, struct lw_config_history *history)
{
    *history = (struct lw_config_history){0};
    rd_kafka_t *kafka = lw_call_kafka(call);
    if (kafka == NULL)
        return false;
    struct lw_config_log log;
    struct lw_error error;
    bool ok = lw_config_log_read(call->arena, kafka, call->session->settings, &log, &error);
    rd_kafka_destroy(kafka);
    if (!ok)
        return lw_fail_unavailable(call, &error);
    *history =
        (struct lw_config_history){log.changes, log.count, lw_config_log_last(&log), log.denial};
    return true;
}

/* A Redis that does not answer remembers nothing, so that a backup works without one. */
static bool redis_remembers_a_push(const struct lw_call *call)
{
    const char *change_id = "";
    bool answered = true;
    for (size_t i = 0; answered && *change_id == '\0' && i < call->session->worker_count; i++) {
        struct lw_fleet fleet = roster_open_fleet(call->arena, call->session->settings,
                                                  call->session->workers[i]->contract->name);
        struct lw_error ignored;
        answered = lw_fleet_read_pushed(&fleet, &change_id, &ignored);
        lw_redis_close(fleet.redis);
    }
    return *change_id != '\0';
}

bool lw_config_history_intact(struct lw_call *call, struct lw_config_history *history)
{
    if (!lw_config_history(call, history))
        return false;
    if (history->count > 0 || !redis_remembers_a_push(call))
        return true;
    if (history->denial != NULL)
        return lw_fail(call, LW_FAIL_UNAVAILABLE, "%s", history->denial);
    return lw_fail(call, LW_FAIL_UNAVAILABLE, LW_CONFIG_LOST, call->session->settings->prefix);
}

bool lw_config_is_pushed(const struct lw_config_history *history)
{
    return history->current != NULL && history->current->version[0] != '\0';
}

const ConfigChange *lw_config_find(struct lw_call *call, const struct lw_config_history *history,
                                   const char *name)
{
    if (history->denial != NULL) {
        lw_fail(call, LW_FAIL_UNAVAILABLE, "%s", history->denial);
        return NULL;
    }
    if (name == NULL) {
        if (lw_config_is_pushed(history))
            return history->current;
        lw_fail(call, LW_FAIL_NOT_FOUND,
                "No pushed config is in force. The instances read their folders.");
        return NULL;
    }
    const char *wanted = lw_text_lower(call->arena, lw_text_trim(call->arena, name));
    for (size_t number = history->count; number > 0; number--) {
        const ConfigChange *change = history->changes[number - 1];
        if (change->version[0] != '\0' &&
            (lw_text_equal(wanted, change->version) ||
             lw_text_equal(wanted, lw_text_format(call->arena, "%zu", number))))
            return change;
    }
    lw_fail(call, LW_FAIL_NOT_FOUND,
            "There is no config version '%s'. `lootworks config history` lists them.",
            lw_text_clip(call->arena, name, NAME_SHOWN_MAX_BYTES));
    return NULL;
}

const struct lw_snapshot *lw_config_files(struct lw_call *call, const ConfigChange *change)
{
    struct lw_error error;
    const struct lw_snapshot *files = lw_config_log_download(
        call->arena, call->session->settings, change->version, change->files_offset, &error);
    if (files == NULL)
        lw_fail_unavailable(call, &error);
    return files;
}

static bool has_entries(const char *folder)
{
    GDir *listing = g_dir_open(folder, 0, NULL);
    if (listing == NULL)
        return false;
    bool has_any = g_dir_read_name(listing) != NULL;
    g_dir_close(listing);
    return has_any;
}

static bool save_file(struct lw_arena *arena, const char *path, const struct lw_memory_file *file)
{
    const char *parent = lw_arena_copy(arena, path, (size_t)(lw_path_name(path) - path));
    FILE *out = g_mkdir_with_parents(parent, 0777) == 0 ? fopen(path, "wxe") : NULL;
    if (out == NULL)
        return false;
    bool written = fwrite(file->text, 1, file->size, out) == file->size;
    return fclose(out) == 0 && written;
}

bool lw_config_save(struct lw_call *call, const struct lw_snapshot *files, const char *folder)
{
    if (*folder == '\0' || has_entries(folder))
        return lw_fail(call, LW_FAIL_REFUSED, "'%s' is not a new or empty folder.", folder);
    for (size_t i = 0; i < files->folder.file_count; i++) {
        const struct lw_memory_file *file = &files->folder.files[i];
        const char *path = lw_text_format(call->arena, "%s/%s", folder, file->path);
        if (!save_file(call->arena, path, file))
            return lw_fail(call, LW_FAIL_UNAVAILABLE,
                           "Cannot write %s: %s. The folder is incomplete.", path, strerror(errno));
    }
    return true;
}

bool lw_config_require_topic(struct lw_call *call)
{
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_config(call->arena, call->session->settings, true, &topics, &error))
        return lw_fail_unavailable(call, &error);
    const struct lw_topic_status *topic = topics.worst;
    if (topic->health > LW_TOPIC_RISKY)
        return lw_fail(call, LW_FAIL_REFUSED, "%s", topic->problem);
    return topic->partitions >= LW_CONFIG_TOPIC_PARTITIONS ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "%s needs %d partitions. Add one with `kafka-topics.sh --alter`.", topic->name,
                   LW_CONFIG_TOPIC_PARTITIONS);
}

void lw_config_announce(struct lw_call *call, const ConfigChange *change)
{
    for (size_t i = 0; i < call->session->worker_count; i++) {
        struct lw_fleet fleet = roster_open_fleet(call->arena, call->session->settings,
                                                  call->session->workers[i]->contract->name);
        struct lw_error ignored;
        (void)lw_fleet_write_pushed(&fleet, change->version[0] != '\0' ? change->id : "", &ignored);
        lw_redis_close(fleet.redis);
    }
}
