/* What must hold of the topics and of Redis once the cluster is quiet. It calls no rule. */
#include "base/map.h"
#include "proto/audit.h"
#include "tests/sim/lab.h"

#define EACH_WORKER(lab, worker)                           \
    for (const struct lab_worker *worker = (lab)->workers; \
         (worker) < (lab)->workers + (lab)->worker_count; (worker)++)

static const char *name_of(const struct lab_worker *worker)
{
    return worker->engine.worker->contract->name;
}

bool lab_is_quiet(const struct lab *lab)
{
    bool quiet = lab->open_count == 0 && lab->stalls == 0;
    EACH_WORKER (lab, worker) {
        for (size_t i = 0; i < LAB_PARTITIONS && quiet; i++) {
            if (worker->mend_at_ms != 0)
                return false;
            int64_t input = worker->committed[i].offset;
            int64_t copied = worker->copies[i].mark.offset + 1;
            quiet = lab_log_next(&worker->logs[LW_TOPIC_COMMANDS][i], &input) == NULL &&
                    worker->copies[i].mark.whole && !worker->copies[i].mark.heads_pending &&
                    !worker->copies[i].members_evicted &&
                    lab_log_next(&worker->logs[LW_TOPIC_STATE][i], &copied) == NULL;
        }
    }
    return quiet;
}

/* Each key's last record. */
static struct lw_map fold(struct lw_arena *arena, const struct lab_log *log)
{
    struct lw_map rows = {0};
    int64_t offset = 0;
    for (const struct lw_record *record; (record = lab_log_next(log, &offset)) != NULL;)
        if (!lw_text_equal((const char *)record->key.data, "$progress"))
            lw_map_put(arena, &rows, (const char *)record->key.data, record);
    return rows;
}

static void check_copy(struct lab *lab, const struct lab_worker *worker, size_t partition)
{
    const struct lab_copy *copy = &worker->copies[partition];
    struct lw_map rows = fold(&lab->arena, &worker->logs[LW_TOPIC_STATE][partition]);
    struct lw_members members = {0};
    struct lw_members none = {0};
    size_t row_count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const struct lw_record *record = rows.entries[i].value;
        if (record->value.data == NULL)
            continue;
        row_count++;
        struct lw_bytes stored = sorted_get(&copy->rows, record->key);
        if (stored.data == NULL || lw_index_compare(stored, record->value) != 0)
            lab_problem(lab, "%s: Redis and the state topic differ on %s", name_of(worker),
                        rows.entries[i].key);
        lw_index_diff(&lab->arena, rows.entries[i].key, NULL,
                      LW_UNPACK(&lab->arena, Row, record->value), &members, &none);
    }
    const Progress *progress =
        lab_last_progress(&lab->arena, &worker->logs[LW_TOPIC_STATE][partition]).progress;
    if (progress != NULL && progress->row_count != 0 && progress->row_count != (int64_t)row_count)
        lab_problem(lab, "%s: partition %zu has %zu rows, and its progress record says %lld",
                    name_of(worker), partition, row_count, (long long)progress->row_count);
    size_t found = 0;
    for (size_t i = 0; i < members.count; i++)
        found += sorted_get(&copy->members, members.items[i]).data != NULL;
    if (row_count != copy->rows.count || found != members.count || found != copy->members.count)
        lab_problem(lab,
                    "%s: partition %zu has %zu rows and %zu index members, and Redis %zu and %zu",
                    name_of(worker), partition, row_count, members.count, copy->rows.count,
                    copy->members.count);
}

void lab_check_copies(struct lab *lab)
{
    EACH_WORKER (lab, worker)
        for (size_t i = 0; i < LAB_PARTITIONS; i++)
            check_copy(lab, worker, i);
}

struct books {
    struct lab *lab;
    struct lw_map sums;     /* Of movements, less what the heads hold in the end. */
    struct lw_map requests; /* How often each was applied. */
    struct lw_map sent;     /* Commands between workers: sent, less decided. */
};

static int64_t add(struct books *books, struct lw_map *map, int64_t amount, const char *worker,
                   const char *subject, const char *what, const char *id)
{
    struct lw_arena *arena = &books->lab->arena;
    const char *key = lw_text_format(arena, "%s %s %s %s", worker, subject, what, id);
    int64_t *sum = lw_map_get(map, key);
    if (sum == NULL) {
        sum = LW_ALLOC(arena, int64_t, 1);
        lw_map_put(arena, map, key, sum);
    }
    return *sum += amount;
}

static const char *in_realm(struct books *books, const char *id, const char *realm)
{
    return lw_text_format(&books->lab->arena, "%s@%s", id, realm);
}

static void enter_event(struct books *books, const AuditEvent *event)
{
    const char *worker = event->worker;
    const char *subject = event->subject;
    if (add(books, &books->sums, 1, worker, subject, "sequence", "") != (int64_t)event->sequence)
        lab_problem(books->lab, "%s: event %llu of %s is out of sequence", worker,
                    (unsigned long long)event->sequence, subject);
    for (size_t i = 0; i < event->n_movements; i++) {
        const Movement *movement = event->movements[i];
        if (add(books, &books->sums, movement->delta, worker, subject, movement->ledger,
                in_realm(books, movement->id, movement->realm)) != movement->balance)
            lab_problem(books->lab, "%s: the %s of %s jump at event %llu", worker, movement->ledger,
                        subject, (unsigned long long)event->sequence);
    }
    bool moved = event->n_movements + event->n_flows + event->n_sent > 0;
    if (event->request_id[0] != '\0' && event->refusal == NULL && moved &&
        add(books, &books->requests, 1, worker, subject, "request", event->request_id) > 1)
        lab_problem(books->lab, "%s: request %s of %s was applied twice", worker, event->request_id,
                    subject);
    if (event->origin[0] != '\0')
        add(books, &books->sent, -1, worker, subject, "command", event->request_id);
    for (size_t i = 0; i < event->n_sent; i++)
        add(books, &books->sent, 1, event->sent[i]->worker, event->sent[i]->subject, "command",
            event->sent[i]->request_id);
}

static void enter_heads(struct books *books, const struct lab_worker *worker, size_t partition)
{
    struct lw_arena *arena = &books->lab->arena;
    struct lw_map rows = fold(arena, &worker->logs[LW_TOPIC_STATE][partition]);
    for (size_t i = 0; i < rows.count; i++) {
        const struct lw_record *record = rows.entries[i].value;
        size_t subject_bytes = strcspn(rows.entries[i].key, "/");
        if (subject_bytes + 1 != record->key.size || record->value.data == NULL)
            continue;
        const char *subject = lw_arena_copy(arena, record->key.data, subject_bytes);
        const Head *head =
            LW_UNPACK(arena, Head, lw_message_bytes(LW_UNPACK(arena, Row, record->value)->value));
        add(books, &books->sums, -(int64_t)head->sequence, name_of(worker), subject, "sequence",
            "");
        for (size_t b = 0; b < head->n_balances; b++)
            add(books, &books->sums, -head->balances[b]->amount, name_of(worker), subject,
                head->balances[b]->ledger,
                in_realm(books, head->balances[b]->id, head->balances[b]->realm));
    }
}

static void require_zeros(struct lab *lab, const struct lw_map *map, const char *complaint)
{
    for (size_t i = 0; i < map->count; i++)
        if (*(const int64_t *)map->entries[i].value != 0)
            lab_problem(lab, "%s: %s by %lld", map->entries[i].key, complaint,
                        (long long)*(const int64_t *)map->entries[i].value);
}

void lab_check_books(struct lab *lab)
{
    struct books books = {.lab = lab};
    EACH_WORKER (lab, worker) {
        for (size_t i = 0; i < LAB_PARTITIONS; i++) {
            int64_t offset = 0;
            const struct lw_record *record;
            while ((record = lab_log_next(&worker->logs[LW_TOPIC_AUDIT][i], &offset)) != NULL)
                enter_event(&books, LW_UNPACK(&lab->arena, AuditEvent, record->value));
            enter_heads(&books, worker, i);
        }
    }
    require_zeros(lab, &books.sums, "the audit log and the state differ");
    require_zeros(lab, &books.sent, "sent and decided differ");
}
