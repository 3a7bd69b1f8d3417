/* Each movement states the balance after it, so the last one is all that counts. */
#include "operations/backup/aftermath.h"

#include <inttypes.h>

#include "audit/event.h"
#include "decision/ledger.h"
#include "game/player.h"
#include "operations/backup/stock.h"

enum {
    KEY_MAX_BYTES = 256 /* A subject has at most 100. */
};

static struct aftermath_subject *find(const struct aftermath *aftermath, const char *worker,
                                      const char *subject)
{
    char key[KEY_MAX_BYTES];
    (void)snprintf(key, sizeof key, "%s/%s", worker, subject);
    return lw_map_get(&aftermath->subjects, key);
}

static struct aftermath_subject *enter(struct aftermath *aftermath, const char *worker,
                                       const char *subject)
{
    struct lw_arena *arena = aftermath->arena;
    struct aftermath_subject *known = find(aftermath, worker, subject);
    if (known == NULL) {
        known = LW_ALLOC(arena, struct aftermath_subject, 1);
        *known =
            (struct aftermath_subject){lw_text_copy(arena, worker), lw_text_copy(arena, subject),
                                       .now = LW_NEW(arena, RestoreBalances)};
        lw_map_put(arena, &aftermath->subjects, lw_text_format(arena, "%s/%s", worker, subject),
                   known);
    }
    return known;
}

uint64_t aftermath_cut_sequence(const struct aftermath *aftermath, const char *worker,
                                const char *subject)
{
    const struct aftermath_subject *known = find(aftermath, worker, subject);
    return known != NULL ? known->cut_sequence : 0;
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
            row != NULL ? LW_UNPACK(aftermath->arena, Head, lw_message_bytes(row->value)) : NULL;
        if (head == NULL)
            continue;
        struct aftermath_subject *known =
            enter(aftermath, entry->worker,
                  lw_arena_copy(&archive->arena, entry->key.data, entry->key.len - 1));
        known->cut_sequence = known->sequence = head->sequence;
        known->now->balances = head->balances;
        known->now->n_balances = head->n_balances;
        known->now->debts = head->debts;
        known->now->n_debts = head->n_debts;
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

/* A grant that still waits for a name has paid nobody, so its shop may send it again. */
static void note_order(struct lw_arena *arena, struct aftermath_subject *known,
                       const AuditEvent *event)
{
    const char *order = event->order_id[0] != '\0' ? event->order_id
                        : event->origin[0] == '\0' ? event->request_id
                                                   : "";
    if (order[0] == '\0' || event->refusal != NULL || !event_is_grant(event))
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

static void note_player(struct aftermath *aftermath, struct aftermath_subject *known,
                        const AuditEvent *event)
{
    struct lw_arena *arena = aftermath->arena;
    struct lw_map_entry *player = lw_map_enter(arena, &aftermath->players, event->subject);
    if (player->value == NULL)
        player->value = LW_ALLOC(arena, struct lw_map, 1);
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        note_step(arena, player->value, event->delivery_steps[i]);
    note_order(arena, known, event);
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
        note_player(aftermath, known, event);
    note_commands(aftermath, event);
    stock_note_event(arena, &aftermath->stocks, event);
}
