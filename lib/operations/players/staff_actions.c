/* A change to the player loses all its texts. Any other loses their name from what staff typed. */
#include "operations/players/staff_actions.h"

#include <ctype.h>

#include "base/json.h"
#include "game/name.h"

/* As subjects. */
static struct lw_names names_of(struct lw_arena *arena, const struct lw_stored *stored)
{
    struct lw_names names = {0};
    if (stored->name != NULL)
        LW_APPEND(arena, names.items, names.count, stored->name);
    for (size_t i = 0; i < stored->names.count; i++)
        LW_APPEND(arena, names.items, names.count, stored->names.items[i]);
    return names;
}

static bool has_uuid(struct lw_arena *arena, const char *text, const char *uuid)
{
    const struct lw_token no_dashes = {"-", ""};
    return uuid != NULL && strcasestr(lw_text_fill(arena, text, &no_dashes, 1),
                                      lw_text_fill(arena, uuid, &no_dashes, 1)) != NULL;
}

bool lw_action_is_about(struct lw_arena *arena, const struct lw_stored *stored,
                        const StaffAction *action)
{
    struct lw_names names = names_of(arena, stored);
    const char *name = lw_name_subject(arena, action->player);
    for (size_t i = 0; name != NULL && i < names.count; i++)
        if (lw_text_equal(name, names.items[i]))
            return true;
    return has_uuid(arena,
                    lw_text_format(arena, "%s %s %s %s", action->player, action->request,
                                   action->summary, action->note),
                    stored->player);
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Each name that stands as a word of its own becomes "*". */
static char *without_names(struct lw_arena *arena, struct lw_names names, const char *text)
{
    char *result = lw_text_copy(arena, text);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = lw_name_of_subject(arena, names.items[i]);
        for (char *at = result; name != NULL && (at = strcasestr(at, name)) != NULL; at++) {
            const char *end = at + strlen(name);
            if ((at > result && is_in_word(at[-1])) || is_in_word(*end))
                continue;
            *at = '*';
            memmove(at + 1, end, strlen(end) + 1);
        }
    }
    return result;
}

RedactAction *lw_action_redaction(struct lw_arena *arena, const struct lw_stored *stored,
                                  const StaffAction *action)
{
    RedactAction *redact = LW_NEW(arena, RedactAction);
    StaffAction *texts = redact->action = LW_NEW(arena, StaffAction);
    texts->id = action->id;
    redact->withdraws = lw_action_is_about(arena, stored, action);
    if (redact->withdraws) {
        texts->request = "{}";
        texts->summary = "This was a change for a player who has been erased.";
        return redact;
    }
    struct lw_names names = names_of(arena, stored);
    texts->request = action->request;
    texts->summary = action->summary;
    texts->note = without_names(arena, names, action->note);
    json_t *fields = json_loads(action->request, 0, NULL);
    const char *reason = json_string_value(json_object_get(fields, "reason"));
    const char *redacted = reason != NULL ? without_names(arena, names, reason) : NULL;
    if (reason != NULL && !lw_text_equal(reason, redacted)) {
        json_object_set_new(fields, "reason", json_string(redacted));
        texts->request = lw_json_dump(arena, fields);
    }
    json_decref(fields);
    bool changed = texts->request != action->request || !lw_text_equal(texts->note, action->note);
    return changed ? redact : NULL;
}
