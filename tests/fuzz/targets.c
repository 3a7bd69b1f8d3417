/* The table of targets. */
#include "files/loader.h"
#include "game/contracts.h"
#include "tests/fuzz/fuzz.h"

/* Loading would take far longer than the story that follows it. */
static struct lw_arena configs;

#define REMEMBERING(name)                                    \
    extern const struct lw_worker name##_worker;             \
    static struct lw_worker remembering_##name;              \
    static const void *load_##name(struct lw_loader *loader) \
    {                                                        \
        static const void *config;                           \
        if (config == NULL) {                                \
            struct lw_loader own;                            \
            lw_loader_init(&own, &configs, loader->user);    \
            config = name##_worker.load(&own);               \
        }                                                    \
        return config;                                       \
    }
LW_EACH_WORKER(REMEMBERING)

#define ADDRESS(name) &remembering_##name,
#define COPY(name)                      \
    remembering_##name = name##_worker; \
    remembering_##name.load = load_##name;

const struct lw_worker *const *fuzz_workers(void)
{
    static const struct lw_worker *const list[] = {LW_EACH_WORKER(ADDRESS) NULL};
    if (list[0]->load == NULL) {
        LW_EACH_WORKER(COPY)
    }
    return list;
}

#define COMMANDS(name) {"commands-" #name, fuzz_commands, &remembering_##name},

const struct fuzz_target fuzz_targets[] = {
    {"config-enchant", fuzz_config, &enchant_worker},
    {"config-workshop", fuzz_config, &workshop_worker},
    {"config-crates", fuzz_config, &crates_worker},
    {"config-boss", fuzz_config, &boss_worker},
    {"config-fragments", fuzz_config, &fragments_worker},
    {"config-skills", fuzz_config, &skills_worker},
    {"crate-import", fuzz_crate_import, &crates_worker},
    {"settings", fuzz_settings, NULL},
    {"csv", fuzz_csv, NULL},
    {"nbt", fuzz_nbt, NULL},
    {"state", fuzz_state, NULL},
    {"journal", fuzz_journal, NULL},
    {"audit", fuzz_audit, NULL},
    {"json", fuzz_json, NULL},
    {"desk-request", fuzz_desk_request, NULL},
    {"desk-order", fuzz_desk_order, NULL},
    {"tebex", fuzz_tebex, NULL},
    LW_EACH_WORKER(COMMANDS){NULL, NULL, NULL},
};
