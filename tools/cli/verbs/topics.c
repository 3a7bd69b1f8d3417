/* `topics create`, `topics check`, `topics grow` and `topics accept`. */
#include "kafka/topics.h"
#include "base/words.h"
#include "cli/call.h"
#include "operations/backup/grow.h"
#include "operations/cluster/accept.h"
#include "operations/workers.h"

static const char *const health_names[] = {
    [LW_TOPIC_FINE] = "fine",
    [LW_TOPIC_RISKY] = "risky",
    [LW_TOPIC_MISSING] = "missing",
    [LW_TOPIC_UNSAFE] = "unsafe",
};

static json_t *show_topic(struct cli_call *call, const struct lw_topic_status *topic)
{
    cli_print(call, "%-36s %10d %8d  %s%s\n", topic->name, topic->partitions, topic->replicas,
              health_names[topic->health], topic->created ? ", created" : "");
    if (topic->problem != NULL)
        cli_print(call, "    %s\n", topic->problem);
    return json_pack("{s:s, s:i, s:i, s:b, s:s, s:s*}", "name", topic->name, "partitions",
                     topic->partitions, "replicas", topic->replicas, "created", topic->created,
                     "health", health_names[topic->health], "problem", topic->problem);
}

/* Workers start without the config topic, so it is listed only if it exists. */
static void show_config_topic(struct cli_call *call, bool create, json_t *list)
{
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_config(call->arena, call->settings, create, &topics, &error))
        cli_note(call, "%s Only `config push` needs this topic.", error.text);
    else if (topics.worst->health != LW_TOPIC_MISSING)
        json_array_append_new(list, show_topic(call, topics.worst));
}

static bool visit(struct cli_call *call, __typeof__(lw_topics_check) *action)
{
    struct lw_names workers;
    if (!lw_workers_chosen(call->op, cli_list(call, "WORKER"), &workers))
        return false;
    struct lw_topics topics;
    struct lw_error error;
    if (!action(call->arena, call->settings, workers.items, workers.count, &topics, &error))
        return cli_fail(call, "%s", error.text);

    json_t *list = json_array();
    cli_put(call, "topics", list);
    cli_print(call, "%-36s %10s %8s  %s\n", "Topic", "Partitions", "Replicas", "Health");
    for (size_t i = 0; i < topics.count; i++)
        json_array_append_new(list, show_topic(call, &topics.topics[i]));
    show_config_topic(call, action == lw_topics_create, list);
    if (topics.worst->health > LW_TOPIC_RISKY)
        return cli_fail(call, "No worker starts while %s is %s.", topics.worst->name,
                        health_names[topics.worst->health]);
    return true;
}

static bool create(struct cli_call *call)
{
    return visit(call, lw_topics_create);
}

static bool check(struct cli_call *call)
{
    return visit(call, lw_topics_check);
}

static bool grow(struct cli_call *call)
{
    static const int64_t PARTITIONS_MAX = 1024;
    int64_t count = 0;
    struct lw_names workers = cli_list(call, "WORKER");
    cli_put(call, "dry_run", json_boolean(call->op->dry_run));
    if (!cli_integer(call, "COUNT", 1, PARTITIONS_MAX, &count) ||
        !(workers.count > 0 ? lw_workers_chosen(call->op, workers, &workers)
                            : lw_workers_present(call->op, &workers)))
        return false;
    const struct lw_grown *all = lw_grow(call->op, workers, (int32_t)count);
    if (all == NULL)
        return false;
    json_t *list = json_array();
    cli_put(call, "workers", list);
    for (const struct lw_grown *one = all; one < all + workers.count; one++) {
        json_array_append_new(list, json_pack("{s:s, s:i, s:i, s:I, s:I}", "worker", one->worker,
                                              "before", one->before, "partitions", (int)count,
                                              "rows", (json_int_t)one->rows, "commands",
                                              (json_int_t)one->commands));
        if (one->before == count)
            cli_print(call, "%s has %d partitions already.\n", one->worker, one->before);
        else if (call->op->dry_run)
            cli_print(call, "%s would grow from %d partitions to %d.\n", one->worker, one->before,
                      (int)count);
        else
            cli_print(call, "%s grew from %d partitions to %d. Moved %s and %s.\n", one->worker,
                      one->before, (int)count, words_count(call->arena, one->rows, "row"),
                      words_count(call->arena, one->commands, "waiting command"));
    }
    if (!call->op->dry_run)
        cli_print(call, "Start the workers now.\n");
    return true;
}

static bool accept_topics(struct cli_call *call)
{
    struct lw_names accepted;
    if (!lw_topics_accept(call->op, cli_text(call, "WORKER"), &accepted))
        return false;
    cli_put(call, "accepted", cli_json_texts(accepted));
    for (size_t i = 0; i < accepted.count; i++)
        cli_print(call, "Accepted the new %s.\n", accepted.items[i]);
    if (accepted.count == 0)
        cli_print(call, "No topic of %s was made again.\n", cli_text(call, "WORKER"));
    return true;
}

CLI_TOPIC(topics, "Cluster",
          {
              .words = "topics create",
              .arguments = "[WORKER...]",
              .summary = "Create the topics that are missing",
              .help = "Changes no topic that exists, so it is safe to repeat. With no WORKER, it "
                      "creates every worker's.\n\n"
                      "A topic gets three replicas, and it fails if too few brokers are alive for "
                      "that. It gets fewer only where the brokers' own settings say that the "
                      "cluster is smaller, or by --topics-replication.",
              .examples = {"topics create --brokers kafka:9092 --topics-partitions 24"},
              .reach = CLI_LIVE,
              .settings = {"--topics-"},
              .run = create,
          },
          {
              .words = "topics check",
              .arguments = "[WORKER...]",
              .summary = "Check that no topic's set-up can lose data",
              .examples = {"topics check --json"},
              .reach = CLI_LIVE,
              .settings = {"--topics-"},
              .run = check,
          },
          {
              .words = "topics grow",
              .arguments = "COUNT [WORKER...]",
              .summary = "Add partitions, and move the players' rows to match",
              .help = "COUNT must be a multiple of the present count. Stop every worker first, "
                      "even if you name only some, and start them afterwards. Game servers, shops "
                      "and the desk stay up, and their commands wait in Kafka.\n\n"
                      "If it is interrupted, run it again. A worker that is half grown does not "
                      "start. --dry-run works while the workers run.",
              .flags = {CLI_DRY_RUN_FLAG},
              .examples = {"topics grow 8", "topics grow 12 crates mailbox"},
              .reach = CLI_LIVE,
              .run = grow,
          },
          {
              .words = "topics accept",
              .arguments = "WORKER",
              .summary = "Accept a command, result or audit topic that was deleted and made again",
              .help = "`doctor` reports such a topic as a fault until then. The worker must run.",
              .examples = {"topics accept crates"},
              .reach = CLI_LIVE,
              .run = accept_topics,
          });
