/* Lists of what is open. */
#include <stdlib.h>

#include "base/text.h"
#include "tools/audit/verify/subjects.h"

struct open_item *open_item_add(struct open_list *list, const char *id)
{
    size_t size = strlen(id) + 1;
    struct open_item *item = lw_calloc(1, sizeof(*item) + size);
    memcpy(item->id, id, size);
    TAILQ_INSERT_TAIL(list, item, link);
    return item;
}

struct open_item *open_item_find(const struct open_list *list, const char *id)
{
    struct open_item *item = TAILQ_FIRST(list);
    while (item != NULL && !lw_text_equal(item->id, id))
        item = TAILQ_NEXT(item, link);
    return item;
}

void open_item_remove(struct open_list *list, struct open_item *item)
{
    TAILQ_REMOVE(list, item, link);
    free(item);
}

void open_list_clear(struct open_list *list)
{
    for (struct open_item *item = TAILQ_FIRST(list), *next; item != NULL; item = next) {
        next = TAILQ_NEXT(item, link);
        free(item);
    }
    TAILQ_INIT(list);
}
