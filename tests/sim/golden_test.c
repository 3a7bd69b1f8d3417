/*
 * What each stored format held, opened by this build. The files in golden/ never change. A new
 * format adds one: tests/sim/run --seed SEED --archive tests/sim/golden/format-N.txt
 */
#include <glob.h>

#include "base/json.h"
#include "client/frames.h"
#include "tests/sim/archive.h"
#include "tests/sim/network.h"
#include "tests/support/test.h"
#include "tools/audit/verify/verifier.h"

enum {
    LONGER_THAN_ANY_LEASE_MS = 5 * 60 * 1000,
};

/* One for each format. The seed gives the dice secret. */
static const uint64_t RECORDING_SEEDS[LW_ROW_FORMAT] = {8, 16};

/* JSON has no place for a field that this build does not know. */
static const void *require_whole(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                                 struct lw_bytes bytes)
{
    const void *message = lw_message_unpack(arena, type, bytes);
    require(message != NULL);
    const char *error;
    const void *known =
        lw_json_parse(arena, type, lw_text_bytes(lw_json_format(arena, message, 0)), &error);
    require(known != NULL);
    assert_int_equal(protobuf_c_message_get_packed_size(known), bytes.size);
    return message;
}

static void require_whole_row(struct lw_arena *arena, const struct lw_worker *worker,
                              const struct lw_record *record)
{
    const Row *row = require_whole(arena, LW_DESCRIPTOR(Row), record->value);
    const char *slash = strchr((const char *)record->key.data, '/');
    const ProtobufCMessageDescriptor *type = LW_DESCRIPTOR(Receipt);
    if (slash == NULL || slash[1] == '\0')
        type = slash == NULL ? LW_DESCRIPTOR(Progress) : LW_DESCRIPTOR(Head);
    else if (lw_worker_row_kind(worker, slash + 1) != NULL)
        type = lw_worker_row_kind(worker, slash + 1)->type;
    require_whole(arena, type, lw_message_bytes(row->value));
}

static void read_partition(const struct lab_worker *running, size_t partition,
                           struct lw_verifier *verifier)
{
    const struct lw_worker *worker = running->engine.worker;
    struct lw_arena arena = {0};
    const struct lw_record *record;
    for (int64_t at = 0;
         (record = lab_log_next(&running->logs[LW_TOPIC_COMMANDS][partition], &at)) != NULL;) {
        struct lw_input input = lw_input_read(&arena, worker, LAB_PARTITIONS, *record);
        assert_int_equal(input.fault, REFUSAL_NONE);
        if (!input.is_tick)
            require_whole(&arena, worker->contract->command, input.command_bytes);
    }
    for (int64_t at = 0;
         (record = lab_log_next(&running->logs[LW_TOPIC_STATE][partition], &at)) != NULL;)
        if (record->value.data != NULL)
            require_whole_row(&arena, worker, record);
    for (int64_t at = 0;
         (record = lab_log_next(&running->logs[LW_TOPIC_AUDIT][partition], &at)) != NULL;)
        lw_verifier_feed(verifier, require_whole(&arena, LW_DESCRIPTOR(AuditEvent), record->value));
    lw_arena_deinit(&arena);
}

/* It was cut in mid-play: reservations, challenges and hand-overs are open, and now time out. */
static void open_and_go_on(const char *path, uint64_t seed)
{
    struct lab *lab = lab_open(seed);
    lab_add_all_workers(lab);
    struct lw_members journals = {0};
    require(lab_archive_load(lab, path, &journals) && journals.count > 0);
    struct lw_error error;
    for (size_t i = 0; i < journals.count; i++)
        assert_non_null(lw_frames_fold(&lab->arena, journals.items[i], &error));

    lab_run(lab, LONGER_THAN_ANY_LEASE_MS);
    lab_check_copies(lab);
    lab_check_books(lab);
    assert_string_equal(lab->problem != NULL ? lab->problem : "", "");
    struct lw_verifier *verifier =
        lw_verifier_open((struct lw_verify_options){.keys = &lab->dice, .settled = true});
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++)
        read_partition(&lab->workers[i / LAB_PARTITIONS], i % LAB_PARTITIONS, verifier);
    const struct lw_verification *found = lw_verifier_finish(verifier);
    assert_string_equal(found->violation_count > 0 ? found->violations[0].message : "", "");
    assert_true(found->rolls_recomputed > 0 && found->deliveries_confirmed > 0);
    lw_verifier_close(verifier);
    lab_close(lab);
}

TEST(every_format_opens_whole_and_its_cluster_goes_on)
{
    glob_t found;
    require(glob("tests/sim/golden/format-*.txt", 0, NULL, &found) == 0);
    assert_int_equal(found.gl_pathc, LW_ROW_FORMAT);
    for (size_t i = 0; i < found.gl_pathc; i++)
        open_and_go_on(found.gl_pathv[i], RECORDING_SEEDS[i]);
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_opens_whole_and_its_cluster_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
