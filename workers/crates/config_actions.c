/* Reads an `action`: the list of what a reward, a milestone or a button gives. */
#include <math.h>

#include "game/goods.h"
#include "workers/crates/command.h"
#include "workers/crates/config_parts.h"

/* Low enough that no sum over one opening can overflow. */
static const int64_t AMOUNT_MAX = 1000000000000;
static const double FRAGMENTS_MAX = 1e9;

static void add_good(struct lw_arena *arena, CratePayout *payout, Good *good)
{
    LW_APPEND(arena, payout->goods, payout->n_goods, good);
}

/* A line break would let one command become two on a console that reads lines. */
static const char *read_line(struct lw_arena *arena, const struct lw_yaml *value)
{
    const char *text = lw_text_trim(arena, crate_read_text(value, "", ""));
    if (text[0] == '/')
        text++;
    if (lw_yaml_error_count(value) == 0 && (text[0] == '\0' || lw_text_has_control(text)))
        lw_yaml_error(value, "A %s must be one line of text, and not empty.", value->key);
    return text;
}

static const char *read_command_text(struct lw_arena *arena, const struct lw_yaml *value)
{
    const char *command = read_line(arena, value);
    if (strstr(lw_text_lower(arena, command), "%player") != NULL)
        lw_yaml_warn(value, "Only {player} and {uuid} are filled in; this has '%%player'.");
    size_t count = 0;
    for (const char *at = command; (at = strstr(at, CRATE_RANDOM_TOKEN)) != NULL; at++) {
        struct crate_range range;
        if (!crate_read_range(at, &range) || ++count > CRATE_RANGES_MAX)
            lw_yaml_error(value,
                          "A random number is written as {random:1-64}, with the lower end first "
                          "and the ends less than 2^32 apart. A command may have %d.",
                          CRATE_RANGES_MAX);
    }
    return command;
}

static void read_command(const struct crate_reader *reader, const struct lw_yaml *value,
                         CratePayout *payout)
{
    add_good(reader->arena, payout,
             lw_good_console_command(reader->arena, read_command_text(reader->arena, value)));
}

static void read_player_command(const struct crate_reader *reader, const struct lw_yaml *value,
                                CratePayout *payout)
{
    add_good(reader->arena, payout,
             lw_good_player_command(reader->arena, read_command_text(reader->arena, value)));
}

static void read_trigger(const struct crate_reader *reader, const struct lw_yaml *value,
                         CratePayout *payout)
{
    add_good(reader->arena, payout,
             lw_good_trigger(reader->arena, read_line(reader->arena, value)));
}

static void read_item(const struct crate_reader *reader, const struct lw_yaml *value,
                      CratePayout *payout)
{
    Item *item = crate_read_stack(reader, value->parent);
    if (item != NULL)
        add_good(reader->arena, payout, lw_good_item(reader->arena, item));
    else if (lw_yaml_error_count(value) == 0)
        lw_yaml_error(value, "This action's item is empty.");
}

static int64_t read_amount(const struct lw_yaml *node, const char *path)
{
    return lw_yaml_int(node, path, 1, 1, AMOUNT_MAX);
}

static void read_xp(const struct crate_reader *reader, const struct lw_yaml *value,
                    CratePayout *payout)
{
    add_good(reader->arena, payout,
             lw_good_xp(reader->arena, lw_yaml_int(value, "", 1, 1, INT32_MAX)));
}

static void read_money(const struct crate_reader *reader, const struct lw_yaml *value,
                       CratePayout *payout)
{
    add_good(reader->arena, payout, lw_good_money(reader->arena, read_amount(value, "")));
}

static void read_coins(const struct crate_reader *reader, const struct lw_yaml *value,
                       CratePayout *payout)
{
    (void)reader;
    payout->coins += read_amount(value, "");
}

static void read_fragments(const struct crate_reader *reader, const struct lw_yaml *value,
                           CratePayout *payout)
{
    (void)reader;
    payout->fragment_thousandths +=
        llround(1000 * lw_yaml_number(value, "", 1, 0.001, FRAGMENTS_MAX));
}

/* "keys: vote" is one key, and "keys: {crate: vote, amount: 3}" is three. */
static void read_keys(const struct crate_reader *reader, const struct lw_yaml *value,
                      CratePayout *payout)
{
    struct lw_arena *arena = reader->arena;
    bool is_map = value->kind == LW_YAML_MAP;
    const struct lw_yaml *crate = is_map ? lw_yaml_require(value, "crate") : value;
    GiveKeys *keys = LW_NEW(arena, GiveKeys);
    keys->crate = lw_text_caseless(arena, lw_yaml_word(crate, "", ""));
    keys->amount = read_amount(is_map ? value : value->parent, "amount");
    if (crate != NULL && lw_map_get(&reader->config->crates, keys->crate) == NULL)
        lw_yaml_error(crate, "These keys are for the crate '%s', which has no file%s", keys->crate,
                      lw_suggest_key(arena, keys->crate, &reader->config->crates));
    if (is_map)
        lw_yaml_refuse_unknown(value, "");
    LW_APPEND(arena, payout->keys, payout->n_keys, keys);
}

static const struct {
    const char *key;
    void (*read)(const struct crate_reader *, const struct lw_yaml *, CratePayout *);
} kinds[] = {
    {"command", read_command},
    {"trigger", read_trigger},
    {"item", read_item},
    {"xp", read_xp},
    {"money", read_money},
    {"coins", read_coins},
    {"fragments", read_fragments},
    {"keys", read_keys},
    {"playerCommand", read_player_command},
    {"booster", crate_read_booster},
};

static void read_action(const struct crate_reader *reader, const struct lw_yaml *action,
                        CratePayout *payout)
{
    size_t found = 0;
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        const struct lw_yaml *value = lw_yaml_get(action, kinds[i].key);
        if (value != NULL) {
            kinds[i].read(reader, value, payout);
            found++;
        }
    }
    lw_yaml_refuse_unknown(action, "");
    if (found > 1 || (found == 0 && lw_yaml_error_count(action) == 0))
        lw_yaml_error(
            action,
            "An action has exactly one of command, playerCommand, trigger, item, xp, money, "
            "coins, fragments, keys and booster. Start each with a dash of its own.");
}

void crate_read_actions(const struct crate_reader *reader, const struct lw_yaml *node,
                        CratePayout *payout)
{
    const struct lw_yaml *const *action =
        crate_read_maps(reader, node, "action", CRATE_ACTIONS_MAX);
    for (; *action != NULL; action++)
        read_action(reader, *action, payout);
}
