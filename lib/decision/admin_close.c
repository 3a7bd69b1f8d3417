/* Closing an order that was settled without a receipt at this subject. */
#include "decision/admin.h"
#include "decision/receipt.h"

static bool has_field(const ProtobufCMessageDescriptor *type, const char *name)
{
    return protobuf_c_message_descriptor_get_field_by_name(type, name) != NULL;
}

lw_verdict lw_admin_close_order(struct lw_decision *decision)
{
    const CloseOrder *close = LW_COMMAND(decision, CloseOrder);
    if (close->order_id[0] == '\0' ||
        !lw_text_is_label(close->order_id, LW_HEADER_TEXT_MAX_BYTES) ||
        !(has_field(decision->worker->contract->command, close->command) ||
          has_field(LW_DESCRIPTOR(AdminCommand), close->command)))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "This needs an order's id and the name of one of this worker's commands.");
    const char *row = lw_table_key(decision->arena, "$receipt", close->order_id);
    if (lw_was_erased(decision, row))
        return REFUSAL_NONE;
    if (close->paid_at_ms > 0 && close->paid_at_ms <= decision->work->head->erased_at_ms)
        lw_mark_erased(decision, row);
    else if (lw_receipt_close(decision->work, row, close->command))
        lw_audit_fact(decision, "request", "%s", close->order_id);
    return REFUSAL_NONE;
}
