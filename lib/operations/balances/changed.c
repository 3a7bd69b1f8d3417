/* Turns audit events into the UndoChange command that undoes them. */
#include "operations/balances/changed.h"

#include <stdlib.h>

#include "audit/event.h"

static ChangedBalance *entry_for(struct lw_arena *arena, UndoChange *undo, const char *ledger,
                                 const char *id, const char *realm)
{
    for (size_t i = 0; i < undo->n_changed; i++) {
        ChangedBalance *entry = undo->changed[i];
        if (lw_text_equal(entry->ledger, ledger) && lw_text_equal(entry->id, id) &&
            (realm == NULL || lw_text_equal(entry->realm, realm)))
            return entry;
    }
    ChangedBalance *added = LW_NEW(arena, ChangedBalance);
    added->ledger = lw_text_copy(arena, ledger);
    added->id = lw_text_copy(arena, id);
    added->realm = lw_text_copy(arena, realm != NULL ? realm : "");
    LW_APPEND(arena, undo->changed, undo->n_changed, added);
    return added;
}

ChangedBalance *changed_add_movement(struct lw_arena *arena, UndoChange *undo,
                                     const Movement *movement)
{
    ChangedBalance *entry = entry_for(arena, undo, movement->ledger, movement->id, movement->realm);
    if (entry->delta == 0)
        entry->before = movement->balance - movement->delta;
    entry->delta = lw_saturating_add(entry->delta, movement->delta);
    return entry;
}

/* The fact reads "keys:vote 3": what a correcting import could not take back. */
static void add_shortfall(struct lw_arena *arena, UndoChange *undo, const char *fact)
{
    char *ledger = lw_text_copy(arena, fact), *amount = strrchr(ledger, ' ');
    if (amount == NULL)
        return;
    *amount++ = '\0';
    char *id = ledger + strcspn(ledger, ":");
    if (*id != '\0')
        *id++ = '\0';
    ChangedBalance *entry = entry_for(arena, undo, ledger, id, NULL);
    entry->shortfall = lw_saturating_add(entry->shortfall, strtoll(amount, NULL, 10));
}

void changed_add_event(struct lw_arena *arena, UndoChange *undo, const AuditEvent *event)
{
    if (undo->changed_at_ms == 0)
        undo->changed_at_ms = event->decided_at_ms;
    for (size_t i = 0; i < event->n_movements; i++)
        changed_add_movement(arena, undo, event->movements[i]);
    /* What repaid a debt was still given. */
    for (size_t i = 0; i < event->n_debts; i++) {
        const Movement *debt = event->debts[i];
        ChangedBalance *entry = entry_for(arena, undo, debt->ledger, debt->id, debt->realm);
        entry->delta = lw_saturating_add(entry->delta, -debt->delta);
    }
    if (!lw_text_equal(event->command, "import_balances"))
        return;
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "shortfall"))
            add_shortfall(arena, undo, event->facts[i]->value);
    const char *source = event_fact(event, "source");
    for (size_t i = 0; i < undo->n_changed; i++) {
        undo->changed[i]->imported = true;
        undo->changed[i]->source = lw_text_copy(arena, source != NULL ? source : "");
    }
}
