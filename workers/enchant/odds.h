/* The price and the odds of an attempt, which follow from the item's weight. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    ENCHANT_WEIGHT_MAX = 214 /* The last whose price fits a Java int. */
};

/* In the order in which they are rolled. */
enum enchant_fate {
    FATE_SUCCESS,
    FATE_CRITICAL,
    FATE_CHALLENGE,
    FATE_FAILURE,
    FATE_COUNT,
};

extern const char *const enchant_fate_names[FATE_COUNT];

struct enchant_chances {
    double ticket_multiplier;
    double critical;  /* Of what does not succeed. */
    double challenge; /* Of what then remains. */
};

struct enchant_odds {
    double chances[FATE_COUNT]; /* Each a whole number of hundredths. */
};

/* The weight is at most ENCHANT_WEIGHT_MAX. */
int64_t enchant_price(uint32_t weight);
struct enchant_odds enchant_odds(const struct enchant_chances *chances, uint32_t weight,
                                 bool has_ticket);
uint32_t enchant_percent(const struct enchant_odds *odds, enum enchant_fate fate);
