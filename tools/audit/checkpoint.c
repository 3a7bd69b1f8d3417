/* How far an export has come. */
#include "tools/audit/checkpoint.h"

#include <errno.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/draft.h"
#include "kafka/reader.h"

static bool take_offsets(struct lw_arena *arena, json_t *offsets, struct lw_map *map)
{
    const char *name;
    json_t *value;
    json_object_foreach (offsets, name, value) {
        int64_t offset = json_integer_value(value);
        if (!json_is_integer(value) || offset < 0)
            return false;
        lw_map_put(arena, map, name, lw_arena_copy(arena, &offset, sizeof(offset)));
    }
    return json_is_object(offsets);
}

bool checkpoint_read(struct cli_call *call, struct checkpoint *checkpoint)
{
    json_error_t error;
    json_t *json = json_load_file(checkpoint->path, 0, &error);
    if (json == NULL)
        return cli_fail(call, "Cannot resume from %s: %s.", checkpoint->path, error.text);
    const char *options;
    json_int_t from_ms, to_ms, size;
    json_t *offsets;
    bool read = json_unpack(json, "{s:s, s:I, s:I, s:I, s:o}", "options", &options, "from_ms",
                            &from_ms, "to_ms", &to_ms, "size", &size, "offsets", &offsets) == 0 &&
                size >= 0 && take_offsets(call->arena, offsets, &checkpoint->offsets);
    if (!read) {
        cli_fail(call, "%s is not an export's position.", checkpoint->path);
    } else if (!lw_text_equal(options, checkpoint->options)) {
        read = cli_usage_error(call, "Resume with the options that the export began with: %s",
                               options);
    } else {
        checkpoint->from_ms = from_ms;
        checkpoint->to_ms = to_ms;
        checkpoint->size = size;
        checkpoint->read_at_ms = json_integer_value(json_object_get(json, "read_at_ms"));
    }
    json_decref(json);
    return read;
}

static json_t *offsets_of(struct audit_log *log)
{
    json_t *offsets = json_object();
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(log->reader, &count);
    /* The reader passes over what lies beyond its end marks, which the next run must read. */
    for (size_t i = 0; i < count; i++)
        json_object_set_new(
            offsets, audit_partition_name(&log->arena, positions[i].topic, positions[i].partition),
            json_integer(LW_MIN(positions[i].next_offset, positions[i].end_offset)));
    return offsets;
}

static bool sync_file(FILE *file)
{
    return fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
}

bool checkpoint_write(struct cli_call *call, const struct checkpoint *checkpoint,
                      struct audit_log *log, FILE *export)
{
    if (!sync_file(export))
        return cli_fail(call, "Cannot write the export: %s. Make room, then give --resume.",
                        strerror(errno));
    json_t *json =
        json_pack("{s:o, s:I, s:I, s:I, s:I, s:o}", "options", lw_json_string(checkpoint->options),
                  "from_ms", (json_int_t)checkpoint->from_ms, "to_ms",
                  (json_int_t)checkpoint->to_ms, "size", (json_int_t)ftello(export), "read_at_ms",
                  (json_int_t)lw_clock_wall_ms(), "offsets", offsets_of(log));
    const char *text = lw_json_dump_and_free(&log->arena, json);
    return lw_file_replace(&log->arena, checkpoint->path,
                           lw_text_bytes(lw_text_format(&log->arena, "%s\n", text))) ||
           cli_fail(call, "Cannot write %s: %s.", checkpoint->path, strerror(errno));
}
