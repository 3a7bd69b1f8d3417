/* Entries in a file, under one hash. */
#include "operations/backup/archive.h"

#include <arpa/inet.h>

#include "base/words.h"
#include "game/contracts.h"

#define MAGIC "lootworks backup 1\n"

enum {
    ENTRY_MAX_BYTES = 4 * LW_TOPIC_RECORD_MAX_BYTES
};

static const char damaged[] = "is damaged or cut short.";

static void put(struct archive *archive, const void *data, size_t size)
{
    crypto_generichash_update(&archive->hashing, data, size);
    (void)fwrite(data, 1, size, archive->file);
}

static void put_size(struct archive *archive, size_t size)
{
    uint32_t written = htonl((uint32_t)size);
    put(archive, &written, sizeof written);
}

void archive_begin_writing(struct archive *archive)
{
    crypto_generichash_init(&archive->hashing, NULL, 0, sizeof archive->hash);
    put(archive, MAGIC, strlen(MAGIC));
}

void archive_write(struct archive *archive, const BackupEntry *entry)
{
    lw_arena_reset(&archive->arena);
    struct lw_bytes bytes = lw_message_pack(&archive->arena, entry);
    put_size(archive, bytes.size);
    put(archive, bytes.data, bytes.size);
}

void archive_end_writing(struct archive *archive)
{
    put_size(archive, 0);
    crypto_generichash_final(&archive->hashing, archive->hash, sizeof archive->hash);
    (void)fwrite(archive->hash, 1, sizeof archive->hash, archive->file);
}

static bool get(struct archive *archive, void *data, size_t size)
{
    if (fread(data, 1, size, archive->file) != size)
        return false;
    crypto_generichash_update(&archive->hashing, data, size);
    return true;
}

void archive_begin_reading(struct archive *archive)
{
    crypto_generichash_init(&archive->hashing, NULL, 0, sizeof archive->hash);
    char magic[sizeof MAGIC] = {0};
    archive->fault = NULL;
    if (fseek(archive->file, 0, SEEK_SET) != 0)
        archive->fault = "must be a file that can be read more than once.";
    else if (!get(archive, magic, strlen(MAGIC)) || !lw_text_equal(magic, MAGIC))
        archive->fault = "is not a backup that this release reads.";
}

static bool ends_well(struct archive *archive)
{
    uint8_t stored[sizeof archive->hash];
    crypto_generichash_final(&archive->hashing, archive->hash, sizeof archive->hash);
    return fread(stored, sizeof stored, 1, archive->file) == 1 &&
           memcmp(stored, archive->hash, sizeof stored) == 0 && getc(archive->file) == EOF;
}

static bool is_known(const BackupEntry *entry)
{
    if (entry->topic == BACKUP_TOPIC_CONFIG)
        return true;
    return entry->topic >= BACKUP_TOPIC_STATE && entry->topic <= BACKUP_TOPIC_NONE &&
           (entry->topic == BACKUP_TOPIC_DEAD_LETTERS || lw_contract_named(entry->worker) != NULL);
}

const BackupEntry *archive_next(struct archive *archive)
{
    if (archive->fault != NULL)
        return NULL;
    lw_arena_reset(&archive->arena);
    uint32_t size = 0;
    if (!get(archive, &size, sizeof size) || (size = ntohl(size)) > ENTRY_MAX_BYTES ||
        (size == 0 && !ends_well(archive)))
        archive->fault = damaged;
    if (size == 0 || archive->fault != NULL)
        return NULL;
    uint8_t *data = LW_ALLOC(&archive->arena, uint8_t, size);
    const BackupEntry *entry = get(archive, data, size) ? LW_UNPACK(&archive->arena, BackupEntry,
                                                                    ((struct lw_bytes){data, size}))
                                                        : NULL;
    if (entry != NULL && is_known(entry))
        return entry;
    archive->fault = damaged;
    return NULL;
}

void archive_deinit(struct archive *archive)
{
    lw_arena_deinit(&archive->arena);
}

enum lw_topic_kind archive_topic_kind(BackupTopic topic)
{
    static const enum lw_topic_kind kinds[] = {
        [BACKUP_TOPIC_STATE] = LW_TOPIC_STATE,
        [BACKUP_TOPIC_COMMANDS] = LW_TOPIC_COMMANDS,
        [BACKUP_TOPIC_AUDIT] = LW_TOPIC_AUDIT,
        [BACKUP_TOPIC_DEAD_LETTERS] = LW_TOPIC_DEAD_LETTERS,
    };
    LW_ASSERT((size_t)topic < LW_COUNT(kinds));
    return kinds[topic];
}

const char *archive_counts_text(struct lw_arena *arena, const struct archive_counts *counts)
{
    return lw_text_format(
        arena, "%s, %s, %s, %s, %s", words_count(arena, counts->of[BACKUP_TOPIC_NONE], "worker"),
        words_count(arena, counts->of[BACKUP_TOPIC_STATE], "row"),
        words_count(arena, counts->of[BACKUP_TOPIC_COMMANDS], "undecided command"),
        words_count(arena, counts->of[BACKUP_TOPIC_AUDIT], "audit event"),
        words_count(arena, counts->of[BACKUP_TOPIC_DEAD_LETTERS], "dead letter"));
}
