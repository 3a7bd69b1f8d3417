/* An import, and its crates as a worker sees them. */
#include "tests/unit/crate_import/bench.h"

#include <stdlib.h>

#include "base/json.h"
#include "tests/support/findings.h"
#include "workers/crates/odds.h"

int bench_up(void **state)
{
    *state = lw_calloc(1, sizeof(struct bench));
    return 0;
}

int bench_down(void **state)
{
    lw_arena_deinit(&((struct bench *)*state)->arena);
    free(*state);
    return 0;
}

void bench_import(struct bench *bench, const struct lw_folder *folder)
{
    struct lw_arena *arena = &bench->arena;
    bench->report = (struct lw_report){.arena = arena};
    bench->imported = crates_import(&bench->report, folder, bench->version);
    struct lw_memory_file *files = LW_ALLOC(arena, struct lw_memory_file, bench->imported.count);
    for (size_t i = 0; i < bench->imported.count; i++) {
        files[i].path = lw_text_format(arena, "crates/%s.yml", bench->imported.items[i].id);
        files[i].text = bench->imported.items[i].text;
    }
    struct lw_folder written = {.files = files, .file_count = bench->imported.count};
    struct lw_loader loader;
    lw_loader_init(&loader, arena, &written);
    bench->config = crates_load(&loader);
    assert_string_equal(bench_findings(bench, loader.report->warnings), "");
}

const struct crate *bench_crate(struct bench *bench, const char *id)
{
    const struct crate *crate = crates_find(&bench->arena, bench->config, id);
    require(crate != NULL);
    return crate;
}

const struct crate_reward *bench_reward(struct bench *bench, const char *crate, const char *id)
{
    const struct crate_reward *reward = lw_map_get(&bench_crate(bench, crate)->rewards_by_id, id);
    require(reward != NULL);
    return reward;
}

double bench_chance(struct bench *bench, const char *crate, const char *id)
{
    const struct crate *found = bench_crate(bench, crate);
    struct crate_luck luck = crate_luck_of(&bench->arena, found, NULL, 0);
    return crate_next_odds(&bench->arena, found, &luck)
        .chances[bench_reward(bench, crate, id) - found->rewards];
}

const char *bench_json(struct bench *bench, const CratePayout *payout)
{
    char *json = lw_json_format(&bench->arena, payout, 0);
    for (char *at = json; *at != '\0'; at++)
        if (*at == '"')
            *at = '\'';
    return json;
}

const char *bench_findings(struct bench *bench, struct lw_findings findings)
{
    return findings_text(&bench->arena, findings);
}
