/*
 * Tallies what the audit log says about this run. Its partitions may be read in any order, so
 * nothing here depends on their order.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "game/goods.h"
#include "tools/simulate/state.h"

struct sequence {
    uint64_t audited;
    uint64_t answered;
};

struct request {
    bool sent; /* By a worker. */
    bool decided;
};

struct delivery {
    struct sim_inventory *inventory; /* NULL until it is deposited or given. */
    bool finished;
};

static struct sequence *sequence_of(struct sim_world *world, const char *worker,
                                    const char *subject)
{
    return sim_entry(world, &world->books.sequences,
                     lw_text_format(&world->scratch, "%s/%s", worker, subject),
                     sizeof(struct sequence));
}

uint64_t sim_books_sequence(struct sim_world *world, const char *worker, const char *subject)
{
    return sequence_of(world, worker, subject)->audited;
}

static void raise_to(struct sim_world *world, struct sequence *sequence, uint64_t *which,
                     uint64_t number)
{
    world->books.behind -= sequence->answered > sequence->audited;
    *which = LW_MAX(*which, number);
    world->books.behind += sequence->answered > sequence->audited;
}

void sim_books_answered(struct sim_world *world, const char *worker, const ResultHeader *header)
{
    if (!sim_is_ours(world, header->subject))
        return;
    struct sequence *sequence = sequence_of(world, worker, header->subject);
    raise_to(world, sequence, &sequence->answered, header->sequence);
}

static void follow_sequence(struct sim_world *world, const AuditEvent *event)
{
    struct sequence *sequence = sequence_of(world, event->worker, event->subject);
    if (event->sequence != sequence->audited + 1)
        sim_problem(world, "The %s audit log of %s goes from event %" PRIu64 " to %" PRIu64 ".",
                    event->worker, event->subject, sequence->audited, event->sequence);
    raise_to(world, sequence, &sequence->audited, event->sequence);
}

static struct request *request_of(struct sim_world *world, const char *subject, const char *id)
{
    return sim_entry(world, &world->books.requests,
                     lw_text_format(&world->scratch, "%s/%s", subject, id), sizeof(struct request));
}

bool sim_books_has_decided(struct sim_world *world, const char *subject, const char *request_id)
{
    return request_of(world, subject, request_id)->decided;
}

/* These leave no receipt, so each resend is refused anew. */
static bool was_not_judged(const AuditEvent *event)
{
    const char *code = event->refusal != NULL ? event->refusal->code : "";
    return lw_text_equal(code, "TOO_OLD") || lw_text_equal(code, "FROM_THE_FUTURE") ||
           lw_text_equal(code, "ID_REUSED");
}

static void note_decided(struct sim_world *world, const AuditEvent *event)
{
    /* A stake's case has the id of its request, which may yet be called off. */
    bool is_a_stakes_case = lw_text_equal(event->command, "open_case") && *event->origin == '\0';
    if (*event->request_id == '\0' || was_not_judged(event) || is_a_stakes_case)
        return;
    struct request *request = request_of(world, event->subject, event->request_id);
    if (request->decided)
        sim_problem(world, "The request %s about %s was decided twice.", event->request_id,
                    event->subject);
    world->books.in_transit -= request->sent && !request->decided;
    request->decided = true;
}

static void expect(struct sim_world *world, const char *subject, const char *request_id)
{
    struct request *request = request_of(world, subject, request_id);
    world->books.in_transit += !request->sent && !request->decided;
    request->sent = true;
}

/* Only commands that carry value are sure to be audited where they arrive. */
static void note_sent(struct sim_world *world, const SentCommand *sent)
{
    bool carries_value = lw_text_equal(sent->command, "deposit") ||
                         lw_text_equal(sent->command, "open_case") ||
                         lw_text_starts_with(sent->command, "give_");
    if (carries_value && sim_is_ours(world, sent->subject))
        expect(world, sent->subject, sent->request_id);
}

static void note_flow(struct sim_world *world, const AuditEvent *event, const Flow *flow)
{
    struct sim_inventory *inventory = sim_inventory_in(world, event->subject, event->realm);
    if (flow->kind == FLOW_KIND_STAKED && inventory != NULL) {
        struct sim_holding *holding = sim_holding_of(world, inventory, flow->good);
        holding->staked = lw_saturating_add(holding->staked, lw_good_units(flow->good));
    }
    struct sim_person *person = lw_map_get(&world->people_by_id, flow->player);
    if (flow->kind == FLOW_KIND_DELIVERED && person != NULL &&
        !lw_text_equal(event->worker, lw_mailbox_contract.name))
        person->promised = lw_saturating_add(person->promised, lw_good_units(flow->good));
}

static struct delivery *open_delivery(struct sim_world *world, struct sim_inventory *inventory,
                                      const char *id)
{
    struct delivery *delivery = sim_entry(world, &world->books.deliveries, id, sizeof *delivery);
    if (delivery->inventory == NULL) {
        delivery->inventory = inventory;
        inventory->open_deliveries++;
        world->books.open_deliveries++;
    }
    return delivery;
}

void sim_books_given(struct sim_world *world, struct sim_person *person, const char *delivery_id)
{
    open_delivery(world, sim_inventory_now(person), delivery_id);
}

static void note_deposit(struct sim_world *world, const AuditEvent *event, const DeliveryStep *step)
{
    struct sim_person *person = lw_map_get(&world->people_by_id, event->subject);
    struct sim_inventory *inventory = sim_inventory_in(world, event->subject, step->realm);
    if (inventory == NULL) {
        sim_problem(world, "%s is owed in the realm '%s', which no server has.", step->delivery_id,
                    step->realm);
        return;
    }
    open_delivery(world, inventory, step->delivery_id);
    bool from_a_worker =
        *event->origin != '\0' && !lw_text_equal(event->origin, lw_mailbox_contract.name);
    for (size_t i = 0; i < step->n_goods; i++) {
        struct sim_holding *holding = sim_holding_of(world, inventory, step->goods[i]);
        holding->delivered = lw_saturating_add(holding->delivered, lw_good_units(step->goods[i]));
        if (from_a_worker)
            person->deposited = lw_saturating_add(person->deposited, lw_good_units(step->goods[i]));
    }
}

static void note_step(struct sim_world *world, const AuditEvent *event, const DeliveryStep *step)
{
    if (step->kind == DELIVERY_STEP_KIND_DEPOSITED)
        note_deposit(world, event, step);
    if (step->kind != DELIVERY_STEP_KIND_CONFIRMED && step->kind != DELIVERY_STEP_KIND_DISCARDED)
        return;
    struct delivery *delivery = lw_map_get(&world->books.deliveries, step->delivery_id);
    if (delivery == NULL || delivery->finished) {
        sim_problem(world, "%s was ended, but was not open.", step->delivery_id);
        return;
    }
    delivery->finished = true;
    delivery->inventory->open_deliveries--;
    world->books.open_deliveries--;
    world->progress.deliveries++;
}

void sim_world_observe(struct sim_world *world, const AuditEvent *event)
{
    if (world->progress.phase == SIM_SETTLED)
        return;
    for (size_t i = 0; i < event->n_flows; i++)
        note_flow(world, event, event->flows[i]);
    for (size_t i = 0; i < event->n_sent; i++)
        note_sent(world, event->sent[i]);
    if (!sim_is_ours(world, event->subject))
        return;
    world->progress.audit_events++;
    follow_sequence(world, event);
    note_decided(world, event);
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "called_off"))
            expect(world, event->subject, event->facts[i]->value);
    for (size_t i = 0; i < event->n_movements; i++)
        sim_ledgers_move(world, event, event->movements[i]);
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        note_step(world, event, event->delivery_steps[i]);
    sim_operator_observe(world, event);
}
