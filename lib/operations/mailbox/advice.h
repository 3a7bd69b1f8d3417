/* What to do about a case, by its cause. */
#pragma once

#include "proto/mailbox.h"

struct lw_case_advice {
    CaseResolution resolution; /* Unspecified if the answer lies outside the cluster. */
    const char *why;
};

struct lw_case_advice lw_case_advice(const Case *open);
