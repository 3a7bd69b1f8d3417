/* The servers of an encounter: joining, leaving, falling silent, and who is the host. */
#include "base/checked.h"
#include "decision/realm.h"
#include "workers/boss/encounter.h"

enum {
    RIVALS_SEEN_MS = 60 * 1000, /* For so long after a spawn, each join looks for a rival. */
};

static size_t position_of(const EncounterRow *row, const char *server)
{
    size_t i = 0;
    while (i < row->n_servers && !lw_text_equal(row->servers[i]->server_id, server))
        i++;
    return i;
}

lw_verdict encounter_admit(struct encounter *encounter, const char *server)
{
    EncounterRow *row = encounter->row;
    if (*server == '\0' || lw_text_equal(server, LW_ALL_SERVERS))
        return lw_refuse(encounter->decision, REFUSAL_BAD_HEADER,
                         "This command needs the id of the server that sends it.");
    size_t position = position_of(row, server);
    if (position == ENCOUNTER_SERVERS_MAX)
        return REFUSAL_TOO_MANY_SERVERS;
    if (position == row->n_servers) {
        LW_APPEND_COPY(encounter->arena, row->servers, row->n_servers,
                       LW_NEW(encounter->arena, EncounterServer));
        row->servers[position]->server_id = LW_BORROW(server);
    }
    row->servers[position]->lease_ends_at_ms =
        encounter->decision->published_ms + encounter->status->lease_ms;
    encounter->status->host = row->servers[0]->server_id;
    return REFUSAL_NONE;
}

lw_verdict encounter_check_realm(const struct encounter *encounter)
{
    const struct boss_file *boss =
        encounter->config->limits_realms
            ? boss_find(encounter->arena, encounter->config, encounter->row->spawn->boss)
            : NULL;
    return boss != NULL ? lw_realm_limit_check(encounter->decision, boss->realms, boss->name)
                        : REFUSAL_NONE;
}

lw_verdict encounter_admit_sender(struct encounter *encounter, bool takes_orders)
{
    char *server = encounter->decision->header->server_id;
    LW_TRY(encounter_admit(encounter, server));
    encounter->row->servers[position_of(encounter->row, server)]->takes_orders = takes_orders;
    if (takes_orders)
        arena_admit(encounter, server);
    return REFUSAL_NONE;
}

bool encounter_host_takes_orders(const struct encounter *encounter)
{
    return encounter->row->n_servers > 0 && encounter->row->servers[0]->takes_orders;
}

static void dismiss(struct encounter *encounter, size_t position)
{
    EncounterRow *row = encounter->row;
    row->n_servers--;
    memmove(&row->servers[position], &row->servers[position + 1],
            (row->n_servers - position) * sizeof(*row->servers));
    encounter->status->host = row->n_servers > 0 ? row->servers[0]->server_id : "";
    int64_t idle_from_ms = LW_MAX(encounter->decision->now_ms, encounter->status->respawns_at_ms);
    row->forgotten_at_ms = lw_saturating_add(idle_from_ms, encounter->config->unloaded_kept_ms);
}

static bool respawn_is_due(const struct encounter *encounter)
{
    return encounter->status->state == ENCOUNTER_STATE_RESPAWNING &&
           encounter->row->n_servers > 0 &&
           encounter->status->respawns_at_ms <= encounter->decision->now_ms;
}

static void describe_body(struct encounter *encounter)
{
    encounter->update->body = script_phase(encounter, encounter->status->phase)->body;
    encounter->update->location = encounter->row->location;
    encounter->update->silent = true;
    encounter->update->play_song = encounter->status->song;
}

lw_verdict boss_join(struct lw_decision *decision)
{
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    if (encounter.status->state == ENCOUNTER_STATE_OVER)
        return REFUSAL_NOT_ALIVE;
    LW_TRY(encounter_check_realm(&encounter));
    LW_TRY(encounter_admit_sender(&encounter, LW_COMMAND(decision, JoinEncounter)->takes_orders));
    place_adopt(&encounter);

    if (decision->now_ms < encounter.row->placed_at_ms + RIVALS_SEEN_MS &&
        place_yield(&encounter)) {
        encounter_publish(&encounter);
        return REFUSAL_NONE;
    }
    if (respawn_is_due(&encounter)) {
        encounter_respawn(&encounter);
    } else if (encounter.status->state == ENCOUNTER_STATE_UNLOADED) {
        encounter.status->state = ENCOUNTER_STATE_ALIVE;
        describe_body(&encounter);
        encounter_note(&encounter, ENCOUNTER_CHANGE_LOADED);
    } else if (encounter_is_alive(&encounter) &&
               LW_COMMAND(decision, JoinEncounter)->known_body != encounter.status->body) {
        describe_body(&encounter);
    }
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}

/* An unload is no defeat: no loot, no commands and no blocks. */
lw_verdict boss_unload(struct lw_decision *decision)
{
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    size_t position = position_of(encounter.row, decision->header->server_id);
    if (position == encounter.row->n_servers)
        return REFUSAL_NONE;
    dismiss(&encounter, position);

    if (encounter.row->n_servers > 0) {
        if (position == 0)
            encounter_note(&encounter, ENCOUNTER_CHANGE_HOST_CHANGED);
    } else if (encounter_is_alive(&encounter) && encounter.row->persistent) {
        phase_cancel_switch(&encounter);
        encounter.status->state = ENCOUNTER_STATE_UNLOADED;
        encounter.update->stop_song = encounter.status->song[0] != '\0';
        encounter_note(&encounter, ENCOUNTER_CHANGE_UNLOADED);
    } else if (encounter_is_alive(&encounter)) {
        encounter_abandon(&encounter);
    }
    encounter_publish(&encounter);
    return REFUSAL_NONE;
}

static struct lw_texts dismiss_the_silent(struct encounter *encounter)
{
    struct lw_texts silent = {0};
    for (size_t i = encounter->row->n_servers; i-- > 0;) {
        const EncounterServer *server = encounter->row->servers[i];
        if (server->lease_ends_at_ms <= encounter->decision->now_ms) {
            LW_APPEND(encounter->arena, silent.items, silent.count, server->server_id);
            dismiss(encounter, i);
        }
    }
    return silent;
}

/* The one wake-up of the encounter's row: a lease ends, a cooldown ends, or nobody came back. */
lw_verdict boss_encounter_due(struct lw_decision *decision)
{
    struct encounter encounter;
    LW_TRY(encounter_open(decision, &encounter));
    if (encounter.status->state == ENCOUNTER_STATE_OVER) {
        lw_row_delete(decision, ENCOUNTER_ROW);
        lw_audit_outcome(decision, "forgotten");
        return REFUSAL_NONE;
    }
    if (encounter.row->n_servers == 0) {
        encounter.row->respawn_cooldown_ms = -1;
        encounter_abandon(&encounter);
        encounter_publish(&encounter);
        return REFUSAL_NONE;
    }

    const char *host = encounter.status->host;
    struct lw_texts silent = dismiss_the_silent(&encounter);
    bool host_is_lost = !lw_text_equal(host, encounter.status->host);
    if (encounter.row->n_servers == 0 && encounter_is_alive(&encounter))
        encounter_abandon(&encounter);
    else if (respawn_is_due(&encounter))
        encounter_respawn(&encounter);
    else if (host_is_lost)
        encounter_note(&encounter, ENCOUNTER_CHANGE_HOST_CHANGED);
    encounter_publish(&encounter);

    /* A silent server may only have stalled, and must then learn that it is no longer the host. */
    for (size_t i = 0; host_is_lost && i < silent.count; i++)
        encounter_tell(&encounter, silent.items[i]);
    return REFUSAL_NONE;
}
