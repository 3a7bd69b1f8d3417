/* `state backup`, `state restore` and `state mend`. */
#include <errno.h>

#include "operations/admin/admin.h"
#include "operations/admin/outfile.h"
#include "operations/backup/backup.h"

static bool back_up(struct cli_call *call, rd_kafka_t *kafka)
{
    const char *path = cli_text(call, "FILE");
    struct outfile file;
    if (!outfile_open(call, path, &file))
        return false;
    struct archive archive = {.file = file.out};
    struct archive_counts counts;
    bool whole = backup_write(call, kafka, &archive, !cli_has(call, "--no-audit"), &counts);
    archive_deinit(&archive);
    if (!outfile_close(call, &file, whole))
        return false;
    cli_print(call, "Wrote %s: %s.\n", path, archive_report(call, &counts));
    return true;
}

static bool restore(struct cli_call *call, rd_kafka_t *kafka)
{
    const char *path = cli_text(call, "FILE");
    struct archive archive = {.file = fopen(path, "r")};
    if (archive.file == NULL)
        return cli_fail(call, "Cannot read %s: %s.", path, strerror(errno));
    bool ok = backup_restore(call, kafka, &archive, admin_dry_run(call));
    archive_deinit(&archive);
    (void)fclose(archive.file);
    return ok;
}

static bool mend(struct cli_call *call, rd_kafka_t *kafka)
{
    return backup_mend(call, kafka, cli_text(call, "WORKER"), admin_dry_run(call));
}

static bool with_kafka(struct cli_call *call, bool (*run)(struct cli_call *, rd_kafka_t *))
{
    struct lw_error error;
    rd_kafka_t *kafka = lw_admin_open(call->settings, "lootworks-backup", &error);
    if (kafka == NULL)
        return cli_fail(call, "%s", error.text);
    bool ok = run(call, kafka);
    rd_kafka_destroy(kafka);
    return ok;
}

static bool run_backup(struct cli_call *call)
{
    return with_kafka(call, back_up);
}

static bool run_restore(struct cli_call *call)
{
    return with_kafka(call, restore);
}

static bool run_mend(struct cli_call *call)
{
    return with_kafka(call, mend);
}

CLI_TOPIC(
    state, "Cluster",
    {
        .words = "state backup",
        .arguments = "FILE",
        .summary = "Write every row, undecided command, audit event and dead letter to a file",
        .help = "Stop the workers first. The file appears only once it is whole. It has "
                "neither your config nor the dice secret.",
        .flags = {{"--no-audit", NULL, "leave out the audit log, which is most of it"}},
        .examples = {"state backup lootworks.backup"},
        .reach = CLI_LIVE,
        .run = run_backup,
    },
    {
        .words = "state restore",
        .arguments = "FILE",
        .summary = "Fill new topics from a backup, with any partition count",
        .help = "It creates the topics that are missing, and refuses any that hold other "
                "records. If it is cut short, run it again; no worker starts until it ends.",
        .flags = {ADMIN_DRY_RUN_FLAG},
        .examples = {"state restore lootworks.backup --prefix lootworks2 "
                     "--topics-partitions 24"},
        .reach = CLI_LIVE,
        .settings = {"--topics-"},
        .run = run_restore,
    },
    {
        .words = "state mend",
        .arguments = "WORKER",
        .summary = "Fill a state topic that was deleted and made again, from Redis",
        .help = "Stop that worker first. It refuses unless Redis's copy is whole, and as recent as "
                "the last commands that were decided. If it is cut short, run it again.",
        .flags = {{"--force", NULL, "take a copy that is not known to be recent"},
                  ADMIN_DRY_RUN_FLAG},
        .examples = {"state mend crates"},
        .reach = CLI_LIVE,
        .run = run_mend,
    });
