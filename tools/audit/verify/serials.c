/*
 * A revision of an item that the cluster has consumed, or is holding, cannot be staked again. If it
 * is, the item was duplicated elsewhere in the network. An item that was returned unchanged may be
 * staked again.
 *
 * The two stakes may be in different partitions, and be read in either order. So each revision's
 * moves are gathered, and judged at the end in order of time.
 */
#include <stdlib.h>

#include "game/goods.h"
#include "tools/audit/verify/checks.h"

enum move_kind {
    STAKED,
    TAKEN,     /* It stays with the cluster. */
    GIVEN_BACK /* By a later decision than the one that took it. */
};

struct move {
    enum move_kind kind;
    int64_t at_ms;
    size_t order;
    const struct subject *subject;
    uint64_t sequence;
    const char *server;
};

struct revision {
    const char *name;
    bool is_stack; /* Its units share the serial, so a second one is no copy. */
    struct move *moves;
    size_t move_count;
};

static const char *key_of(struct lw_verifier *verifier, const Item *item)
{
    return lw_text_format(&verifier->scratch, "%" PRIu64 " of item '%s'", item->revision,
                          item->serial);
}

static struct revision *revision_of(struct lw_verifier *verifier, const Item *item)
{
    const char *key = key_of(verifier, item);
    struct revision *revision = lw_map_get(&verifier->serials, key);
    if (revision == NULL) {
        revision = LW_ALLOC(&verifier->arena, struct revision, 1);
        lw_map_put(&verifier->arena, &verifier->serials, key, revision);
        revision->name = verifier->serials.entries[verifier->serials.count - 1].key;
    }
    revision->is_stack |= item->amount > 1;
    return revision;
}

static void add_move(struct lw_verifier *verifier, const Item *item, enum move_kind kind)
{
    const AuditEvent *event = verifier->event;
    struct revision *revision = revision_of(verifier, item);
    if (revision->is_stack)
        return;
    struct move move = {
        kind, event->decided_at_ms, revision->move_count, verifier->subject, event->sequence, NULL};
    if (kind == STAKED)
        move.server = lw_text_copy(&verifier->arena, event->server_id);
    LW_APPEND(&verifier->arena, revision->moves, revision->move_count, move);
}

static bool is_staked_here(const AuditEvent *event, const Item *item)
{
    for (size_t i = 0; i < event->n_flows && event->flows[i]->kind == FLOW_KIND_STAKED; i++) {
        const Item *staked = lw_good_as_item(event->flows[i]->good);
        if (staked != NULL && staked->revision == item->revision &&
            lw_text_equal(staked->serial, item->serial))
            return true;
    }
    return false;
}

static void note_flow(struct lw_verifier *verifier, const Flow *flow)
{
    const Item *item = lw_good_as_item(flow->good);
    if (item == NULL)
        return;
    if (item->serial[0] == '\0')
        verifier->items_without_serial += item->elite && flow->kind == FLOW_KIND_STAKED;
    else if (flow->kind == FLOW_KIND_STAKED)
        add_move(verifier, item, STAKED);
    else if (flow->kind == FLOW_KIND_CONSUMED || flow->kind == FLOW_KIND_HELD)
        add_move(verifier, item, TAKEN);
    else if (flow->kind == FLOW_KIND_DELIVERED && !is_staked_here(verifier->event, item))
        add_move(verifier, item, GIVEN_BACK);
}

void check_serials(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    /* A request resent after its receipt expired brings its old stake again, into a case. */
    if (event->refusal != NULL && event->n_case_ids > 0)
        return;
    for (size_t i = 0; i < event->n_flows; i++)
        note_flow(verifier, event->flows[i]);
    /* A deposit that no worker sent is an operator's, who may restore an item. */
    for (size_t i = 0; event->origin[0] == '\0' && i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        for (size_t j = 0; j < step->n_goods; j++)
            if (lw_good_as_item(step->goods[j]) != NULL && step->goods[j]->item->serial[0] != '\0')
                add_move(verifier, step->goods[j]->item, GIVEN_BACK);
    }
}

static int by_time(const void *left, const void *right)
{
    const struct move *a = left;
    const struct move *b = right;
    if (a->at_ms != b->at_ms)
        return a->at_ms < b->at_ms ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* This needs no order, and so no clock. */
static bool is_taken_twice(const struct revision *revision)
{
    int64_t taken = 0;
    for (size_t i = 0; i < revision->move_count; i++)
        taken += (revision->moves[i].kind == TAKEN) - (revision->moves[i].kind == GIVEN_BACK);
    return taken > 1;
}

static void judge(struct lw_verifier *verifier, const struct revision *revision)
{
    bool certain = is_taken_twice(revision);
    if (!certain && verifier->options.clocks_jumped)
        return;
    qsort(revision->moves, revision->move_count, sizeof(*revision->moves), by_time);
    const struct move *taken = NULL;
    for (size_t i = 0; i < revision->move_count; i++) {
        const struct move *move = &revision->moves[i];
        if (move->kind != STAKED)
            taken = move->kind == TAKEN ? move : NULL;
        else if (taken != NULL)
            violate_at(verifier, move->subject, move->sequence, "duplicate_item",
                       "Revision %s is staked from server '%s' after event %" PRIu64
                       " of %s about %s took it. A copy was made outside the cluster%s.",
                       revision->name, move->server, taken->sequence,
                       worker_of(verifier, taken->subject),
                       subjects_name(&verifier->scratch, taken->subject),
                       certain ? "" : ", unless a broker's clock jumped");
    }
}

void finish_serials(struct lw_verifier *verifier)
{
    for (size_t i = 0; i < verifier->serials.count; i++) {
        const struct revision *revision = verifier->serials.entries[i].value;
        if (!revision->is_stack && revision->move_count > 1)
            judge(verifier, revision);
    }
}
