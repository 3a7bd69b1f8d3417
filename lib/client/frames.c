/*
 * file  = "LWJOURNL" version frame...
 * frame = length ~length checksum payload
 */
#include "client/frames.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/map.h"
#include "base/text.h"

enum {
    NUMBER_BYTES = 4,
    MAGIC_BYTES = 8,
    CHECKSUM_BYTES = 8,
    FILE_HEAD_BYTES = MAGIC_BYTES + NUMBER_BYTES,
    FRAME_HEAD_BYTES = 2 * NUMBER_BYTES + CHECKSUM_BYTES,
};

static const uint8_t magic[MAGIC_BYTES] = {'L', 'W', 'J', 'O', 'U', 'R', 'N', 'L'};

static void put_number(uint8_t *at, uint32_t number)
{
    for (int i = 0; i < NUMBER_BYTES; i++)
        at[i] = (uint8_t)(number >> (24 - 8 * i));
}

static uint32_t number_at(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static void put_checksum(uint8_t *at, const uint8_t *payload, size_t size)
{
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, payload, size);
    memcpy(at, digest, CHECKSUM_BYTES);
}

/* The frame, after `room` bytes that the caller fills. */
static uint8_t *encode(struct lw_arena *arena, const JournalFrame *frame, size_t room, size_t *size)
{
    size_t length = protobuf_c_message_get_packed_size(&frame->base);
    LW_ASSERT(length <= INT32_MAX);
    *size = room + FRAME_HEAD_BYTES + length;
    uint8_t *bytes = LW_ALLOC(arena, uint8_t, *size);
    uint8_t *head = bytes + room;
    protobuf_c_message_pack(&frame->base, head + FRAME_HEAD_BYTES);
    put_number(head, (uint32_t)length);
    put_number(head + NUMBER_BYTES, ~(uint32_t)length);
    put_checksum(head + 2 * NUMBER_BYTES, head + FRAME_HEAD_BYTES, length);
    return bytes;
}

struct lw_bytes lw_frames_begin(struct lw_arena *arena, const JournalFrame *frame)
{
    size_t size;
    uint8_t *bytes = encode(arena, frame, FILE_HEAD_BYTES, &size);
    memcpy(bytes, magic, MAGIC_BYTES);
    put_number(bytes + MAGIC_BYTES, LW_JOURNAL_VERSION);
    return (struct lw_bytes){bytes, size};
}

struct lw_bytes lw_frames_next(struct lw_arena *arena, const JournalFrame *frame)
{
    size_t size;
    const uint8_t *bytes = encode(arena, frame, 0, &size);
    return (struct lw_bytes){bytes, size};
}

/* Where the frame at that place says that it ends, or 0 if its length cannot be trusted. */
static size_t stated_end(struct lw_bytes file, size_t at)
{
    if (file.size - at < FRAME_HEAD_BYTES)
        return 0;
    uint32_t length = number_at(file.data + at);
    return number_at(file.data + at + NUMBER_BYTES) == ~length ? at + FRAME_HEAD_BYTES + length : 0;
}

static bool is_whole(struct lw_bytes file, size_t at)
{
    size_t end = stated_end(file, at);
    if (end == 0 || end > file.size)
        return false;
    uint8_t checksum[CHECKSUM_BYTES];
    put_checksum(checksum, file.data + at + FRAME_HEAD_BYTES, end - at - FRAME_HEAD_BYTES);
    return memcmp(checksum, file.data + at + 2 * NUMBER_BYTES, CHECKSUM_BYTES) == 0;
}

/* Only the last append can be torn, so a bad frame that has a successor was whole once. */
static bool is_torn(struct lw_bytes file, size_t at)
{
    if (at == FILE_HEAD_BYTES)
        return false;
    size_t end = stated_end(file, at);
    if (end != 0)
        return end >= file.size;
    while (++at < file.size)
        if (is_whole(file, at))
            return false;
    return true;
}

static void apply(struct lw_arena *arena, struct lw_map *entries, const JournalFrame *frame)
{
    for (size_t i = 0; i < frame->n_entries; i++)
        lw_map_put(arena, entries, lw_text_format(arena, "%" PRIu64, frame->entries[i]->number),
                   frame->entries[i]);
    for (size_t i = 0; i < frame->n_finished; i++)
        lw_map_put(arena, entries, lw_text_format(arena, "%" PRIu64, frame->finished[i]), NULL);
}

static bool check_head(struct lw_bytes file, struct lw_error *error)
{
    if (file.size < FILE_HEAD_BYTES || memcmp(file.data, magic, MAGIC_BYTES) != 0)
        return lw_error_set(error, "This file is not a Lootworks journal.");
    uint32_t version = number_at(file.data + MAGIC_BYTES);
    return version == LW_JOURNAL_VERSION ||
           lw_error_set(error,
                        "The journal is of version %" PRIu32 ", and this client reads version %d. "
                        "Start the client that wrote it.",
                        version, LW_JOURNAL_VERSION);
}

JournalFrame *lw_frames_fold(struct lw_arena *arena, struct lw_bytes file, struct lw_error *error)
{
    if (file.size == 0)
        return LW_NEW(arena, JournalFrame);
    if (!check_head(file, error))
        return NULL;

    struct lw_map entries = {0};
    JournalFrame *last = NULL;
    size_t at = FILE_HEAD_BYTES;
    for (; is_whole(file, at); at = stated_end(file, at)) {
        size_t start = at + FRAME_HEAD_BYTES;
        struct lw_bytes payload = {file.data + start, stated_end(file, at) - start};
        if ((last = LW_UNPACK(arena, JournalFrame, payload)) == NULL)
            break;
        apply(arena, &entries, last);
    }
    if (last == NULL || !is_torn(file, at)) {
        lw_error_set(error,
                     "The journal is damaged at byte %zu of %zu. It may be the only record of "
                     "players' stakes: keep it, and move it aside to start with a new one.",
                     at, file.size);
        return NULL;
    }

    last->entries = NULL;
    last->n_entries = last->n_finished = 0;
    for (size_t i = 0; i < entries.count; i++)
        if (entries.entries[i].value != NULL)
            LW_APPEND(arena, last->entries, last->n_entries, entries.entries[i].value);
    return last;
}
