/* What every change by an operator needs, and the restoring of recorded items. */
#include <inttypes.h>

#include "game/goods.h"
#include "workers/mailbox/rules.h"

enum {
    RECORD_MAX_BYTES = 300,
    SERIAL_MAX_BYTES = 300,
};

lw_verdict support_begin(struct lw_decision *decision, const char *reason)
{
    reason = lw_text_trim(decision->arena, reason);
    if (*lw_text_trim(decision->arena, decision->header->actor) == '\0' || *reason == '\0')
        return REFUSAL_NO_WHO_OR_WHY;
    lw_audit_fact(decision, "reason", "%s", reason);
    return REFUSAL_NONE;
}

/* A refusal undoes all that the rule did, so a dry run meets exactly the checks of a real one. */
lw_verdict support_end(struct lw_decision *decision, bool dry_run)
{
    if (!dry_run)
        return REFUSAL_NONE;
    lw_audit_outcome(decision, "dry_run");
    return REFUSAL_DRY_RUN;
}

static bool is_reference(const char *text, size_t max_bytes)
{
    return *text != '\0' && lw_text_is_label(text, max_bytes);
}

/* An item with a serial is the same item in every record that has it. */
static const char *mark_of(struct lw_decision *decision, const Reissue *reissue,
                           const RecordedItem *recorded)
{
    const Item *item = recorded->item;
    if (item->amount == 1 && is_reference(item->serial, SERIAL_MAX_BYTES))
        return lw_text_format(decision->arena, "reissued/item/%" PRIu64 "/%s", item->revision,
                              item->serial);
    return lw_text_format(decision->arena, "reissued/record/%" PRIu32 "/%s", recorded->position,
                          reissue->record);
}

static lw_verdict check_record(struct lw_decision *decision, const Reissue *reissue)
{
    if (!is_reference(reissue->record, RECORD_MAX_BYTES))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The record's id is 1 to %d bytes, with no control character.",
                         RECORD_MAX_BYTES);
    lw_audit_fact(decision, "record", "%s", reissue->record);
    for (size_t i = 0; i < reissue->n_items; i++)
        if (reissue->items[i]->item == NULL || reissue->items[i]->position == 0)
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "Entry %zu lacks its item or position.",
                             i + 1);
    return delivery_get(decision, reissue->record) != NULL ? REFUSAL_STILL_OWED : REFUSAL_NONE;
}

lw_verdict reissue_decide(struct lw_decision *decision)
{
    const Reissue *reissue = LW_COMMAND(decision, Reissue);
    LW_TRY(support_begin(decision, reissue->reason));
    LW_TRY(check_record(decision, reissue));
    Deposit *deposit = LW_NEW(decision->arena, Deposit);
    deposit->reason = "reissue";
    for (size_t i = 0; i < reissue->n_items; i++) {
        const RecordedItem *recorded = reissue->items[i];
        const ReissuedItemRow *earlier =
            LW_ROW(decision, ReissuedItemRow, mark_of(decision, reissue, recorded));
        if (earlier != NULL)
            return lw_refuse(decision, REFUSAL_ALREADY_REISSUED,
                             "%s reissued item %" PRIu32 " before, as %s.", earlier->actor,
                             recorded->position, earlier->delivery_id);
        LW_APPEND(decision->arena, deposit->goods, deposit->n_goods,
                  lw_good_item(decision->arena, recorded->item));
    }
    LW_TRY(deposit_check(decision, deposit));

    ReissuedItemRow *mark = LW_NEW(decision->arena, ReissuedItemRow);
    mark->actor = decision->header->actor;
    mark->delivery_id = deposit_goods(decision, deposit);
    for (size_t i = 0; i < reissue->n_items; i++) {
        const char *row = mark_of(decision, reissue, reissue->items[i]);
        if (LW_ROW(decision, ReissuedItemRow, row) != NULL)
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "Entry %zu is listed twice.", i + 1);
        lw_row_put(decision, row, mark);
    }
    return support_end(decision, reissue->dry_run);
}

/* A reload reaches instances and not partitions, so the one worker that always runs records it. */
lw_verdict record_reload_decide(struct lw_decision *decision)
{
    const RecordReload *reload = LW_COMMAND(decision, RecordReload);
    if (reload->reason[0] != '\0')
        lw_audit_fact(decision, "reason", "%s", reload->reason);
    for (size_t i = 0; i < reload->n_instances; i++)
        lw_audit_fact(decision, "instance", "%s", reload->instances[i]);
    return REFUSAL_NONE;
}
