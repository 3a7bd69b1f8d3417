/* Questions about one audit event. */
#include "audit/event.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "base/words.h"
#include "game/colours.h"
#include "game/goods.h"
#include "game/workers.h"

const char *event_fact(const AuditEvent *event, const char *name)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            return event->facts[i]->value;
    return NULL;
}

bool event_worker_serves_others(const char *worker)
{
    return lw_text_equal(worker, "boss") || lw_text_equal(worker, "mailbox");
}

bool event_concerns(const AuditEvent *event, const char *player)
{
    if (lw_text_equal(event->subject, player))
        return true;
    for (size_t i = 0; i < event->n_sent; i++)
        if (lw_text_equal(event->sent[i]->subject, player))
            return event_worker_serves_others(event->worker);
    return false;
}

bool event_is_in_realm(const AuditEvent *event, const char *realm)
{
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        if (lw_text_equal_any_case(event->delivery_steps[i]->realm, realm))
            return true;
    for (size_t i = 0; i < event->n_movements; i++)
        if (lw_text_equal_any_case(event->movements[i]->realm, realm))
            return true;
    return lw_text_equal_any_case(event->realm, realm);
}

bool event_movement_is_in_realm(const Movement *movement, const char *realm)
{
    return realm == NULL || movement->realm[0] == '\0' ||
           lw_text_equal_any_case(movement->realm, realm);
}

void event_visit_crates(const AuditEvent *event, event_visitor *visit, void *context)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "crate"))
            visit(context, event->facts[i]->value);
    /* Each balance at that worker, such as keys and openings, belongs to one crate. */
    for (size_t i = 0; i < event->n_movements && lw_text_equal(event->worker, "crates"); i++)
        if (event->movements[i]->id[0] != '\0')
            visit(context, event->movements[i]->id);
}

struct wanted {
    const char *crate;
    const struct lw_map *ids;
    bool found;
};

static void compare_crate(void *context, const char *crate)
{
    struct wanted *wanted = context;
    wanted->found |= lw_text_equal_any_case(crate, wanted->crate);
}

bool event_involves_crate(const AuditEvent *event, const char *crate)
{
    struct wanted wanted = {.crate = crate};
    event_visit_crates(event, compare_crate, &wanted);
    return wanted.found;
}

const char *event_recorded_name(const AuditEvent *event, const char **player)
{
    if (!lw_text_equal(event->command, "record_name") || lw_text_equal(event->outcome, "outdated"))
        return NULL;
    *player = event_fact(event, "player");
    const char *name = event_fact(event, "name"), *colon = strchr(event->subject, ':');
    if (*player == NULL || colon == NULL)
        return NULL;
    return name != NULL ? name : colon + 1;
}

bool event_moves_revision(const AuditEvent *event, FlowKind kind, const Item *item)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        const Item *other = lw_good_as_item(event->flows[i]->good);
        if (event->flows[i]->kind == kind && other != NULL && other->revision == item->revision &&
            lw_text_equal(other->serial, item->serial))
            return true;
    }
    return false;
}

bool event_is_source_or_sink(const AuditEvent *event, const Movement *movement)
{
    return lw_ledger_is_currency(movement->ledger) && !lw_text_equal(event->command, "realm_move");
}

/* An admin command, which no worker lists itself, counts as a query. */
enum lw_command_kind event_command_kind(const AuditEvent *event)
{
    if (lw_text_equal(event->command, "start_booster"))
        return LW_GRANT;
    const struct lw_worker *worker = lw_worker_named(event->worker);
    const ProtobufCFieldDescriptor *field =
        worker != NULL ? protobuf_c_message_descriptor_get_field_by_name(worker->contract->command,
                                                                         event->command)
                       : NULL;
    const struct lw_command *command =
        field != NULL ? lw_worker_command(worker, field->descriptor) : NULL;
    return command != NULL ? command->kind : LW_QUERY;
}

bool event_is_grant(const AuditEvent *event)
{
    return event_command_kind(event) == LW_GRANT;
}

bool event_is_adjustment(const AuditEvent *event)
{
    if (event->origin[0] != '\0')
        return event->order_id[0] != '\0' || lw_text_equal(event->origin, "mailbox");
    enum lw_command_kind kind = event_command_kind(event);
    return kind == LW_GRANT ||
           (lw_text_starts_with(event->command, "take_") && event->n_movements > 0) ||
           (kind == LW_QUERY && !lw_text_starts_with(event->command, "wake:"));
}

bool event_only_moves_balances(const AuditEvent *event)
{
    return event_command_kind(event) == LW_REQUEST && event->n_movements > 0 &&
           event->n_flows == 0 && event->n_rolls == 0 && event->n_sent == 0 &&
           event->n_delivery_steps == 0;
}

bool event_fact_is_link(const AuditEvent *event, const Fact *fact)
{
    size_t size = strlen(event->worker);
    return lw_text_equal(fact->name, "request") || lw_text_equal(fact->name, "grant") ||
           (lw_text_starts_with(fact->value, event->worker) && fact->value[size] == ':' &&
            lw_text_starts_with(fact->value + size + 1, event->subject));
}

static void visit_id(const char *id, event_visitor *visit, void *context)
{
    if (id[0] != '\0')
        visit(context, id);
}

static void visit_serial(const Good *good, event_visitor *visit, void *context)
{
    if (lw_good_as_item(good) != NULL)
        visit_id(good->item->serial, visit, context);
}

void event_visit_ids(const AuditEvent *event, event_visitor *visit, void *context)
{
    visit_id(event->subject, visit, context);
    visit_id(event->request_id, visit, context);
    visit_id(event->order_id, visit, context);
    for (size_t i = 0; i < event->n_case_ids; i++)
        visit_id(event->case_ids[i], visit, context);
    for (size_t i = 0; i < event->n_facts; i++)
        if (event_fact_is_link(event, event->facts[i]))
            visit_id(event->facts[i]->value, visit, context);
    for (size_t i = 0; i < event->n_sent; i++)
        visit_id(event->sent[i]->request_id, visit, context);
    for (size_t i = 0; i < event->n_flows; i++)
        visit_serial(event->flows[i]->good, visit, context);
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        visit_id(step->delivery_id, visit, context);
        visit_id(step->case_id, visit, context);
        for (size_t j = 0; j < step->n_goods; j++)
            visit_serial(step->goods[j], visit, context);
    }
}

static void compare_id(void *context, const char *id)
{
    struct wanted *wanted = context;
    wanted->found = wanted->found || lw_map_get(wanted->ids, id) != NULL;
}

bool event_has_id(const AuditEvent *event, const struct lw_map *ids)
{
    struct wanted wanted = {.ids = ids};
    event_visit_ids(event, compare_id, &wanted);
    return wanted.found;
}

static const char *item_details(struct lw_arena *arena, const Item *item)
{
    const char *text = "";
    if (item->custom_item_id[0] != '\0')
        text = lw_text_format(arena, ", %s", item->custom_item_id);
    if (item->level != 0)
        text = lw_text_format(arena, "%s, level %g", text, item->level);
    for (size_t i = 0; i < item->n_enchantments && strlen(text) < 1000; i++)
        text = lw_text_format(arena, "%s, %s %" PRIu32, text, item->enchantments[i]->name,
                              item->enchantments[i]->level);
    if (item->durability != NULL && item->durability->damage != 0)
        text = lw_text_format(arena, "%s, damage %" PRIu32, text, item->durability->damage);
    if (item->owner[0] != '\0')
        text = lw_text_format(arena, "%s, soulbound", text);
    if (item->serial[0] != '\0')
        text = lw_text_format(arena, "%s, serial %s revision %" PRIu64, text, item->serial,
                              item->revision);
    return text[0] != '\0' ? lw_text_format(arena, " (%s)", text + 2) : "";
}

static const char *item_text(struct lw_arena *arena, const Item *item)
{
    const char *name = lw_without_colours(arena, item->name);
    return lw_text_format(
        arena, "%s%s%s%s",
        item->amount != 1 ? lw_text_format(arena, "%" PRIu32 " x ", item->amount) : "",
        item->material, name[0] != '\0' ? lw_text_format(arena, " \"%s\"", name) : "",
        item_details(arena, item));
}

const char *event_good_text(struct lw_arena *arena, const Good *good)
{
    switch (good != NULL ? good->kind_case : GOOD__KIND__NOT_SET) {
    case GOOD__KIND_ITEM:
        return item_text(arena, good->item);
    case GOOD__KIND_XP_POINTS:
        return lw_text_format(arena, "%s XP points", words_integer(arena, good->xp_points));
    case GOOD__KIND_MONEY:
        return lw_text_format(arena, "%s money", words_integer(arena, good->money));
    case GOOD__KIND_CONSOLE_COMMAND:
        return lw_text_format(arena, "the command \"%s\"", good->console_command);
    case GOOD__KIND_PLAYER_COMMAND:
        return lw_text_format(arena, "the player's command \"%s\"", good->player_command);
    case GOOD__KIND_TRIGGER:
        return lw_text_format(arena, "the trigger \"%s\"", good->trigger);
    default:
        return "nothing";
    }
}

const char *event_flow_name(FlowKind kind)
{
    static const char *const names[] = {
        [FLOW_KIND_UNSPECIFIED] = "unknown", [FLOW_KIND_STAKED] = "staked",
        [FLOW_KIND_CREATED] = "created",     [FLOW_KIND_UNHELD] = "unheld",
        [FLOW_KIND_CONSUMED] = "consumed",   [FLOW_KIND_HELD] = "held",
        [FLOW_KIND_DELIVERED] = "delivered", [FLOW_KIND_IMPOUNDED] = "impounded",
    };
    return names[(size_t)kind < LW_COUNT(names) ? kind : 0];
}

const char *event_step_name(DeliveryStepKind kind)
{
    static const char *const names[] = {
        [DELIVERY_STEP_KIND_UNSPECIFIED] = "unknown",
        [DELIVERY_STEP_KIND_DEPOSITED] = "deposited",
        [DELIVERY_STEP_KIND_HANDED_OVER] = "handed_over",
        [DELIVERY_STEP_KIND_CONFIRMED] = "confirmed",
        [DELIVERY_STEP_KIND_RELEASED] = "released",
        [DELIVERY_STEP_KIND_IN_DOUBT] = "in_doubt",
        [DELIVERY_STEP_KIND_IGNORED] = "ignored",
        [DELIVERY_STEP_KIND_DISCARDED] = "discarded",
        [DELIVERY_STEP_KIND_MOVED] = "moved",
    };
    return names[(size_t)kind < LW_COUNT(names) ? kind : 0];
}

const char *event_amount_text(struct lw_arena *arena, const char *ledger, lw_sum amount)
{
    return lw_decimal_format(arena, amount, lw_ledger_unit(ledger), true);
}

const char *event_balance_name(struct lw_arena *arena, const Movement *movement)
{
    const char *realm = movement->realm != NULL ? movement->realm : "";
    return lw_text_format(arena, "%s%s%s%s%s", movement->ledger, movement->id[0] != '\0' ? "/" : "",
                          movement->id, realm[0] != '\0' ? "@" : "", realm);
}
