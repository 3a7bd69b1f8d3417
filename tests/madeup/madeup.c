/* Writes a made-up audit log. */
#include "tests/madeup/madeup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/text.h"
#include "base/topic.h"
#include "game/contracts.h"
#include "game/goods.h"

#define TEXT(log, ...) lw_text_format(&(log)->arena, __VA_ARGS__)

enum {
    BOSS_FIGHTERS = 3,
    UUID_NUMBER_AT = 24,
};

static const double crate_chances[] = {0.5, 0.3, 0.15, 0.04, 0.01};
static const char *const crate_rewards[] = {"iron", "gold", "emerald", "diamond", "netherite"};

static void check(bool fine, const struct lw_error *error)
{
    if (fine)
        return;
    (void)fprintf(stderr, "Cannot write the made-up log: %s\n", error->text);
    abort();
}

static size_t below(struct madeup *log, size_t count)
{
    return (size_t)(lw_random_next(&log->seed) % count);
}

static size_t number_of(const char *worker)
{
    size_t number = 0;
    while (!lw_text_equal(lw_contracts[number]->name, worker))
        number++;
    return number;
}

void madeup_open(struct madeup *log, const struct lw_settings *settings)
{
    struct lw_error error;
    struct lw_arena *arena = &log->lasting;
    log->settings = settings;
    log->writer = lw_writer_open(
        settings, &(struct lw_writer_options){.client_id = "madeup", .delivery_timeout_ms = 120000},
        &error);
    check(log->writer != NULL, &error);
    log->topics = LW_ALLOC(arena, const char *, LW_CONTRACT_COUNT);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        log->topics[i] =
            lw_topic_name(arena, settings->prefix, lw_contracts[i]->name, LW_TOPIC_AUDIT);
    log->players = LW_ALLOC(arena, const char *, log->player_count);
    for (size_t i = 0; i < log->player_count; i++) {
        uint64_t state = i;
        log->players[i] = lw_text_format(arena, "%08" PRIx32 "-1111-4111-8111-%012zx",
                                         (uint32_t)lw_random_next(&state), i);
    }
    log->sequences = LW_ALLOC(arena, uint64_t, log->player_count * LW_CONTRACT_COUNT);
}

void madeup_close(struct madeup *log)
{
    lw_writer_close(log->writer);
    lw_arena_deinit(&log->arena);
    lw_arena_deinit(&log->lasting);
}

AuditEvent *madeup_event(struct madeup *log, const char *worker, const char *subject,
                         const char *command)
{
    AuditEvent *event = LW_NEW(&log->arena, AuditEvent);
    event->worker = LW_BORROW(worker);
    event->subject = LW_BORROW(subject);
    event->command = LW_BORROW(command);
    event->config_version = LW_BORROW("5f1c0a7be3d94c21");
    event->decided_at_ms = log->now_ms;
    log->now_ms += log->step_ms;
    event->sequence = ++log->event_count;
    size_t player =
        strlen(subject) > UUID_NUMBER_AT ? strtoul(subject + UUID_NUMBER_AT, NULL, 16) : 0;
    if (player < log->player_count && lw_text_equal(subject, log->players[player])) {
        event->sequence = ++log->sequences[player * LW_CONTRACT_COUNT + number_of(worker)];
        event->realm = LW_BORROW(player % 2 == 0 ? "survival" : "skyblock");
        event->server_id = event->realm;
    }
    return event;
}

void madeup_write(struct madeup *log, const AuditEvent *event)
{
    struct lw_error error;
    struct lw_writer_record record = {.topic = log->topics[number_of(event->worker)],
                                      .key = lw_text_bytes(event->subject),
                                      .value = lw_message_pack(&log->arena, event)};
    check(lw_writer_send(log->writer, &record, &error), &error);
}

void madeup_fact(struct madeup *log, AuditEvent *event, const char *name, const char *value)
{
    Fact *fact = LW_NEW(&log->arena, Fact);
    fact->name = LW_BORROW(name);
    fact->value = LW_BORROW(value);
    LW_APPEND(&log->arena, event->facts, event->n_facts, fact);
}

void madeup_movement(struct madeup *log, AuditEvent *event, const char *ledger, const char *id,
                     int64_t delta, const char *reason)
{
    Movement *movement = LW_NEW(&log->arena, Movement);
    movement->ledger = LW_BORROW(ledger);
    movement->id = LW_BORROW(id);
    movement->delta = delta;
    movement->balance = delta > 0 ? delta : 0;
    movement->reason = LW_BORROW(reason);
    LW_APPEND(&log->arena, event->movements, event->n_movements, movement);
}

void madeup_flow(struct madeup *log, AuditEvent *event, FlowKind kind, Good *good)
{
    Flow *flow = LW_NEW(&log->arena, Flow);
    flow->kind = kind;
    flow->good = good;
    LW_APPEND(&log->arena, event->flows, event->n_flows, flow);
}

static AuditEvent *request(struct madeup *log, const char *worker, size_t player,
                           const char *command)
{
    AuditEvent *event = madeup_event(log, worker, log->players[player], command);
    event->request_id = TEXT(log, "request-%" PRIu64, log->event_count);
    event->actor = TEXT(log, "Player%zu", player);
    return event;
}

/* Returns the event that applies the command, which the caller writes after the sender's. */
static AuditEvent *send_on(struct madeup *log, AuditEvent *from, const char *worker,
                           const char *subject, const char *command)
{
    SentCommand *sent = LW_NEW(&log->arena, SentCommand);
    LW_APPEND(&log->arena, from->sent, from->n_sent, sent);
    AuditEvent *event = madeup_event(log, worker, subject, command);
    sent->worker = event->worker;
    sent->subject = event->subject;
    sent->command = event->command;
    event->origin = from->worker;
    event->request_id = sent->request_id = TEXT(log, "%s:%s:%" PRIu64 ":%zu", from->worker,
                                                from->subject, from->sequence, from->n_sent);
    return event;
}

static DeliveryStep *add_step(struct madeup *log, AuditEvent *event, DeliveryStepKind kind,
                              char *id)
{
    DeliveryStep *step = LW_NEW(&log->arena, DeliveryStep);
    step->kind = kind;
    step->delivery_id = id;
    step->server_id = event->server_id;
    LW_APPEND(&log->arena, event->delivery_steps, event->n_delivery_steps, step);
    return step;
}

/* Writes the deposit, and its confirmation or, now and then, a case. */
static void deliver(struct madeup *log, AuditEvent *from, size_t player, Good *good)
{
    madeup_flow(log, from, FLOW_KIND_CREATED, good);
    madeup_flow(log, from, FLOW_KIND_DELIVERED, good);
    from->flows[from->n_flows - 1]->player = LW_BORROW(log->players[player]);
    AuditEvent *deposit = send_on(log, from, "mailbox", log->players[player], "deposit");
    char *id = TEXT(log, "delivery:%s:%" PRIu64, deposit->subject, deposit->sequence);
    DeliveryStep *step = add_step(log, deposit, DELIVERY_STEP_KIND_DEPOSITED, id);
    LW_APPEND(&log->arena, step->goods, step->n_goods, good);
    add_step(log, deposit, DELIVERY_STEP_KIND_HANDED_OVER, id);
    madeup_write(log, deposit);

    bool is_lost = below(log, 20) == 0;
    AuditEvent *end = madeup_event(log, "mailbox", deposit->subject,
                                   is_lost ? "doubt_delivery" : "confirm_delivery");
    step = add_step(log, end, is_lost ? DELIVERY_STEP_KIND_IN_DOUBT : DELIVERY_STEP_KIND_CONFIRMED,
                    id);
    if (is_lost) {
        end->outcome = LW_BORROW("case_opened");
        step->case_id = TEXT(log, "mailbox:%s:%" PRIu64 ":1", end->subject, end->sequence);
        LW_APPEND(&log->arena, end->case_ids, end->n_case_ids, step->case_id);
    }
    madeup_write(log, end);
}

void madeup_join(struct madeup *log, size_t player)
{
    AuditEvent *claim = madeup_event(log, "mailbox", log->players[player], "claim_player");
    AuditEvent *name =
        send_on(log, claim, "mailbox", TEXT(log, "name:player%zu", player), "record_name");
    madeup_fact(log, name, "player", log->players[player]);
    madeup_fact(log, name, "name", TEXT(log, "Player%zu", player));
    madeup_write(log, claim);
    madeup_write(log, name);
}

void madeup_mine(struct madeup *log, size_t player, int64_t thousandths)
{
    AuditEvent *event = madeup_event(log, "fragments", log->players[player], "block_broken");
    event->actor = TEXT(log, "Player%zu", player);
    madeup_movement(log, event, "fragments", "", thousandths, "mining");
    madeup_write(log, event);
}

void madeup_open_crate(struct madeup *log, size_t player, const char *crate, uint32_t pick)
{
    AuditEvent *reserve = request(log, "crates", player, "reserve_opening");
    const char *opening = TEXT(log, "crates:%s:%" PRIu64 ":1", reserve->subject, reserve->sequence);
    reserve->outcome = LW_BORROW("reserved");
    madeup_fact(log, reserve, "crate", crate);
    madeup_fact(log, reserve, "opening", opening);
    Roll *roll = LW_NEW(&log->arena, Roll);
    roll->purpose = TEXT(log, "reward:%s", crate);
    LW_APPEND(&log->arena, roll->picks, roll->n_picks, pick);
    roll->chances = (double *)crate_chances;
    roll->labels = (char **)crate_rewards;
    roll->n_chances = roll->n_labels = LW_COUNT(crate_chances);
    LW_APPEND(&log->arena, reserve->rolls, reserve->n_rolls, roll);
    madeup_write(log, reserve);

    AuditEvent *reveal = request(log, "crates", player, "reveal_opening");
    reveal->outcome = LW_BORROW("revealed");
    madeup_fact(log, reveal, "crate", crate);
    madeup_fact(log, reveal, "opening", opening);
    madeup_fact(log, reveal, "reward", crate_rewards[pick]);
    madeup_movement(log, reveal, "keys", crate, -1, TEXT(log, "crate:%s", crate));
    const char *material = lw_text_upper(&log->arena, crate_rewards[pick]);
    deliver(log, reveal, player, lw_good_item(&log->arena, lw_item_new(&log->arena, material, 8)));
    madeup_write(log, reveal);
}

void madeup_transfer(struct madeup *log, size_t from, size_t to, int64_t thousandths)
{
    AuditEvent *event = request(log, "fragments", from, "send_fragments");
    madeup_movement(log, event, "fragments", "", -thousandths, "sent");
    AuditEvent *credit = send_on(log, event, "fragments", log->players[to], "give_fragments");
    madeup_movement(log, credit, "fragments", "", thousandths, "received");
    madeup_write(log, event);
    madeup_write(log, credit);
}

static void order(struct madeup *log, size_t player)
{
    AuditEvent *event = madeup_event(log, "crates", log->players[player], "give_keys");
    event->request_id = TEXT(log, "order-%" PRIu64, ++log->order_count);
    event->actor = LW_BORROW(below(log, 4) == 0 ? "Moderator" : "webstore");
    LW_APPEND(&log->arena, event->order_lines, event->n_order_lines, LW_BORROW("keys:vote"));
    madeup_movement(log, event, "keys", "vote", 3, TEXT(log, "bought by Player%zu", player));
    madeup_write(log, event);
}

static void enchant(struct madeup *log, size_t player)
{
    Item *sword = lw_item_new(&log->arena, "DIAMOND_SWORD", 1);
    sword->serial = TEXT(log, "sword-%" PRIu64, ++log->sword_count);
    AuditEvent *event = request(log, "enchant", player, "attempt_enchant");
    event->outcome = LW_BORROW("success");
    madeup_movement(log, event, "coins", "", -100, "enchant");
    madeup_flow(log, event, FLOW_KIND_STAKED, lw_good_item(&log->arena, sword));
    madeup_flow(log, event, FLOW_KIND_CONSUMED, lw_good_item(&log->arena, sword));
    deliver(log, event, player,
            lw_good_item(&log->arena, lw_item_next_revision(&log->arena, sword)));
    madeup_write(log, event);
}

static void kill_boss(struct madeup *log, size_t player)
{
    AuditEvent *event =
        madeup_event(log, "boss", TEXT(log, "fight-%" PRIu64, log->event_count), "hit");
    event->outcome = LW_BORROW("died");
    event->actor = TEXT(log, "Player%zu", (player + BOSS_FIGHTERS) % log->player_count);
    madeup_fact(log, event, "boss", "king.yml");
    for (size_t i = 0; i < BOSS_FIGHTERS; i++)
        deliver(log, event, (player + i) % log->player_count, lw_good_xp(&log->arena, 30));
    madeup_write(log, event);
}

static uint32_t fair_pick(struct madeup *log)
{
    double value = (double)below(log, 1000000) / 1000000;
    uint32_t pick = 0;
    for (; pick + 1 < LW_COUNT(crate_chances) && value >= crate_chances[pick]; pick++)
        value -= crate_chances[pick];
    return pick;
}

static void play_episode(struct madeup *log)
{
    size_t player = below(log, log->player_count), kind = below(log, 100);
    if (kind < 64)
        madeup_mine(log, player, 250 * (1 + (int64_t)below(log, 8)));
    else if (kind < 76)
        madeup_open_crate(log, player, kind % 3 == 0 ? "legendary" : "vote", fair_pick(log));
    else if (kind < 84)
        order(log, player);
    else if (kind < 90)
        enchant(log, player);
    else if (kind < 96)
        madeup_join(log, player);
    else if (kind < 98)
        madeup_transfer(log, player,
                        (player + 1 + below(log, log->player_count - 1)) % log->player_count, 1000);
    else
        kill_boss(log, player);
}

void madeup_play(struct madeup *log, uint64_t event_count)
{
    for (uint64_t end = log->event_count + event_count; log->event_count < end;) {
        play_episode(log);
        lw_arena_reset(&log->arena);
    }
    struct lw_error error;
    check(lw_writer_flush(log->writer, &error), &error);
}
