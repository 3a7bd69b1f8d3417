/*
 * Keeps a regional boss's blocks the same in every server's copy of the world. A server that joins
 * is sent the blocks of this life so far. From then on it gets all later ones, even if it leaves,
 * so that no wall stays behind.
 */
#include "workers/boss/encounter.h"

static void add_runs(struct encounter *encounter, const BossBlockStep *step, BossHostOrders *orders)
{
    for (uint32_t i = 0; i < step->rows->count; i++) {
        BossBlocks *run = script_blocks(encounter, step->rows->first + i);
        run->origin = step->origin;
        LW_APPEND(encounter->arena, orders->blocks, orders->n_blocks, run);
    }
}

static bool is_same_step(struct lw_arena *arena, const BossBlockStep *a, const BossBlockStep *b)
{
    struct lw_bytes first = lw_message_pack(arena, a), second = lw_message_pack(arena, b);
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

/* A boss that is reset repeats its steps. A repeat overwrites the earlier copy, which is dropped.
 */
void arena_order_blocks(struct encounter *encounter, BossBlockRows *rows)
{
    if (rows == NULL)
        return;
    EncounterRow *row = encounter->row;
    BossBlockStep *step = LW_NEW(encounter->arena, BossBlockStep);
    step->rows = rows;
    step->origin = encounter->status->home;
    size_t kept = 0;
    for (size_t i = 0; i < row->n_block_steps; i++)
        if (!is_same_step(encounter->arena, row->block_steps[i], step))
            row->block_steps[kept++] = row->block_steps[i];
    row->n_block_steps = kept;
    LW_APPEND_COPY(encounter->arena, row->block_steps, row->n_block_steps, step);
    add_runs(encounter, step, encounter->orders);
}

/* Returns whether the server is new. Beyond the limit, the one that came first is forgotten. */
static bool add_server(struct encounter *encounter, char *server)
{
    EncounterRow *row = encounter->row;
    for (size_t i = 0; i < row->n_block_servers; i++)
        if (lw_text_equal(row->block_servers[i], server))
            return false;
    if (row->n_block_servers == ENCOUNTER_SERVERS_MAX) {
        row->block_servers++;
        row->n_block_servers--;
    }
    LW_APPEND_COPY(encounter->arena, row->block_servers, row->n_block_servers, server);
    return true;
}

void arena_begin(struct encounter *encounter)
{
    EncounterRow *row = encounter->row;
    row->n_block_servers = 0;
    for (size_t i = 0; row->block_row_count > 0 && i < row->n_servers; i++)
        if (row->servers[i]->takes_orders)
            add_server(encounter, row->servers[i]->server_id);
}

void arena_admit(struct encounter *encounter, char *server)
{
    const EncounterRow *row = encounter->row;
    if (row->block_row_count == 0 || !add_server(encounter, server))
        return;
    BossHostOrders *missed = LW_NEW(encounter->arena, BossHostOrders);
    for (size_t i = 0; i < row->n_block_steps; i++)
        add_runs(encounter, row->block_steps[i], missed);
    orders_keep_blocks(encounter, (struct lw_texts){&server, 1}, missed);
}

void arena_publish(struct encounter *encounter)
{
    EncounterRow *row = encounter->row;
    if (encounter->orders->n_blocks == 0)
        return;
    bool host_takes_orders = encounter_host_takes_orders(encounter);
    if (host_takes_orders)
        add_server(encounter, row->servers[0]->server_id);
    orders_keep_blocks(encounter, (struct lw_texts){row->block_servers, row->n_block_servers},
                       encounter->orders);
    if (host_takes_orders)
        encounter->orders->n_blocks = 0;
}
