/* Reads the files that a network publishes about its dice, and lists rolls for a player to read. */
#include "tools/audit/public.h"

#include <errno.h>
#include <inttypes.h>

#include "base/times.h"
#include "base/words.h"
#include "files/encoding.h"

static size_t read_text(void *buffer, size_t size, void *decoder)
{
    size_t count = 0;
    for (int byte; count < size && (byte = lw_decoder_next(decoder)) != EOF; count++) {
        if (byte == LW_NOT_TEXT)
            return (size_t)-1;
        ((char *)buffer)[count] = (char)byte;
    }
    return count;
}

/* The caller owns the reference. Returns NULL after printing the error. */
static json_t *load(struct cli_call *call, const char *path, const char *list, const char *made_by)
{
    FILE *in = fopen(path, "rbe");
    if (in == NULL) {
        cli_fail(call, "Cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    struct lw_decoder decoder;
    lw_decoder_init(&decoder, in);
    json_error_t error;
    json_t *json = json_load_callback(read_text, &decoder, JSON_REJECT_DUPLICATES, &error);
    lw_decoder_deinit(&decoder);
    fclose(in);
    if (json_is_array(json_object_get(json, list)))
        return json;
    cli_fail(call, "%s is not the output of `lootworks %s --json`: %s.", path, made_by,
             json == NULL ? error.text : lw_text_format(call->arena, "it has no list '%s'", list));
    json_decref(json);
    return NULL;
}

static bool read_keys(struct cli_call *call, const char *path, struct lw_published_dice *dice)
{
    json_t *json = load(call, path, "periods", "fairness show");
    const json_t *periods = json_object_get(json, "periods");
    const char *fault = NULL;
    for (size_t i = 0; fault == NULL && i < json_array_size(periods); i++) {
        const DicePeriod *period = lw_json_to_message(call->arena, LW_DESCRIPTOR(DicePeriod),
                                                      json_array_get(periods, i), &fault);
        if (period != NULL)
            fault = lw_published_dice_add(call->arena, dice, period);
    }
    bool loaded = json != NULL;
    json_decref(json);
    return loaded && (fault == NULL || cli_fail(call, "%s: %s", path, fault));
}

static const char *text_in(struct lw_arena *arena, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return lw_text_copy(arena, text != NULL ? text : "");
}

static bool read_odds(struct cli_call *call, const char *path, struct lw_map *crates)
{
    struct lw_arena *arena = call->arena;
    json_t *json = load(call, path, "rewards", "explain crate CRATE");
    if (json == NULL)
        return false;
    struct lw_published_odds *odds = LW_ALLOC(arena, struct lw_published_odds, 1);
    odds->keeps_rarity_odds = json_is_true(json_object_get(json, "keep_rarity_odds"));
    const json_t *rewards = json_object_get(json, "rewards");
    for (size_t i = 0; i < json_array_size(rewards); i++) {
        const json_t *entry = json_array_get(rewards, i);
        struct lw_published_reward reward = {
            lw_text_caseless(arena, text_in(arena, entry, "rarity")),
            json_number_value(json_object_get(entry, "chance")),
            json_is_true(json_object_get(entry, "rare"))};
        lw_map_put(arena, &odds->rewards, text_in(arena, entry, "id"),
                   lw_arena_copy(arena, &reward, sizeof reward));
    }
    const char *crate = text_in(arena, json, "crate");
    json_decref(json);
    if (crate[0] == '\0' || lw_map_get(crates, crate) != NULL)
        return cli_fail(call, "%s names no crate, or one that another --odds has.", path);
    lw_map_put(arena, crates, crate, odds);
    return true;
}

bool public_data_read(struct cli_call *call, struct lw_verify_options *options)
{
    struct lw_names keys = cli_list(call, "--fairness"), odds = cli_list(call, "--odds");
    struct lw_published_dice *dice = LW_ALLOC(call->arena, struct lw_published_dice, 1);
    options->published = keys.count > 0 ? dice : NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < keys.count; i++)
        ok = read_keys(call, keys.items[i], dice);
    for (size_t i = 0; ok && i < odds.count; i++)
        ok = read_odds(call, odds.items[i], &options->published_odds);
    return ok;
}

static const char *outcome_of(struct lw_arena *arena, const Roll *roll, size_t value)
{
    const TableOutcome *outcome = lw_roll_table_outcome(roll, value);
    uint32_t pick = outcome != NULL ? outcome->index : roll->picks[value];
    if (outcome != NULL && outcome->label[0] != '\0')
        return outcome->label;
    if (pick < roll->n_labels)
        return roll->labels[pick];
    if (roll->n_chances == 2)
        return pick == 0 ? "hit" : "miss";
    return lw_text_format(arena, "number %" PRIu32, pick);
}

static double chance_of(const Roll *roll, size_t value)
{
    const TableOutcome *outcome = lw_roll_table_outcome(roll, value);
    uint32_t pick = roll->picks[value];
    if (outcome != NULL)
        return isfinite(outcome->chance) ? outcome->chance : 0;
    if (roll->sides != 0)
        return 1.0 / roll->sides;
    return pick < roll->n_chances && isfinite(roll->chances[pick]) ? roll->chances[pick] : 0;
}

void public_list_rolls(struct cli_call *call, const AuditEvent *event, const char *verdict,
                       json_t *list)
{
    struct lw_arena arena = {0};
    const char *at = times_iso(&arena, event->decided_at_ms);
    for (size_t i = 0; i < event->n_rolls; i++) {
        const Roll *roll = event->rolls[i];
        for (size_t j = 0; j < LW_MIN(roll->n_values, roll->n_picks); j++) {
            const char *outcome = outcome_of(&arena, roll, j);
            double chance = chance_of(roll, j);
            uint64_t counter = roll->first_counter + j;
            cli_print(call, "%s %s roll %" PRIu64 ", %s: %s, at a chance of %s: %s\n", at,
                      event->worker, counter, roll->purpose, outcome, words_chance(&arena, chance),
                      verdict);
            if (call->wants_json)
                json_array_append_new(
                    list,
                    json_pack("{s:s, s:o, s:o, s:o, s:I, s:o, s:o, s:f, s:s}", "at", at, "worker",
                              lw_json_string(event->worker), "subject",
                              lw_json_string(event->subject), "key",
                              lw_json_string(event->dice_key_id), "counter", (json_int_t)counter,
                              "purpose", lw_json_string(roll->purpose), "outcome",
                              lw_json_string(outcome), "chance", chance, "verdict", verdict));
        }
    }
    lw_arena_deinit(&arena);
}
