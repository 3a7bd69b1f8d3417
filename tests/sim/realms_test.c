/* A new realms.yml, while a partition cannot be looked at. */
#include "decision/realms_file.h"
#include "tests/sim/scene.h"

static const struct lw_realms_file *separate_keys(struct lab *lab)
{
    const struct lw_memory_file file = {LW_REALMS_FILE, "realms: [a, b]\nseparate: [keys]\n", 0};
    const struct lw_folder folder = {.files = &file, .file_count = 1};
    struct lw_loader loader;
    lw_loader_init(&loader, &lab->arena, &folder);
    return lw_realms_file_load(&loader);
}

/* The scene's requests name no realm, so they are applied only while keys are shared. */
TEST(keys_that_only_kafka_still_knows_of_stay_shared)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct scene scene = scene_open(seed);
        scene.lab->batch_size = 1;
        lab_node_start(&scene.crates->nodes[1]);
        scene_give_keys(&scene, 5);
        scene_settle(&scene);

        lab_redis_wipe(scene.lab);
        scene.crates->engine.realms = separate_keys(scene.lab);
        scene_give_keys(&scene, 1);
        scene_settle(&scene);
        scene_expect_keys(&scene, 6);
        scene_close(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_that_only_kafka_still_knows_of_stay_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
