/* Copies the config topic to a backup and back. A restore gives the changes their new offsets. */
#include "operations/backup/config.h"

#include <glib.h>

#include "base/checked.h"
#include "kafka/config_log.h"
#include "operations/config/versions.h"

#define FILES_KEY "files"
#define CHANGE_KEY "change"

static void write_entry(struct archive *archive, struct lw_arena *arena, const char *key,
                        struct lw_bytes value)
{
    BackupEntry *entry = LW_NEW(arena, BackupEntry);
    entry->topic = BACKUP_TOPIC_CONFIG;
    entry->key = lw_message_field(lw_text_bytes(key));
    entry->value = lw_message_field(value);
    archive_write(archive, entry);
}

/* The backup does without the files of an old version that Kafka no longer has. */
static bool write_files(struct lw_call *call, struct archive *archive, const ConfigChange *change,
                        bool is_needed)
{
    struct lw_arena arena = {0};
    struct lw_error error;
    const struct lw_snapshot *files = lw_config_log_download(
        &arena, call->session->settings, change->version, change->files_offset, &error);
    for (size_t done = 0; files != NULL && done < files->packed.size;
         done += LW_TOPIC_RECORD_MAX_BYTES) {
        size_t size = LW_MIN(files->packed.size - done, (size_t)LW_TOPIC_RECORD_MAX_BYTES);
        write_entry(archive, &arena, FILES_KEY, (struct lw_bytes){files->packed.data + done, size});
    }
    lw_arena_deinit(&arena);
    return files != NULL || !is_needed || lw_fail_unavailable(call, &error);
}

bool backup_config(struct lw_call *call, struct archive *archive)
{
    struct lw_config_history history;
    if (!lw_config_history_intact(call, &history))
        return false;
    struct lw_map seen = {0};
    for (size_t i = 0; i < history.count; i++) {
        const ConfigChange *change = history.changes[i];
        const ConfigChange *latest =
            change->version[0] != '\0' && lw_map_get(&seen, change->version) == NULL
                ? lw_config_find(call, &history, change->version)
                : NULL;
        if (latest != NULL && !write_files(call, archive, latest, latest == history.current))
            return false;
        lw_map_put(call->arena, &seen, change->version, change);
        write_entry(archive, call->arena, CHANGE_KEY, lw_message_pack(call->arena, change));
    }
    return true;
}

struct restore {
    struct lw_call *call;
    struct lw_config_history held; /* What the topic had before. */
    size_t count;                  /* How many of those match the backup's changes so far. */
    bool keeps_other;              /* The topic's config is not from this backup. */
    struct lw_map by_version;      /* A change in the topic that has the version's offset. */
    GByteArray *files;             /* The pieces since the last change, joined. */
};

static bool add_change(struct restore *restore, ConfigChange *change)
{
    struct lw_call *call = restore->call;
    if (restore->count < restore->held.count) {
        const ConfigChange *held = restore->held.changes[restore->count++];
        restore->keeps_other = !lw_text_equal(held->id, change->id);
        lw_map_put(call->arena, &restore->by_version, held->version, held);
        return true;
    }
    const ConfigChange *same = lw_map_get(&restore->by_version, change->version);
    change->files_offset = same != NULL ? same->files_offset : 0;
    lw_map_put(call->arena, &restore->by_version, change->version, change);
    const struct lw_settings *settings = call->session->settings;
    struct lw_bytes files = {restore->files->data, restore->files->len};
    struct lw_error error;
    return ((files.size == 0 ||
             lw_config_log_upload(settings, files, &change->files_offset, &error)) &&
            lw_config_log_append(settings, change, &error)) ||
           lw_fail_unavailable(call, &error);
}

bool restore_config(struct lw_call *call, struct archive *archive)
{
    struct restore restore = {.call = call, .files = g_byte_array_new()};
    bool ok = lw_config_require_topic(call) && lw_config_history(call, &restore.held);
    archive_begin_reading(archive);
    const BackupEntry *entry;
    while (ok && !restore.keeps_other && (entry = archive_next(archive)) != NULL) {
        if (entry->topic != BACKUP_TOPIC_CONFIG)
            continue;
        const char *key = lw_arena_copy(&archive->arena, entry->key.data, entry->key.len);
        if (lw_text_equal(key, FILES_KEY)) {
            g_byte_array_append(restore.files, entry->value.data, (guint)entry->value.len);
            continue;
        }
        ConfigChange *change = LW_UNPACK(call->arena, ConfigChange, lw_message_bytes(entry->value));
        ok = change == NULL || add_change(&restore, change);
        g_byte_array_set_size(restore.files, 0);
    }
    g_byte_array_unref(restore.files);
    return ok && archive->fault == NULL;
}
