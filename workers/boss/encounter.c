/* Loads an encounter for a rule, and tells its servers what changed. */
#include "workers/boss/encounter.h"

#include <inttypes.h>

#include "base/checked.h"

#define CHANGE_PREFIX "ENCOUNTER_CHANGE_"

struct encounter encounter_of_row(struct lw_decision *decision, EncounterRow *row)
{
    struct encounter encounter = {
        .decision = decision,
        .arena = decision->arena,
        .config = decision->config,
        .row = row,
        .status = row->status,
        .update = LW_NEW(decision->arena, EncounterUpdate),
        .orders = LW_NEW(decision->arena, BossHostOrders),
    };
    encounter.update->status = row->status;
    return encounter;
}

lw_verdict encounter_open(struct lw_decision *decision, struct encounter *encounter)
{
    EncounterRow *row = LW_ROW(decision, EncounterRow, ENCOUNTER_ROW);
    if (row == NULL)
        return REFUSAL_NO_ENCOUNTER;
    *encounter = encounter_of_row(decision, row);
    LW_REPLY(decision, EncounterUpdate)->status = row->status;
    return REFUSAL_NONE;
}

lw_verdict encounter_open_as_host(struct lw_decision *decision, struct encounter *encounter)
{
    LW_TRY(encounter_open(decision, encounter));
    if (!encounter_is_alive(encounter))
        return REFUSAL_NOT_ALIVE;
    if (!lw_text_equal(encounter->status->host, decision->header->server_id))
        return REFUSAL_NOT_HOST;
    return encounter_admit(encounter, decision->header->server_id);
}

bool encounter_is_alive(const struct encounter *encounter)
{
    return encounter->status->state == ENCOUNTER_STATE_ALIVE ||
           encounter->status->state == ENCOUNTER_STATE_SWITCHING;
}

bool encounter_has_body(const struct encounter *encounter)
{
    return encounter_is_alive(encounter) || encounter->status->state == ENCOUNTER_STATE_UNLOADED;
}

lw_verdict encounter_check_location(struct lw_decision *decision, const BossLocation *location)
{
    if (location == NULL ||
        (strlen(location->world) <= BOSS_NAME_MAX_BYTES && !lw_text_has_control(location->world)))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_FIELD,
                     "A world's name has at most %d bytes, and no control character.",
                     BOSS_NAME_MAX_BYTES);
}

void encounter_note(struct encounter *encounter, EncounterChange change)
{
    encounter->update->change = change;
    const ProtobufCEnumValue *value =
        protobuf_c_enum_descriptor_get_value(&encounter_change__descriptor, (int)change);
    lw_audit_outcome(encounter->decision,
                     lw_text_lower(encounter->arena, value->name + strlen(CHANGE_PREFIX)));
}

static void audit_status(const struct encounter *encounter)
{
    const EncounterStatus *status = encounter->status;
    lw_audit_fact(encounter->decision, "boss", "%s", status->boss);
    lw_audit_fact(encounter->decision, "phase", "%" PRIu32, status->phase);
    lw_audit_fact(encounter->decision, "health", "%.17g", status->health);
    if (encounter->update->warning[0] != '\0')
        lw_audit_fact(encounter->decision, "warning", "%s", encounter->update->warning);
}

/* With no server, a respawn that is due waits for one, and only forgetting is left to wake for. */
static int64_t next_wake_ms(const EncounterRow *row)
{
    if (row->n_servers == 0)
        return row->forgotten_at_ms;
    int64_t at_ms = row->status->respawns_at_ms != 0 ? row->status->respawns_at_ms : INT64_MAX;
    for (size_t i = 0; i < row->n_servers; i++)
        at_ms = LW_MIN(at_ms, row->servers[i]->lease_ends_at_ms);
    return at_ms;
}

static void store(const struct encounter *encounter)
{
    struct lw_decision *decision = encounter->decision;
    EncounterRow stored = *encounter->row;
    bool over = stored.status->state == ENCOUNTER_STATE_OVER;
    if (over)
        stored.n_servers = 0;
    lw_row_put(decision, ENCOUNTER_ROW, &stored);
    lw_row_wake_at(decision, ENCOUNTER_ROW, next_wake_ms(&stored));
    if (over && !stored.closes_place && stored.place[0] != '\0')
        lw_row_unscore(decision, ENCOUNTER_ROW, stored.place);
    if (over)
        lw_row_unscore(decision, ENCOUNTER_ROW, ENCOUNTER_ROW);
    else if (encounter->update->change == ENCOUNTER_CHANGE_SPAWNED)
        lw_row_score(decision, ENCOUNTER_ROW, ENCOUNTER_ROW, decision->now_ms);
}

static EncounterUpdate *copy_for(const struct encounter *encounter, const char *server)
{
    EncounterUpdate *copy = LW_ALLOC(encounter->arena, EncounterUpdate, 1);
    *copy = *encounter->update;
    if (*server != '\0' && lw_text_equal(server, encounter->status->host) &&
        protobuf_c_message_get_packed_size(&encounter->orders->base) > 0)
        copy->orders = encounter->orders;
    return copy;
}

void encounter_tell(const struct encounter *encounter, const char *server)
{
    EncounterUpdate *notice = copy_for(encounter, server);
    notice->hits_counted = notice->hits_dropped = 0;
    lw_notify(encounter->decision, server, notice);
}

/* Takes the blocks out of the orders if they are too many for one result, and returns them. */
static struct boss_block_runs detach_blocks(BossHostOrders *orders)
{
    size_t bytes = 0;
    for (size_t i = 0; i < orders->n_blocks; i++)
        bytes += protobuf_c_message_get_packed_size(&orders->blocks[i]->base);
    if (bytes <= BOSS_BLOCK_RUN_MAX_BYTES)
        return (struct boss_block_runs){0};
    struct boss_block_runs runs = {orders->blocks, orders->n_blocks};
    orders->block_notices = (uint32_t)orders->n_blocks;
    orders->n_blocks = 0;
    return runs;
}

void encounter_publish(struct encounter *encounter)
{
    struct lw_decision *decision = encounter->decision;
    const Header *header = decision->header;
    arena_publish(encounter);
    store(encounter);
    if (encounter_host_takes_orders(encounter))
        orders_keep_commands(decision, encounter->orders_kept, encounter->status->host,
                             encounter->status->boss, encounter->orders);
    struct boss_block_runs runs = detach_blocks(encounter->orders);
    lw_reply(decision, copy_for(encounter, header->server_id));
    if (encounter->update->change == ENCOUNTER_CHANGE_UNSPECIFIED)
        return;

    audit_status(encounter);
    for (size_t i = 0; i < encounter->row->n_servers; i++) {
        const char *server = encounter->row->servers[i]->server_id;
        /* A sender that asked for no answer still has to hear of the change. */
        if (header->reply_to[0] == '\0' || !lw_text_equal(server, header->server_id))
            encounter_tell(encounter, server);
    }
    for (size_t i = 0; i < runs.count; i++)
        lw_notify(decision, encounter->status->host, runs.items[i]);
}
