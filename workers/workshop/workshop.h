/* The workshop worker: scrapping, repair, unbinding, and the catalog of custom items. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker workshop_worker;
