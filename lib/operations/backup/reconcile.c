/*
 * A restored cluster decides the commands that were on their way at the backup, as the old one did.
 * Once it is at rest, each player whom the old log mentions later gets the outcome of that log in
 * place of the restored cluster's own.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "game/player.h"
#include "kafka/admin.h"
#include "operations/backup/aftermath.h"
#include "operations/backup/backup.h"
#include "operations/backup/carry.h"
#include "operations/backup/stock.h"
#include "operations/config/versions.h"
#include "operations/mailbox/cases.h"
#include "operations/mailbox/deliveries.h"
#include "operations/state/scan.h"

enum {
    HOPS_MAX = 8, /* Of the longest chain of commands between workers, with room to spare. */
    POLL_MS = 2000,
    SUBJECTS_AT_ONCE = 500,
};

struct reconcile {
    struct lw_call *call;
    struct aftermath aftermath;
    struct lw_reconciled *done;
    const char *id; /* The same for every run with this backup. */
    struct lw_names workers;
    const char *open_row;
};

static bool read_old_log(struct reconcile *run, const char *old_prefix)
{
    struct lw_settings settings = *run->call->session->settings;
    settings.prefix = old_prefix;
    struct audit_store *store = audit_store_open(&settings);
    struct audit_log log = audit_log_open(&(struct audit_query){.store = store, .scans = true});
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
        aftermath_add(&run->aftermath, event);
    bool ok = true;
    for (size_t i = 0; i < log.missing.count; i++)
        for (size_t j = 0; j < run->workers.count; j++)
            if (lw_text_equal(log.missing.items[i],
                              lw_topic_name(run->call->arena, old_prefix, run->workers.items[j],
                                            LW_TOPIC_AUDIT)))
                ok = lw_fail(run->call, LW_FAIL_NOT_FOUND, "There is no topic %s.",
                             log.missing.items[i]);
    ok = lw_audit_close(run->call, &log) && ok;
    audit_store_close(store);
    return ok && (run->aftermath.gap == NULL ||
                  lw_fail(run->call, LW_FAIL_REFUSED, "%s", run->aftermath.gap));
}

/* A partition that has answered has decided all that was sent to it before. */
static bool await_commands(struct reconcile *run)
{
    struct lw_call *call = run->call;
    for (int hop = 0; hop < HOPS_MAX; hop++)
        for (size_t i = 0; i < run->workers.count; i++) {
            struct lw_names subjects;
            if (!lw_partition_subjects(call, run->workers.items[i], &subjects) ||
                lw_partition_states(call, call->arena, run->workers.items[i], subjects) == NULL)
                return false;
        }
    return true;
}

/* A player's reservation refunds when it times out, and a hand-over then becomes a case. */
static bool note_open_row(void *context, const struct scan_row *row)
{
    struct reconcile *run = context;
    const struct lw_row_kind *kind = lw_worker_row_kind(row->worker, row->name);
    if (kind == NULL || row->row->wake_at_ms == 0 ||
        lw_map_get(&run->aftermath.players, row->subject) == NULL)
        return true;
    const Delivery *delivery =
        kind->type == LW_DESCRIPTOR(Delivery)
            ? LW_UNPACK(row->arena, Delivery, lw_message_bytes(row->row->value))
            : NULL;
    if (kind->gauge != NULL || (delivery != NULL && delivery->state == DELIVERY_STATE_HELD))
        run->open_row = lw_text_copy(run->call->arena, row->key);
    return true;
}

static bool await_rest(struct reconcile *run)
{
    struct lw_call *call = run->call;
    int64_t deadline_ms = lw_clock_monotonic_ms() +
                          (call->timeout_ms > 0 ? call->timeout_ms : LW_CALL_TIMEOUT_DEFAULT_MS);
    for (;;) {
        run->open_row = NULL;
        bool ok = await_commands(run);
        for (size_t i = 0; ok && i < run->workers.count; i++)
            ok = scan_rows(call, &(struct scan){.worker = run->workers.items[i],
                                                .visit = note_open_row,
                                                .context = run});
        if (!ok || run->open_row == NULL)
            return ok && await_commands(run);
        if (lw_clock_left_ms(deadline_ms) == 0)
            return lw_fail(call, LW_FAIL_TIMED_OUT,
                           "%s is still open, so nothing was changed. Keep the game servers off "
                           "until it has timed out, and run this again.",
                           run->open_row);
        lw_clock_sleep_ms(POLL_MS);
    }
}

static bool withdraw(struct reconcile *run, struct lw_call *call, const char *player,
                     const Delivery *delivery)
{
    struct lw_request request = {.subject = player, .fresh_id = true};
    run->done->withdrawn++;
    if (delivery->state == DELIVERY_STATE_IN_DOUBT) {
        call->request_id = lw_fresh_id(call->session, call->arena);
        return lw_case_resolve(
            call, (struct lw_resolution){delivery->case_id, .resolution = CASE_RESOLUTION_DISCARD},
            &request);
    }
    RevokeDelivery *revoke = LW_NEW(call->arena, RevokeDelivery);
    revoke->delivery_id = delivery->delivery_id;
    revoke->grant_id = LW_BORROW(run->id);
    revoke->reason = RECONCILE_REASON;
    request.body = revoke;
    return lw_ask(call, &request);
}

static bool is_waiting(DeliveryStepKind state)
{
    return state == DELIVERY_STEP_KIND_DEPOSITED || state == DELIVERY_STEP_KIND_RELEASED ||
           state == DELIVERY_STEP_KIND_MOVED;
}

static bool is_out(DeliveryStepKind state)
{
    return state == DELIVERY_STEP_KIND_HANDED_OVER || state == DELIVERY_STEP_KIND_IN_DOUBT;
}

/* Deposits what waited at the old log's end, and opens a case for what a server held then. */
static bool carry_over(struct reconcile *run, struct lw_call *call, const char *player,
                       const Delivery *old, bool waited)
{
    Deposit *deposit = LW_NEW(call->arena, Deposit);
    deposit->reason = RECONCILE_REASON;
    OpenCase *open = LW_NEW(call->arena, OpenCase);
    open->worker = "mailbox";
    open->request_id = old->delivery_id;
    open->cause = LW_NEW(call->arena, Refusal);
    open->cause->code = "RESTORED";
    open->cause->message =
        "A server held this delivery when the old cluster stopped. The player may have it.";
    deposit->goods = open->goods = old->goods;
    deposit->n_goods = open->n_goods = old->n_goods;
    struct lw_request request = {
        "mailbox", player, waited ? (const void *)deposit : open, .realm = old->realm,
        .request_id = lw_text_format(call->arena, "%s.%s", run->id, old->delivery_id)};
    *(waited ? &run->done->deposited : &run->done->cases) += 1;
    return lw_ask(call, &request);
}

static bool settle_restored(struct reconcile *run, struct lw_call *call, const char *player,
                            const struct lw_map *old, const Delivery *delivery)
{
    if (strtoull(strrchr(delivery->delivery_id, ':') + 1, NULL, 10) >
        aftermath_cut_sequence(&run->aftermath, "mailbox", player))
        return lw_text_equal(delivery->reason, RECONCILE_REASON) ||
               withdraw(run, call, player, delivery);
    const struct aftermath_delivery *fate = lw_map_get(old, delivery->delivery_id);
    if (fate == NULL || is_waiting(fate->state) ||
        (is_out(fate->state) && delivery->state == DELIVERY_STATE_IN_DOUBT))
        return true;
    return (!is_out(fate->state) || carry_over(run, call, player, delivery, false)) &&
           withdraw(run, call, player, delivery);
}

static bool settle_mailbox(struct reconcile *run, struct lw_call *call, const char *player,
                           const struct lw_map *old)
{
    const MailboxPage *page = lw_deliveries_list(call, player, "", SIZE_MAX);
    bool ok = page != NULL;
    for (size_t i = 0; ok && i < page->n_deliveries; i++)
        ok = settle_restored(run, call, player, old, page->deliveries[i]);
    for (size_t i = 0; ok && i < old->count; i++) {
        const struct aftermath_delivery *fate = old->entries[i].value;
        if (fate->deposit == NULL || !(is_waiting(fate->state) || is_out(fate->state)))
            continue;
        Delivery *delivery = LW_NEW(call->arena, Delivery);
        delivery->delivery_id = fate->deposit->delivery_id;
        delivery->realm = LW_BORROW(fate->realm);
        delivery->goods = fate->deposit->goods;
        delivery->n_goods = fate->deposit->n_goods;
        ok = carry_over(run, call, player, delivery, is_waiting(fate->state));
    }
    return ok;
}

/* An empty RestoreBalances marks a mailbox as done, so a later run leaves new deliveries alone. */
static bool settle_some_mailboxes(struct reconcile *run, struct lw_call *call,
                                  const struct lw_map_entry *players, size_t count)
{
    struct lw_request *marks = NULL;
    size_t mark_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!aftermath_ends_erased(&run->aftermath, "mailbox", players[i].key))
            LW_APPEND(call->arena, marks, mark_count,
                      {"mailbox", players[i].key, LW_NEW(call->arena, RestoreBalances),
                       .request_id = run->id, .dry_run = true});
    if (!lw_ask_all(call, marks, mark_count) || !lw_all_applied(call, marks, mark_count))
        return false;
    size_t settled = 0;
    for (size_t i = 0; i < mark_count; i++) {
        if (marks[i].header->repeated)
            continue;
        const char *player = marks[i].subject;
        struct lw_call own = *call;
        if (!settle_mailbox(run, &own, player, lw_map_get(&run->aftermath.players, player)))
            return lw_fail(call, own.failure.kind, "%s: %s", player, own.failure.message);
        marks[i].dry_run = false;
        marks[settled++] = marks[i];
    }
    return lw_ask_all(call, marks, settled) && lw_all_applied(call, marks, settled);
}

static bool settle_some_balances(struct reconcile *run, struct lw_call *call,
                                 const struct lw_map_entry *subjects, size_t subject_count)
{
    struct lw_request *requests = NULL;
    size_t count = 0;
    for (size_t i = 0; i < subject_count; i++) {
        const struct aftermath_subject *known = subjects[i].value;
        if (aftermath_ends_erased(&run->aftermath, known->worker, known->subject))
            continue;
        for (size_t j = 0; j < known->order_count; j++)
            LW_APPEND(call->arena, requests, count,
                      {known->worker, known->subject, known->orders[j], .request_id = run->id});
        run->done->orders += known->order_count;
        if (lw_map_get(&run->aftermath.players, known->subject) == NULL ||
            lw_session_worker(call->session, known->worker)->ledger_count == 0)
            continue;
        LW_APPEND(call->arena, requests, count,
                  {known->worker, known->subject, known->now, .request_id = run->id});
        run->done->subjects++;
    }
    return lw_ask_all(call, requests, count) && lw_all_applied(call, requests, count);
}

typedef bool settler(struct reconcile *run, struct lw_call *call,
                     const struct lw_map_entry *entries, size_t count);

/* A part at a time, so that the requests and their answers take little memory. */
static bool settle_all(struct reconcile *run, const struct lw_map *all, settler *settle,
                       const char *what, const char *reason)
{
    bool ok = true;
    for (size_t done = 0, count; ok && done < all->count; done += count) {
        count = LW_MIN(all->count - done, (size_t)SUBJECTS_AT_ONCE);
        struct lw_arena arena = {0};
        struct lw_call call = *run->call;
        call.arena = &arena;
        call.reason = reason;
        ok = settle(run, &call, all->entries + done, count) ||
             lw_fail(run->call, call.failure.kind, "%s", call.failure.message);
        lw_arena_deinit(&arena);
        if (lw_progress_due(run->call))
            lw_progress(run->call, "Settled %zu of %zu %s.", done + count, all->count, what);
    }
    return ok;
}

static void list_leftovers(struct reconcile *run)
{
    struct lw_arena *arena = run->call->arena;
    for (size_t i = 0; i < run->aftermath.commands.count; i++) {
        const SentCommand *sent = run->aftermath.commands.entries[i].value;
        if (sent != NULL)
            LW_APPEND(arena, run->done->undecided.items, run->done->undecided.count,
                      lw_text_format(arena, "%s (%s for %s)", sent->request_id, sent->command,
                                     sent->subject));
    }
    for (size_t i = 0; i < run->aftermath.omitted.count; i++)
        LW_APPEND(arena, run->done->omitted.items, run->done->omitted.count,
                  run->aftermath.omitted.entries[i].key);
}

static bool read_backup(struct reconcile *run, const char *path)
{
    struct archive archive = {.file = fopen(path, "re")};
    if (archive.file == NULL)
        return lw_fail(run->call, LW_FAIL_NOT_FOUND, "Cannot read %s: %s.", path, strerror(errno));
    bool ok = aftermath_start(&run->aftermath, &archive) ||
              lw_fail(run->call, LW_FAIL_REFUSED, "%s %s", path, archive.fault);
    uint64_t identity;
    memcpy(&identity, archive.hash, sizeof identity);
    run->id = lw_text_format(run->call->arena, RECONCILE_ID_PREFIX "%016" PRIx64, identity);
    archive_deinit(&archive);
    (void)fclose(archive.file);
    return ok;
}

/* The old workers must be stopped, or the log would go on after its end was taken. */
static bool require_stopped(struct lw_call *old, struct lw_names workers)
{
    rd_kafka_t *kafka = lw_call_kafka(old);
    bool ok = kafka != NULL;
    for (size_t i = 0; ok && i < workers.count; i++)
        ok = backup_require_stopped(old, kafka, workers.items[i]);
    if (kafka != NULL)
        rd_kafka_destroy(kafka);
    return ok;
}

/* Otherwise the prices and odds of the backup's day would come back unnoticed. */
static bool require_last_push(struct lw_call *call, const struct lw_config_history *old)
{
    struct lw_config_history own;
    if (!lw_config_is_pushed(old))
        return true;
    if (!lw_config_history(call, &own))
        return false;
    for (size_t i = 0; i < own.count; i++)
        if (lw_text_equal(own.changes[i]->id, old->current->id) ||
            (own.changes[i]->time_ms >= old->current->time_ms &&
             own.changes[i]->version[0] != '\0'))
            return true;
    return (lw_config_is_pushed(&own) &&
            lw_text_equal(own.current->version, old->current->version)) ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "The config %s was put in force after the backup. Fetch it with `lootworks "
                   "config pull` under the old prefix, and push it under this one.",
                   old->current->version);
}

static bool check_old_cluster(struct reconcile *run, const char *old_prefix)
{
    struct lw_settings settings = *run->call->session->settings;
    settings.prefix = old_prefix;
    struct lw_session old = *run->call->session;
    old.settings = &settings;
    struct lw_call call = *run->call;
    call.session = &old;
    struct lw_config_history history;
    if (!require_stopped(&call, run->workers) || !lw_config_history(&call, &history))
        return lw_fail(run->call, call.failure.kind, "Under the prefix '%s': %s", old_prefix,
                       call.failure.message);
    return require_last_push(run->call, &history);
}

bool lw_reconcile(struct lw_call *call, const char *path, const char *old_prefix,
                  struct lw_reconciled *done)
{
    *done = (struct lw_reconciled){0};
    if (lw_text_equal(old_prefix, call->session->settings->prefix))
        return lw_fail(
            call, LW_FAIL_BAD_INPUT,
            "The old prefix is this cluster's own. Name the one that the backup was taken from.");
    struct reconcile run = {.call = call, .aftermath.arena = call->arena, .done = done};
    if (!read_backup(&run, path) || !lw_workers_present(call, &run.workers) ||
        !check_old_cluster(&run, old_prefix) || !read_old_log(&run, old_prefix))
        return false;
    done->events = run.aftermath.events;
    done->players = run.aftermath.players.count;
    list_leftovers(&run);
    if (call->dry_run)
        return true;
    call->request_id = run.id;
    call->used_request_id = true;
    return await_rest(&run) && carry_removals(call, &run.aftermath, run.id, done) &&
           settle_all(&run, &run.aftermath.subjects, settle_some_balances, "subjects",
                      call->reason) &&
           settle_all(&run, &run.aftermath.players, settle_some_mailboxes, "mailboxes",
                      RECONCILE_REASON) &&
           stock_settle(call, &run.aftermath.stocks, run.id) &&
           carry_rows(call, &run.aftermath, run.id, done);
}
