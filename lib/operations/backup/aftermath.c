/* Each movement states the balance after it, so the last one is all that counts. */
#include "operations/backup/aftermath.h"

#include <inttypes.h>

#include "audit/event.h"
#include "decision/ledger.h"
#include "game/player.h"
#include "game/workers.h"
#include "operations/backup/stock.h"
#include "operations/workers.h"

enum {
    KEY_MAX_BYTES = 256 /* A subject has at most 100. */
};

/* Most subjects have no event after the backup, so this is all that is kept of them. */
struct backed_up {
    uint64_t sequence;
    size_t head_size;
    uint8_t head[];
};

static void *get(const struct lw_map *map, const char *worker, const char *subject)
{
    char key[KEY_MAX_BYTES];
    (void)snprintf(key, sizeof key, "%s/%s", worker, subject);
    return lw_map_get(map, key);
}

static struct aftermath_subject *enter(struct aftermath *aftermath, const char *worker,
                                       const char *subject)
{
    struct lw_arena *arena = aftermath->arena;
    struct aftermath_subject *known = get(&aftermath->subjects, worker, subject);
    if (known != NULL)
        return known;
    known = LW_ALLOC(arena, struct aftermath_subject, 1);
    *known = (struct aftermath_subject){lw_text_copy(arena, worker), lw_text_copy(arena, subject),
                                        .now = LW_NEW(arena, RestoreBalances)};
    lw_map_put(arena, &aftermath->subjects, lw_text_format(arena, "%s/%s", worker, subject), known);
    const struct backed_up *cut = get(&aftermath->backed_up, worker, subject);
    if (cut == NULL)
        return known;
    const Head *head = LW_UNPACK(arena, Head, ((struct lw_bytes){cut->head, cut->head_size}));
    known->cut_sequence = known->sequence = cut->sequence;
    known->now->balances = head->balances;
    known->now->n_balances = head->n_balances;
    known->now->debts = head->debts;
    known->now->n_debts = head->n_debts;
    return known;
}

uint64_t aftermath_cut_sequence(const struct aftermath *aftermath, const char *worker,
                                const char *subject)
{
    const struct backed_up *cut = get(&aftermath->backed_up, worker, subject);
    return cut != NULL ? cut->sequence : 0;
}

bool aftermath_ends_erased(const struct aftermath *aftermath, const char *worker,
                           const char *player)
{
    const struct aftermath_subject *known = get(&aftermath->subjects, worker, player);
    return lw_map_get(&aftermath->erased, player) != NULL &&
           (known == NULL || known->ends_erased || known->sequence == known->cut_sequence);
}

bool aftermath_start(struct aftermath *aftermath, struct archive *archive)
{
    archive_begin_reading(archive);
    for (const BackupEntry *entry; (entry = archive_next(archive)) != NULL;) {
        stock_note_entry(aftermath->arena, &aftermath->stocks, entry);
        const uint8_t *slash =
            entry->key.len > 0 ? memchr(entry->key.data, '/', entry->key.len) : NULL;
        if (entry->topic != BACKUP_TOPIC_STATE || slash == NULL ||
            slash + 1 != entry->key.data + entry->key.len)
            continue;
        const Row *row = LW_UNPACK(&archive->arena, Row, lw_message_bytes(entry->value));
        const Head *head =
            row != NULL ? LW_UNPACK(&archive->arena, Head, lw_message_bytes(row->value)) : NULL;
        if (head == NULL)
            continue;
        struct backed_up *cut = lw_arena_take(aftermath->arena, sizeof *cut + row->value.len);
        *cut = (struct backed_up){head->sequence, row->value.len};
        if (row->value.len > 0)
            memcpy(cut->head, row->value.data, row->value.len);
        lw_map_put(aftermath->arena, &aftermath->backed_up,
                   lw_text_format(&archive->arena, "%s/%.*s", entry->worker,
                                  (int)entry->key.len - 1, (const char *)entry->key.data),
                   cut);
    }
    return archive->fault == NULL;
}

static void move(struct lw_arena *arena, Balance ***balances, size_t *count,
                 const Movement *movement)
{
    size_t i = 0;
    while (i < *count &&
           !lw_balance_is((*balances)[i], movement->ledger, movement->id, movement->realm))
        i++;
    if (i == *count) {
        Balance *balance = LW_NEW(arena, Balance);
        balance->ledger = lw_text_copy(arena, movement->ledger);
        balance->id = lw_text_copy(arena, movement->id);
        balance->realm = lw_text_copy(arena, movement->realm);
        LW_APPEND_COPY(arena, *balances, *count, balance);
    }
    (*balances)[i]->amount = movement->balance;
    if (movement->balance == 0)
        (*balances)[i] = (*balances)[--*count];
}

/* These only pass lines on, and each line ends at its player's receipt. A retry may finish them. */
static bool only_passes_on(const char *command)
{
    return lw_text_equal(command, "place_order") || lw_text_equal(command, "grant_by_name") ||
           lw_text_equal(command, "give_keys_to_many");
}

/* An earlier reconcile's own ids stay open, because this one may use them too. */
static bool applies_only_once(const AuditEvent *event)
{
    return event_is_grant(event) || (event->receipt_kept && event->subject[0] != '$' &&
                                     !lw_text_starts_with(event->request_id, RECONCILE_ID_PREFIX));
}

static void note_order(struct lw_arena *arena, struct aftermath_subject *known,
                       const AuditEvent *event)
{
    const char *order = event->order_id[0] != '\0' ? event->order_id
                        : event->origin[0] == '\0' ? event->request_id
                                                   : "";
    if (order[0] == '\0' || event->refusal != NULL || !applies_only_once(event) ||
        only_passes_on(event->command))
        return;
    CloseOrder *close = LW_NEW(arena, CloseOrder);
    close->order_id = lw_text_copy(arena, order);
    close->command = lw_text_copy(arena, event->command);
    close->paid_at_ms = event->decided_at_ms;
    LW_APPEND(arena, known->orders, known->order_count, close);
}

static void note_step(struct lw_arena *arena, struct lw_map *deliveries, const DeliveryStep *step)
{
    if (step->kind == DELIVERY_STEP_KIND_IGNORED)
        return;
    struct lw_map_entry *entry = lw_map_enter(arena, deliveries, step->delivery_id);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(arena, struct aftermath_delivery, 1);
    struct aftermath_delivery *delivery = entry->value;
    delivery->state = step->kind;
    if (step->kind == DELIVERY_STEP_KIND_DEPOSITED)
        delivery->deposit = lw_message_clone(arena, step);
    if (step->kind == DELIVERY_STEP_KIND_DEPOSITED || step->kind == DELIVERY_STEP_KIND_MOVED)
        delivery->realm = lw_text_copy(arena, step->realm);
}

static void note_player(struct aftermath *aftermath, const AuditEvent *event)
{
    struct lw_arena *arena = aftermath->arena;
    struct lw_map_entry *player = lw_map_enter(arena, &aftermath->players, event->subject);
    if (player->value == NULL) {
        player->value = LW_ALLOC(arena, struct lw_map, 1);
        /* The restored cluster may have changed them at a worker where the old one did not. */
        for (const struct lw_worker *const *each = lw_workers; *each != NULL; each++)
            if (get(&aftermath->backed_up, (*each)->contract->name, event->subject) != NULL)
                enter(aftermath, (*each)->contract->name, event->subject);
    }
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        note_step(arena, player->value, event->delivery_steps[i]);
}

static bool is_case(const struct lw_worker *worker, const char *name)
{
    const struct lw_row_kind *kind = worker != NULL ? lw_worker_row_kind(worker, name) : NULL;
    return kind != NULL && kind->type == LW_DESCRIPTOR(Case);
}

const Case *aftermath_case_in(struct lw_arena *arena, const struct lw_worker *worker,
                              const char *name, const Row *row)
{
    return row != NULL && is_case(worker, name)
               ? LW_UNPACK(arena, Case, lw_arena_copy_bytes(arena, lw_message_bytes(row->value)))
               : NULL;
}

/* Cases are opened and closed by their own commands, so that the new audit log accounts for them.
 */
static void note_case(struct aftermath *aftermath, const struct lw_worker *worker,
                      const LoggedRow *logged)
{
    struct lw_arena *arena = aftermath->arena;
    struct lw_map_entry *entry =
        lw_map_enter(arena, &aftermath->cases, strchr(logged->name, '/') + 1);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(arena, struct aftermath_case, 1);
    struct aftermath_case *known = entry->value;
    const Row *row =
        logged->row.len > 0 ? LW_UNPACK(arena, Row, lw_message_bytes(logged->row)) : NULL;
    const Case *open = aftermath_case_in(arena, worker, logged->name, row);
    *known = (struct aftermath_case){entry->key, open != NULL ? open : known->last, open != NULL};
}

static void note_rows(struct aftermath *aftermath, struct aftermath_subject *known,
                      const AuditEvent *event)
{
    struct lw_arena *arena = aftermath->arena;
    const struct lw_worker *worker = lw_worker_named(event->worker);
    for (size_t i = 0; i < event->n_rows; i++) {
        const LoggedRow *logged = event->rows[i];
        if (logged->too_large)
            lw_map_put(
                arena, &aftermath->omitted,
                lw_text_format(arena, "%s/%s/%s", event->worker, event->subject, logged->name),
                NULL);
        else if (is_case(worker, logged->name))
            note_case(aftermath, worker, logged);
        else
            lw_map_put(arena, &known->rows, logged->name, lw_message_clone(arena, logged));
    }
    known->ends_erased = event->refusal == NULL && lw_text_equal(event->outcome, "erased");
    if (!known->ends_erased)
        return;
    known->was_erased = true;
    lw_map_put(arena, &aftermath->erased, known->subject, known);
    for (size_t i = 0; i < known->rows.count; i++)
        lw_map_put(arena, &known->erased_rows, known->rows.entries[i].key,
                   known->rows.entries[i].value);
    known->rows = (struct lw_map){0};
}

static const char *fact_or_empty(const AuditEvent *event, const char *name)
{
    const char *value = event_fact(event, name);
    return value != NULL ? value : "";
}

/* Every partition has the same seasons and pauses, so the first stands for all. */
static void note_first_partition(struct aftermath *aftermath, const AuditEvent *event)
{
    struct lw_arena *arena = aftermath->arena;
    const char *outcome = event->refusal == NULL ? event->outcome : "";
    bool started = lw_text_equal(outcome, "season_started");
    if (started || lw_text_equal(outcome, "season_undone"))
        lw_map_put(arena, &aftermath->seasons,
                   lw_text_format(arena, "%s/%s/%s", event->worker, fact_or_empty(event, "season"),
                                  lw_text_caseless(arena, event->realm)),
                   started ? lw_message_clone(arena, event) : NULL);
    if (lw_text_equal(outcome, "paused") || lw_text_equal(outcome, "resumed"))
        lw_map_put(arena, &aftermath->pauses,
                   lw_text_format(arena, "%s/%s", event->worker, fact_or_empty(event, "crate")),
                   lw_message_clone(arena, event));
}

/* The receiver's event may be read before the sender's. */
static void note_commands(struct aftermath *aftermath, const AuditEvent *event)
{
    struct lw_arena *arena = aftermath->arena;
    if (event->origin[0] != '\0')
        lw_map_put(arena, &aftermath->commands, event->request_id, NULL);
    for (size_t i = 0; i < event->n_sent; i++) {
        size_t count = aftermath->commands.count;
        if (!lw_player_is_id(event->sent[i]->subject))
            continue;
        struct lw_map_entry *entry =
            lw_map_enter(arena, &aftermath->commands, event->sent[i]->request_id);
        if (aftermath->commands.count > count)
            entry->value = lw_message_clone(arena, event->sent[i]);
    }
}

void aftermath_add(struct aftermath *aftermath, const AuditEvent *event)
{
    struct lw_arena *arena = aftermath->arena;
    if (event->sequence <= aftermath_cut_sequence(aftermath, event->worker, event->subject))
        return;
    struct aftermath_subject *known = enter(aftermath, event->worker, event->subject);
    if (event->sequence <= known->sequence)
        return;
    if (event->sequence != known->sequence + 1 && aftermath->gap == NULL)
        aftermath->gap =
            lw_text_format(arena,
                           "The old log lacks event %" PRIu64
                           " of %s about %s, so it cannot tell what happened after this backup.",
                           known->sequence + 1, event->worker, event->subject);
    known->sequence = event->sequence;
    aftermath->events++;
    for (size_t i = 0; i < event->n_movements; i++)
        move(arena, &known->now->balances, &known->now->n_balances, event->movements[i]);
    for (size_t i = 0; i < event->n_debts; i++)
        move(arena, &known->now->debts, &known->now->n_debts, event->debts[i]);
    if (lw_player_is_id(event->subject))
        note_player(aftermath, event);
    if (lw_text_equal(event->subject, LW_FIRST_PARTITION))
        note_first_partition(aftermath, event);
    note_order(arena, known, event);
    note_rows(aftermath, known, event);
    note_commands(aftermath, event);
    stock_note_event(arena, &aftermath->stocks, event);
}
