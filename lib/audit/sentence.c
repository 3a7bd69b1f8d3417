/* Describes an event: what was done, then each of its effects, then who did it and why. */
#include "audit/sentence.h"

#include <ctype.h>

#include "audit/sentence_leads.h"
#include "base/decimal.h"
#include "base/words.h"
#include "game/goods.h"
#include "game/player.h"
#include "game/workers.h"

enum {
    LISTED_MAX = 6
};

struct telling {
    struct lw_arena *arena;
    const AuditEvent *event;
    const struct sentence_names *names;
    const char **sentences;
    size_t count;
};

/* Some names for one sentence. */
struct list {
    const char *items[LISTED_MAX];
    size_t count; /* Including those that did not fit. */
};

static void list_add(struct list *list, const char *item)
{
    if (list->count++ < LISTED_MAX)
        list->items[list->count - 1] = item;
}

/* "a, b and c", "a, b, c, d, e, f and 3 more" */
static const char *list_text(struct lw_arena *arena, const struct list *list)
{
    if (list->count > LISTED_MAX)
        return lw_text_format(arena, "%s and %zu more",
                              lw_text_join(arena, list->items, LISTED_MAX, ", "),
                              list->count - LISTED_MAX);
    if (list->count <= 1)
        return list->count == 1 ? list->items[0] : "";
    return lw_text_format(arena, "%s and %s",
                          lw_text_join(arena, list->items, list->count - 1, ", "),
                          list->items[list->count - 1]);
}

LW_PRINTF(2, 3)
static void say(struct telling *telling, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_text_vformat(telling->arena, format, arguments);
    va_end(arguments);
    if (text[0] == '\0')
        return;
    text[0] = (char)toupper((unsigned char)text[0]);
    bool is_ended = strchr(".!?", text[strlen(text) - 1]) != NULL;
    LW_APPEND(telling->arena, telling->sentences, telling->count,
              is_ended ? text : lw_text_format(telling->arena, "%s.", text));
}

/* "reserve opening", "wake delivery" */
static const char *spaced(struct lw_arena *arena, const char *word)
{
    char *text = lw_text_copy(arena, word);
    for (char *at = text; (at = strpbrk(at, "_:")) != NULL;)
        *at = ' ';
    return text;
}

static const char *person(const struct telling *telling, const char *subject)
{
    const char *name = telling->names != NULL && lw_player_is_id(subject)
                           ? telling->names->find(telling->names->context, subject)
                           : NULL;
    return name != NULL ? name : subject;
}

/* Another player whose request sent the command, as its id says: "<worker>:<subject>:...". */
static const char *sender_of(const struct telling *telling)
{
    size_t count;
    char **parts = lw_text_split(telling->arena, telling->event->request_id, ':', &count);
    bool is_other = telling->event->origin[0] != '\0' && count > 1 && lw_player_is_id(parts[1]) &&
                    !lw_text_equal(parts[1], telling->event->subject);
    return is_other ? person(telling, parts[1]) : "";
}

/* The values of every fact of that name, or one of the event's own fields. "" if there is none. */
static const char *value_of(const struct telling *telling, const char *name)
{
    const AuditEvent *event = telling->event;
    if (lw_text_equal(name, "server_id"))
        return event->server_id;
    if (lw_text_equal(name, "receiver"))
        return event->n_sent > 0 ? person(telling, event->sent[0]->subject) : "";
    if (lw_text_equal(name, "sender"))
        return sender_of(telling);
    if (lw_text_equal(name, "earned_at"))
        return event->origin[0] != '\0' && event->n_movements > 0 ? event->movements[0]->reason
                                                                  : "";
    if (lw_text_equal(name, "outcome"))
        return spaced(telling->arena, event->outcome);
    struct list values = {0};
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            list_add(&values, person(telling, event->facts[i]->value));
    return list_text(telling->arena, &values);
}

/* NULL if the event lacks something that the text names. */
static const char *filled(const struct telling *telling, const char *text)
{
    struct lw_token *tokens = NULL;
    size_t count = 0;
    for (const char *at = text; (at = strchr(at, '{')) != NULL; at++) {
        size_t size = strcspn(at, "}");
        const char *value = value_of(telling, lw_arena_copy(telling->arena, at + 1, size - 1));
        if (value[0] == '\0')
            return NULL;
        LW_APPEND(telling->arena, tokens, count,
                  {lw_arena_copy(telling->arena, at, size + 1), value});
    }
    return lw_text_fill(telling->arena, text, tokens, count);
}

static const char *lead_of(const struct telling *telling)
{
    const AuditEvent *event = telling->event;
    for (const struct sentence_lead *lead = sentence_leads; lead->text != NULL; lead++) {
        bool fits = (lead->command == NULL || lw_text_equal(lead->command, event->command)) &&
                    (lead->outcome == NULL || lw_text_equal(lead->outcome, event->outcome));
        const char *text = fits ? filled(telling, lead->text) : NULL;
        if (text != NULL)
            return text;
    }
    return NULL;
}

static void say_command(struct telling *telling)
{
    const AuditEvent *event = telling->event;
    say(telling, "%s%s%s", spaced(telling->arena, event->command),
        event->outcome[0] != '\0' ? ": " : "", spaced(telling->arena, event->outcome));
}

const char *sentence_amount(struct lw_arena *arena, const Movement *movement, lw_sum amount)
{
    int64_t unit = lw_ledger_unit(movement->ledger);
    size_t size = strlen(movement->ledger);
    bool is_one = amount == unit && size > 0 && movement->ledger[size - 1] == 's';
    return lw_text_format(arena, "%s %s%s%.*s", lw_decimal_format(arena, amount, unit, true),
                          movement->id, movement->id[0] != '\0' ? " " : "", (int)(size - is_one),
                          movement->ledger);
}

static void say_movement(struct telling *telling, const Movement *movement)
{
    struct lw_arena *arena = telling->arena;
    const AuditEvent *event = telling->event;
    const struct lw_ledger *ledger = lw_ledger_named(movement->ledger, NULL);
    const char *balance = event_amount_text(arena, movement->ledger, movement->balance);
    const char *realm =
        movement->realm[0] != '\0' ? lw_text_format(arena, " in %s", movement->realm) : "";
    if (ledger != NULL && !ledger->currency) {
        /* Play's own leads already say what a count or a level became. */
        if (event_is_adjustment(event))
            say(telling, "%s%s went from %s to %s",
                movement->id[0] != '\0'
                    ? lw_text_format(arena, "%s (%s)", movement->id, movement->ledger)
                    : movement->ledger,
                realm,
                event_amount_text(arena, movement->ledger,
                                  (lw_sum)movement->balance - movement->delta),
                balance);
        return;
    }
    lw_sum delta = movement->delta;
    const char *amount = sentence_amount(arena, movement, delta < 0 ? -delta : delta);
    const char *verb = event_is_adjustment(event) ? "Lost" : "Spent";
    if (lw_text_equal(movement->reason, "debt"))
        verb = "Repaid a debt with";
    else if (lw_text_equal(movement->reason, "sent"))
        verb = "Gave away";
    if (delta >= 0)
        say(telling, "Got %s%s, making %s", amount, realm, balance);
    else
        say(telling, "%s %s%s, leaving %s", verb, amount, realm, balance);
}

/* A changed item is consumed and made again, which is not the same as using it up. */
static bool is_made_again(const AuditEvent *event, const Good *good)
{
    const Item *item = lw_good_as_item(good);
    for (size_t i = 0; item != NULL && i < event->n_flows; i++) {
        const Item *made = lw_good_as_item(event->flows[i]->good);
        if (event->flows[i]->kind == FLOW_KIND_CREATED && made != NULL &&
            made->revision == item->revision + 1 && lw_text_equal(made->material, item->material) &&
            (item->serial[0] == '\0' || lw_text_equal(made->serial, item->serial)))
            return true;
    }
    return false;
}

static void say_flows(struct telling *telling, FlowKind kind, const char *lead)
{
    const AuditEvent *event = telling->event;
    struct list goods = {0};
    for (size_t i = 0; i < event->n_flows; i++) {
        const Flow *flow = event->flows[i];
        if (flow->kind == kind && !(kind == FLOW_KIND_CONSUMED && is_made_again(event, flow->good)))
            list_add(&goods, event_good_text(telling->arena, flow->good));
    }
    if (goods.count > 0)
        say(telling, "%s %s", lead, list_text(telling->arena, &goods));
}

static void say_steps(struct telling *telling, DeliveryStepKind kind)
{
    static const char *const endings[] = {
        [DELIVERY_STEP_KIND_HANDED_OVER] = "handed to the server",
        [DELIVERY_STEP_KIND_CONFIRMED] = "given to the player",
        [DELIVERY_STEP_KIND_RELEASED] = "put back in the mailbox",
        [DELIVERY_STEP_KIND_IN_DOUBT] = "left in doubt",
        [DELIVERY_STEP_KIND_IGNORED] = "reported too late, which changed nothing",
        [DELIVERY_STEP_KIND_DISCARDED] = "discarded",
        [DELIVERY_STEP_KIND_MOVED] = "moved to another realm",
    };
    const AuditEvent *event = telling->event;
    struct list goods = {0}, numbers = {0};
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        const char *colon = strrchr(step->delivery_id, ':');
        if (step->kind != kind)
            continue;
        list_add(&numbers, colon != NULL ? colon + 1 : step->delivery_id);
        for (size_t j = 0; j < step->n_goods; j++)
            list_add(&goods, event_good_text(telling->arena, step->goods[j]));
    }
    const char *which = list_text(telling->arena, &numbers);
    if (numbers.count > 0 && kind == DELIVERY_STEP_KIND_DEPOSITED)
        say(telling, "The mailbox received %s, as delivery %s", list_text(telling->arena, &goods),
            which);
    else if (numbers.count > 0)
        say(telling, numbers.count > 1 ? "Deliveries %s were %s" : "Delivery %s was %s", which,
            endings[kind]);
}

static void say_effects(struct telling *telling)
{
    const AuditEvent *event = telling->event;
    for (size_t i = 0; i < event->n_movements && i < LISTED_MAX; i++)
        say_movement(telling, event->movements[i]);
    if (event->n_movements > LISTED_MAX)
        say(telling, "%zu more balances changed", event->n_movements - LISTED_MAX);
    for (size_t i = 0; i < event->n_debts && i < LISTED_MAX; i++)
        say(telling, "Now owes %s",
            sentence_amount(telling->arena, event->debts[i], event->debts[i]->balance));
    if (event->boost != NULL)
        say(telling,
            event->boost->target == BOOST_TARGET_RARE
                ? "A booster multiplied the rare rewards' weights by %s"
                : "A booster multiplied the reward by %s",
            words_number(telling->arena, event->boost->multiplier));
    say_flows(telling, FLOW_KIND_CONSUMED, "Used up");
    say_flows(telling, FLOW_KIND_HELD, "The cluster now holds");
    say_flows(telling, FLOW_KIND_DELIVERED, "The mailbox was sent");
    say_flows(telling, FLOW_KIND_IMPOUNDED, "A case now holds");
    unsigned said = 0;
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        unsigned kind = event->delivery_steps[i]->kind;
        if (kind == 0 || kind > DELIVERY_STEP_KIND_MOVED || (said & 1U << kind) != 0)
            continue;
        said |= 1U << kind;
        say_steps(telling, (DeliveryStepKind)kind);
    }
}

/* In play the actor is the player or their server, which goes without saying. */
static bool has_notable_actor(const AuditEvent *event)
{
    bool is_by_staff =
        event_is_adjustment(event) || event_fact(event, "reason") != NULL ||
        (event->n_movements > 0 && lw_text_equal(event->movements[0]->reason, "admin"));
    return event->actor[0] != '\0' && is_by_staff;
}

static void say_cause(struct telling *telling)
{
    const AuditEvent *event = telling->event;
    const char *reason =
        event->n_movements > 0 && event_is_adjustment(event) ? event->movements[0]->reason : "";
    const char *fact = event_fact(event, "reason");
    if (fact != NULL)
        reason = fact;
    /* With no reason given, a worker records a word such as "take" or "grant". */
    bool is_given = !lw_text_starts_with(event->command, reason) &&
                    !lw_text_equal(reason, "grant") && !lw_text_equal(reason, "admin");
    const char *why = is_given ? reason : NULL;
    if (has_notable_actor(event) && why != NULL)
        say(telling, "By %s, with the reason \"%s\"", event->actor, why);
    else if (has_notable_actor(event))
        say(telling, "By %s", event->actor);
    else if (why != NULL)
        say(telling, "The reason was \"%s\"", why);
}

const char *sentence_of(struct lw_arena *arena, const AuditEvent *event,
                        const struct sentence_names *names)
{
    struct telling telling = {.arena = arena, .event = event, .names = names};
    const char *lead = event->refusal == NULL ? lead_of(&telling) : NULL;
    if (event->refusal != NULL)
        say(&telling, "A request to %s was refused: %s", spaced(arena, event->command),
            event->refusal->message[0] != '\0' ? event->refusal->message : event->refusal->code);
    else if (lead != NULL)
        say(&telling, "%s", lead);
    else
        say_command(&telling);
    say_effects(&telling);
    if (telling.count == 0)
        say_command(&telling);
    say_cause(&telling);
    return lw_text_join(arena, telling.sentences, telling.count, " ");
}
