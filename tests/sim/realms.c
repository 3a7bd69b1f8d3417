/* An admin who changes realms.yml and the realm policy while the network plays. */
#include "tests/sim/realms.h"

#include <inttypes.h>

#include "base/checked.h"
#include "decision/admin.h"
#include "proto/fragments.h"

#define THIRD_REALM "realm-3"

static const char *const REALMS[] = {"realm-1", "realm-2", THIRD_REALM};

/* Each reload asks for other ledgers, so some are taken from the file in mid-play and some not. */
static void reload(struct lab_realms *realms)
{
    struct lab *lab = realms->lab;
    const char *separate = "";
    for (size_t i = 0; i < LW_COUNT(lw_separable); i++)
        if (lab_random(lab, 2) == 0)
            separate = lw_text_format(&lab->arena, "%s%s, ", separate, lw_separable[i]);
    const char *text =
        lw_text_format(&lab->arena, "realms: [realm-1, realm-2%s]\nseparate: [%s]\n",
                       realms->has_dropped_the_third ? "" : ", " THIRD_REALM, separate);
    const struct lw_memory_file file = {LW_REALMS_FILE, text, 0};
    const struct lw_folder folder = {.files = &file, .file_count = 1};
    struct lw_loader loader;
    lw_loader_init(&loader, &lab->arena, &folder);
    const struct lw_realms_file *loaded = lw_realms_file_load(&loader);
    LW_ASSERT(!loaded->broken);
    for (size_t i = 0; i < lab->worker_count; i++)
        lab->workers[i].engine.realms = loaded;
    lab_trace(lab, "realms.yml keeps separate: %s", separate);
}

void lab_realms_open(struct lab_realms *realms)
{
    reload(realms);
}

static struct lab_worker *keeper_of(struct lab *lab, const char *separable)
{
    struct lab_worker *worker = lab->workers;
    while (lw_worker_separable(worker->engine.worker, separable) == NULL)
        worker++;
    return worker;
}

static void send_for(struct lab_realms *realms, const char *separable, const char *subject,
                     const char *realm, const void *body)
{
    struct lab *lab = realms->lab;
    struct lab_worker *worker = keeper_of(lab, separable);
    Header *header = LW_NEW(&lab->arena, Header);
    header->subject = LW_BORROW(subject);
    header->realm = LW_BORROW(realm);
    header->request_id = lw_text_format(&lab->arena, "admin-%" PRIu64, ++realms->commands);
    header->issued_at_ms = lab->now_ms;
    lab_trace(lab, "the admin sends %s for %s in '%s'",
              ((const ProtobufCMessage *)body)->descriptor->short_name, separable, realm);
    lab_kafka_send(
        lab, worker, subject,
        lw_command_pack(&lab->arena, worker->engine.worker->contract, header, NULL, body));
}

static void change(struct lab_realms *realms, RealmChangeKind kind)
{
    struct lab *lab = realms->lab;
    const char *separable = lw_separable[lab_random(lab, LW_COUNT(lw_separable))];
    ChangeRealms *command = LW_NEW(&lab->arena, ChangeRealms);
    command->reason = LW_BORROW("simulated");
    command->change = LW_NEW(&lab->arena, RealmChange);
    command->change->kind = kind;
    command->change->ledger = LW_BORROW(separable);
    command->change->into = LW_BORROW(REALMS[lab_random(lab, LW_COUNT(REALMS))]);
    command->change->retired = LW_BORROW(THIRD_REALM);
    command->change->copy = lab_random(lab, 4) == 0;
    send_for(realms, separable, "$p0", "", command);
}

static void start_season(struct lab_realms *realms, const char *ledger)
{
    struct lab *lab = realms->lab;
    StartSeason *start = LW_NEW(&lab->arena, StartSeason);
    LedgerPart *part = LW_NEW(&lab->arena, LedgerPart);
    part->ledger = LW_BORROW(ledger);
    start->name = start->reason = lw_text_format(&lab->arena, "s%" PRIu64, realms->commands);
    LW_APPEND(&lab->arena, start->resets, start->n_resets, part);
    send_for(realms, ledger, "$p0", lab_random(lab, 3) == 0 ? "" : REALMS[lab_random(lab, 2)],
             start);
}

static void grant_in_the_third(struct lab_realms *realms)
{
    struct lab *lab = realms->lab;
    GiveFragments *give = LW_NEW(&lab->arena, GiveFragments);
    give->thousandths = 1 + (int64_t)lab_random(lab, 9000);
    size_t player = lab_random(lab, sim_player_count(realms->world));
    send_for(realms, "fragments", sim_player_at(realms->world, player)->id, THIRD_REALM, give);
}

void lab_realms_act(struct lab_realms *realms)
{
    struct lab *lab = realms->lab;
    uint64_t choice = lab_random(lab, 12);
    if (choice < 4) {
        change(realms, REALM_CHANGE_KIND_SPLIT);
    } else if (choice < 7) {
        change(realms, REALM_CHANGE_KIND_MERGE);
    } else if (choice < 8) {
        start_season(realms, lab_random(lab, 2) == 0 ? "fragments" : "coins");
    } else if (choice < 9) {
        realms->has_dropped_the_third |= lab_random(lab, 2) == 0;
        reload(realms);
    } else if (realms->has_dropped_the_third) {
        change(realms, REALM_CHANGE_KIND_RETIRE);
    } else {
        grant_in_the_third(realms);
    }
}

static const char *separate_in(struct lab *lab, const struct lab_log *log)
{
    struct lw_arena *arena = &lab->arena;
    struct lw_bytes stored = {0};
    uint32_t last_format = 1, newest_format = 1;
    bool had_watermark = false;
    const struct lw_record *record;
    for (int64_t at = 0; (record = lab_log_next(log, &at)) != NULL;) {
        if (lw_text_ends_with((const char *)record->key.data, "/" LW_PARTITION_ROW_NAME))
            stored = record->value;
        had_watermark |= strstr((const char *)record->key.data, "/$acknowledged/") != NULL;
        if (record->value.data != NULL)
            last_format = LW_UNPACK(arena, Row, record->value)->format;
        newest_format = LW_MAX(newest_format, last_format);
    }
    const PartitionState *state =
        LW_UNPACK(arena, PartitionState, lw_message_bytes(LW_UNPACK(arena, Row, stored)->value));
    if (last_format != (state->n_realm_changes > 0 || had_watermark ? 2 : 1) ||
        newest_format != last_format)
        lab_problem(lab, "a partition with %zu realm changes ends in format %" PRIu32,
                    state->n_realm_changes, last_format);
    return lw_realms_join(arena, (struct lw_texts){state->separate, state->n_separate});
}

void lab_realms_check(struct lab *lab)
{
    for (struct lab_worker *worker = lab->workers; worker < lab->workers + lab->worker_count;
         worker++) {
        const char *first = separate_in(lab, &worker->logs[LW_TOPIC_STATE][0]);
        for (size_t i = 1; i < LAB_PARTITIONS; i++) {
            const char *other = separate_in(lab, &worker->logs[LW_TOPIC_STATE][i]);
            if (!lw_text_equal(first, other))
                lab_problem(lab, "one partition of %s keeps '%s' separate, and another '%s'",
                            worker->engine.worker->contract->name, first, other);
        }
    }
}
