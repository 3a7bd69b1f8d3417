/* Figures and names as people read them. */
#pragma once

#include "base/words.h"
#include "game/colours.h"

#define words_plain lw_without_colours
