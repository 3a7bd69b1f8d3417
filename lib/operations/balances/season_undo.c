/* Marks a season as undone, then reads its resets from the audit log and undoes each. */
#include "operations/balances/season_undo.h"

#include "audit/event.h"
#include "audit/log.h"
#include "base/words.h"
#include "decision/admin.h"
#include "operations/balances/changed.h"

enum {
    /* Partitions start a season at different moments, by clocks that may differ. */
    START_MARGIN_MS = 60 * 60 * 1000,
    BATCH_MAX_PLAYERS = 1000,
};

/* One worker's part of the season. */
struct undoing {
    struct lw_call *call;
    const char *worker;
    const Season *season;
    struct lw_seasons all;
    struct lw_season_undone *undone;
    struct lw_arena arena;
    struct lw_map players; /* Each one's UndoChange. */
};

static bool names_season(const AuditEvent *event, const Season *season)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "season") &&
            lw_text_equal(event->facts[i]->value, season->name))
            return true;
    return false;
}

/* One event may apply several seasons. The first of them that resets a balance took it. */
static bool was_taken_by_ours(const struct undoing *undoing, const AuditEvent *event,
                              const Movement *movement)
{
    if (movement->delta >= 0 || !lw_text_equal(movement->reason, LW_REASON_SEASON))
        return false;
    const char *realm = movement->realm[0] != '\0' ? movement->realm : event->realm;
    for (size_t i = 0; i < undoing->all.count; i++) {
        const Season *season = undoing->all.items[i].season;
        if (names_season(event, season) &&
            lw_season_resets(season, movement->ledger, movement->id, realm))
            return season == undoing->season;
    }
    return false;
}

static void take_event(struct undoing *undoing, const AuditEvent *event)
{
    struct lw_arena *arena = &undoing->arena;
    for (size_t i = 0; i < event->n_movements; i++) {
        if (!was_taken_by_ours(undoing, event, event->movements[i]))
            continue;
        struct lw_map_entry *entry = lw_map_enter(arena, &undoing->players, event->subject);
        if (entry->value == NULL) {
            UndoChange *undo = entry->value = LW_NEW(arena, UndoChange);
            undo->changed_at_ms = event->decided_at_ms;
        }
        changed_add_movement(arena, entry->value, event->movements[i]);
    }
}

static void count(struct lw_season_undone *undone, const BalancesChanged *answer)
{
    if (answer->done_before) {
        undone->done_before++;
        return;
    }
    undone->players++;
    for (size_t i = 0; i < answer->n_changes; i++)
        lw_season_count(undone->restored, undone->reset_count, answer->changes[i]->ledger,
                        answer->changes[i]->id, answer->changes[i]->delta);
}

static bool give_back(struct undoing *undoing, const struct lw_map_entry *players, size_t size)
{
    struct lw_call *call = undoing->call;
    struct lw_arena scratch = {0};
    char *id = lw_text_format(&scratch, "season:%s%s%s", undoing->season->name,
                              undoing->season->realm[0] != '\0' ? "@" : "", undoing->season->realm);
    struct lw_request *requests = LW_ALLOC(&scratch, struct lw_request, size);
    for (size_t i = 0; i < size; i++) {
        UndoChange *undo = players[i].value;
        undo->change_id = id;
        undo->reason = lw_call_reason(call);
        undo->of_season = LW_BORROW(undoing->season->name);
        requests[i] = (struct lw_request){undoing->worker, players[i].key, undo,
                                          .request_id = lw_call_request_id(call)};
    }
    bool ok = lw_ask_all_in(call, &scratch, requests, size);
    for (size_t i = 0; ok && i < size; i++) {
        ok = lw_was_settled(&requests[i]) || lw_all_applied(call, &requests[i], 1);
        if (ok && requests[i].result != NULL)
            count(undoing->undone, requests[i].result);
    }
    if (lw_progress_due(call))
        lw_progress(call, "Reached %s.", words_count(&scratch, undoing->undone->players, "player"));
    lw_arena_deinit(&scratch);
    return ok;
}

static bool undo_at_worker(struct undoing *undoing)
{
    struct lw_call *call = undoing->call;
    uint64_t swept;
    if (!lw_await_sweep(call, undoing->worker, &swept))
        return false;
    struct audit_query query = {.store = call->session->audit,
                                .from_ms =
                                    LW_MAX(undoing->season->started_at_ms - START_MARGIN_MS, 1),
                                .workers = {&undoing->worker, 1}};
    struct audit_log log = audit_log_open(&query);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
        take_event(undoing, event);
    bool ok = lw_audit_close(call, &log);
    const struct lw_map *players = &undoing->players;
    for (size_t first = 0; ok && first < players->count; first += BATCH_MAX_PLAYERS)
        ok = give_back(undoing, players->entries + first,
                       LW_MIN(players->count - first, (size_t)BATCH_MAX_PLAYERS));
    lw_arena_deinit(&undoing->arena);
    return ok;
}

static bool mark(struct lw_call *call, struct lw_seasons parts, bool dry_run)
{
    for (size_t i = 0; i < parts.count; i++) {
        UndoSeason *undo = LW_NEW(call->arena, UndoSeason);
        undo->name = parts.items[i].season->name;
        undo->reason = lw_call_reason(call);
        struct lw_request request = {parts.items[i].worker, LW_FIRST_PARTITION, undo,
                                     .dry_run = dry_run};
        if (!lw_apply(call, &request))
            return false;
    }
    return true;
}

bool lw_season_undo(struct lw_call *call, const char *name, struct lw_season_undone *undone)
{
    *undone = (struct lw_season_undone){0};
    struct lw_seasons all, parts = {0};
    if (!lw_seasons_list(call, &all))
        return false;
    for (size_t i = 0; i < all.count; i++) {
        const Season *season = all.items[i].season;
        if (!lw_text_equal(season->name, name) ||
            !lw_text_equal_any_case(season->realm, call->realm != NULL ? call->realm : ""))
            continue;
        LW_APPEND(call->arena, parts.items, parts.count, all.items[i]);
        for (size_t j = 0; j < season->n_resets; j++)
            LW_APPEND(call->arena, undone->restored, undone->reset_count,
                      {.part = season->resets[j]});
    }
    if (parts.count == 0)
        return lw_fail(call, LW_FAIL_NOT_FOUND,
                       "No season '%s' has started %s%s. `lootworks season list` shows them.", name,
                       call->realm != NULL ? "in the realm " : "for the whole network",
                       call->realm != NULL ? call->realm : "");
    /* Every worker must agree before any begins. */
    if (!mark(call, parts, true) || (!call->dry_run && !mark(call, parts, false)))
        return false;
    for (size_t i = 0; i < parts.count; i++)
        if (!undo_at_worker(&(struct undoing){call, parts.items[i].worker, parts.items[i].season,
                                              all, .undone = undone}))
            return false;
    return true;
}
