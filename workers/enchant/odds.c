/*
 * EliteMobs' formulas, in its order of floating-point operations. Exact decimals would give
 * different odds.
 */
#include "workers/enchant/odds.h"

#include "base/assert.h"
#include "base/checked.h"

const char *const enchant_fate_names[FATE_COUNT] = {
    [FATE_SUCCESS] = "success",
    [FATE_CRITICAL] = "critical",
    [FATE_CHALLENGE] = "challenge",
    [FATE_FAILURE] = "failure",
};

int64_t enchant_price(uint32_t weight)
{
    LW_ASSERT(weight <= ENCHANT_WEIGHT_MAX);
    int64_t base = (int64_t)weight + 1;
    return base * base * base * base;
}

static double to_hundredths(double chance)
{
    return floor(100 * chance + 0.5) / 100;
}

struct enchant_odds enchant_odds(const struct enchant_chances *chances, uint32_t weight,
                                 bool has_ticket)
{
    double percent = 100.0 / (weight + 1) * 4;
    double critical_share = chances->critical;
    if (has_ticket) {
        percent *= chances->ticket_multiplier;
        critical_share /= 2;
    }
    double success = to_hundredths(LW_MIN(1, percent / 100));
    double critical = to_hundredths(critical_share * (1 - success));
    double challenge = to_hundredths((1 - success - critical) * chances->challenge);
    double failure = to_hundredths(1 - success - critical - challenge);
    return (struct enchant_odds){{success, critical, challenge, failure}};
}

uint32_t enchant_percent(const struct enchant_odds *odds, enum enchant_fate fate)
{
    return (uint32_t)lround(100 * odds->chances[fate]);
}
