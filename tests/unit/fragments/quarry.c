/* Helpers for the fragments worker's tests. */
#include "tests/unit/fragments/quarry.h"

const char quarry_sources[] =
    "blocks: {stone: {material: 'STONE:0', chance: 100.0, amount: 10.0}}\n"
    "entities: {pig: {entity: 'PIG', chance: 100.0, amount: 10.0}}\n";

const struct lw_report *quarry_load(struct testbed *bed, const char *sources, const char *settings)
{
    testbed_file(bed, "yRankup/fragments.yml", sources);
    testbed_file(bed, "yRankup/config.yml", settings[0] != '\0' ? settings : "{}");
    return testbed_start(bed, &fragments_worker);
}

struct testbed *quarry_open(const char *sources, const char *settings)
{
    struct testbed *bed = testbed_open();
    const struct lw_report *findings = quarry_load(bed, sources, settings);
    if (findings->errors.count > 0)
        fail_msg("%s", findings->errors.items[0].message);
    return bed;
}

BlockBroken *block(struct testbed *bed, const char *material)
{
    BlockBroken *broken = LW_NEW(&bed->arena, BlockBroken);
    broken->material = LW_BORROW(material);
    return broken;
}

MobKilled *mob(struct testbed *bed, const char *entity)
{
    MobKilled *killed = LW_NEW(&bed->arena, MobKilled);
    killed->entity = LW_BORROW(entity);
    return killed;
}

int64_t balance(const struct testbed *bed, const char *player)
{
    return testbed_balance(bed, player, "fragments", "");
}

int64_t paid(struct testbed *bed, const void *event)
{
    int64_t before = balance(bed, PLAYER);
    struct answer answer = ASK(bed, event, .request_id = "");
    assert_applied(answer);
    const FragmentsEarned *earned = REPLY(answer, FragmentsEarned);
    assert_int_equal(earned->balance_thousandths, balance(bed, PLAYER));
    assert_int_equal(earned->thousandths, balance(bed, PLAYER) - before);
    return earned->thousandths;
}
