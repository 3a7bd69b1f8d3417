/* The verbs that need the index: `audit search`, `audit outliers` and `audit index`. */
#include "audit/views.h"
#include "base/words.h"
#include "cli/audit.h"

/* Puts the view in the call's JSON, and returns its list of that name. NULL after a failure. */
static json_t *take_list(struct cli_call *call, json_t *view, const struct lw_error *error,
                         const char *name)
{
    if (view == NULL) {
        cli_fail(call, "%s", error->text);
        return NULL;
    }
    json_object_update_new(call->json, view);
    return json_object_get(call->json, name);
}

static const char *text_at(const json_t *json, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(json, key));
    return text != NULL ? text : fallback;
}

static const char *who(struct lw_arena *arena, const json_t *entry)
{
    const char *name = text_at(entry, "name", NULL), *player = text_at(entry, "player", "");
    return name != NULL ? lw_text_format(arena, "%s (%s)", name, player) : player;
}

static bool search(struct cli_call *call)
{
    struct audit_query query = {0};
    struct lw_error error;
    const char *text = cli_text(call, "TEXT");
    if (!cli_audit_query(call, &query))
        return false;
    json_t *hits = take_list(call, audit_view_search(query.store, text, &error), &error, "hits");
    size_t i;
    const json_t *hit;
    json_array_foreach (hits, i, hit) {
        const char *kind = text_at(hit, "kind", ""), *player = who(call->arena, hit);
        if (lw_text_equal(kind, "player"))
            cli_print(call, "player %s\n", player);
        else
            cli_print(call, "%s %s%s%s\n", kind, text_at(hit, "id", ""),
                      player[0] != '\0' ? ", of " : "", player);
        cli_print(call, "    %s  %s\n", text_at(hit, "at", ""), text_at(hit, "sentence", ""));
    }
    if (hits != NULL && json_array_size(hits) == 0)
        cli_print(call, "The audit log has no player, id or serial like '%s'.\n", text);
    return hits != NULL;
}

static bool outliers(struct cli_call *call)
{
    struct audit_query query = {0};
    struct lw_error error;
    if (!cli_audit_query(call, &query) || !cli_audit_filters(call, &query))
        return false;
    struct audit_period period = {query.from_ms, query.to_ms, query.realm};
    json_t *players =
        take_list(call, audit_view_outliers(query.store, period, &error), &error, "players");
    size_t i;
    const json_t *entry;
    json_array_foreach (players, i, entry)
        cli_print(call, "%s\n    %s\n", who(call->arena, entry), text_at(entry, "why", ""));
    if (players != NULL && json_array_size(players) == 0)
        cli_print(call, "Nobody stands out in that period.\n");
    return players != NULL;
}

static bool update_index(struct cli_call *call)
{
    struct audit_query query = {0};
    struct lw_error error;
    if (!cli_audit_query(call, &query) ||
        take_list(call, audit_view_index(query.store, &query.listener, &error), &error, "file") ==
            NULL)
        return false;
    json_int_t events = json_integer_value(json_object_get(call->json, "events"));
    json_int_t bytes = json_integer_value(json_object_get(call->json, "bytes"));
    cli_print(call, "%s is up to date: %s in %s MB.\n", text_at(call->json, "file", ""),
              words_count(call->arena, (uint64_t)events, "event"),
              words_integer(call->arena, (bytes + 999999) / 1000000));
    return true;
}

CLI_TOPIC(
    audit_index, "Audit",
    {
        .words = "audit search",
        .arguments = "TEXT",
        .summary = "Find a player, order, request, case, delivery or item serial",
        .help = "TEXT is a UUID, an id, a serial, a name, or a name's first three letters or "
                "more.",
        .examples = {"audit search notc", "audit search order-1042"},
        .reach = CLI_LIVE,
        .run = search,
    },
    {
        .words = "audit outliers",
        .summary = "List the players who stand out, each with why",
        .help = "It looks at earnings, luck, rings of transfers and items that exist twice, "
                "in whole days and over the last 7 by default. Each is a reason to look, and "
                "none is proof.",
        .flags = {AUDIT_TIME_FLAGS, AUDIT_REALM_FLAG},
        .examples = {"audit outliers", "audit outliers --from 30d --realm skyblock"},
        .reach = CLI_LIVE,
        .run = outliers,
    },
    {
        .words = "audit index",
        .summary = "Bring this user's index of the audit log up to date",
        .help = "Every command that uses the index does this first. Run it to build the index "
                "ahead of need, or to apply erasures and retention to it. The file can be "
                "deleted at any time.",
        .examples = {"audit index"},
        .reach = CLI_LIVE,
        .run = update_index,
    });
