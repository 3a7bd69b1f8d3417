/* Instances' status records ("cards"), reload orders and their replies, as JSON in Redis. */
#include "redis/fleet.h"

#include "base/json.h"
#include "base/text.h"

enum {
    REPLY_LIFE_MS = 60000,
    /* An instance that stalled between the two steps follows the others when it wakes. */
    VERDICT_LIFE_MS = 24 * 3600 * 1000,
};

static const char *names_key(const struct lw_fleet *fleet)
{
    return lw_text_format(fleet->arena, "%s:%s:fleet", fleet->prefix, fleet->worker);
}

static const char *key_of(const struct lw_fleet *fleet, const char *kind, const char *instance)
{
    return lw_text_format(fleet->arena, "%s:%s:%s", names_key(fleet), kind, instance);
}

static const char *pushed_key(const struct lw_fleet *fleet)
{
    return lw_text_format(fleet->arena, "%s:pushed", names_key(fleet));
}

static const char *turn_key(const struct lw_fleet *fleet)
{
    return lw_text_format(fleet->arena, "%s:turn", names_key(fleet));
}

static const char *reply_key(const struct lw_fleet *fleet, const char *instance, const char *id)
{
    return lw_text_format(fleet->arena, "%s:%s", key_of(fleet, "reply", instance), id);
}

static const char *digits(const struct lw_fleet *fleet, int number)
{
    return lw_text_format(fleet->arena, "%d", number);
}

static bool succeeded(redisReply *reply)
{
    if (reply == NULL)
        return false;
    freeReplyObject(reply);
    return true;
}

/* *json is NULL if the key is absent or holds no JSON. The caller owns the reference. */
static bool fetch(const struct lw_fleet *fleet, const char *command, const char *key, json_t **json,
                  struct lw_error *error)
{
    redisReply *reply = LW_REDIS_CALL(fleet->redis, error, command, key);
    bool found = reply != NULL && reply->type == REDIS_REPLY_STRING;
    *json = found ? json_loadb(reply->str, reply->len, 0, NULL) : NULL;
    return succeeded(reply);
}

/* Empty if it is absent, so that versions with more or fewer fields can read each other. */
static const char *text_of(const struct lw_fleet *fleet, const json_t *json, const char *name)
{
    const char *text = json_string_value(json_object_get(json, name));
    return lw_text_copy(fleet->arena, text != NULL ? text : "");
}

const char *lw_fleet_dice_check(struct lw_arena *arena, const struct lw_dice_key *key)
{
    struct lw_dice dice;
    lw_dice_init(&dice, key, "$fleet", "$check");
    return lw_text_format(arena, "%08x", (unsigned)(lw_dice_roll(&dice, 0) * 0x1p32));
}

bool lw_fleet_show(const struct lw_fleet *fleet, const struct lw_card *card, struct lw_error *error)
{
    json_t *json =
        json_pack("{s:s, s:s, s:o, s:s, s:o, s:o, s:f, s:I}", "version", card->version,
                  "config_version", card->config_version, "dice_id", lw_json_string(card->dice_id),
                  "dice_check", card->dice_check, "http", lw_json_string(card->http), "not_ready",
                  lw_json_string(card->not_ready), "rate", card->rate, "clock_ms",
                  (json_int_t)card->clock_ms);
    if (card->config_source != NULL) {
        json_object_set_new(json, "config_source", lw_json_string(card->config_source));
        json_object_set_new(json, "config_change", lw_json_string(card->config_change));
        json_object_set_new(json, "config_trouble", lw_json_string(card->config_trouble));
    }
    const char *life = digits(fleet, LW_FLEET_CARD_LIFE_MS);
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "SET",
                                   key_of(fleet, "card", card->instance),
                                   lw_json_dump_and_free(fleet->arena, json), "PX", life)) &&
           succeeded(
               LW_REDIS_CALL(fleet->redis, error, "SADD", names_key(fleet), card->instance)) &&
           succeeded(LW_REDIS_CALL(fleet->redis, error, "PEXPIRE", names_key(fleet), life));
}

bool lw_fleet_leave(const struct lw_fleet *fleet, const char *instance, struct lw_error *error)
{
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "DEL", key_of(fleet, "card", instance))) &&
           succeeded(LW_REDIS_CALL(fleet->redis, error, "SREM", names_key(fleet), instance));
}

bool lw_fleet_take_order(const struct lw_fleet *fleet, const char *instance,
                         struct lw_reload_order *order, struct lw_error *error)
{
    json_t *json;
    bool ok = fetch(fleet, "LPOP", key_of(fleet, "orders", instance), &json, error);
    *order = (struct lw_reload_order){0};
    if (json != NULL)
        *order = (struct lw_reload_order){
            .id = text_of(fleet, json, "id"),
            .actor = text_of(fleet, json, "actor"),
            .hold_ms = json_integer_value(json_object_get(json, "hold_ms")),
            .version = json_is_string(json_object_get(json, "version"))
                           ? text_of(fleet, json, "version")
                           : NULL,
            .files_offset = json_integer_value(json_object_get(json, "files_offset")),
            .error_count = json_integer_value(json_object_get(json, "error_count")),
        };
    json_decref(json);
    return ok;
}

bool lw_fleet_reply(const struct lw_fleet *fleet, const char *instance, const char *id,
                    const struct lw_reload_reply *reply, struct lw_error *error)
{
    json_t *json = json_pack("{s:s, s:s, s:o, s:b, s:b}", "previous", reply->previous, "version",
                             reply->version, "refusal", lw_json_string(reply->refusal), "held",
                             reply->held, "applied", reply->applied);
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "SET", reply_key(fleet, instance, id),
                                   lw_json_dump_and_free(fleet->arena, json), "PX",
                                   digits(fleet, REPLY_LIFE_MS)));
}

bool lw_fleet_read_pushed(const struct lw_fleet *fleet, const char **change_id,
                          struct lw_error *error)
{
    json_t *json;
    bool ok = fetch(fleet, "GET", pushed_key(fleet), &json, error);
    *change_id = text_of(fleet, json, "change");
    json_decref(json);
    return ok;
}

bool lw_fleet_write_pushed(const struct lw_fleet *fleet, const char *change_id,
                           struct lw_error *error)
{
    if (*change_id == '\0')
        return succeeded(LW_REDIS_CALL(fleet->redis, error, "DEL", pushed_key(fleet)));
    json_t *json = json_pack("{s:o}", "change", lw_json_string(change_id));
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "SET", pushed_key(fleet),
                                   lw_json_dump_and_free(fleet->arena, json)));
}

bool lw_fleet_take_turn(const struct lw_fleet *fleet, const char *id, int life_ms, bool *taken,
                        struct lw_error *error)
{
    redisReply *reply = LW_REDIS_CALL(fleet->redis, error, "SET", turn_key(fleet), id, "NX", "PX",
                                      digits(fleet, life_ms));
    *taken = reply != NULL && reply->type != REDIS_REPLY_NIL;
    return succeeded(reply);
}

bool lw_fleet_end_turn(const struct lw_fleet *fleet, struct lw_error *error)
{
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "DEL", turn_key(fleet)));
}

static bool read_card(const struct lw_fleet *fleet, const char *instance, struct lw_map *cards,
                      struct lw_error *error)
{
    const char *key = key_of(fleet, "card", instance);
    json_t *json;
    if (!fetch(fleet, "GET", key, &json, error))
        return false;
    /* It was killed. Were it only slow, its next beat would put the name back. */
    if (json == NULL)
        return succeeded(LW_REDIS_CALL(fleet->redis, error, "SREM", names_key(fleet), instance));
    redisReply *left = LW_REDIS_CALL(fleet->redis, error, "PTTL", key);
    if (left != NULL && left->integer > 0) {
        struct lw_card card = {
            .instance = lw_text_copy(fleet->arena, instance),
            .version = text_of(fleet, json, "version"),
            .config_version = text_of(fleet, json, "config_version"),
            .config_source = text_of(fleet, json, "config_source"),
            .config_change = text_of(fleet, json, "config_change"),
            .config_trouble = text_of(fleet, json, "config_trouble"),
            .dice_id = text_of(fleet, json, "dice_id"),
            .dice_check = text_of(fleet, json, "dice_check"),
            .http = text_of(fleet, json, "http"),
            .not_ready = text_of(fleet, json, "not_ready"),
            .rate = json_number_value(json_object_get(json, "rate")),
            .clock_ms = json_integer_value(json_object_get(json, "clock_ms")) +
                        LW_FLEET_CARD_LIFE_MS - left->integer,
        };
        lw_map_put(fleet->arena, cards, instance, lw_arena_copy(fleet->arena, &card, sizeof card));
    }
    json_decref(json);
    return succeeded(left);
}

bool lw_fleet_cards(const struct lw_fleet *fleet, struct lw_map *cards, struct lw_error *error)
{
    *cards = (struct lw_map){0};
    redisReply *names = LW_REDIS_CALL(fleet->redis, error, "SMEMBERS", names_key(fleet));
    bool ok = true;
    for (size_t i = 0; names != NULL && ok && i < names->elements; i++)
        ok = read_card(fleet, names->element[i]->str, cards, error);
    return succeeded(names) && ok;
}

bool lw_fleet_order(const struct lw_fleet *fleet, const char *instance,
                    const struct lw_reload_order *order, struct lw_error *error)
{
    const char *key = key_of(fleet, "orders", instance);
    /* "dry_run" says that the order alone changes nothing. Only its verdict does. */
    json_t *json =
        json_pack("{s:s, s:o, s:b, s:I, s:s*, s:I, s:I}", "id", order->id, "actor",
                  lw_json_string(order->actor), "dry_run", true, "hold_ms",
                  (json_int_t)order->hold_ms, "version", order->version, "files_offset",
                  (json_int_t)order->files_offset, "error_count", (json_int_t)order->error_count);
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "RPUSH", key,
                                   lw_json_dump_and_free(fleet->arena, json))) &&
           succeeded(LW_REDIS_CALL(fleet->redis, error, "PEXPIRE", key,
                                   digits(fleet, LW_FLEET_CARD_LIFE_MS)));
}

bool lw_fleet_read_reply(const struct lw_fleet *fleet, const char *instance, const char *id,
                         struct lw_reload_reply *reply, struct lw_error *error)
{
    json_t *json;
    bool ok = fetch(fleet, "GET", reply_key(fleet, instance, id), &json, error);
    *reply = (struct lw_reload_reply){0};
    if (json != NULL)
        *reply = (struct lw_reload_reply){
            text_of(fleet, json, "previous"), text_of(fleet, json, "version"),
            text_of(fleet, json, "refusal"), json_is_true(json_object_get(json, "held")),
            json_is_true(json_object_get(json, "applied"))};
    json_decref(json);
    return ok;
}

bool lw_fleet_give_verdict(const struct lw_fleet *fleet, const char *id,
                           enum lw_reload_verdict verdict, struct lw_error *error)
{
    LW_ASSERT(verdict != LW_RELOAD_UNDECIDED);
    json_t *json = json_pack("{s:b}", "apply", verdict == LW_RELOAD_APPLY);
    return succeeded(LW_REDIS_CALL(fleet->redis, error, "SET", key_of(fleet, "verdict", id),
                                   lw_json_dump_and_free(fleet->arena, json), "PX",
                                   digits(fleet, VERDICT_LIFE_MS)));
}

bool lw_fleet_read_verdict(const struct lw_fleet *fleet, const char *id,
                           enum lw_reload_verdict *verdict, struct lw_error *error)
{
    json_t *json;
    bool ok = fetch(fleet, "GET", key_of(fleet, "verdict", id), &json, error);
    *verdict = LW_RELOAD_UNDECIDED;
    if (json != NULL)
        *verdict = json_is_true(json_object_get(json, "apply")) ? LW_RELOAD_APPLY : LW_RELOAD_DROP;
    json_decref(json);
    return ok;
}
