/* The table in which the generated code enters each message's packer, before main starts. */
#include <stdlib.h>

#include "base/packer.h"

struct lw_packer_slot lw_packers[LW_PACKER_SLOTS];

void lw_packers_add(const ProtobufCMessageDescriptor *type, lw_packer *put)
{
    static size_t count;
    /* A search needs an empty slot to end at. If this fails, raise LW_PACKER_SLOTS. */
    if (++count > LW_PACKER_SLOTS / 2)
        abort();
    *packer_slot(type) = (struct lw_packer_slot){type, put};
}
