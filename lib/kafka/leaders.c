/*
 * librdkafka cannot send a request to a chosen broker, so each broker is asked through a handle
 * that has only its address.
 */
#include "kafka/leaders.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "settings/address.h"

enum {
    FIRST_TRY_MS = 125,
    WITNESS_WAIT_MS = 4000,
    RETRY_MS = 100,
    TRIES_PER_BROKER = 5,
};

struct inquiry {
    struct lw_arena arena;
    const struct lw_settings *settings;
    const rd_kafka_topic_partition_list_t *list;
    int64_t deadline_ms;
    struct lw_leaders *leaders; /* Its handle gives the view that the next round tests. */
    struct lw_error *error;
};

/* What one broker says of the listed topics. NULL if none answered. */
static const rd_kafka_metadata_t *view_from(struct inquiry *inquiry, rd_kafka_t *kafka)
{
    const rd_kafka_topic_partition_list_t *list = inquiry->list;
    rd_kafka_topic_t **topics = LW_ALLOC(&inquiry->arena, rd_kafka_topic_t *, (size_t)list->cnt);
    for (int i = 0; i < list->cnt; i++)
        topics[i] = rd_kafka_topic_new(kafka, list->elems[i].topic, NULL);
    const rd_kafka_metadata_t *view = NULL;
    rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR__TIMED_OUT;
    int64_t deadline_ms = LW_MIN(inquiry->deadline_ms, lw_clock_monotonic_ms() + WITNESS_WAIT_MS);
    /* A call that comes just before the first connection can sleep through it, so they start short.
     */
    for (int try_ms = FIRST_TRY_MS; code != RD_KAFKA_RESP_ERR_NO_ERROR; try_ms *= 2) {
        code = rd_kafka_metadata(kafka, 0, NULL, &view, LW_MIN(try_ms, WITNESS_WAIT_MS / 2));
        if (try_ms >= WITNESS_WAIT_MS || lw_clock_left_ms(deadline_ms) == 0)
            break;
    }
    for (int i = 0; i < list->cnt; i++)
        if (topics[i] != NULL)
            rd_kafka_topic_destroy(topics[i]);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR)
        return view;
    lw_kafka_fail(inquiry->error, inquiry->settings, code, "confirm who leads %s",
                  list->elems[0].topic);
    return NULL;
}

static const rd_kafka_metadata_partition_t *partition_in(const rd_kafka_metadata_t *view,
                                                         const rd_kafka_topic_partition_t *wanted)
{
    for (const rd_kafka_metadata_topic_t *topic = view->topics;
         topic < view->topics + view->topic_cnt; topic++)
        for (int i = 0; i < topic->partition_cnt; i++)
            if (topic->partitions[i].id == wanted->partition &&
                lw_text_equal(topic->topic, wanted->topic))
                return &topic->partitions[i];
    return NULL;
}

/* Whether the broker has one of several replicas of a listed partition. */
static bool shares_a_partition(const struct inquiry *inquiry, const rd_kafka_metadata_t *view,
                               int32_t broker)
{
    for (int i = 0; i < inquiry->list->cnt; i++) {
        const rd_kafka_metadata_partition_t *one = partition_in(view, &inquiry->list->elems[i]);
        for (int j = 0; one != NULL && one->replica_cnt > 1 && j < one->replica_cnt; j++)
            if (one->replicas[j] == broker)
                return true;
    }
    return false;
}

static bool views_agree(const struct inquiry *inquiry, const rd_kafka_metadata_t *a,
                        const rd_kafka_metadata_t *b)
{
    for (int i = 0; i < inquiry->list->cnt; i++) {
        const rd_kafka_topic_partition_t *wanted = &inquiry->list->elems[i];
        const rd_kafka_metadata_partition_t *in_a = partition_in(a, wanted);
        const rd_kafka_metadata_partition_t *in_b = partition_in(b, wanted);
        if (in_a == NULL || in_b == NULL || in_a->leader != in_b->leader)
            return lw_error_set(inquiry->error,
                                "Kafka at %s: the brokers disagree on who leads partition %d of "
                                "%s. One of them may be cut off from the controller.",
                                inquiry->settings->brokers, wanted->partition, wanted->topic);
    }
    return true;
}

static const char *address_of(struct inquiry *inquiry, const rd_kafka_metadata_broker_t *broker)
{
    return lw_address_format(&inquiry->arena, broker->host, broker->port);
}

static void adopt(struct lw_leaders *leaders, rd_kafka_t *witness)
{
    if (leaders->owns_kafka)
        rd_kafka_destroy(leaders->kafka);
    leaders->kafka = witness;
    leaders->owns_kafka = true;
}

enum testimony {
    AGREES,
    DOES_NOT_AGREE, /* Or does not answer. */
    FROM_ANOTHER,   /* A new handle soon learns of every broker, and may then ask any of them. */
};

/* The broker that answers gives the next view, so one that disagrees is tested in its turn. */
static enum testimony ask_broker(struct inquiry *inquiry, const rd_kafka_metadata_t *view,
                                 const rd_kafka_metadata_broker_t *broker)
{
    rd_kafka_t *witness = lw_admin_open_at(inquiry->settings, address_of(inquiry, broker),
                                           "lootworks-leaders", inquiry->error);
    const rd_kafka_metadata_t *own = witness != NULL ? view_from(inquiry, witness) : NULL;
    if (own == NULL) {
        if (witness != NULL)
            rd_kafka_destroy(witness);
        return DOES_NOT_AGREE;
    }
    enum testimony testimony = FROM_ANOTHER;
    /* A broker from the bootstrap list has no id yet. */
    if (own->orig_broker_id == broker->id || own->orig_broker_id < 0)
        testimony = views_agree(inquiry, view, own) ? AGREES : DOES_NOT_AGREE;
    else
        lw_error_set(inquiry->error, "Kafka at %s: broker %d does not answer.",
                     inquiry->settings->brokers, broker->id);
    rd_kafka_metadata_destroy(own);
    adopt(inquiry->leaders, witness);
    return testimony;
}

static bool bears_out(struct inquiry *inquiry, const rd_kafka_metadata_t *view,
                      const rd_kafka_metadata_broker_t *broker)
{
    enum testimony testimony;
    int tries = 0;
    do
        testimony = ask_broker(inquiry, view, broker);
    while (testimony == FROM_ANOTHER && ++tries < TRIES_PER_BROKER);
    return testimony == AGREES;
}

static bool confirm_once(struct inquiry *inquiry)
{
    const rd_kafka_metadata_t *view = view_from(inquiry, inquiry->leaders->kafka);
    if (view == NULL)
        return false;
    bool confirmed = true;
    const char *brokers = "";
    for (int i = 0; i < view->broker_cnt && confirmed; i++) {
        if (!shares_a_partition(inquiry, view, view->brokers[i].id))
            continue;
        confirmed = bears_out(inquiry, view, &view->brokers[i]);
        brokers = lw_text_format(&inquiry->arena, "%s%s%s", brokers, *brokers != '\0' ? "," : "",
                                 address_of(inquiry, &view->brokers[i]));
    }
    rd_kafka_metadata_destroy(view);
    if (confirmed)
        inquiry->leaders->brokers =
            lw_strdup(*brokers != '\0' ? brokers : inquiry->settings->brokers);
    return confirmed;
}

bool lw_leaders_confirm(struct lw_leaders *leaders, rd_kafka_t *admin,
                        const struct lw_settings *settings,
                        const rd_kafka_topic_partition_list_t *list, int64_t wait_ms,
                        struct lw_error *error)
{
    *leaders = (struct lw_leaders){.kafka = admin};
    if (list->cnt == 0) {
        leaders->brokers = lw_strdup(settings->brokers);
        return true;
    }
    struct inquiry inquiry = {.settings = settings,
                              .list = list,
                              .deadline_ms = lw_clock_monotonic_ms() + wait_ms,
                              .leaders = leaders,
                              .error = error};
    bool confirmed;
    while (!(confirmed = confirm_once(&inquiry)) &&
           lw_clock_left_ms(inquiry.deadline_ms) > RETRY_MS)
        lw_clock_sleep_ms(RETRY_MS);
    lw_arena_deinit(&inquiry.arena);
    return confirmed;
}

void lw_leaders_close(struct lw_leaders *leaders)
{
    if (leaders->owns_kafka)
        rd_kafka_destroy(leaders->kafka);
    free(leaders->brokers);
    *leaders = (struct lw_leaders){0};
}

bool lw_leaders_offsets(rd_kafka_t *admin, const struct lw_settings *settings,
                        rd_kafka_topic_partition_list_t *list, struct lw_error *error)
{
    struct lw_leaders leaders;
    bool found =
        lw_leaders_confirm(&leaders, admin, settings, list, LW_LEADERS_PATIENCE_MS, error) &&
        lw_admin_offsets(leaders.kafka, settings, list, error);
    lw_leaders_close(&leaders);
    return found;
}

bool lw_leaders_find_used(rd_kafka_t *admin, const struct lw_settings *settings, const char *topic,
                          int32_t *partition, struct lw_error *error)
{
    if (!lw_admin_find_used(admin, settings, topic, partition, error))
        return false;
    if (*partition >= 0)
        return true;
    struct lw_topic_layout layout;
    if (!lw_admin_require(admin, settings, topic, &layout, error))
        return false;
    rd_kafka_topic_partition_list_t *all = lw_admin_partitions(topic, layout.partitions, 0);
    struct lw_leaders leaders;
    bool found =
        lw_leaders_confirm(&leaders, admin, settings, all, LW_LEADERS_PATIENCE_MS, error) &&
        lw_admin_find_used(leaders.kafka, settings, topic, partition, error);
    lw_leaders_close(&leaders);
    rd_kafka_topic_partition_list_destroy(all);
    return found;
}
