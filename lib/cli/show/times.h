/* Moments as people write and read them. */
#pragma once

#include "base/times.h"
