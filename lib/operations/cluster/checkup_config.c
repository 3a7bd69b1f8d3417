/* The doctor's checks of the config topic, and of the config that each instance uses. */
#include "operations/cluster/checkup_config.h"

#include "kafka/topics.h"
#include "operations/config/versions.h"

static void check_topic(struct checkup *checkup)
{
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_config(checkup->arena, checkup->settings, false, &topics, &error))
        checkup_report(checkup, CHECKUP_FAULT, "config", CHECKUP_MEND_ACLS, "%s", error.text);
    else if (topics.worst->problem != NULL)
        checkup_report(checkup,
                       topics.worst->health == LW_TOPIC_RISKY && !topics.worst->too_few_replicas
                           ? CHECKUP_WARNING
                           : CHECKUP_FAULT,
                       "config", NULL, "%s", topics.worst->problem);
}

const char *checkup_config(struct checkup *checkup)
{
    if (checkup->kafka == NULL)
        return NULL;
    const char *version = NULL;
    struct lw_call call = *checkup->call; /* Its failure is a finding, not the doctor's failure. */
    struct lw_config_history history;
    if (lw_config_history_intact(&call, &history) && lw_config_is_pushed(&history)) {
        version = history.current->version;
        check_topic(checkup);
        (void)lw_config_files(&call, history.current);
    }
    if (call.failure.kind != LW_FAIL_NONE)
        checkup_report(checkup, CHECKUP_FAULT, "config", NULL, "%s", call.failure.message);
    else if (version != NULL)
        checkup_report(checkup, CHECKUP_FINE, "config", NULL,
                       "Version %s is in force, as change %zu by %s.", history.current->version,
                       history.count, history.current->actor);
    else if (history.denial != NULL)
        checkup_report(checkup, CHECKUP_WARNING, "config",
                       "`config push` needs it. See `lootworks topics acls operator`.", "%s",
                       history.denial);
    return version;
}

void checkup_instance_config(struct checkup *checkup, const char *version, const char *who,
                             const struct lw_card *card)
{
    if (version != NULL && !lw_text_equal(card->config_version, version)) {
        const char *mend =
            *card->config_trouble != '\0' ? card->config_trouble : "If this lasts, read its log.";
        if (*card->config_source == '\0')
            mend = "Upgrade it. Its release reads only its folder.";
        if (lw_text_equal(card->config_source, "folder"))
            mend = "Remove its setting `config-source: folder`, and restart it.";
        checkup_report(checkup, CHECKUP_FAULT, "config", mend,
                       "%s uses config %s, but version %s is in force.", who, card->config_version,
                       version);
    } else if (*card->config_trouble != '\0' && *card->not_ready == '\0') {
        checkup_report(checkup, CHECKUP_WARNING, "config", NULL,
                       "%s cannot follow the config topic: %s", who, card->config_trouble);
    }
}
