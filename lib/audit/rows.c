/* An audit event as flat rows. */
#include "audit/rows.h"

#include <inttypes.h>
#include <math.h>

#include <sodium.h>

#include "audit/event.h"
#include "base/json.h"
#include "base/times.h"
#include "base/zone.h"
#include "game/goods.h"
#include "game/odds_tally.h"
#include "game/player.h"

const char *const row_columns[COLUMN_COUNT] = {
    [COLUMN_TIME] = "time",
    [COLUMN_WORKER] = "worker",
    [COLUMN_SUBJECT] = "subject",
    [COLUMN_SEQUENCE] = "sequence",
    [COLUMN_ENTRY] = "entry",
    [COLUMN_PLAYER] = "player",
    [COLUMN_COMMAND] = "command",
    [COLUMN_OUTCOME] = "outcome",
    [COLUMN_REFUSAL] = "refusal",
    [COLUMN_REQUEST_ID] = "request_id",
    [COLUMN_SERVER_ID] = "server_id",
    [COLUMN_REALM] = "realm",
    [COLUMN_ACTOR] = "actor",
    [COLUMN_ORIGIN] = "origin",
    [COLUMN_CONFIG_VERSION] = "config_version",
    [COLUMN_FACT] = "fact",
    [COLUMN_TEXT] = "text",
    [COLUMN_LEDGER] = "ledger",
    [COLUMN_LEDGER_ID] = "ledger_id",
    [COLUMN_DELTA] = "delta",
    [COLUMN_BALANCE] = "balance",
    [COLUMN_REASON] = "reason",
    [COLUMN_PURPOSE] = "purpose",
    [COLUMN_LABEL] = "label",
    [COLUMN_CHANCE] = "chance",
    [COLUMN_THROWS] = "throws",
    [COLUMN_HITS] = "hits",
    [COLUMN_FLOW] = "flow",
    [COLUMN_GOOD] = "good",
    [COLUMN_AMOUNT] = "amount",
    [COLUMN_ITEM_ID] = "item_id",
    [COLUMN_SERIAL] = "serial",
    [COLUMN_REVISION] = "revision",
    [COLUMN_SENT_TO] = "sent_to",
    [COLUMN_SENT_ID] = "sent_id",
    [COLUMN_STEP] = "step",
    [COLUMN_DELIVERY_ID] = "delivery_id",
    [COLUMN_HANDOVER] = "handover",
    [COLUMN_CASE_ID] = "case_id",
    [COLUMN_RECORD] = "record",
};

const char *const row_entries[ENTRY_COUNT] = {
    [ENTRY_EVENT] = "event",       [ENTRY_FACT] = "fact", [ENTRY_MOVEMENT] = "movement",
    [ENTRY_ODDS] = "odds",         [ENTRY_GOOD] = "good", [ENTRY_SENT] = "sent",
    [ENTRY_DELIVERY] = "delivery", [ENTRY_CASE] = "case",
};

enum {
    MISSES_MAX_BYTES = 16 * 1024 * 1024
};

struct flattening {
    struct row_writer *writer;
    struct lw_arena *arena;
    const AuditEvent *event;
    struct row shared; /* What every row of the event has. */
    struct row row;
};

static void set_text(struct flattening *flat, enum row_column column, const char *text)
{
    flat->row.cells[column] = (struct row_cell){text, false};
}

static void set_signed(struct flattening *flat, enum row_column column, int64_t value)
{
    flat->row.cells[column] =
        (struct row_cell){lw_text_format(flat->arena, "%" PRId64, value), true};
}

static void set_unsigned(struct flattening *flat, enum row_column column, uint64_t value)
{
    flat->row.cells[column] =
        (struct row_cell){lw_text_format(flat->arena, "%" PRIu64, value), true};
}

static bool is_left_out(const struct flattening *flat)
{
    const char *player = flat->row.cells[COLUMN_PLAYER].text, *wanted = flat->writer->player;
    return wanted != NULL && player != NULL && !lw_text_equal(player, wanted);
}

static void emit(struct flattening *flat)
{
    struct row_writer *writer = flat->writer;
    if (!is_left_out(flat)) {
        rows_write(writer, &flat->row);
        writer->count++;
    }
    flat->row = flat->shared;
}

static void set_player(struct flattening *flat, const char *subject)
{
    if (lw_player_is_id(subject))
        set_text(flat, COLUMN_PLAYER, subject);
}

/* The export must stand alone, so its first roll on each table of odds includes that table. */
static const AuditEvent *with_new_tables(const struct flattening *flat)
{
    const AuditEvent *event = flat->event;
    if (is_left_out(flat))
        return event;
    for (size_t i = 0; i < event->n_rolls; i++) {
        struct lw_known_table *known = lw_known_tables_find(flat->writer->tables, event->rolls[i]);
        if (known == NULL || known->is_exported)
            continue;
        known->is_exported = true;
        if (event->rolls[i]->table_draw->table != NULL)
            continue;
        event = lw_message_clone(flat->arena, event);
        event->rolls[i]->table_draw->table = (OddsTable *)known->table;
    }
    return event;
}

static void write_event(struct flattening *flat)
{
    struct lw_bytes bytes = lw_message_pack(flat->arena, with_new_tables(flat));
    size_t size = sodium_base64_encoded_len(bytes.size, sodium_base64_VARIANT_ORIGINAL);
    set_text(flat, COLUMN_RECORD,
             sodium_bin2base64(LW_ALLOC(flat->arena, char, size), size, bytes.data, bytes.size,
                               sodium_base64_VARIANT_ORIGINAL));
    if (flat->event->refusal != NULL)
        set_text(flat, COLUMN_TEXT, flat->event->refusal->message);
    emit(flat);
}

static void write_facts(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_facts; i++) {
        set_text(flat, COLUMN_FACT, flat->event->facts[i]->name);
        set_text(flat, COLUMN_TEXT, flat->event->facts[i]->value);
        emit(flat);
    }
}

static void write_movements(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_movements; i++) {
        const Movement *movement = flat->event->movements[i];
        if (!event_movement_is_in_realm(movement, flat->writer->realm))
            continue;
        if (movement->realm[0] != '\0')
            set_text(flat, COLUMN_REALM, movement->realm);
        set_text(flat, COLUMN_LEDGER, movement->ledger);
        set_text(flat, COLUMN_LEDGER_ID, movement->id);
        set_signed(flat, COLUMN_DELTA, movement->delta);
        set_signed(flat, COLUMN_BALANCE, movement->balance);
        set_text(flat, COLUMN_REASON, movement->reason);
        emit(flat);
    }
}

static void write_sample(struct flattening *flat, const char *purpose, struct lw_odds_sample sample)
{
    char digits[LW_JSON_REAL_MAX_BYTES];
    set_text(flat, COLUMN_PURPOSE, purpose);
    set_text(flat, COLUMN_LABEL, sample.label);
    if (isfinite(sample.chance))
        flat->row.cells[COLUMN_CHANCE] =
            (struct row_cell){lw_json_real(digits, sample.chance), true};
    set_unsigned(flat, COLUMN_THROWS, sample.throws);
    set_unsigned(flat, COLUMN_HITS, sample.hits);
    emit(flat);
}

/* The outcomes of long tables that did not come up, on one day in one realm. */
struct misses {
    int64_t first_ms;
    const char *realm;
    struct lw_odds_table odds;
};

static void add_misses(struct flattening *flat, const Roll *roll)
{
    struct row_writer *writer = flat->writer;
    struct lw_arena *arena = &writer->misses_arena;
    const AuditEvent *event = flat->event;
    const char *key = lw_text_format(flat->arena, "%" PRId64 " %s",
                                     event->decided_at_ms / LW_DAY_MS, event->realm);
    struct lw_map_entry *entry = lw_map_enter(arena, &writer->misses, key);
    if (entry->value == NULL) {
        struct misses fresh = {event->decided_at_ms, .realm = lw_text_copy(arena, event->realm)};
        entry->value = lw_arena_copy(arena, &fresh, sizeof fresh);
    }
    /* A tally skips an outcome whose chance is not a number. */
    Roll missed = *roll;
    missed.chances = lw_arena_copy(flat->arena, roll->chances, roll->n_chances * sizeof(double));
    for (size_t i = 0; i < roll->n_picks; i++)
        if (roll->picks[i] < roll->n_chances)
            missed.chances[roll->picks[i]] = NAN;
    struct misses *misses = entry->value;
    lw_odds_add_roll(arena, flat->arena, &misses->odds, event->worker, &missed);
    if (misses->odds.tallies.count > LW_ODDS_OUTCOMES_MAX / 2 ||
        arena->used_bytes > MISSES_MAX_BYTES)
        rows_flush(writer);
}

void rows_flush(struct row_writer *writer)
{
    struct lw_arena scratch = {0};
    for (size_t i = 0; i < writer->misses.count; i++) {
        const struct misses *misses = writer->misses.entries[i].value;
        for (size_t j = 0; j < misses->odds.tallies.count; j++) {
            const struct lw_odds_tally *tally = misses->odds.tallies.entries[j].value;
            struct flattening flat = {.writer = writer, .arena = &scratch};
            set_text(&flat, COLUMN_TIME, times_iso(&scratch, misses->first_ms));
            set_text(&flat, COLUMN_WORKER, tally->worker);
            set_text(&flat, COLUMN_ENTRY, row_entries[ENTRY_ODDS]);
            set_text(&flat, COLUMN_PLAYER, writer->player);
            set_text(&flat, COLUMN_REALM, misses->realm);
            double chance = tally->expected / (double)tally->throws;
            write_sample(&flat, tally->purpose,
                         (struct lw_odds_sample){tally->label, chance, tally->throws, 0});
            lw_arena_reset(&scratch);
        }
    }
    lw_arena_deinit(&scratch);
    lw_arena_deinit(&writer->misses_arena);
    writer->misses = (struct lw_map){0};
}

static void write_odds(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_rolls && !is_left_out(flat); i++) {
        bool is_long = flat->event->rolls[i]->table_draw != NULL;
        const Roll *roll =
            lw_known_tables_expand(flat->writer->tables, flat->arena, flat->event->rolls[i]);
        if (roll == NULL)
            continue;
        size_t count;
        const struct lw_odds_sample *samples = lw_odds_samples(flat->arena, roll, &count);
        for (size_t j = 0; j < count; j++)
            if (!is_long || samples[j].hits > 0)
                write_sample(flat, roll->purpose, samples[j]);
        if (is_long)
            add_misses(flat, roll);
    }
}

static void set_good(struct flattening *flat, const Good *good)
{
    if (good == NULL)
        return;
    const Item *item = lw_good_as_item(good);
    set_text(flat, COLUMN_TEXT, event_good_text(flat->arena, good));
    if (item != NULL) {
        set_text(flat, COLUMN_GOOD, item->material);
        set_signed(flat, COLUMN_AMOUNT, item->amount);
        set_text(flat, COLUMN_ITEM_ID, item->custom_item_id);
        set_text(flat, COLUMN_SERIAL, item->serial);
        set_unsigned(flat, COLUMN_REVISION, item->revision);
    } else if (good->kind_case != GOOD__KIND__NOT_SET) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(LW_DESCRIPTOR(Good), good->kind_case);
        set_text(flat, COLUMN_GOOD, field->name);
        set_signed(flat, COLUMN_AMOUNT,
                   good->kind_case == GOOD__KIND_XP_POINTS ? good->xp_points
                   : good->kind_case == GOOD__KIND_MONEY   ? good->money
                                                           : 1);
    }
}

static void write_goods(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_flows; i++) {
        const Flow *flow = flat->event->flows[i];
        set_text(flat, COLUMN_FLOW, event_flow_name(flow->kind));
        set_player(flat, flow->player);
        set_good(flat, flow->good);
        emit(flat);
    }
    for (size_t i = 0; i < flat->event->n_delivery_steps; i++) {
        const DeliveryStep *step = flat->event->delivery_steps[i];
        for (size_t j = 0; j < step->n_goods; j++) {
            set_text(flat, COLUMN_FLOW, "deposited");
            set_text(flat, COLUMN_DELIVERY_ID, step->delivery_id);
            set_good(flat, step->goods[j]);
            emit(flat);
        }
    }
}

static void write_sent(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_sent; i++) {
        const SentCommand *sent = flat->event->sent[i];
        set_player(flat, sent->subject);
        set_text(flat, COLUMN_SENT_TO, sent->worker);
        set_text(flat, COLUMN_SENT_ID, sent->request_id);
        set_text(flat, COLUMN_TEXT, sent->command);
        emit(flat);
    }
}

static void write_deliveries(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_delivery_steps; i++) {
        const DeliveryStep *step = flat->event->delivery_steps[i];
        set_text(flat, COLUMN_STEP, event_step_name(step->kind));
        set_text(flat, COLUMN_DELIVERY_ID, step->delivery_id);
        set_unsigned(flat, COLUMN_HANDOVER, step->handover);
        set_text(flat, COLUMN_CASE_ID, step->case_id);
        set_text(flat, COLUMN_REALM, step->realm);
        if (step->server_id[0] != '\0')
            set_text(flat, COLUMN_SERVER_ID, step->server_id);
        emit(flat);
    }
}

static void write_cases(struct flattening *flat)
{
    for (size_t i = 0; i < flat->event->n_case_ids; i++) {
        set_text(flat, COLUMN_CASE_ID, flat->event->case_ids[i]);
        emit(flat);
    }
}

void rows_write_event(struct row_writer *writer, struct lw_arena *arena, const AuditEvent *event)
{
    static void (*const writers[ENTRY_COUNT])(struct flattening *) = {
        [ENTRY_EVENT] = write_event,         [ENTRY_FACT] = write_facts,
        [ENTRY_MOVEMENT] = write_movements,  [ENTRY_ODDS] = write_odds,
        [ENTRY_GOOD] = write_goods,          [ENTRY_SENT] = write_sent,
        [ENTRY_DELIVERY] = write_deliveries, [ENTRY_CASE] = write_cases,
    };
    struct flattening flat = {.writer = writer, .arena = arena, .event = event};
    set_text(&flat, COLUMN_TIME, times_iso(arena, event->decided_at_ms));
    set_text(&flat, COLUMN_WORKER, event->worker);
    set_text(&flat, COLUMN_SUBJECT, event->subject);
    set_unsigned(&flat, COLUMN_SEQUENCE, event->sequence);
    set_player(&flat, event->subject);
    set_text(&flat, COLUMN_COMMAND, event->command);
    set_text(&flat, COLUMN_OUTCOME, event->outcome);
    set_text(&flat, COLUMN_REFUSAL, event->refusal != NULL ? event->refusal->code : NULL);
    set_text(&flat, COLUMN_REQUEST_ID, event->request_id);
    set_text(&flat, COLUMN_SERVER_ID, event->server_id);
    set_text(&flat, COLUMN_REALM, event->realm);
    set_text(&flat, COLUMN_ACTOR, event->actor);
    set_text(&flat, COLUMN_ORIGIN, event->origin);
    set_text(&flat, COLUMN_CONFIG_VERSION, event->config_version);
    for (size_t entry = 0; entry < ENTRY_COUNT; entry++) {
        set_text(&flat, COLUMN_ENTRY, row_entries[entry]);
        flat.shared = flat.row;
        if ((writer->entries & 1U << entry) != 0)
            writers[entry](&flat);
    }
}

bool audit_rows_export(const struct audit_query *query, struct row_writer *writer,
                       struct lw_error *error)
{
    writer->player = query->player;
    writer->realm = query->realm;
    struct audit_log log = audit_log_open(query);
    writer->tables = &log.tables;
    if (!log.failed)
        rows_write_header(writer);
    for (const AuditEvent *event; !ferror(writer->out) && (event = audit_log_next(&log)) != NULL;)
        rows_write_event(writer, &log.arena, event);
    rows_flush(writer);
    writer->tables = NULL;
    return audit_log_close(&log, error) &&
           (!ferror(writer->out) || lw_error_set(error, "Cannot write the export."));
}
