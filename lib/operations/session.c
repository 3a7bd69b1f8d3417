/* Opens and closes a session, and finds its workers. */
#include "operations/session.h"

#include <stdio.h>
#include <stdlib.h>

#include "audit/store.h"
#include "base/text.h"
#include "operations/link.h"

struct lw_session *lw_session_open(const char *name, const struct lw_settings *settings,
                                   const struct lw_worker *const *workers)
{
    struct lw_session *session = lw_calloc(1, sizeof *session);
    *session = (struct lw_session){.name = name, .settings = settings, .workers = workers};
    (void)snprintf(session->client_id, sizeof session->client_id, "lootworks-%s", name);
    while (workers[session->worker_count] != NULL)
        session->worker_count++;
    session->link = lw_link_open(session);
    session->audit = audit_store_open(settings);
    return session;
}

void lw_session_close(struct lw_session *session)
{
    if (session == NULL)
        return;
    lw_link_close(session->link);
    audit_store_close(session->audit);
    free(session);
}

const struct lw_worker *lw_session_worker(const struct lw_session *session, const char *name)
{
    const struct lw_worker *const *worker = session->workers;
    while (*worker != NULL && !lw_text_equal((*worker)->contract->name, name))
        worker++;
    return *worker;
}

const struct lw_worker *lw_session_worker_taking(const struct lw_session *session,
                                                 const ProtobufCMessageDescriptor *body)
{
    const struct lw_worker *const *worker = session->workers;
    while (*worker != NULL && lw_message_body_field((*worker)->contract->command, body) == NULL)
        worker++;
    return *worker;
}
