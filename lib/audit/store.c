/* A process's access to one cluster's audit log. */
#include <stdlib.h>

#include "audit/sources.h"

struct audit_store *audit_store_open(const struct lw_settings *settings)
{
    struct audit_store *store = lw_calloc(1, sizeof(*store));
    store->settings = settings;
    return store;
}

void audit_store_close(struct audit_store *store)
{
    free(store);
}
