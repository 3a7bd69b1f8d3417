/* `doctor`'s comparison of the stored realm policy with realms.yml. */
#include "operations/cluster/checkup.h"
#include "operations/realms/policy.h"

void checkup_realms(struct checkup *checkup)
{
    struct lw_realm_policy policy;
    bool is_whole = lw_realm_policy_peek(checkup->call, checkup->workers, &policy);
    struct lw_names differences = lw_realm_policy_differences(checkup->arena, &policy);
    for (size_t i = 0; i < differences.count; i++)
        checkup_report(checkup, CHECKUP_WARNING, "realms", NULL, "%s", differences.items[i]);
    if (differences.count == 0 && is_whole && policy.realms.count > 0)
        checkup_report(checkup, CHECKUP_FINE, "realms", NULL,
                       "The stored policy is what " LW_REALMS_FILE " says.");
}
