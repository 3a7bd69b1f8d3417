/* Reads an order's lines from JSON into grants, and describes those in words. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/duration.h"
#include "base/json.h"
#include "game/boosters.h"
#include "game/goods.h"
#include "game/order.h"
#include "game/player.h"
#include "game/workers.h"
#include "minecraft/names.h"
#include "operations/fields.h"
#include "operations/orders/order.h"
#include "operations/player.h"

/* Low enough that 100 lines in the largest quantity add up within 64 bits. */
#define AMOUNT_MAX INT64_C(9000000000000)

enum {
    QUANTITY_MAX = 10000,
    GOODS_MAX = 1000,
    LINE_MAX_BYTES = 8 * 1024,
    LEVEL_MAX = 1000000,
    ENCHANTMENT_LEVEL_MAX = 255,
    MULTIPLIER_MIN = 101, /* In hundredths. */
    MULTIPLIER_MAX = 10000,
};

/* One line while it is read. */
struct line {
    struct lw_call *call;
    struct lw_arena *arena;
    struct lw_shop_order *order;
    const json_t *json;
    size_t number;
    const char *kind;
    int64_t quantity; /* Multiplies what the line gives. */
};

static bool same_line(struct lw_arena *arena, const GrantByName *a, const GrantByName *b)
{
    if (a->grant_case != b->grant_case)
        return false;
    return a->grant_case == GRANT_BY_NAME__GRANT_DEPOSIT ||
           lw_text_equal(lw_grant_lines(arena, &a->base).items[0].what,
                         lw_grant_lines(arena, &b->base).items[0].what);
}

/* Returns the order's grant for the same line as this body, which is added if there is none. */
static void *grant_for(const struct line *line, void *body)
{
    PlaceOrder *place = line->order->place;
    GrantByName *grant = LW_NEW(line->arena, GrantByName);
    lw_message_set_body(grant, body);
    for (size_t i = 0; i < place->n_grants; i++)
        if (same_line(line->arena, place->grants[i], grant))
            return lw_message_body(place->grants[i]);
    line->order->grant_lines[place->n_grants] = line->number;
    LW_APPEND(line->arena, place->grants, place->n_grants, grant);
    return body;
}

/* Where the value came from, in the ledgers' movements. */
static char *source(const struct line *line)
{
    return line->order->place->by_staff ? "staff" : "order";
}

static bool read_name(const struct line *line, char **name)
{
    const char *text = "";
    if (!lw_field_text(line->call, line->json, line->kind, &text))
        return false;
    *name = lw_text_trim(line->arena, text);
    return **name != '\0' || lw_fail(line->call, LW_FAIL_BAD_INPUT, "'%s' is empty.", line->kind);
}

/* Adds the field, or 1 if it is absent, to the total. */
static bool add_amount(const struct line *line, const char *key, int64_t unit, int64_t *total)
{
    int64_t amount = 1;
    if (!lw_field_amount(line->call, line->json, key, unit, 1, AMOUNT_MAX, &amount))
        return false;
    *total += amount * line->quantity;
    return true;
}

static bool add_item_count(const struct line *line, uint32_t *count)
{
    int64_t total = *count;
    if (!add_amount(line, "amount", 1, &total))
        return false;
    *count = (uint32_t)total;
    return total <= LW_ITEM_MAX_AMOUNT ||
           lw_fail(line->call, LW_FAIL_BAD_INPUT, "A line gives at most %d of an item.",
                   LW_ITEM_MAX_AMOUNT);
}

static bool read_level(const struct line *line, int64_t min, uint32_t *level)
{
    int64_t value = 1;
    bool read = lw_field_amount(line->call, line->json, "level", 1, min, LEVEL_MAX, &value);
    *level = (uint32_t)value;
    return read;
}

static bool read_keys(const struct line *line)
{
    GiveKeys *give = LW_NEW(line->arena, GiveKeys);
    give->reason = source(line);
    return read_name(line, &give->crate) &&
           add_amount(line, "amount", 1, &((GiveKeys *)grant_for(line, give))->amount);
}

static bool read_coins(const struct line *line)
{
    GiveCoins *give = grant_for(line, LW_NEW(line->arena, GiveCoins));
    give->reason = source(line);
    return add_amount(line, "coins", 1, &give->amount);
}

static bool read_fragments(const struct line *line)
{
    GiveFragments *give = grant_for(line, LW_NEW(line->arena, GiveFragments));
    give->reason = source(line);
    return add_amount(line, "fragments", lw_ledger_unit("fragments"), &give->thousandths);
}

static bool read_custom_item(const struct line *line)
{
    GiveCustomItem *give = LW_NEW(line->arena, GiveCustomItem);
    return read_name(line, &give->custom_item_id) && read_level(line, 0, &give->level) &&
           add_item_count(line, &((GiveCustomItem *)grant_for(line, give))->amount);
}

/* A purchase never lowers a level. */
static bool read_skill(const struct line *line)
{
    SetSkillLevel *set = LW_NEW(line->arena, SetSkillLevel);
    set->only_raises = true;
    if (!read_name(line, &set->skill) || !lw_field_require(line->call, line->json, "level") ||
        !read_level(line, 1, &set->level))
        return false;
    SetSkillLevel *first = grant_for(line, set);
    first->level = LW_MAX(first->level, set->level);
    return true;
}

bool lw_booster_read(struct lw_call *call, const json_t *json, StartBooster *start)
{
    const char *target = "", *crate = "", *name = "";
    int64_t hundredths = 0;
    if (!lw_field_text(call, json, "booster", &target) ||
        !lw_field_require(call, json, "multiplier") ||
        !lw_field_amount(call, json, "multiplier", 100, MULTIPLIER_MIN, MULTIPLIER_MAX,
                         &hundredths) ||
        !lw_field_require(call, json, "duration") ||
        !lw_field_duration(call, json, "duration", &start->duration_ms) ||
        !lw_field_text(call, json, "crate", &crate) || !lw_field_text(call, json, "name", &name))
        return false;
    start->multiplier = (double)hundredths / 100;
    start->crate = LW_BORROW(crate);
    start->name = LW_BORROW(name);
    for (int i = 1; i < LW_BOOST_TARGETS_END; i++)
        if (lw_text_equal_any_case(lw_boost_target_names[i], target))
            start->target = (BoostTarget)i;
    return start->target != BOOST_TARGET_UNSPECIFIED ||
           lw_fail(call, LW_FAIL_BAD_INPUT, "'booster' is one of %s.",
                   lw_text_join(call->arena, lw_boost_target_names + 1, LW_BOOST_TARGETS_END - 1,
                                ", "));
}

/* Equal boosters become one that lasts as long as all of them. */
static bool read_booster(const struct line *line)
{
    StartBooster *start = LW_NEW(line->arena, StartBooster);
    const char *whom = "player", *realm = line->call->realm != NULL ? line->call->realm : "";
    if (!lw_booster_read(line->call, line->json, start) ||
        !lw_field_text(line->call, line->json, "for", &whom))
        return false;
    bool for_realm = lw_text_equal_any_case(whom, "realm");
    start->for_everyone = for_realm || lw_text_equal_any_case(whom, "network");
    if (start->for_everyone ? for_realm && realm[0] == '\0'
                            : !lw_text_equal_any_case(whom, "player"))
        return lw_fail(line->call, LW_FAIL_BAD_INPUT,
                       "'for' is player, network, or realm in an order that has a realm.");
    start->realm = LW_BORROW(for_realm ? realm : "");
    int64_t duration_ms = LW_MIN(start->duration_ms, AMOUNT_MAX) * line->quantity;
    start->duration_ms = 0;
    StartBooster *first = grant_for(line, start);
    first->duration_ms += duration_ms;
    return true;
}

static bool add_good(const struct line *line, Good *good)
{
    Deposit *deposit = grant_for(line, LW_NEW(line->arena, Deposit));
    const char *fault = deposit->n_goods == GOODS_MAX
                            ? "An order has at most 1,000 commands and stacks of items."
                            : lw_good_fault(good);
    if (fault != NULL)
        return lw_fail(line->call, LW_FAIL_BAD_INPUT, "%s", fault);
    deposit->reason = source(line);
    size_t count = deposit->n_goods;
    LW_APPEND(line->arena, line->order->good_lines, count, line->number);
    LW_APPEND(line->arena, deposit->goods, deposit->n_goods, good);
    return true;
}

static bool read_game_name(const struct line *line, enum lw_mc_kind kind, const char *text,
                           char **name)
{
    struct lw_mc_name read = lw_mc_name_read(line->arena, kind, text);
    if ((read.fit == LW_MC_KNOWN || read.fit == LW_MC_FOREIGN) &&
        !lw_text_equal(read.name, "AIR")) {
        *name = LW_BORROW(read.name);
        return true;
    }
    struct lw_suggestion near = lw_mc_nearest(kind, text);
    return lw_fail(line->call, LW_FAIL_BAD_INPUT, "Minecraft has no %s '%s'%s",
                   kind == LW_MC_ITEM ? "item" : "enchantment", text,
                   lw_suggest_ending(line->arena, &near));
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(Enchantment *const *)a)->name, (*(Enchantment *const *)b)->name);
}

/* They are sorted, so that a retry which lists them in another order is the same line. */
static bool read_enchantments(const struct line *line, Item *item)
{
    json_t *levels = json_object_get(line->json, "enchantments");
    if (lw_field_has(line->json, "enchantments") && !json_is_object(levels))
        return lw_fail(line->call, LW_FAIL_BAD_INPUT,
                       "'enchantments' must be an object, such as {\"sharpness\": 5}.");
    for (void *at = json_object_iter(levels); at != NULL; at = json_object_iter_next(levels, at)) {
        const char *name = lw_text_copy(line->arena, json_object_iter_key(at));
        Enchantment *enchantment = LW_NEW(line->arena, Enchantment);
        int64_t level = 1;
        if (!read_game_name(line, LW_MC_ENCHANTMENT, name, &enchantment->name) ||
            !lw_field_amount(line->call, levels, name, 1, 1, ENCHANTMENT_LEVEL_MAX, &level))
            return false;
        enchantment->level = (uint32_t)level;
        LW_APPEND(line->arena, item->enchantments, item->n_enchantments, enchantment);
    }
    if (item->n_enchantments > 1)
        qsort((void *)item->enchantments, item->n_enchantments, sizeof(Enchantment *), by_name);
    return true;
}

static bool read_lore(const struct line *line, Item *item)
{
    const json_t *lore = json_object_get(line->json, "lore");
    bool sound = json_is_array(lore) || !lw_field_has(line->json, "lore");
    for (size_t i = 0; sound && i < json_array_size(lore); i++) {
        const char *text = json_string_value(json_array_get(lore, i));
        sound = text != NULL;
        if (sound)
            LW_APPEND(line->arena, item->lore, item->n_lore, lw_text_copy(line->arena, text));
    }
    return sound || lw_fail(line->call, LW_FAIL_BAD_INPUT, "'lore' must be a list of texts.");
}

static bool read_plain_item(const struct line *line)
{
    Item *item = LW_NEW(line->arena, Item);
    char *material;
    const char *name = "";
    if (!read_name(line, &material) ||
        !read_game_name(line, LW_MC_ITEM, material, &item->material) ||
        !add_item_count(line, &item->amount) ||
        !lw_field_text(line->call, line->json, "name", &name) || !read_lore(line, item) ||
        !read_enchantments(line, item))
        return false;
    item->name = LW_BORROW(name);
    return add_good(line, lw_good_item(line->arena, item));
}

static bool read_command(const struct line *line)
{
    char *command;
    bool ok = read_name(line, &command);
    for (int64_t i = 0; ok && i < line->quantity; i++)
        ok = add_good(line, lw_good_console_command(line->arena, command + (*command == '/')));
    return ok;
}

static bool read_xp_or_money(const struct line *line)
{
    int64_t amount = 0;
    return add_amount(line, line->kind, 1, &amount) &&
           add_good(line, lw_text_equal(line->kind, "xp") ? lw_good_xp(line->arena, amount)
                                                          : lw_good_money(line->arena, amount));
}

/* A line has exactly one of these keys. "item" and "material" may both have an amount. */
static const struct line_kind {
    const char *key;
    const char *other_keys;
    bool (*read)(const struct line *line);
} kinds[] = {
    {"keys", " amount", read_keys},
    {"coins", "", read_coins},
    {"fragments", "", read_fragments},
    {"item", " amount level", read_custom_item},
    {"material", " amount name lore enchantments", read_plain_item},
    {"skill", " level", read_skill},
    {"booster", " multiplier duration for crate name", read_booster},
    {"command", "", read_command},
    {"xp", "", read_xp_or_money},
    {"money", "", read_xp_or_money},
};

/* An amount that a shop failed to fill in must not become the default of 1. */
static bool check_counts(const struct line *line)
{
    static const char *const counts[] = {"amount", "level", "quantity"};
    for (size_t i = 0; i < LW_COUNT(counts); i++)
        if (json_is_null(json_object_get(line->json, counts[i])))
            return lw_fail(line->call, LW_FAIL_BAD_INPUT, "'%s' has no value.", counts[i]);
    return true;
}

static bool read_line(struct line *line)
{
    const struct line_kind *kind = NULL;
    const char *keys[LW_COUNT(kinds)];
    size_t matches = 0;
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        keys[i] = kinds[i].key;
        if (lw_field_has(line->json, kinds[i].key)) {
            kind = &kinds[i];
            matches++;
        }
    }
    if (matches != 1)
        return lw_fail(line->call, LW_FAIL_BAD_INPUT,
                       "A line is an object with exactly one of these fields: %s.",
                       lw_text_join(line->arena, keys, LW_COUNT(keys), ", "));
    char *text = lw_json_dump(line->arena, line->json);
    if (strlen(text) > LINE_MAX_BYTES)
        return lw_fail(line->call, LW_FAIL_BAD_INPUT, "A line is at most %d bytes.",
                       LINE_MAX_BYTES);
    PlaceOrder *place = line->order->place;
    LW_APPEND(line->arena, place->lines, place->n_lines, text);
    line->kind = kind->key;
    line->quantity = 1;
    return lw_fields_known(
               line->call, line->json,
               lw_text_format(line->arena, "%s quantity%s", kind->key, kind->other_keys)) &&
           lw_field_amount(line->call, line->json, "quantity", 1, 1, QUANTITY_MAX,
                           &line->quantity) &&
           check_counts(line) && kind->read(line);
}

bool lw_order_blame(struct lw_call *call, struct lw_shop_order *order, size_t line)
{
    order->bad_line = line;
    call->failure.message =
        lw_text_format(call->arena, "Line %zu: %s", line, call->failure.message);
    return false;
}

bool lw_order_read_lines(struct lw_call *call, const json_t *lines, bool by_staff,
                         struct lw_shop_order *order)
{
    order->place = LW_NEW(call->arena, PlaceOrder);
    order->place->by_staff = by_staff;
    size_t count = json_array_size(lines);
    if (count == 0 || count > LW_ORDER_MAX_LINES)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "'lines' must be a list of 1 to %d lines.",
                       LW_ORDER_MAX_LINES);
    order->grant_lines = LW_ALLOC(call->arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        struct line line = {call, call->arena, order, json_array_get(lines, i), .number = i + 1};
        if (!read_line(&line))
            return lw_order_blame(call, order, i + 1);
    }
    return true;
}

bool lw_order_read(struct lw_call *call, const json_t *json, struct lw_shop_order *order)
{
    const char *name = "", *uuid, *subject;
    *order = (struct lw_shop_order){0};
    if (!lw_fields_known(call, json, "id player name realm reason lines") ||
        !lw_field_text(call, json, "id", &call->request_id) ||
        !lw_field_text(call, json, "realm", &call->realm) ||
        !lw_field_text(call, json, "reason", &call->reason) ||
        !lw_field_text(call, json, "name", &name) || !lw_field_require(call, json, "player") ||
        !lw_field_text(call, json, "player", &order->player))
        return false;
    order->player = lw_text_trim(call->arena, order->player);
    if (!lw_player_parse(call, order->player, &uuid, &subject))
        return false;
    if (call->request_id == NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "'id' is missing. It is what makes a retry safe.");
    if (name[0] != '\0' && lw_player_name(call->arena, name) == NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "'name' is not a player's name.");
    if (!lw_order_read_lines(call, json_object_get(json, "lines"), false, order))
        return false;
    order->place->name = LW_BORROW(name);
    return true;
}

static const char *describe_good(struct lw_arena *arena, const Good *good)
{
    if (good->kind_case == GOOD__KIND_CONSOLE_COMMAND)
        return lw_text_format(arena, "the command \"%s\"", good->console_command);
    return lw_text_format(arena, "%" PRId64 " %s", lw_good_units(good),
                          good->kind_case == GOOD__KIND_ITEM    ? good->item->material
                          : good->kind_case == GOOD__KIND_MONEY ? "money"
                                                                : "XP");
}

const char *lw_booster_describe(struct lw_arena *arena, const StartBooster *start)
{
    return lw_text_format(
        arena, "%s for %s%s",
        lw_booster_text(arena, start->target, start->multiplier, start->crate, start->realm),
        lw_duration_text(arena, start->duration_ms), start->for_everyone ? ", for everyone" : "");
}

static const char *describe_grant(struct lw_arena *arena, const GrantByName *grant)
{
    switch (grant->grant_case) {
    case GRANT_BY_NAME__GRANT_GIVE_KEYS:
        return lw_text_format(arena, "%" PRId64 " %s key%s", grant->give_keys->amount,
                              grant->give_keys->crate, grant->give_keys->amount == 1 ? "" : "s");
    case GRANT_BY_NAME__GRANT_GIVE_COINS:
        return lw_text_format(arena, "%s coins",
                              lw_decimal_format(arena, grant->give_coins->amount, 1, true));
    case GRANT_BY_NAME__GRANT_GIVE_FRAGMENTS:
        return lw_text_format(arena, "%s fragments",
                              lw_decimal_format(arena, grant->give_fragments->thousandths,
                                                lw_ledger_unit("fragments"), true));
    case GRANT_BY_NAME__GRANT_GIVE_CUSTOM_ITEM:
        return lw_text_format(
            arena, "%" PRIu32 " %s at level %" PRIu32, grant->give_custom_item->amount,
            grant->give_custom_item->custom_item_id, grant->give_custom_item->level);
    case GRANT_BY_NAME__GRANT_SET_SKILL_LEVEL:
        return lw_text_format(arena, "level %" PRIu32 " of %s", grant->set_skill_level->level,
                              grant->set_skill_level->skill);
    default:
        return lw_booster_describe(arena, grant->start_booster);
    }
}

const char *lw_order_describe(struct lw_arena *arena, const PlaceOrder *place)
{
    const char **parts = NULL;
    size_t count = 0;
    for (size_t i = 0; i < place->n_grants; i++) {
        const Deposit *deposit = LW_BODY(place->grants[i], Deposit);
        if (deposit == NULL)
            LW_APPEND(arena, parts, count, describe_grant(arena, place->grants[i]));
        for (size_t at = 0; deposit != NULL && at < deposit->n_goods; at++)
            LW_APPEND(arena, parts, count, describe_good(arena, deposit->goods[at]));
    }
    return lw_text_join(arena, parts, count, ", ");
}
