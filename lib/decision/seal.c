/* Seals on workers' commands. */
#include "decision/seal.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/checked.h"
#include "decision/wire.h"

enum {
    DIGEST_BYTES = 32,
    TAG_BYTES = 16,
};

/* For this long, a cluster may have workers that seal nothing beside those that do. */
static const int64_t grace_ms = INT64_C(7) * 24 * 60 * 60 * 1000;

/* The worker's name is part of it, so that the record proves nothing in another worker's topic. */
static void take_digest(uint8_t digest[DIGEST_BYTES], const char *worker, struct lw_bytes command)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, DIGEST_BYTES);
    crypto_generichash_update(&state, (const uint8_t *)worker, strlen(worker) + 1);
    crypto_generichash_update(&state, command.data, command.size);
    crypto_generichash_final(&state, digest, DIGEST_BYTES);
}

/* BLAKE2b mixes in the size of its output, so no tag says anything about a roll's longer key. */
static void make_tag(uint8_t tag[TAG_BYTES], const struct lw_dice_key *key,
                     const uint8_t digest[DIGEST_BYTES])
{
    crypto_generichash(tag, TAG_BYTES, digest, DIGEST_BYTES, key->key, sizeof key->key);
}

/* A partition that has lost count, in a restore or under an older worker, starts a new stream. */
static uint64_t new_stream(const struct lw_work *work)
{
    const Progress *progress = &work->shard->progress;
    return 1 | lw_order_hash(lw_text_bytes(lw_text_format(
                   work->decision.arena, "%s %" PRId32 " %" PRIu64 " %" PRId64 " %" PRId64,
                   work->decision.worker->contract->name, work->shard->table.partition,
                   progress->lineage, progress->input_offset, work->batch->wall_ms)));
}

struct lw_bytes lw_seal_pack(struct lw_work *work, const struct lw_contract *to, Header *header,
                             const void *body)
{
    struct lw_arena *arena = work->decision.arena;
    Progress *progress = &work->shard->progress;
    if (progress->stream == 0)
        progress->stream = new_stream(work);
    header->stream = progress->stream;
    header->position = ++progress->position;
    struct lw_bytes command = lw_command_pack(arena, to, header, NULL, body);

    const struct lw_dice_keys *keys = work->engine->seal_keys;
    uint8_t digest[DIGEST_BYTES], tags[LW_DICE_KEYS_MAX * TAG_BYTES];
    take_digest(digest, to->name, command);
    for (size_t i = 0; i < keys->count; i++)
        make_tag(tags + i * TAG_BYTES, &keys->keys[i], digest);
    return lw_wire_add_seal(arena, command, (struct lw_bytes){tags, keys->count * TAG_BYTES});
}

struct lw_bytes lw_seal_of(struct lw_work *work, const char *purpose, struct lw_bytes bytes)
{
    uint8_t digest[DIGEST_BYTES], *tag = LW_ALLOC(work->decision.arena, uint8_t, TAG_BYTES);
    take_digest(digest, purpose, bytes);
    make_tag(tag, work->engine->dice_key, digest);
    return (struct lw_bytes){tag, TAG_BYTES};
}

bool lw_seal_holds(const struct lw_engine *engine, const char *purpose, struct lw_bytes bytes,
                   struct lw_bytes seal)
{
    if (seal.size > (size_t)LW_DICE_KEYS_MAX * TAG_BYTES)
        return false;
    uint8_t digest[DIGEST_BYTES], tag[TAG_BYTES];
    take_digest(digest, purpose, bytes);
    for (size_t i = 0; i < engine->seal_keys->count; i++) {
        make_tag(tag, &engine->seal_keys->keys[i], digest);
        for (size_t at = 0; at + TAG_BYTES <= seal.size; at += TAG_BYTES)
            if (sodium_memcmp(tag, seal.data + at, TAG_BYTES) == 0)
                return true;
    }
    return false;
}

/* Such a command leaves a receipt, so whoever imitates one is still paid only once. */
static bool looks_like_an_older_workers(const struct lw_input *input)
{
    const Header *header = input->header;
    return lw_text_starts_with(header->request_id, header->origin) &&
           header->request_id[strlen(header->origin)] == ':' && header->reply_to[0] == '\0' &&
           header->stream == 0 && !header->dry_run && input->stake == NULL;
}

const char *lw_seal_fault(const struct lw_engine *engine, const Progress *progress,
                          const struct lw_input *input)
{
    if (input->seal.size > 0)
        return lw_seal_holds(engine, engine->worker->contract->name, input->command_bytes,
                             input->seal)
                   ? NULL
                   : "The command's seal is not from any of this worker's dice secrets. Either "
                     "no worker wrote it, or the workers' secrets differ.";
    if (input->record.appended_at_ms <= progress->unsealed_until_ms &&
        looks_like_an_older_workers(input))
        return NULL;
    return "Only workers set header.origin, and this command has no worker's seal.";
}

void lw_seal_start_grace(Progress *progress, int64_t wall_ms)
{
    if (progress->unsealed_until_ms == 0)
        progress->unsealed_until_ms =
            lw_saturating_add(LW_MAX(progress->now_ms, wall_ms), grace_ms);
}

static StreamPosition *position_in(const Head *head, uint64_t stream)
{
    for (size_t i = 0; i < head->n_streams; i++)
        if (head->streams[i]->stream == stream)
            return head->streams[i];
    return NULL;
}

bool lw_seal_is_copy(const struct lw_work *work)
{
    const Header *header = work->input->header;
    const StreamPosition *last = position_in(work->head, header->stream);
    return last != NULL && header->position <= last->position;
}

void lw_seal_note(struct lw_work *work)
{
    const Header *header = work->input->header;
    StreamPosition *last = position_in(work->head, header->stream);
    if (last == NULL) {
        last = LW_NEW(work->decision.arena, StreamPosition);
        last->stream = header->stream;
        LW_APPEND_COPY(work->decision.arena, work->head->streams, work->head->n_streams, last);
    }
    last->position = header->position;
}
