/*
 * Pending deliveries. Each is queued under its realm's name, exactly as that was spelled. A server
 * gets the deliveries of every queue whose name matches its realm in any letter case, and of the
 * queue for no realm.
 */
#include <stdlib.h>

#include "base/checked.h"
#include "workers/mailbox/rules.h"

bool queue_serves(const char *realm, const Delivery *delivery)
{
    return lw_text_equal_any_case(realm, delivery->realm) ||
           (*delivery->realm == '\0' && !delivery->stays_in_realm);
}

/* The length keeps the realm "a" from listing the rows of "a/b". */
static const char *queue_of(struct lw_decision *decision, const char *realm, bool stays)
{
    return lw_text_format(decision->arena, PENDING_INDEX "/%zu:%s/%s", strlen(realm), realm,
                          *realm == '\0' && stays ? "here/" : "");
}

static const char *number_of(const char *row)
{
    return strrchr(row, '/') + 1;
}

static const char *place_of(struct lw_decision *decision, const Delivery *delivery)
{
    const char *row = delivery_row(decision->arena, decision->subject, delivery->delivery_id);
    return lw_text_format(decision->arena, "%s%s",
                          queue_of(decision, delivery->realm, delivery->stays_in_realm),
                          number_of(row));
}

void queue_add(struct lw_decision *decision, Delivery *delivery)
{
    delivery->state = DELIVERY_STATE_PENDING;
    delivery->server_id = delivery->case_id = "";
    delivery->lease_ends_at_ms = 0;
    delivery->terms = NULL;
    lw_row_wake_at(decision, delivery_put(decision, delivery), 0);

    PendingDeliveryRow *pending = LW_NEW(decision->arena, PendingDeliveryRow);
    pending->delivery_id = delivery->delivery_id;
    const char *place = place_of(decision, delivery);
    lw_row_put(decision, place, pending);
    lw_row_score(decision, place, PENDING_INDEX, -delivery->deposited_at_ms);
}

void queue_remove(struct lw_decision *decision, const Delivery *delivery)
{
    LW_ASSERT(delivery->state == DELIVERY_STATE_PENDING);
    lw_row_delete(decision, place_of(decision, delivery));
}

PendingDelivery *queue_describe(struct lw_arena *arena, const struct lw_entry *place)
{
    const PendingDeliveryRow *row = LW_UNPACK(arena, PendingDeliveryRow, place->value);
    LW_ASSERT(row != NULL);
    char *colon;
    int length = (int)strtol(place->name + strlen(PENDING_INDEX "/"), &colon, 10);
    PendingDelivery *pending = LW_NEW(arena, PendingDelivery);
    pending->player = LW_BORROW(place->subject);
    pending->delivery_id = row->delivery_id;
    pending->realm = lw_text_format(arena, "%.*s", length, colon + 1);
    pending->deposited_at_ms = -place->score;
    pending->stays_in_realm = lw_text_starts_with(colon + 1 + length, "/here/");
    return pending;
}

static int by_number(const void *a, const void *b)
{
    return strcmp(number_of(((const struct lw_entry *)a)->name),
                  number_of(((const struct lw_entry *)b)->name));
}

/* It reads the front of each queue in turn, so a long queue of another realm costs one read. */
struct lw_page queue_front(struct lw_decision *decision, const char *realm)
{
    struct lw_arena *arena = decision->arena;
    const char *own = queue_of(decision, realm, true), *anywhere = queue_of(decision, "", false);
    struct lw_page front = {0};
    for (const char *after = ""; after != NULL;) {
        struct lw_page page = lw_rows_list(decision, PENDING_INDEX "/", after, STEP_MAX_ROWS);
        if (page.count == 0)
            break;
        const char *first = page.entries[0].name;
        const char *queue = lw_text_format(arena, "%.*s", (int)(number_of(first) - first), first);
        bool owed = lw_text_equal_any_case(queue, own) || lw_text_equal(queue, anywhere);
        /* A colon sorts after every digit. */
        const char *past = lw_text_format(arena, "%s:", queue);
        size_t count = 0;
        for (; count < page.count && strcmp(page.entries[count].name, past) < 0; count++)
            if (owed)
                LW_APPEND(arena, front.entries, front.count, page.entries[count]);
        if (owed && count == page.count && page.next != NULL)
            front.next = page.next;
        after = count < page.count || page.next != NULL ? past : NULL;
    }
    if (front.count > 1)
        qsort(front.entries, front.count, sizeof *front.entries, by_number);
    if (front.count > STEP_MAX_ROWS) {
        front.count = STEP_MAX_ROWS;
        front.next = front.entries[STEP_MAX_ROWS - 1].name;
    }
    return front;
}
