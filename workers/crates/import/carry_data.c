/* Gives an item the data components that older formats have settings for, in today's form. */
#include "elitemobs/gear.h"
#include "workers/crates/import/carry.h"

#define ID_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define NAME_LETTERS ID_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    NUMBER_MAX_DIGITS = 9,
    PLAYER_NAME_MAX_BYTES = 16,
};

void carry_component(struct importer *importer, Item *item, const char *name, const char *value)
{
    struct lw_arena *arena = importer->arena;
    const char *key = lw_text_format(arena, "\"minecraft:%s\":", name);
    if (strstr(item->components, key) != NULL)
        return;
    size_t size = strlen(item->components);
    item->components = lw_text_format(arena, "%.*s%c%s%s}", size > 0 ? (int)size - 1 : 0,
                                      item->components, size > 0 ? ',' : '{', key, value);
}

bool carry_number(struct importer *importer, Item *item, enum carry_number which, const char *text)
{
    static const struct {
        const char *name;
        const char *before;
        const char *after;
    } components[] = {
        [CARRY_DAMAGE] = {"damage", "", ""},
        [CARRY_REPAIR_COST] = {"repair_cost", "", ""},
        [CARRY_MODEL] = {"custom_model_data", "{floats:[", "f]}"},
        [CARRY_DYE] = {"dyed_color", "", ""},
        [CARRY_FLIGHT] = {"fireworks", "{flight_duration:", "b}"},
    };
    text = lw_text_trim(importer->arena, text);
    if (lw_text_equal(text, "-1") || (lw_text_equal(text, "0") && which != CARRY_DYE))
        return true;
    if (!lw_text_is_made_of(text, "0123456789") || strlen(text) > NUMBER_MAX_DIGITS)
        return false;
    carry_component(importer, item, components[which].name,
                    lw_text_format(importer->arena, "%s%s%s", components[which].before, text,
                                   components[which].after));
    return true;
}

/* In lower case and without the game's namespace. NULL if it is not one of the game's ids. */
static const char *id_of(struct lw_arena *arena, const char *text)
{
    const char *id = lw_text_lower(arena, lw_text_trim(arena, text));
    id += lw_text_starts_with(id, "minecraft:") ? strlen("minecraft:") : 0;
    return lw_text_is_made_of(id, ID_LETTERS) ? id : NULL;
}

bool carry_potion(struct importer *importer, Item *item, const char *potion)
{
    const char *id = id_of(importer->arena, potion);
    if (id != NULL)
        carry_component(importer, item, "potion_contents",
                        lw_text_format(importer->arena, "{potion:\"minecraft:%s\"}", id));
    return id != NULL;
}

bool carry_trim(struct importer *importer, Item *item, const char *pattern, const char *material)
{
    pattern = id_of(importer->arena, pattern);
    material = id_of(importer->arena, material);
    if (pattern == NULL || material == NULL)
        return false;
    carry_component(importer, item, "trim",
                    lw_text_format(importer->arena,
                                   "{pattern:\"minecraft:%s\",material:\"minecraft:%s\"}", pattern,
                                   material));
    return true;
}

bool carry_skin(struct importer *importer, Item *item, const char *skin)
{
    struct lw_arena *arena = importer->arena;
    /* A texture is Base64 of a JSON object, and every such text starts the same way. */
    bool is_texture = (lw_text_starts_with(skin, "ey") || lw_text_starts_with(skin, "ew")) &&
                      strlen(skin) > PLAYER_NAME_MAX_BYTES &&
                      lw_text_is_made_of(skin, NAME_LETTERS "+/=");
    if (!is_texture &&
        (strlen(skin) > PLAYER_NAME_MAX_BYTES || !lw_text_is_made_of(skin, NAME_LETTERS)))
        return false;
    carry_component(
        importer, item, "profile",
        is_texture ? lw_text_format(arena, "{properties:[{name:\"textures\",value:\"%s\"}]}", skin)
                   : lw_text_format(arena, "{name:\"%s\"}", skin));
    return true;
}

bool carry_type(struct importer *importer, Item *item, const char *text)
{
    char *name = lw_text_copy(importer->arena, text);
    char *model = strchr(name, '#');
    if (model != NULL)
        *model++ = '\0';
    const char *material = carry_material(importer->arena, name);
    char *damage = material == NULL ? strrchr(name, ':') : NULL;
    if (damage != NULL) {
        *damage++ = '\0';
        material = carry_material(importer->arena, name);
    }
    if (material == NULL || (model != NULL && !carry_number(importer, item, CARRY_MODEL, model)))
        return false;
    if (damage != NULL &&
        !(lw_gear_has_durability(material) && carry_number(importer, item, CARRY_DAMAGE, damage)))
        return false;
    item->material = LW_BORROW(material);
    return true;
}
