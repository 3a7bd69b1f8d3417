/* What item files and enchantment files have in common. Private to this library. */
#pragma once

#include "elitemobs/enchantments.h"

/*
 * Returns true if the key is absent. As in EliteMobs, a value that is not a boolean disables the
 * file.
 */
static inline bool lw_field_enabled(const struct lw_yaml *root)
{
    const struct lw_yaml *value = lw_yaml_lenient(lw_yaml_get(root, "isEnabled"));
    return value == NULL || lw_yaml_bool(value, "", false);
}

/*
 * Whether it has the form "provider:effect", in lower case. "sharpness:5" does not: 5 is a level.
 */
static inline bool lw_field_is_effect_name(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";
    const char *colon = name + strspn(name, allowed);
    if (colon == name || *colon != ':' || strlen(name) > LW_ENCHANTMENT_NAME_MAX_BYTES)
        return false;
    const char *effect = colon + 1;
    return effect[strspn(effect, allowed)] == '\0' && effect[strspn(effect, "0123456789")] != '\0';
}
