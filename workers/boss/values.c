/* The small notations inside boss files: locations, chances and commands. */
#include <math.h>

#include "workers/boss/reading.h"

#define CHANCE_MARK "$chance="
#define COORDINATE_MAX 1e9

char *boss_read_text(const struct lw_yaml *node, size_t max_bytes)
{
    const char *text = lw_yaml_word(node, "", "");
    if (strlen(text) <= max_bytes)
        return LW_BORROW(text);
    lw_yaml_warn(node, "This text is ignored, because it is longer than %zu bytes.", max_bytes);
    return "";
}

BossLocation *boss_read_location(struct lw_arena *arena, const struct lw_yaml *node)
{
    const char *text = boss_read_text(node, BOSS_LINE_MAX_BYTES);
    if (*text == '\0')
        return NULL;
    size_t count;
    char **parts = lw_text_split(arena, text, ',', &count);
    if ((count != 4 && count != 6) || strlen(parts[0]) > BOSS_NAME_MAX_BYTES ||
        lw_text_has_control(parts[0])) {
        lw_yaml_warn(node,
                     "The location '%s' is ignored. Write world,x,y,z,yaw,pitch, with a point "
                     "before any decimals.",
                     text);
        return NULL;
    }
    /* The plugin appends ":<time of the next respawn>" to a regional boss's locations. */
    parts[count - 1][strcspn(parts[count - 1], ":")] = '\0';

    BossLocation *location = LW_NEW(arena, BossLocation);
    double *numbers[] = {&location->x, &location->y, &location->z, &location->yaw,
                         &location->pitch};
    for (size_t i = 1; i < count; i++) {
        *numbers[i - 1] =
            lw_yaml_number(lw_yaml_part(node, parts[i]), "", NAN, -COORDINATE_MAX, COORDINATE_MAX);
        if (isnan(*numbers[i - 1])) {
            lw_yaml_warn(node, "The location '%s' is ignored.", text);
            return NULL;
        }
    }
    char *world = lw_text_trim(arena, parts[0]);
    location->world = lw_text_equal_any_case(world, "same_as_boss") ? "" : world;
    return location;
}

double boss_read_chance(const struct lw_yaml *node)
{
    if (node == NULL)
        return 1;
    if (strchr(node->text, '%') != NULL)
        return lw_yaml_fraction(node, "", -1);
    double chance = lw_yaml_number(node, "", -1, 0, COORDINATE_MAX);
    if (chance <= 1)
        return chance;
    lw_yaml_warn(node, "A chance is from 0 to 1, so %g means always. For %g%%, write %g.", chance,
                 chance, chance / 100);
    return 1;
}

char *boss_read_command(const struct lw_yaml *node)
{
    char *command = boss_read_text(node, BOSS_LINE_MAX_BYTES);
    if (!lw_text_has_control(command))
        return command + (*command == '/');
    lw_yaml_warn(node, "This command is ignored, because it has a line break or a tab in it.");
    return "";
}

/* "$chance=0.5$ say hello" runs half of the time. */
static BossCommandTemplate *read_template(struct lw_arena *arena, const struct lw_yaml *node)
{
    BossCommandTemplate *command = LW_NEW(arena, BossCommandTemplate);
    command->text = boss_read_command(node);
    command->chance = 1;
    const char *mark = strstr(command->text, CHANCE_MARK);
    if (mark == NULL)
        return command;
    const char *number = mark + strlen(CHANCE_MARK);
    size_t size = strcspn(number, "$ ");
    command->chance = boss_read_chance(lw_yaml_part(node, lw_arena_copy(arena, number, size)));
    const char *rest = lw_text_format(arena, "%.*s%s", (int)(mark - command->text), command->text,
                                      number + size + (number[size] == '$'));
    command->text = boss_read_command(lw_yaml_part(node, rest));
    return command;
}

BossCommandTemplate **boss_read_commands(struct lw_arena *arena, const struct lw_yaml *node,
                                         size_t *count)
{
    BossCommandTemplate **commands = NULL;
    *count = 0;
    LW_YAML_EACH (entry, lw_yaml_list(node, "")) {
        if (*count == BOSS_LINES_MAX) {
            lw_yaml_warn(entry, "Commands past the first %d are ignored.", BOSS_LINES_MAX);
            break;
        }
        BossCommandTemplate *command = read_template(arena, entry);
        if (command->chance < 0)
            lw_yaml_warn(entry, "This command is ignored, because its chance cannot be read.");
        else if (command->text[0] != '\0')
            LW_APPEND(arena, commands, *count, command);
    }
    return commands;
}
