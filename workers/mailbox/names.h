/* What the rules for names share with those for grants to a name. */
#pragma once

#include "workers/mailbox/rules.h"

/* names.c */

lw_verdict name_check_subject(struct lw_decision *decision);

/* Whom the command means by the name that is its subject, or NULL if nobody has that name. */
lw_verdict name_choose_owner(struct lw_decision *decision, NameOwner **owner);

/*
 * The player who should now get a waiting grant addressed to that spelling, or NULL. `latest` is
 * the row "owner".
 */
const NameOwner *name_heir(struct lw_arena *arena, NameOwner *latest, const char *spelling);

/* name_grants.c */

/* Makes the checks that need no other worker's config. A later refusal opens a case. */
lw_verdict name_check_grant(struct lw_decision *decision, const GrantByName *grant);

/*
 * Forwards a limited number of waiting grants. A wake-up on the row "owner" continues with the
 * rest.
 */
void name_pass_on_waiting(struct lw_decision *decision, NameOwner *latest);
