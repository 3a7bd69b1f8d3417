/* What the index finds an event by. */
#include <sodium.h>

#include "audit/index.h"
#include "game/name.h"
#include "game/player.h"

enum {
    SEAL_MASK = 0x7fffff, /* SQLite stores it in three bytes. */
    UUID_BYTES = 36,
    UUID_FIRST_DASH = 8,
    CASELESS_MAX_BYTES = 1024,
};

static uint64_t hash_of(const struct index *index, struct lw_bytes bytes)
{
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, bytes.data, bytes.size, index->salt);
    return hash;
}

/* Two texts may share a key. That is harmless, since each event found is tested against the query.
 */
int64_t index_key(const struct index *index, enum index_key_kind kind, const char *text)
{
    char caseless[CASELESS_MAX_BYTES];
    if (kind == INDEX_KEY_CRATE || kind == INDEX_KEY_ACTOR)
        text = lw_text_caseless_into(caseless, sizeof(caseless), text) ? caseless : "";
    return (int64_t)(hash_of(index, lw_text_bytes(text)) + kind);
}

int64_t index_checksum(const struct index *index, int64_t offset, struct lw_bytes record)
{
    return (int64_t)((hash_of(index, record) + 2 * (uint64_t)offset) | 1U);
}

int64_t index_seal(const struct index *index, const int64_t *columns, size_t count)
{
    struct lw_bytes bytes = {(const uint8_t *)columns, count * sizeof(*columns)};
    return (int64_t)(hash_of(index, bytes) & SEAL_MASK);
}

void index_visit_uuids(struct lw_bytes record, event_visitor *visit, void *context)
{
    for (size_t at = 0; at + UUID_BYTES <= record.size; at++) {
        const uint8_t *dash =
            memchr(record.data + at + UUID_FIRST_DASH, '-', record.size - UUID_BYTES - at + 1);
        if (dash == NULL)
            return;
        at = (size_t)(dash - record.data) - UUID_FIRST_DASH;
        char uuid[UUID_BYTES + 1] = {0};
        memcpy(uuid, record.data + at, UUID_BYTES);
        if (uuid[UUID_FIRST_DASH + 5] == '-' && lw_player_is_id(uuid)) {
            visit(context, uuid);
            at += UUID_BYTES - 1;
        }
    }
}

void index_visit_people(struct lw_arena *arena, const AuditEvent *event, struct lw_bytes record,
                        event_visitor *visit, void *context)
{
    if (!lw_player_is_id(event->subject))
        visit(context, event->subject);
    index_visit_uuids(record, visit, context);
    for (size_t i = 0; i < event->n_sent; i++)
        if (!lw_player_is_id(event->sent[i]->subject))
            visit(context, event->sent[i]->subject);
    for (size_t i = 0; i < event->n_facts; i++) {
        const Fact *fact = event->facts[i];
        bool is_name = lw_text_equal(fact->name, "name") || lw_text_equal(fact->name, "player");
        const char *subject = is_name ? lw_name_subject(arena, fact->value) : NULL;
        if (subject != NULL)
            visit(context, subject);
    }
}

const char *index_name_start(struct lw_arena *arena, const char *name)
{
    name += strspn(name, LW_NAME_PREFIX_SIGNS);
    return lw_text_lower(arena, lw_text_clip(arena, name, INDEX_NAME_START_LETTERS));
}
