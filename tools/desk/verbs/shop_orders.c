/* `orders place`, `show` and `refund`: the orders that a shop sends to the desk. */
#include <errno.h>

#include "cli/ask.h"
#include "operations/fields.h"
#include "operations/orders/state.h"

enum {
    ORDER_MAX_BYTES = 256 * 1024
};

static bool read_order_text(struct cli_call *call, struct lw_bytes *text)
{
    const char *source = cli_text(call, "ORDER");
    *text = lw_text_bytes(source);
    if (source[strspn(source, " \t\r\n")] == '{')
        return true;
    FILE *file = lw_text_equal(source, "-") ? stdin : fopen(source, "rbe");
    if (file == NULL)
        return cli_fail(call, "Cannot read %s: %s.", source, strerror(errno));
    uint8_t *bytes = lw_arena_take(call->arena, ORDER_MAX_BYTES + 1);
    *text = (struct lw_bytes){bytes, fread(bytes, 1, ORDER_MAX_BYTES + 1, file)};
    int error = ferror(file) ? errno : 0;
    if (file != stdin)
        (void)fclose(file);
    if (error != 0)
        return cli_fail(call, "Cannot read %s: %s.", source, strerror(error));
    return text->size <= ORDER_MAX_BYTES ||
           cli_fail(call, "An order is at most %d KiB.", ORDER_MAX_BYTES / 1024);
}

/* Takes the reference. Returns false for NULL. */
static bool put_all(struct cli_call *call, json_t *json)
{
    json_object_update(call->json, json);
    json_decref(json);
    return json != NULL;
}

static const char *text_at(const json_t *json, const char *key)
{
    const char *text = json_string_value(json_object_get(json, key));
    return text != NULL ? text : "";
}

static const char *shop_of(struct cli_call *call)
{
    const char *shop = cli_text_or(call, "--shop", NULL);
    return shop != NULL ? lw_text_lower(call->arena, shop) : NULL;
}

static struct lw_shop_id id_of(struct cli_call *call)
{
    return (struct lw_shop_id){.shop = shop_of(call), .id = cli_text(call, "ID")};
}

static bool place(struct cli_call *call)
{
    struct lw_bytes text;
    struct lw_shop_order order = {0};
    json_t *json = read_order_text(call, &text) ? lw_fields_parse(call->op, text) : NULL;
    bool ok = json != NULL && lw_order_read(call->op, json, &order);
    json_decref(json);
    order.shop = shop_of(call);
    if (ok && !lw_text_equal(cli_text_or(call, "--request-id", call->op->request_id),
                             call->op->request_id))
        return cli_usage_error(call, "The order's id and --request-id differ. Give one of them.");
    if (!ok || !lw_order_place(call->op, &order)) {
        if (order.bad_line > 0)
            cli_put(call, "line", json_integer((json_int_t)order.bad_line));
        return false;
    }
    put_all(call, lw_order_receipt(call->op, &order));
    if (order.refunded)
        cli_print(call, "This order has been refunded, so nothing is paid.\n");
    else if (order.repeated)
        cli_print(call, "This order was placed before, so nothing changed.\n");
    else
        cli_print(call, "%s %s %s%s.\n", order.player, call->op->dry_run ? "would get" : "gets",
                  lw_order_describe(call->arena, order.place),
                  order.waiting ? ", at the first join under that name" : "");
    return true;
}

static bool show(struct cli_call *call)
{
    if (!put_all(call, lw_order_state(call->op, id_of(call))))
        return false;
    cli_print(call, "Order %s: %s%s.\n", text_at(call->json, "id"), text_at(call->json, "state"),
              json_is_true(json_object_get(call->json, "disputed")) ? ", and disputed" : "");
    size_t i;
    json_t *each;
    json_array_foreach (json_object_get(call->json, "parts"), i, each)
        cli_print(call, "  %s, from %s, for %s: %s\n", text_at(each, "placed_at"),
                  text_at(each, "actor"),
                  text_at(each, lw_field_has(each, "name") ? "name" : "player"),
                  lw_json_dump(call->arena, json_object_get(each, "lines")));
    json_array_foreach (json_object_get(call->json, "deliveries"), i, each)
        cli_print(call, "  %s: %s\n", text_at(each, "id"), text_at(each, "state"));
    json_array_foreach (json_object_get(call->json, "cases"), i, each)
        cli_print(call, "  The case %s is open.\n", json_string_value(each));
    return true;
}

static bool refund(struct cli_call *call)
{
    if (!put_all(call, lw_order_refund(call->op, id_of(call))))
        return false;
    size_t i;
    json_t *sentence;
    json_array_foreach (json_object_get(call->json, "details"), i, sentence)
        cli_print(call, "%s\n", json_string_value(sentence));
    return lw_text_equal(text_at(call->json, "state"), "refunded") ||
           cli_fail(call, "The refund is not complete. If no desk is running, run this again.");
}

#define SHOP_FLAG                                                                 \
    {                                                                             \
        "--shop", "NAME", "the shop whose id it is, if several shops use that id" \
    }

CLI_TOPIC(shop_orders, "The desk",
          {
              .words = "orders place",
              .arguments = "ORDER",
              .summary = "Place an order of several lines, all or none",
              .help = "The order is the JSON that POST /v1/orders takes: itself, in a file, or on "
                      "standard input as \"-\". --request-id and --realm stand in for its \"id\" "
                      "and \"realm\". It is paid once, however often and by whichever route it "
                      "is placed.",
              .flags = {SHOP_FLAG},
              .examples = {"orders place order.json", "orders place - --request-id web-1"},
              .reach = CLI_DELIVERS,
              .run = place,
          },
          {
              .words = "orders show",
              .arguments = "ID",
              .summary = "Show an order's lines and its state",
              .flags = {SHOP_FLAG},
              .examples = {"orders show web-1"},
              .reach = CLI_ASKS,
              .run = show,
          },
          {
              .words = "orders refund",
              .arguments = "ID",
              .summary = "Take an order back, or stop one that has not come yet",
              .flags = {{"--reason", "TEXT", "why, for the audit log", .required = true},
                        SHOP_FLAG},
              .examples = {"orders refund web-1 --reason chargeback"},
              .reach = CLI_CHANGES,
              .run = refund,
          });
