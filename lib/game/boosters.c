/* The table of booster targets. */
#include "game/boosters.h"

#include "base/decimal.h"
#include "game/contracts.h"

const char *const lw_boost_target_names[LW_BOOST_TARGETS_END] = {
    [BOOST_TARGET_FRAGMENTS] = "fragments",
    [BOOST_TARGET_COINS] = "coins",
    [BOOST_TARGET_SCRAP] = "scrap",
    [BOOST_TARGET_RARE] = "rare",
};

const struct lw_contract *lw_booster_contract(BoostTarget target)
{
    static const struct lw_contract *const contracts[LW_BOOST_TARGETS_END] = {
        [BOOST_TARGET_FRAGMENTS] = &lw_fragments_contract,
        [BOOST_TARGET_COINS] = &lw_enchant_contract,
        [BOOST_TARGET_SCRAP] = &lw_workshop_contract,
        [BOOST_TARGET_RARE] = &lw_crates_contract,
    };
    return (size_t)target < LW_COUNT(contracts) ? contracts[target] : NULL;
}

char *lw_booster_text(struct lw_arena *arena, BoostTarget target, double multiplier,
                      const char *crate, const char *realm)
{
    const char *name = lw_booster_contract(target) != NULL ? lw_boost_target_names[target] : "?";
    return lw_text_format(
        arena, "%gx %s%s%s%s%s%s", multiplier, name, target == BOOST_TARGET_RARE ? " rewards" : "",
        crate[0] != '\0' ? " of " : "", crate, realm[0] != '\0' ? " in " : "", realm);
}

const char *lw_booster_read_multiplier(const char *text, double *multiplier)
{
    char digits[sizeof "100.00000000"] = "";
    text += *text == 'x' || *text == 'X';
    size_t length = strcspn(text, "xX");
    if (length < sizeof digits && strlen(text) <= length + 1)
        memcpy(digits, text, length);
    char *comma = strchr(digits, ',');
    if (comma != NULL)
        *comma = '.';
    int64_t percent = 0;
    *multiplier =
        lw_decimal_parse(digits, 100, &percent, NULL) == LW_DECIMAL_OK ? (double)percent / 100 : 0;
    return lw_booster_multiplier_fault(*multiplier);
}
