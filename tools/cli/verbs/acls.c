/* `topics acls`. */
#include "base/topic.h"
#include "cli/call.h"
#include "game/contracts.h"
#include "game/workers.h"

#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-:"

/* Some operations on some resources of one kind: one run of kafka-acls.sh. */
struct grant {
    const char *operations; /* Parted by spaces. */
    const char *resource;   /* As the tool's flag names it. */
    bool prefixed;
    struct lw_names names;
};

struct grants {
    struct lw_arena *arena;
    const char *prefix;
    struct grant *items;
    size_t count;
};

static void allow(struct grants *grants, const char *operations, const char *resource,
                  const char *name)
{
    struct grant *last = grants->count > 0 ? &grants->items[grants->count - 1] : NULL;
    if (last == NULL || !lw_text_equal(last->operations, operations) ||
        !lw_text_equal(last->resource, resource)) {
        LW_APPEND(grants->arena, grants->items, grants->count,
                  {operations, resource, lw_text_equal(resource, "transactional-id"), {0}});
        last = &grants->items[grants->count - 1];
    }
    LW_APPEND(grants->arena, last->names.items, last->names.count, name);
}

static void allow_topic(struct grants *grants, const char *operations, const char *worker,
                        enum lw_topic_kind kind)
{
    allow(grants, operations, "topic", lw_topic_name(grants->arena, grants->prefix, worker, kind));
}

/* By name, since a pattern for "lootworks." would also open a network called "lootworks.eu". */
static void allow_topics(struct grants *grants, const char *operations, enum lw_topic_kind kind)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        allow_topic(grants, operations, lw_contracts[i]->name, kind);
}

static void allow_worker(struct grants *grants, const char *worker)
{
    allow_topic(grants, "Read Write Delete DescribeConfigs", worker, LW_TOPIC_COMMANDS);
    allow_topic(grants, "Read Write DescribeConfigs", worker, LW_TOPIC_STATE);
    allow_topic(grants, "Write DescribeConfigs", worker, LW_TOPIC_RESULTS);
    allow_topic(grants, "Write DescribeConfigs", worker, LW_TOPIC_AUDIT);
    allow_topic(grants, "Write DescribeConfigs", worker, LW_TOPIC_ANSWERS);
    allow_topic(grants, "Write DescribeConfigs", worker, LW_TOPIC_DEAD_LETTERS);
    allow_topic(grants, "Read", worker, LW_TOPIC_CONFIG);
    const struct lw_worker *sender = lw_worker_named(worker);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (lw_contracts[i] != sender->contract && lw_worker_sends_to(sender, lw_contracts[i]))
            allow_topic(grants, "Write", lw_contracts[i]->name, LW_TOPIC_COMMANDS);
    const char *group = lw_text_format(grants->arena, "%s.%s", grants->prefix, worker);
    allow(grants, "Read", "group", group);
    allow(grants, "Write", "transactional-id", lw_text_format(grants->arena, "%s.", group));
}

/* The desk does all that an operator does, except create topics and push config. */
static void allow_operator(struct grants *grants, bool creates)
{
    const char *reading = creates ? "Create Read DescribeConfigs" : "Read DescribeConfigs";
    allow_topics(grants,
                 creates ? "Create Read Write DescribeConfigs" : "Read Write DescribeConfigs",
                 LW_TOPIC_COMMANDS);
    for (enum lw_topic_kind kind = LW_TOPIC_RESULTS; kind <= LW_TOPIC_ANSWERS; kind++)
        allow_topics(grants, reading, kind);
    allow_topic(grants, reading, "", LW_TOPIC_DEAD_LETTERS);
    allow_topic(grants, creates ? "Create Read Write DescribeConfigs" : reading, "",
                LW_TOPIC_CONFIG);
    allow(grants, "DescribeConfigs", "cluster", "kafka-cluster");
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        allow(grants, "Describe", "group",
              lw_text_format(grants->arena, "%s.%s", grants->prefix, lw_contracts[i]->name));
}

static void allow_role(struct grants *grants, const char *role)
{
    if (lw_text_equal(role, "server")) {
        allow_topics(grants, "Write", LW_TOPIC_COMMANDS);
        allow_topics(grants, "Read", LW_TOPIC_RESULTS);
        allow_topics(grants, "Read", LW_TOPIC_ANSWERS);
    } else if (lw_text_equal(role, "analyst")) {
        allow_topics(grants, "Read", LW_TOPIC_AUDIT);
    } else if (lw_text_equal(role, "operator") || lw_text_equal(role, "desk")) {
        allow_operator(grants, lw_text_equal(role, "operator"));
    } else {
        allow_worker(grants, role);
    }
}

static const char *shell_word(struct lw_arena *arena, const char *text)
{
    if (text[strspn(text, SHELL_SAFE)] == '\0')
        return text;
    return lw_text_format(arena, "'%s'",
                          lw_text_fill(arena, text, &(struct lw_token){"'", "'\\''"}, 1));
}

static void show_grant(struct cli_call *call, const char *principal, const struct grant *grant,
                       json_t *acls)
{
    size_t count;
    char **operations = lw_text_split(call->arena, grant->operations, ' ', &count);
    cli_print(call, "kafka-acls.sh \"$@\" --add --allow-principal %s",
              shell_word(call->arena, principal));
    for (size_t i = 0; i < count; i++)
        cli_print(call, " --operation %s", operations[i]);
    if (grant->prefixed)
        cli_print(call, " --resource-pattern-type prefixed");
    for (size_t i = 0; i < grant->names.count; i++) {
        if (lw_text_equal(grant->resource, "cluster"))
            cli_print(call, " --cluster");
        else
            cli_print(call, " \\\n    --%s=%s", grant->resource, grant->names.items[i]);
        for (size_t j = 0; j < count; j++)
            json_array_append_new(acls,
                                  json_pack("{s:s, s:s, s:s, s:s, s:s}", "principal", principal,
                                            "operation", operations[j], "resource", grant->resource,
                                            "name", grant->names.items[i], "pattern",
                                            grant->prefixed ? "prefixed" : "literal"));
    }
    cli_print(call, "\n");
}

static bool print_acls(struct cli_call *call)
{
    const char *role = cli_text(call, "ROLE");
    static const char *const people[] = {"server", "analyst", "operator", "desk"};
    bool known = lw_contract_named(role) != NULL;
    for (size_t i = 0; i < LW_COUNT(people); i++)
        known = known || lw_text_equal(role, people[i]);
    if (!known)
        return cli_usage_error(
            call, "ROLE is server, analyst, operator, desk or a worker, not '%s'.", role);
    const char *principal = cli_text(call, "--principal");
    if (principal == NULL)
        principal = lw_text_format(call->arena, "User:%s-%s", call->settings->prefix, role);
    const char *colon = strchr(principal, ':');
    if (colon == NULL || colon == principal || colon[1] == '\0' || lw_text_has_control(principal))
        return cli_usage_error(call, "--principal is a type and a name, as in User:crates.");

    struct grants grants = {call->arena, call->settings->prefix, NULL, 0};
    allow_role(&grants, role);
    json_t *acls = json_array();
    cli_put(call, "acls", acls);
    cli_print(call, "set -e\n");
    for (size_t i = 0; i < grants.count; i++)
        show_grant(call, principal, &grants.items[i], acls);
    return true;
}

CLI_TOPIC(
    acls, "Cluster",
    {
        .words = "topics acls",
        .arguments = "ROLE",
        .summary = "Print the least Kafka ACLs that a role needs, as a shell script",
        .help = "ROLE is a worker's name, server (a game server or a shop), analyst (who reads "
                "the audit log), operator (who runs this CLI) or desk.\n\n"
                "The script passes its own arguments on to kafka-acls.sh. With --json, each "
                "ACL is an object, for other tools.",
        .flags = {{.name = "--principal",
                   .value = "TYPE:NAME",
                   .help = "whom they are for (default: User:PREFIX-ROLE)"}},
        .examples = {"topics acls crates | sh -s -- --bootstrap-server kafka:9092",
                     "topics acls server --principal User:CN=survival --json"},
        .reach = CLI_LIVE,
        .run = print_acls,
    });
