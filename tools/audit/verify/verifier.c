/* Follows each subject's sequence, and runs the other checks on every event that is new. */
#include <stdlib.h>

#include "base/checked.h"
#include "game/contracts.h"
#include "tools/audit/verify/checks.h"

enum {
    MESSAGE_MAX_BYTES = 600,
    NAME_MAX_BYTES = 200
};

struct lw_verifier *lw_verifier_open(struct lw_verify_options options)
{
    struct lw_verifier *verifier = lw_calloc(1, sizeof(*verifier));
    verifier->options = options;
    subjects_init(&verifier->subjects);
    verifier->result.odds = &verifier->odds;
    return verifier;
}

static void add_violation(struct lw_verifier *verifier, struct lw_violation violation)
{
    struct lw_verification *result = &verifier->result;
    if (result->violation_total++ >= LW_VIOLATIONS_LISTED_MAX)
        return;
    violation.worker = lw_text_clip(&verifier->arena, violation.worker, NAME_MAX_BYTES);
    violation.subject = lw_text_clip(&verifier->arena, violation.subject, NAME_MAX_BYTES);
    violation.message = lw_text_clip(&verifier->arena, violation.message, MESSAGE_MAX_BYTES);
    LW_APPEND(&verifier->arena, result->violations, result->violation_count, violation);
}

void violate_at(struct lw_verifier *verifier, const struct subject *subject, uint64_t sequence,
                const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(&verifier->scratch, format, arguments);
    va_end(arguments);
    add_violation(verifier, (struct lw_violation){kind, worker_of(verifier, subject),
                                                  subjects_name(&verifier->scratch, subject),
                                                  sequence, message});
}

void violate(struct lw_verifier *verifier, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(&verifier->scratch, format, arguments);
    va_end(arguments);
    violate_at(verifier, verifier->subject, verifier->event->sequence, kind, "%s", message);
}

void lw_verifier_reject(struct lw_verifier *verifier, const char *message)
{
    add_violation(verifier, (struct lw_violation){"event", "", "", 0, message});
}

struct subject *subject_named(struct lw_verifier *verifier, const char *worker, const char *name)
{
    return subjects_enter(&verifier->subjects, worker, name);
}

void *verifier_entry(struct lw_verifier *verifier, struct lw_map *map, const char *key, size_t size)
{
    struct lw_map_entry *entry = lw_map_enter(&verifier->arena, map, key);
    if (entry->value == NULL)
        entry->value = lw_arena_alloc(&verifier->arena, 1, size);
    return entry->value;
}

const char *fact_of(const AuditEvent *event, const char *name)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            return event->facts[i]->value;
    return "";
}

const struct lw_verification *lw_verifier_progress(const struct lw_verifier *verifier)
{
    return &verifier->result;
}

/* What came before a gap says nothing about what follows, so one gap is one violation. */
static void start_afresh(struct lw_verifier *verifier, uint64_t sequence)
{
    struct subject *subject = verifier->subject;
    subject->known_from = sequence;
    subject->dice_counter_known = sequence == 1;
    if (subject->open == NULL)
        return;
    struct open_lists *open = lists_of(verifier, subject);
    open_list_clear(&open->deliveries);
    open_list_clear(&open->held);
}

/* False for an event whose number was seen before. */
static bool check_sequence(struct lw_verifier *verifier)
{
    struct subject *subject = verifier->subject;
    uint64_t sequence = verifier->event->sequence;
    if (sequence <= subject->sequence) {
        violate(verifier, "sequence",
                "Event %" PRIu64 " comes after event %" PRIu64 ": it is repeated or out of order.",
                sequence, subject->sequence);
        return false;
    }
    bool first = subject->known_from == 0;
    bool gap = sequence != subject->sequence + 1;
    if (gap && first && verifier->options.start_expired)
        verifier->late_starts += !verifier->options.rolls_only;
    else if (gap && !verifier->options.rolls_only)
        violate(verifier, "sequence", "Events %" PRIu64 " to %" PRIu64 " are missing.",
                subject->sequence + 1, sequence - 1);
    if (gap || first)
        start_afresh(verifier, sequence);
    verifier->result.subjects += first;
    subject->sequence = sequence;
    return true;
}

static bool is_one_of(const char *command, const char *const *commands, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(command, commands[i]))
            return true;
    return false;
}

/* These leave no receipt, since a repeat changes nothing; so their ids need not differ. */
static bool is_idempotent(const char *command)
{
    static const char *const COMMANDS[] = {
        "import_balances", "revoke_grant",  "undo_change",     "undo_season",
        "start_season",    "erase_subject", "revoke_delivery", "cancel_waiting_grant",
        "forget_damager",  "close_order",   "change_realms",   "end_booster",
        "end_dice_period"};
    return is_one_of(command, COMMANDS, LW_COUNT(COMMANDS));
}

/* These have no lines, and each of them may come once under one order's id. */
static bool is_grant(const char *command)
{
    static const char *const COMMANDS[] = {"remove_keys", "take_fragments", "set_fragments",
                                           "forgive_debt", "open_case"};
    return is_one_of(command, COMMANDS, LW_COUNT(COMMANDS));
}

/* What costs a player nothing keeps its receipt for only a minute. */
static bool is_free_click(const AuditEvent *event)
{
    static const char *const COMMANDS[] = {
        "reserve_opening",      "cancel_opening", "press_crate_button",     "select_skill_group",
        "deselect_skill_group", "activate_skill", "cancel_skill_activation"};
    /* An opening that waits for another subject may still end as a free click. */
    if (lw_text_equal(event->worker, "crates") && lw_text_equal(event->outcome, "waiting"))
        return true;
    return event->n_flows + event->n_sent == 0 &&
           is_one_of(event->command, COMMANDS, LW_COUNT(COMMANDS));
}

/* An order may come under several request ids, at any age, and each of its lines pays once. */
static void check_order(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    struct seen **paid = &verifier->subject->ids;
    const char *order = event->order_id[0] != '\0' ? event->order_id : event->request_id;
    for (size_t i = 0; i < event->n_order_lines; i++) {
        const char *line =
            lw_text_format(&verifier->scratch, "%s\n%s", order, event->order_lines[i]);
        if (seen_has(*paid, line, event->decided_at_ms))
            violate(verifier, "request", "Order '%s' gives '%s' a second time.", order,
                    event->order_lines[i]);
        seen_add(paid, line, event->decided_at_ms, INT64_MAX);
    }
}

/* An id may be used again once its receipt has expired. */
static void check_request(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    const int64_t life_ms = is_free_click(event) ? 60 * 1000 : 24 * 60 * 60 * 1000;
    struct subject *subject = verifier->subject;
    if (event->request_id[0] == '\0' || event->origin[0] != '\0' || event->refusal != NULL ||
        is_idempotent(event->command) || event->n_order_lines > 0)
        return;
    int64_t now_ms = event->decided_at_ms;
    const char *id = lw_text_format(&verifier->scratch, "%s\t%s", event->request_id,
                                    is_grant(event->command) ? event->command : "");
    if (seen_has(subject->ids, id, now_ms))
        violate(verifier, "request", "Request '%s' is applied a second time.", event->request_id);
    seen_add(&subject->ids, id, now_ms,
             event->receipt_kept ? INT64_MAX : lw_saturating_add(now_ms, life_ms));
}

void lw_verifier_feed(struct lw_verifier *verifier, const AuditEvent *event)
{
    verifier->result.events++;
    verifier->event = event;
    verifier->subject = subject_named(verifier, event->worker, event->subject);
    if (lw_contract_named(event->worker) == NULL || event->subject[0] == '\0') {
        violate(verifier, "event", "This event names no known worker, or no subject.");
    } else if (verifier->options.rolls_only) {
        if (check_sequence(verifier))
            check_rolls(verifier);
    } else if (check_sequence(verifier)) {
        if (event->refusal != NULL && event->n_movements + event->n_debts + event->n_rolls > 0)
            violate(verifier, "event", "A refused command changed a balance or rolled the dice.");
        check_request(verifier);
        check_order(verifier);
        check_ledgers(verifier);
        check_rolls(verifier);
        check_goods(verifier);
        check_serials(verifier);
        check_openings(verifier);
        check_windows(verifier);
        check_commands(verifier);
        check_deliveries(verifier);
        check_boosts(verifier);
        check_dailies(verifier);
        check_gifts(verifier);
    }
    subjects_tidy(&verifier->subjects);
    lw_arena_reset(&verifier->scratch);
}

static void list_unchecked(struct lw_verifier *verifier)
{
    struct lw_arena *arena = &verifier->arena;
    struct lw_verification *result = &verifier->result;
    const char *why_no_key = verifier->why_no_key != NULL ? verifier->why_no_key : "";
    const struct {
        uint64_t count;
        const char *what;
    } rows[] = {
        {result->rolls - result->rolls_recomputed,
         lw_text_format(arena, "Rolls not recomputed, because %s", why_no_key)},
        {verifier->draws_narrowed,
         "Draws that left some rewards out, for a reason that published odds do not show"},
        {verifier->draws_without_table,
         "Chances of draws whose table of odds is not in this part of the log"},
        {verifier->earnings_not_sampled,
         "Earnings outside the sample that is compared with the network's boosters"},
        {verifier->late_starts,
         "Subjects whose first events have expired, so their opening balances are taken on trust"},
        {verifier->commands_without_sender,
         "Commands between workers whose sending is not in this part of the log"},
        {result->commands_on_their_way,
         "Commands between workers that are not seen applied, and may be on their way"},
        {verifier->steps_without_deposit, "Deliveries whose deposit is not in the log"},
        {verifier->claims_without_history,
         "Claims on a crate's stock whose earlier claims are not in the log"},
        {verifier->accounts_open,
         "Costs and stock of openings whose payment or refund is not in this part of the log"},
        {verifier->windows_without_zone, "Weekly windows in a time zone that this machine lacks"},
        {verifier->items_without_serial,
         "Staked elite items with no serial, of which a copy would not show"},
        {verifier->odds.full ? LW_ODDS_OUTCOMES_MAX : 0,
         "Odds are compared only for the first outcomes, up to the limit"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        if (rows[i].count > 0)
            LW_APPEND(arena, result->unchecked, result->unchecked_count,
                      lw_text_format(arena, "%s: %" PRIu64 ".", rows[i].what, rows[i].count));
    }
}

const struct lw_verification *lw_verifier_finish(struct lw_verifier *verifier)
{
    for (const struct open_lists *open = TAILQ_FIRST(&verifier->subjects.open); open != NULL;
         open = TAILQ_NEXT(open, link)) {
        finish_commands(verifier, open);
        finish_openings(verifier, open);
        for (const struct open_item *delivery = TAILQ_FIRST(&open->deliveries); delivery != NULL;
             delivery = TAILQ_NEXT(delivery, link))
            verifier->result.deliveries_open++;
        lw_arena_reset(&verifier->scratch);
    }
    finish_serials(verifier);
    finish_boosts(verifier);
    finish_gifts(verifier);
    if (!verifier->options.rolls_only)
        finish_odds(verifier);
    list_unchecked(verifier);
    return &verifier->result;
}

void lw_verifier_close(struct lw_verifier *verifier)
{
    if (verifier == NULL)
        return;
    subjects_deinit(&verifier->subjects);
    lw_known_tables_deinit(&verifier->tables);
    lw_arena_deinit(&verifier->scratch);
    lw_arena_deinit(&verifier->arena);
    free(verifier);
}
