/* The doctor's findings, and its checks of the dice file and the workers. */
#include "operations/cluster/checkup.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/words.h"
#include "operations/cluster/checkup_config.h"
#include "settings/secrets.h"

enum {
    SKEW_WARNING_MS = 2000,
    SKEW_FAULT_MS = 30000,
};

void checkup_report(struct checkup *checkup, enum checkup_level level, const char *check,
                    const char *mend, const char *format, ...)
{
    static const char *const levels[] = {"ok", "warning", "fault"};
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(checkup->arena, format, arguments);
    va_end(arguments);
    struct lw_doctor_finding finding = {level, levels[level], check, message, mend};
    LW_APPEND(checkup->arena, checkup->report.findings, checkup->report.count, finding);
    checkup->report.counts[level]++;
    if (checkup->on_finding != NULL)
        checkup->on_finding(checkup->call->context, &finding);
}

bool checkup_clock(struct checkup *checkup, const char *whose, int64_t ahead_ms)
{
    if (llabs(ahead_ms) < SKEW_WARNING_MS)
        return true;
    checkup_report(checkup, llabs(ahead_ms) < SKEW_FAULT_MS ? CHECKUP_WARNING : CHECKUP_FAULT,
                   "clocks",
                   "Run NTP on every broker, worker and game server: leases and the age of a "
                   "request depend on it.",
                   "The clock of %s is %.1f s %s this machine's.", whose,
                   (double)llabs(ahead_ms) / 1000, ahead_ms > 0 ? "ahead of" : "behind");
    return false;
}

void checkup_dice(struct checkup *checkup)
{
    const char *path = checkup->settings->dice_file;
    struct lw_error error;
    struct stat file;
    if (*path == '\0')
        checkup_report(checkup, CHECKUP_WARNING, "dice",
                       "Workers need it, and `lootworks verify` recomputes rolls with it. Make one "
                       "with: (umask 077; echo \"1 $(openssl rand -hex 32)\" > dice)",
                       "dice.file is not set here.");
    else if (!lw_secret_dice_current(checkup->settings, &checkup->dice, &error))
        checkup_report(checkup, CHECKUP_FAULT, "dice", "No worker starts with these settings.",
                       "%s", error.text);
    else if (stat(path, &file) == 0 && (file.st_mode & S_IROTH) != 0)
        checkup_report(checkup, CHECKUP_WARNING, "dice",
                       "Take that right away with chmod o-r, and rotate the secret.",
                       "Every user may read %s, and so predict rolls.", path);
    else
        checkup_report(checkup, CHECKUP_FINE, "dice", NULL, "New rolls use secret %s of %s.",
                       checkup->dice.keys[checkup->dice.current].id, path);
}

/* `checks` has the first secret seen under each id, which is this machine's if it has one. */
static void check_secret(struct checkup *checkup, const char *who, const struct lw_card *card,
                         struct lw_map *checks)
{
    const char *expected = lw_map_get(checks, card->dice_id);
    if (expected == NULL && checkup->dice.count > 0)
        checkup_report(checkup, CHECKUP_WARNING, "dice",
                       "Add its line here, or `lootworks verify` cannot check those rolls.",
                       "%s rolls with secret %s, which %s lacks.", who, card->dice_id,
                       checkup->settings->dice_file);
    if (expected == NULL)
        lw_map_put(checkup->arena, checks, card->dice_id, card->dice_check);
    else if (!lw_text_equal(expected, card->dice_check))
        checkup_report(checkup, CHECKUP_FAULT, "dice",
                       "Give every host the same dice file, and restart that instance.",
                       "%s has a different secret under the id %s.", who, card->dice_id);
}

static void check_instance(struct checkup *checkup, const struct roster *roster,
                           const struct roster_instance *instance, const char *pushed_version,
                           struct lw_map *checks)
{
    const char *who =
        lw_text_format(checkup->arena, "%s instance %s", roster->worker, instance->name);
    const char *trouble = roster_trouble(roster, instance);
    if (trouble != NULL && roster->redis_failure == NULL)
        checkup_report(checkup, CHECKUP_FAULT, roster->worker,
                       "If this lasts, read its log, and compare its settings with `lootworks "
                       "config show`.",
                       "Instance %s is not ready: %s", instance->name, trouble);
    if (instance->card == NULL)
        return;
    (void)checkup_clock(checkup, who, instance->card->clock_ms - roster->read_at_ms);
    check_secret(checkup, who, instance->card, checks);
    checkup_instance_config(checkup, pushed_version, who, instance->card);
    if (!lw_text_equal(instance->card->version, LW_VERSION))
        checkup_report(checkup, CHECKUP_WARNING, "versions", "Finish the upgrade.",
                       "%s runs Lootworks %s, and this is %s.", who, instance->card->version,
                       LW_VERSION);
}

static void check_worker(struct checkup *checkup, const struct roster *roster,
                         const char *pushed_version, struct lw_map *checks)
{
    const char *worker = roster->worker;
    size_t before = checkup->report.count;
    if (roster->count == 0)
        checkup_report(checkup, CHECKUP_FAULT, worker,
                       lw_text_format(checkup->arena, "Start lootworks-%s with the prefix '%s'.",
                                      worker, checkup->settings->prefix),
                       "No instance runs, so its commands wait.");
    for (size_t i = 0; i < roster->count; i++)
        check_instance(checkup, roster, &roster->instances[i], pushed_version, checks);
    if (pushed_version == NULL && roster_differs(roster, offsetof(struct lw_card, config_version)))
        checkup_report(checkup, CHECKUP_FAULT, worker,
                       lw_text_format(checkup->arena,
                                      "Give them the same files, then run `lootworks reload %s`.",
                                      worker),
                       "Its instances' configs differ.");
    if (checkup->report.count == before && roster->redis_failure == NULL)
        checkup_report(checkup, CHECKUP_FINE, worker, NULL, "%s ready, with config %s.",
                       words_count(checkup->arena, roster->count, "instance"),
                       roster->instances[0].card->config_version);
}

void checkup_workers(struct checkup *checkup)
{
    const char *pushed_version = checkup_config(checkup);
    struct lw_map checks = {0};
    for (size_t i = 0; i < checkup->dice.count; i++)
        lw_map_put(checkup->arena, &checks, checkup->dice.keys[i].id,
                   lw_fleet_dice_check(checkup->arena, &checkup->dice.keys[i]));
    for (size_t i = 0; checkup->kafka != NULL && i < checkup->workers.count; i++) {
        const char *worker = checkup->workers.items[i];
        struct roster roster;
        struct lw_error error;
        if (roster_read(checkup->arena, checkup->kafka, checkup->settings, worker, &roster, &error))
            check_worker(checkup, &roster, pushed_version, &checks);
        else
            checkup_report(checkup, CHECKUP_FAULT, worker, CHECKUP_MEND_ACLS, "%s", error.text);
    }
}
