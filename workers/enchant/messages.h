/* What players are told about an attempt. Private to the worker. */
#pragma once

#include "workers/enchant/rules.h"

/* What the tokens of a template stand for. */
struct wording {
    const char *player_name;
    const Item *item;
    int64_t price;
    int64_t funds;
};

char *message_fill(struct lw_decision *decision, const char *template,
                   const struct wording *wording);

/* Returns the filled template, or "" if an item of that weight is not announced. */
char *message_announcement(struct lw_decision *decision, const char *template,
                           const struct wording *wording, uint64_t weight);

/* Sends the text to every server, unless it is empty. */
void message_announce(struct lw_decision *decision, const char *text, const EnchantReport *report);

/* Builds the report. The item is the one that the player now has, or lost. */
EnchantReport *message_report(struct lw_decision *decision, EnchantOutcome outcome,
                              const Item *item, int64_t price);
