/* The words that an event's description starts with. */
#pragma once

/*
 * The first row that fits the event is used. A row fits if its command and outcome are the event's
 * or NULL, and the event has each fact that its text names in braces. Besides facts, braces can
 * name server_id, outcome, sender, receiver and earned_at. An event that no row fits is described
 * by its command's name, so a new command needs a row only to read better.
 */
struct sentence_lead {
    const char *command;
    const char *outcome;
    const char *text; /* Empty where what follows says it all. */
};

/* It ends with a row that has no text. */
extern const struct sentence_lead sentence_leads[];
