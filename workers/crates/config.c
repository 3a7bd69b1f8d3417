/* Reads the crates folder. A file with an error breaks only its own crate. */
#include "workers/crates/config.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/decimal.h"
#include "base/letters.h"
#include "workers/crates/command.h"
#include "workers/crates/config_parts.h"
#include "workers/crates/daily.h"

#define GLOBAL_MENU_STEM "_menu"

enum {
    CRATES_MAX = 1000,
    OPEN_AT_ONCE_DEFAULT = 64,
    TIMEOUT_DEFAULT_SECONDS = 60,
    TIMEOUT_MAX_SECONDS = 60 * 60,
    /* For all that one opening shows and pays: well within what a row and a delivery may hold. */
    OPENING_MAX_BYTES = 192 * 1024,
    OPENING_MAX_GOODS = 2000,
    TOKEN_MAX_BYTES = 37,
    SERIAL_MAX_BYTES = 80,
};

bool crate_is_id(const char *text)
{
    for (const char *at = text; *at != '\0';) {
        bool is_mark = at > text && strchr("-_.", *at) != NULL;
        int32_t character = lw_letters_next(&at);
        if (!is_mark && !lw_letters_is_alphanumeric(character))
            return false;
    }
    return text[0] != '\0' && strlen(text) <= CRATE_ID_MAX_BYTES;
}

const struct crate *crates_find(struct lw_arena *arena, const struct crates_config *config,
                                const char *id)
{
    return lw_map_get(&config->crates, lw_text_caseless(arena, id));
}

const char *crate_cost_text(struct lw_arena *arena, int64_t coins, int64_t fragment_thousandths)
{
    const char *parts[2];
    size_t count = 0;
    if (coins > 0)
        parts[count++] = lw_text_format(
            arena, "%s coin%s", lw_decimal_format(arena, coins, 1, true), coins == 1 ? "" : "s");
    if (fragment_thousandths > 0)
        parts[count++] = lw_text_format(arena, "%s fragment%s",
                                        lw_decimal_format(arena, fragment_thousandths, 1000, true),
                                        fragment_thousandths == 1000 ? "" : "s");
    return lw_text_join(arena, parts, count, " and ");
}

static int by_openings(const void *a, const void *b)
{
    int64_t left = (*(CrateMilestone *const *)a)->openings;
    int64_t right = (*(CrateMilestone *const *)b)->openings;
    return (left > right) - (left < right);
}

static CrateMilestone *read_milestone(const struct crate_reader *reader, const struct lw_yaml *node,
                                      const struct crate *crate)
{
    CrateMilestone *milestone = LW_NEW(reader->arena, CrateMilestone);
    const struct lw_yaml *openings = lw_yaml_require(node, "openings");
    milestone->openings = lw_yaml_int(openings, "", INT64_MAX, INT64_MIN, INT64_MAX);
    if (milestone->openings < 1)
        lw_yaml_error(openings, "A milestone must be at 1 opening or more.");
    for (size_t i = 0; i < crate->milestone_count && lw_yaml_error_count(node) == 0; i++)
        if (crate->milestones[i]->openings == milestone->openings)
            lw_yaml_error(openings, "Two milestones are at %" PRId64 " openings.",
                          milestone->openings);
    milestone->payout = LW_NEW(reader->arena, CratePayout);
    crate_read_actions(reader, node, milestone->payout);
    crate_mark_serials(reader->arena, milestone->payout, false);
    lw_yaml_refuse_unknown(node, "");
    return milestone;
}

static void read_milestones(const struct crate_reader *reader, const struct lw_yaml *root,
                            struct crate *crate)
{
    const struct lw_yaml *const *node =
        crate_read_maps(reader, root, "milestones", CRATE_MILESTONES_MAX);
    for (; *node != NULL; node++)
        LW_APPEND(reader->arena, crate->milestones, crate->milestone_count,
                  read_milestone(reader, *node, crate));
    crate->milestones_repeat =
        lw_yaml_bool(root, "milestonesRepeat", false) && crate->milestone_count > 0;
    if (crate->milestone_count > 1)
        qsort(crate->milestones, crate->milestone_count, sizeof *crate->milestones, by_openings);
}

/* A command can grow as its tokens are filled: "{uuid}" sixfold. */
static int64_t payout_growth_bytes(const CratePayout *payout)
{
    int64_t growth = (int64_t)payout->n_serial_goods * SERIAL_MAX_BYTES;
    for (size_t i = 0; i < payout->n_goods; i++)
        for (const char *at = crate_command_of(payout->goods[i]); at != NULL && *at != '\0'; at++)
            growth += *at == '{' ? TOKEN_MAX_BYTES : 0;
    return growth;
}

struct size {
    int64_t bytes;
    int64_t goods;
};

static struct size size_of(const void *message, const CratePayout *payout)
{
    return (struct size){(int64_t)protobuf_c_message_get_packed_size(message) +
                             payout_growth_bytes(payout),
                         (int64_t)(payout->n_goods + payout->n_keys)};
}

/*
 * How many openings fit in one request even if each draws the largest reward. An opening that could
 * be refused for its size would be refused by its rolls, and a draw that was kept could never be
 * paid.
 */
static int64_t openings_that_fit(const struct crate *crate)
{
    struct size left = {OPENING_MAX_BYTES, OPENING_MAX_GOODS};
    struct size repeated = {0};
    for (size_t i = 0; i < crate->milestone_count; i++) {
        const CrateMilestone *milestone = crate->milestones[i];
        struct size size = size_of(milestone, milestone->payout);
        if (crate->milestones_repeat)
            repeated = (struct size){LW_MAX(repeated.bytes, size.bytes),
                                     LW_MAX(repeated.goods, size.goods)};
        else
            left = (struct size){left.bytes - size.bytes, left.goods - size.goods};
    }
    int64_t draws = crate->rewards_per_opening;
    int64_t fit = LW_MIN(CRATE_OPEN_AT_ONCE_MAX, CRATE_DRAWS_MAX / draws);
    for (size_t i = 0; i < crate->reward_count; i++) {
        const CrateDraw *draw = crate->rewards[i].draw;
        struct size size = size_of(draw, draw->payout);
        fit = LW_MIN(fit, left.bytes / (draws * size.bytes + repeated.bytes));
        fit = LW_MIN(fit, left.goods / (draws * (size.goods + 1) + repeated.goods));
    }
    return fit;
}

static void read_limits(const struct lw_yaml *root, struct crate *crate)
{
    crate->cooldown_ms =
        1000 * lw_yaml_int(root, "cooldownSeconds", 0, 0, CRATE_COOLDOWN_MAX_SECONDS);
    crate->timeout_ms =
        1000 * lw_yaml_int(root, "timeoutSeconds", TIMEOUT_DEFAULT_SECONDS, 1, TIMEOUT_MAX_SECONDS);
    crate->keys_per_opening = lw_yaml_u32(root, "keysPerOpening", 1, 0, CRATE_KEYS_PER_OPENING_MAX);
    crate->rewards_per_opening = lw_yaml_u32(root, "rewardsPerOpening", 1, 1, CRATE_DRAWS_MAX);
    crate->opening_limit = lw_yaml_int(root, "openingLimit", 0, 1, INT32_MAX);
    if (crate->keys_per_opening == 0 && crate->cooldown_ms + crate->opening_limit == 0 &&
        crate->cost_coins + crate->cost_fragment_thousandths == 0)
        lw_yaml_error(lw_yaml_at(root, "keysPerOpening"),
                      "A crate that takes no key needs an 'openCost', a 'cooldownSeconds' or an "
                      "'openingLimit'. Otherwise players could open it without end.");
    /* A cooldown would mean little if one opening could use a stack of keys. */
    uint32_t fallback = crate->cooldown_ms > 0 ? 1 : OPEN_AT_ONCE_DEFAULT;
    uint32_t asked = lw_yaml_u32(root, "maxOpenAtOnce", 0, 1, CRATE_OPEN_AT_ONCE_MAX);
    int64_t fit = openings_that_fit(crate);
    if (fit < 1)
        lw_yaml_error(root, "The milestones and the largest reward pass %d KiB or %d goods.",
                      OPENING_MAX_BYTES / 1024, OPENING_MAX_GOODS);
    else if (asked > fit)
        lw_yaml_warn(lw_yaml_at(root, "maxOpenAtOnce"),
                     "The rewards are so large that the crate opens at most %" PRId64 " at once.",
                     fit);
    crate->max_open_at_once = (uint32_t)LW_MIN(asked != 0 ? asked : fallback, LW_MAX(fit, 0));
}

static void note_currencies(struct crate *crate)
{
    crate->moves_coins = crate->cost_coins > 0;
    crate->moves_fragments = crate->cost_fragment_thousandths > 0;
    for (size_t i = 0; i < crate->reward_count + crate->milestone_count; i++) {
        const CratePayout *payout = i < crate->reward_count
                                        ? crate->rewards[i].draw->payout
                                        : crate->milestones[i - crate->reward_count]->payout;
        crate->moves_coins |= payout->coins > 0;
        crate->moves_fragments |= payout->fragment_thousandths > 0;
    }
}

static void read_crate(const struct crate_reader *reader, const struct lw_yaml *root,
                       struct crate *crate)
{
    bool enabled = lw_yaml_bool(root, "enabled", true);
    crate->name = crate_read_text(root, "name", crate->id);
    crate->no_key_message =
        crate_read_text(root, "noKeyMessage", "You have no key for this crate.");
    crate_read_events(reader, root, crate);
    crate_read_rewards(reader, root, crate);
    read_milestones(reader, root, crate);
    read_limits(root, crate);
    note_currencies(crate);
    crate_read_menu(reader, root, crate);
    crate_read_world(reader, root, crate);
    lw_yaml_refuse_unknown(root, "");
    if (lw_yaml_error_count(root) == 0)
        crate->state = enabled ? CRATE_READY : CRATE_DISABLED;
}

/* NULL if the file cannot name a crate. */
static struct crate *declare_crate(struct lw_loader *loader, struct crates_config *config,
                                   const struct lw_document *document)
{
    struct lw_place place = {document->path, 0};
    const char *id = lw_text_caseless(loader->arena, document->stem);
    const struct crate *twin = lw_map_get(&config->crates, id);
    if (!crate_is_id(id)) {
        lw_report_error(loader->report, place,
                        "A crate's id is its file's name: letters, digits and \"-_.\" in at most "
                        "%d bytes, the first a letter or a digit. Rename the file.",
                        CRATE_ID_MAX_BYTES);
    } else if (twin != NULL) {
        lw_report_error(loader->report, place, "%s already defines the crate '%s'.", twin->file,
                        id);
    } else if (config->crates.count == CRATES_MAX) {
        lw_report_error(loader->report, place, "There may be at most %d crates.", CRATES_MAX);
    } else {
        struct crate *crate = LW_ALLOC(loader->arena, struct crate, 1);
        *crate =
            (struct crate){.id = id, .name = id, .file = document->path, .state = CRATE_BROKEN};
        lw_map_put(loader->arena, &config->crates, id, crate);
        return crate;
    }
    return NULL;
}

const void *crates_load(struct lw_loader *loader)
{
    struct crates_config *config = LW_ALLOC(loader->arena, struct crates_config, 1);
    struct crate_reader reader = {loader->arena, config, loader};
    struct lw_documents documents = lw_loader_read_all(loader, "crates");
    struct crate **crates = LW_ALLOC(loader->arena, struct crate *, documents.count);
    const struct lw_yaml *menu = NULL;
    for (size_t i = 0; i < documents.count; i++) {
        if (lw_text_equal_any_case(documents.items[i].stem, GLOBAL_MENU_STEM))
            menu = documents.items[i].root;
        else
            crates[i] = declare_crate(loader, config, &documents.items[i]);
    }

    for (size_t i = 0; i < documents.count; i++) {
        if (crates[i] == NULL || documents.items[i].root == NULL)
            continue;
        read_crate(&reader, documents.items[i].root, crates[i]);
        if (crates[i]->state == CRATE_READY)
            lw_report_count(loader->report, "crates", crates[i]->id);
    }
    crates_read_global_menu(&reader, menu, loader->report, &config->menu);
    dailies_load(&reader, &config->dailies);
    return config;
}
