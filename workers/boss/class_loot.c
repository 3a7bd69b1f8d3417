/* How often a boss gives one of the CLASS_LOOT items of its list, which goes by the boss's rank. */
#include "workers/boss/reading.h"

#define CLASS_LOOT_FILE "EliteMobs/ClassLootSettings.yml"

enum boss_type {
    TYPE_NORMAL,
    TYPE_MINIBOSS,
    TYPE_BOSS,
    TYPE_EVENT,
    TYPE_REINFORCEMENT,
};

static const char *const type_names[] = {"NORMAL", "MINIBOSS", "BOSS", "EVENT", "REINFORCEMENT"};
static const char *const rank_names[] = {"TRASH", "MINIBOSS", "BOSS", [BOSS_RANK_COUNT] = "AUTO"};

void boss_read_class_settings(struct lw_loader *loader, struct boss_config *config)
{
    static const double defaults[BOSS_RANK_COUNT] = {0.05, 0.25, 1};
    const struct lw_yaml *root = lw_yaml_lenient(lw_loader_read(loader, CLASS_LOOT_FILE));
    bool is_broken = root == NULL && lw_loader_has(loader, CLASS_LOOT_FILE);
    if (is_broken || !lw_yaml_bool(root, "enabled", true))
        return;
    const struct lw_yaml *chances = lw_yaml_map(root, "dropChance");
    for (size_t rank = 0; rank < BOSS_RANK_COUNT; rank++)
        config->class_loot_chances[rank] =
            lw_yaml_fraction(chances, rank_names[rank], defaults[rank]);
}

/* Files from before `bossType` tell their rank by the level placeholder in the name. */
static enum boss_rank rank_of(const struct boss_reader *reader, enum boss_type type)
{
    int chosen = lw_yaml_choice(boss_field(reader, "classLootRank"), "", BOSS_RANK_COUNT,
                                rank_names, LW_COUNT(rank_names));
    if (chosen != BOSS_RANK_COUNT)
        return (enum boss_rank)chosen;
    if (type == TYPE_BOSS || type == TYPE_EVENT)
        return BOSS_RANK_BOSS;
    const char *name = reader->file->as_phase->body->name;
    if (type == TYPE_MINIBOSS || strstr(name, "$minibossLevel") != NULL)
        return BOSS_RANK_MINIBOSS;
    bool is_boss = strstr(name, "$bossLevel") != NULL || strstr(name, "$eventBossLevel") != NULL;
    return is_boss ? BOSS_RANK_BOSS : BOSS_RANK_TRASH;
}

double boss_read_class_chance(const struct boss_reader *reader)
{
    enum boss_type type = (enum boss_type)lw_yaml_choice(
        boss_field(reader, "bossType"), "", TYPE_NORMAL, type_names, LW_COUNT(type_names));
    if (!lw_yaml_bool(boss_field(reader, "classLoot"), "", type != TYPE_REINFORCEMENT) ||
        lw_yaml_bool(boss_field(reader, "reinforcement"), "", false))
        return 0;
    return reader->config->class_loot_chances[rank_of(reader, type)];
}
