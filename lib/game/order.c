/* The lines of each kind of grant. */
#include "game/order.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/map.h"
#include "base/text.h"
#include "game/boosters.h"
#include "game/contracts.h"
#include "proto/mailbox.h"
#include "proto/skills.h"

enum {
    ID_MAX_BYTES = 255
};

#define AS(body, Type) ((body)->descriptor == LW_DESCRIPTOR(Type) ? (const Type *)(body) : NULL)

struct listing {
    struct lw_arena *arena;
    struct lw_map terms; /* By what is given. */
    const char *player;  /* Set if the subject is an order, which may give to several players. */
};

/* Two stacks of one thing are one line, in whichever order they come. */
static void add(struct listing *listing, const char *what, uint64_t terms)
{
    if (listing->player != NULL)
        what = lw_text_format(listing->arena, "%s for %s", what, listing->player);
    struct lw_map_entry *entry = lw_map_enter(listing->arena, &listing->terms, what);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(listing->arena, uint64_t, 1);
    *(uint64_t *)entry->value += terms;
}

static char *named(struct lw_arena *arena, const char *kind, const char *id)
{
    if (id[0] == '\0')
        return lw_text_copy(arena, kind);
    return lw_text_format(arena, "%s:%s", kind,
                          lw_text_clip(arena, lw_text_caseless(arena, id), ID_MAX_BYTES));
}

static const char *hashed(struct lw_arena *arena, const char *what, struct lw_bytes details)
{
    return lw_text_format(arena, "%s#%016" PRIx64, what, lw_order_hash(details));
}

/* A shop may write a new serial, lore or blob at each retry, and that makes no new line. */
static void add_item(struct listing *listing, const Item *item)
{
    struct lw_arena *arena = listing->arena;
    Item *kind = LW_NEW(arena, Item);
    kind->custom_item_id = lw_text_caseless(arena, item->custom_item_id);
    kind->name = item->name;
    kind->level = item->level;
    kind->enchantments = item->enchantments;
    kind->n_enchantments = item->n_enchantments;
    Item one = *item;
    one.amount = 1;
    add(listing, hashed(arena, named(arena, "stack", item->material), lw_message_pack(arena, kind)),
        (lw_order_hash(lw_message_pack(arena, &one)) | 1) * item->amount);
}

static void add_good(struct listing *listing, const Good *good)
{
    struct lw_arena *arena = listing->arena;
    if (good->kind_case == GOOD__KIND_ITEM)
        add_item(listing, good->item);
    else if (good->kind_case == GOOD__KIND_XP_POINTS)
        add(listing, "xp", (uint64_t)good->xp_points);
    else if (good->kind_case == GOOD__KIND_MONEY)
        add(listing, "money", (uint64_t)good->money);
    else
        add(listing, hashed(arena, "action", lw_message_pack(arena, good)), 1);
}

/* An item is named by its file, with or without the ending. Levels 0 and 1 are both the default. */
static void add_custom_item(struct listing *listing, const GiveCustomItem *give)
{
    char *what = named(listing->arena, "item", give->custom_item_id);
    if (lw_text_ends_with(what, ".yml") || lw_text_ends_with(what, ".yaml"))
        *strrchr(what, '.') = '\0';
    add(listing,
        give->level > 1 ? lw_text_format(listing->arena, "%s@%" PRIu32, what, give->level) : what,
        give->amount);
}

/* Each player's own receipt decides who is paid. This line only spares them an exact repeat. */
static void add_many(struct listing *listing, const GiveKeysToMany *many)
{
    uint64_t players = 0;
    for (size_t i = 0; i < many->n_players; i++)
        players += lw_order_hash(lw_text_bytes(many->players[i]));
    add(listing,
        lw_text_format(listing->arena, "%s for many#%016" PRIx64,
                       named(listing->arena, "keys", many->keys->crate), players),
        (uint64_t)many->keys->amount);
}

/* Two boosters that differ in more than their times are two lines. */
static void add_booster(struct listing *listing, const StartBooster *start)
{
    struct lw_arena *arena = listing->arena;
    const char *what =
        lw_booster_text(arena, start->target, start->multiplier, start->crate, start->realm);
    const char *times = lw_text_format(arena, "%" PRId64 " %" PRId64 " %" PRId64,
                                       start->duration_ms, start->starts_at_ms, start->ends_at_ms);
    add(listing, named(arena, start->for_everyone ? "booster for everyone" : "booster", what),
        lw_order_hash(lw_text_bytes(times)));
}

static void add_grant(struct listing *listing, const ProtobufCMessage *body)
{
    struct lw_arena *arena = listing->arena;
    const GiveKeys *keys = AS(body, GiveKeys);
    if (keys != NULL)
        add(listing, named(arena, "keys", keys->crate), (uint64_t)keys->amount);
    const GiveKeysToMany *many = AS(body, GiveKeysToMany);
    if (many != NULL && many->keys != NULL)
        add_many(listing, many);
    const GiveCoins *coins = AS(body, GiveCoins);
    if (coins != NULL)
        add(listing, "coins", (uint64_t)coins->amount);
    const GiveFragments *fragments = AS(body, GiveFragments);
    if (fragments != NULL)
        add(listing, "fragments", (uint64_t)fragments->thousandths);
    const GiveCustomItem *item = AS(body, GiveCustomItem);
    if (item != NULL)
        add_custom_item(listing, item);
    const SetSkillLevel *skill = AS(body, SetSkillLevel);
    if (skill != NULL)
        add(listing, named(arena, "skill", skill->skill), skill->level);
    const StartBooster *booster = AS(body, StartBooster);
    if (booster != NULL)
        add_booster(listing, booster);
    const Deposit *deposit = AS(body, Deposit);
    for (size_t i = 0; deposit != NULL && i < deposit->n_goods; i++)
        add_good(listing, deposit->goods[i]);
    const ImportBalances *import = AS(body, ImportBalances);
    for (size_t i = 0; import != NULL && i < import->n_balances; i++)
        add(listing, named(arena, import->balances[i]->ledger, import->balances[i]->id),
            (uint64_t)import->balances[i]->amount);
}

static void add_order(struct listing *listing, const PlaceOrder *order)
{
    listing->player = order->by_name ? lw_text_lower(listing->arena, order->name) : order->player;
    for (size_t i = 0; i < order->n_grants; i++) {
        const ProtobufCMessage *grant = lw_message_body(order->grants[i]);
        if (grant != NULL)
            add_grant(listing, grant);
    }
}

const char *lw_order_subject(struct lw_arena *arena, const char *order_id)
{
    uint8_t hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)order_id, strlen(order_id), NULL, 0);
    return lw_text_format(arena, "order:%s",
                          lw_text_hex(arena, (struct lw_bytes){hash, sizeof hash}));
}

struct lw_lines lw_grant_lines(struct lw_arena *arena, const ProtobufCMessage *body)
{
    struct listing listing = {.arena = arena};
    if (body->descriptor == LW_DESCRIPTOR(PlaceOrder))
        add_order(&listing, (const PlaceOrder *)body);
    if (body->descriptor == LW_DESCRIPTOR(GrantByName) ||
        body->descriptor == LW_DESCRIPTOR(GiveToOnline))
        body = lw_message_body(body);
    if (body != NULL)
        add_grant(&listing, body);
    struct lw_lines lines = {LW_ALLOC(arena, struct lw_line, listing.terms.count),
                             listing.terms.count};
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = (struct lw_line){listing.terms.entries[i].key,
                                          *(const uint64_t *)listing.terms.entries[i].value};
    return lines;
}

const struct lw_contract *lw_grant_contract(const ProtobufCMessage *body)
{
    const StartBooster *booster = AS(body, StartBooster);
    return booster != NULL ? lw_booster_contract(booster->target)
                           : lw_contract_taking(body->descriptor);
}
