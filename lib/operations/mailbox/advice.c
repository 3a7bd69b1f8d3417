/* The same advice as the table in docs/support.md. It never suggests paying on a guess. */
#include "operations/mailbox/advice.h"

#include "base/text.h"

#define LOOK CASE_RESOLUTION_UNSPECIFIED
#define PAY CASE_RESOLUTION_PAY
#define DISCARD CASE_RESOLUTION_DISCARD

/* The first row that matches counts. NULL matches any cause, and 0 any kind. */
static const struct {
    const char *cause;
    CaseKind kind;
    struct lw_case_advice advice;
} table[] = {
    {"OUTSIDE_SAVE",
     CASE_KIND_DELIVERY,
     {LOOK, "Look in the server's log or the economy plugin. Choose received if the command ran or "
            "the money arrived, and pay if not."}},
    {"OUTSIDE_SAVE",
     0,
     {LOOK, "Look in the economy plugin. Choose pay if the money was taken, and received if not."}},
    {"LEASE_ENDED",
     0,
     {LOOK, "Start that server again first. It closes this case, or says what it knows."}},
    {"CANNOT_GIVE",
     0,
     {LOOK, "The plugin failed, perhaps after giving a part. Fix it and check the player's "
            "inventory. Paying gives all of it again."}},
    {"TOO_OLD",
     0,
     {LOOK,
      "Look for the request in the evidence. Choose discard if it was applied before, and pay "
      "if not."}},
    {"ID_REUSED",
     CASE_KIND_COMMAND,
     {DISCARD, "The order had paid this line in another amount. Give any difference separately."}},
    {"ID_REUSED", 0, {PAY, "The server took these goods, and the request was never applied."}},
    {"FROM_THE_FUTURE",
     0,
     {PAY, "The server took these goods, and the request was never applied. Fix its clock."}},
    {"SERVER_ID_SHARED",
     0,
     {DISCARD,
      "The player has the goods at least once. Give each server an id of its own, and take "
      "back in the game what was given twice."}},
    {"ORDER_NOT_FINISHED",
     0,
     {DISCARD, "First run the boss's console commands that the server's log lacks."}},
    {"ORDER_NOT_TAKEN",
     0,
     {DISCARD, "First run the boss's console commands that the server's log lacks."}},
    {NULL,
     CASE_KIND_PAID_TWICE,
     {DISCARD, "The player got the goods twice. First take them back in the game."}},
    {NULL,
     CASE_KIND_COMMAND,
     {PAY, "A worker refused what the player was owed, so none of it was paid. Fix the config "
           "first, or it is refused again."}},
    {NULL,
     0,
     {LOOK, "Look at the player's saved inventory. Choose received if it has the goods, and pay if "
            "not."}},
};

struct lw_case_advice lw_case_advice(const Case *open)
{
    const char *cause = open->cause != NULL ? open->cause->code : "";
    if (open->awaits_save)
        return (struct lw_case_advice){LOOK, "Wait: the player's next join settles this."};
    size_t at = 0;
    while ((table[at].cause != NULL && !lw_text_equal(table[at].cause, cause)) ||
           (table[at].kind != 0 && table[at].kind != open->kind))
        at++;
    return table[at].advice;
}
