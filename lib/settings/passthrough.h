/* Which of librdkafka's properties a user may set, and how. */
#pragma once

#include "settings/settings.h"

/* Adds one "librdkafka.*" value to the settings' properties, or says why it may not be set. */
bool lw_passthrough_add(struct lw_settings *settings, const struct lw_setting_value *value,
                        struct lw_error *error);
