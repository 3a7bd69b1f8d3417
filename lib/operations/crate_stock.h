/* What a crate can give in the whole network: its limited rewards' stock, and its pause. */
#pragma once

#include "operations/call.h"
#include "proto/crates.h"

/* One crate's limited rewards, or with NULL those of every crate. Returns NULL on failure. */
const CrateStock *lw_crate_stock(struct lw_call *call, const char *crate);

struct lw_restock {
    const char *crate;
    const char *reward;
    int64_t amount; /* Negative to take stock away. */
};

struct lw_restocked {
    const RewardStock *stock; /* As it was just after the change. */
    bool repeated;            /* The call's request id had made this change before. */
};

bool lw_crate_restock(struct lw_call *call, struct lw_restock restock, struct lw_restocked *result);

/* Pauses or resumes the crate in every partition, with the call's reason. */
bool lw_crate_pause(struct lw_call *call, const char *crate, bool paused);
