/* The warning about a realm that no player has joined. */
#include "cli/realms.h"

void realms_warn(struct cli_call *call, const char *realm)
{
    const char *doubt = lw_realm_doubt(call->arena, lw_realms_known(call->op), realm);
    if (doubt == NULL)
        return;
    const char *warning = lw_text_format(call->arena,
                                         "%s What is owed there waits for such a server. "
                                         "`lootworks mailbox move` sends it elsewhere.",
                                         doubt);
    cli_note(call, "%s", warning);
    cli_put(call, "warning", lw_json_string(warning));
}
