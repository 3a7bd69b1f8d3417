/*
 * Makes sure that librdkafka's secrets come from files, and that users cannot change the properties
 * that our guarantees depend on.
 */
#include "settings/passthrough.h"

#include "base/text.h"
#include "settings/secrets.h"
#include "settings/table.h"

#define FILE_SUFFIX ".file"

static const struct {
    const char *names; /* With librdkafka's aliases, and a space on both sides of each. */
    const char *reason;
} RESERVED[] = {
    {" bootstrap.servers metadata.broker.list ", "use the setting 'brokers'"},
    {" client.id transactional.id group.instance.id ", "use the setting 'instance'"},
    {" group.id ", "use the setting 'prefix'"},
    {" session.timeout.ms ", "use the setting 'session-timeout-ms'"},
    {" transaction.timeout.ms ", "use the setting 'transaction-timeout-ms'"},
    {" acks request.required.acks enable.idempotence retries message.send.max.retries "
     "message.timeout.ms delivery.timeout.ms delivery.report.only.error ",
     "a record could be lost or written twice"},
    {" isolation.level ", "results that were never committed would be acted on"},
    {" enable.auto.commit auto.commit.enable enable.auto.offset.store offset.store.method "
     "auto.offset.reset enable.partition.eof ",
     "a command could be skipped or decided twice"},
    {" partitioner ", "a subject must land on the partition that Java's client gives it"},
    {" partition.assignment.strategy group.protocol group.remote.assignor ",
     "fencing relies on the eager range assignment"},
    {" message.max.bytes batch.size queue.buffering.max.kbytes ",
     "an output that is too large would stop its partition"},
    {" allow.auto.create.topics ", "a topic that is made by accident would lose data"},
    {" sasl.jaas.config ", "that is Java's. Use sasl.username and sasl.password.file"},
    {" test.mock.num.brokers ", "the mock cluster keeps nothing"},
};

static const char *const SECRET_PARTS[] = {"password", "passphrase", "secret", "key.pem",
                                           "oauthbearer.config"};

static const char *why_reserved(struct lw_arena *arena, const char *name)
{
    /* librdkafka also takes a topic's properties with "topic." before them. */
    if (lw_text_starts_with(name, "topic."))
        name += strlen("topic.");
    const char *word = lw_text_format(arena, " %s ", name);
    for (size_t i = 0; i < LW_COUNT(RESERVED); i++) {
        if (strstr(RESERVED[i].names, word) != NULL)
            return RESERVED[i].reason;
    }
    return NULL;
}

static bool is_secret(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(SECRET_PARTS); i++) {
        if (strcasestr(name, SECRET_PARTS[i]) != NULL)
            return true;
    }
    return false;
}

bool lw_passthrough_add(struct lw_settings *settings, const struct lw_setting_value *value,
                        struct lw_error *error)
{
    struct lw_arena *arena = &settings->arena;
    struct lw_kafka_property property = {value->name + strlen(LW_SETTING_KAFKA_FAMILY),
                                         value->text};
    const char *reason = why_reserved(arena, property.name);
    if (reason != NULL)
        return lw_error_set(error, "cannot be set: %s.", reason);
    if (is_secret(property.name)) {
        if (!lw_text_ends_with(property.name, FILE_SUFFIX))
            return lw_error_set(
                error, "is a secret, so it comes from a file. Set %s" FILE_SUFFIX " instead.",
                property.name);
        property.name =
            lw_arena_copy(arena, property.name, strlen(property.name) - strlen(FILE_SUFFIX));
        property.value = lw_secret_read(arena, value->text, error);
        if (property.value == NULL)
            return false;
    }
    LW_APPEND(arena, settings->kafka_properties, settings->kafka_property_count, property);
    return true;
}
