/* Reads daily/<id>.yml. A file with an error pays nothing until it is mended. */
#include <inttypes.h>

#include "decision/realms_file.h"
#include "files/yaml_dates.h"
#include "workers/crates/daily.h"
#include "workers/crates/explain.h"

enum {
    DAILIES_MAX = 32,
    REWARDS_MAX = 400,
    PAYOUTS_MAX_BYTES = 128 * 1024, /* Of all rewards together, so that any day fits a delivery. */
    TEXTS_MAX_BYTES = 8 * 1024, /* Of all rewards together, so that a DailyList fits a result. */
};

static struct daily_reward read_reward(const struct crate_reader *reader,
                                       const struct lw_yaml *node, const struct daily *daily)
{
    uint32_t day = lw_yaml_u32(node, "day", 0, 1, DAILY_DAYS_MAX);
    struct daily_reward reward = {
        .first_day = lw_yaml_u32(node, "fromDay", 1, 1, DAILY_DAYS_MAX),
        .last_day = lw_yaml_u32(node, "toDay", UINT32_MAX, 1, DAILY_DAYS_MAX),
    };
    if (day != 0 && (lw_yaml_get(node, "fromDay") != NULL || lw_yaml_get(node, "toDay") != NULL))
        lw_yaml_error(node, "Give either day, or fromDay and toDay.");
    if (day != 0)
        reward.first_day = reward.last_day = day;
    if (reward.last_day < reward.first_day)
        lw_yaml_error(node, "toDay is before fromDay, so this reward would never be paid.");
    if (daily->repeat_after != 0 && reward.first_day > daily->repeat_after)
        lw_yaml_error(
            node, "The rewards start again after day %" PRIu32 ", so day %" PRIu32 " never comes.",
            daily->repeat_after, reward.first_day);

    CratePayout *payout = LW_NEW(reader->arena, CratePayout);
    lw_yaml_require(node, "action");
    crate_read_actions(reader, node, payout);
    reward.payout = payout;
    reward.name = crate_read_text(node, "name", crate_payout_text(reader->arena, payout));
    lw_yaml_refuse_unknown(node, "");
    return reward;
}

static void read_rewards(const struct crate_reader *reader, const struct lw_yaml *root,
                         struct daily *daily)
{
    size_t payout_bytes = 0, text_bytes = 0;
    for (const struct lw_yaml *const *node = crate_read_maps(reader, root, "rewards", REWARDS_MAX);
         *node != NULL; node++) {
        struct daily_reward reward = read_reward(reader, *node, daily);
        LW_APPEND(reader->arena, daily->rewards, daily->reward_count, reward);
        payout_bytes += lw_message_size(reward.payout);
        text_bytes += strlen(reward.name);
    }
    if (daily->reward_count == 0 && lw_yaml_error_count(root) == 0)
        lw_yaml_error(root, "A daily reward needs a list of rewards.");
    if (payout_bytes > PAYOUTS_MAX_BYTES || text_bytes > TEXTS_MAX_BYTES)
        lw_yaml_error(root, "The rewards together pass %d KiB, or their names %d KiB.",
                      PAYOUTS_MAX_BYTES / 1024, TEXTS_MAX_BYTES / 1024);
}

static void read_calendar(const struct lw_yaml *root, struct daily *daily)
{
    daily->zone = lw_yaml_zone(root, "timeZone", NULL);
    daily->day_starts_at_ms = lw_yaml_time_of_day(root, "dayStartsAt", 0) % LW_DAY_MS;
    daily->grace_days = lw_yaml_u32(root, "graceDays", 0, 0, DAILY_DAYS_MAX);
    daily->missed_day_costs = lw_yaml_u32(root, "missedDayCosts", UINT32_MAX, 0, DAILY_DAYS_MAX);
    daily->repeat_after = lw_yaml_u32(root, "repeatAfter", 0, 1, DAILY_DAYS_MAX);
    struct lw_date date;
    daily->opens_at_ms = lw_yaml_date(root, "opensAt", daily->zone, &date) ? date.utc_ms : 0;
    daily->closes_at_ms =
        lw_yaml_date(root, "closesAt", daily->zone, &date) ? date.end_ms : INT64_MAX;
    if (daily->closes_at_ms <= daily->opens_at_ms)
        lw_yaml_error(lw_yaml_at(root, "closesAt"), "closesAt must be after opensAt.");
}

static void read_daily(const struct crate_reader *reader, const struct lw_yaml *root,
                       struct daily *daily)
{
    bool enabled = lw_yaml_bool(root, "enabled", true);
    daily->name = crate_read_text(root, "name", daily->id);
    daily->permission = lw_text_trim(reader->arena, crate_read_text(root, "permission", ""));
    daily->realms = lw_realm_limit_read(reader->loader, root);
    daily->auto_claim = lw_yaml_bool(root, "autoClaim", false);
    read_calendar(root, daily);
    read_rewards(reader, root, daily);
    lw_yaml_refuse_unknown(root, "");
    if (lw_yaml_error_count(root) == 0)
        daily->state = enabled ? CRATE_READY : CRATE_DISABLED;
    if (daily->state == CRATE_READY)
        lw_report_count(reader->loader->report, "dailies", daily->id);
}

void dailies_load(const struct crate_reader *reader, struct lw_map *dailies)
{
    struct lw_loader *loader = reader->loader;
    struct lw_documents documents = lw_loader_read_all(loader, "daily");
    for (size_t i = 0; i < documents.count; i++) {
        const struct lw_document *document = &documents.items[i];
        struct lw_place place = {document->path, 0};
        const char *id = lw_text_caseless(loader->arena, document->stem);
        if (!crate_is_id(id)) {
            lw_report_error(loader->report, place,
                            "A daily reward's id is its file's name: letters, digits and \"-_.\" "
                            "in at most %d bytes. Rename the file.",
                            CRATE_ID_MAX_BYTES);
        } else if (lw_map_get(dailies, id) != NULL) {
            lw_report_error(loader->report, place, "Another file already defines '%s'.", id);
        } else if (dailies->count == DAILIES_MAX) {
            lw_report_error(loader->report, place, "There may be at most %d daily rewards.",
                            DAILIES_MAX);
        } else {
            struct daily *daily = LW_ALLOC(loader->arena, struct daily, 1);
            *daily = (struct daily){.id = id, .name = id, .state = CRATE_BROKEN};
            lw_map_put(loader->arena, dailies, id, daily);
            if (document->root != NULL)
                read_daily(reader, document->root, daily);
        }
    }
}
