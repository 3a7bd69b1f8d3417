/* Reads one boss file, but for its loot and its list of phases. */
#include <math.h>

#include "decision/realms_file.h"
#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/boss/reading.h"

#define MULTIPLIER_MAX 1e12
#define MINUTES_MAX 1e10
#define MINUTE_MS 60000.0

enum {
    BODY_MAX_BYTES = 256 * 1024,
    BODY_NAME_MAX_BYTES = 1024,
    BLOCK_STATE_MAX_BYTES = 16 * 1024,
    SPAWN_LOCATIONS_MAX = 3000,
};

/* The keys that have a field of their own. Every other one reaches the server as JSON. */
// clang-format off
static const char *const read_here[] = {
    "realms",
    "isEnabled", "extends", "entityType", "name", "level", "healthMultiplier", "damageMultiplier",
    "helmet", "chestplate", "leggings", "boots", "mainHand", "offHand", "disguise",
    "mountedEntity", "powers", "song", "cullReinforcements", "phases", "phaseSpawnLocation",
    "announcementPriority", "spawnMessage", "escapeMessage", "deathMessage", "deathMessages",
    "onSpawnCommands", "onDeathCommands", "onSpawnBlockStates", "onRemoveBlockStates",
    "uniqueLootList", "isRegionalBoss", "instanced", "isPersistent", "normalizedCombat",
    "leashRadius", "spawnCooldown", "removeAfterDeath", "timeout", "spawnLocation",
    "spawnLocations", NULL,
};
// clang-format on

/* Not read here, but known, so that none is taken for a slip. */
static const char passed_on[] =
    "extends phases bossType customDisguiseData customModel dropsEliteMobsLoot dropsRandomLoot "
    "dropsVanillaLoot eliteScript followDistance followRange frozen isBaby locationMessage "
    "movementSpeedAttribute onDamageMessages onDamagedMessages onCombatEnterCommands "
    "onCombatLeaveCommands onKillMessage reinforcement slimeSize spawnChance trails scale "
    "silent neutral alert ai behavior dropsSkillXP damageModifiers scaledCombat classLoot "
    "classLootRank classLootDifficulty";

static uint32_t read_level(const struct lw_yaml *node)
{
    if (node == NULL || lw_text_equal_any_case(lw_yaml_word(node, "", "dynamic"), "dynamic"))
        return BOSS_LEVEL_DYNAMIC;
    int64_t level = lw_yaml_int(node, "", -1, -1, BOSS_LEVEL_MAX);
    if (level != 0)
        return level < 0 ? BOSS_LEVEL_DYNAMIC : (uint32_t)level;
    lw_yaml_warn(node, "Level 0 is read as 1. For the level of the spawn, write 'dynamic'.");
    return 1;
}

static char *read_entity_type(const struct boss_reader *reader)
{
    const struct lw_yaml *node = boss_field(reader, "entityType");
    const char *text = boss_read_text(node, BOSS_NAME_MAX_BYTES);
    const char *type =
        *text != '\0' ? lw_mc_yaml_plugin_name(node, LW_MC_ENTITY, text, "the boss is a ZOMBIE")
                      : NULL;
    return LW_BORROW(type != NULL ? type : "ZOMBIE");
}

static char *read_line(const struct boss_reader *reader, const char *key)
{
    return boss_read_text(boss_field(reader, key), BOSS_LINE_MAX_BYTES);
}

/* A material, or a custom item's file, and perhaps a colour or a model after a colon. */
static char *read_worn(const struct boss_reader *reader, const char *key)
{
    char *text = read_line(reader, key);
    const char *material = lw_bukkit_name(reader->arena, text);
    material = lw_arena_copy(reader->arena, material, strcspn(material, ":"));
    bool is_checked =
        strchr(text, ':') == NULL || lw_mc_nearest(LW_MC_MATERIAL, material).best != NULL;
    if (*material != '\0' && strchr(material, '.') == NULL && is_checked)
        lw_mc_yaml_plugin_name(boss_field(reader, key), LW_MC_MATERIAL, material,
                               "servers may leave the slot empty");
    return text;
}

static BossEquipment *read_equipment(const struct boss_reader *reader)
{
    BossEquipment *equipment = LW_NEW(reader->arena, BossEquipment);
    equipment->helmet = read_worn(reader, "helmet");
    equipment->chestplate = read_worn(reader, "chestplate");
    equipment->leggings = read_worn(reader, "leggings");
    equipment->boots = read_worn(reader, "boots");
    equipment->main_hand = read_worn(reader, "mainHand");
    equipment->off_hand = read_worn(reader, "offHand");
    return equipment;
}

/* A summon is "summon:once:...", "summonable:summonType=ONCE:..." or a map with `summonType`. */
static BossPower *read_power(struct lw_arena *arena, const struct lw_yaml *entry)
{
    BossPower *power = LW_NEW(arena, BossPower);
    if (entry->kind == LW_YAML_SCALAR) {
        power->text = LW_BORROW(entry->text);
        const char *fields = lw_text_format(arena, "%s:", lw_text_lower(arena, entry->text));
        power->summons_once = lw_text_starts_with(fields, "summon:once:") ||
                              strstr(fields, ":summontype=once:") != NULL;
        return power;
    }
    power->json = LW_BORROW(boss_yaml_json(arena, entry));
    LW_YAML_EACH (field, entry)
        power->summons_once |= lw_text_equal_any_case(field->key, "summonType") &&
                               lw_text_equal_any_case(field->text, "ONCE");
    return power;
}

static BossBody *read_body(const struct boss_reader *reader)
{
    BossBody *body = LW_NEW(reader->arena, BossBody);
    body->file = LW_BORROW(reader->file->name);
    body->entity_type = read_entity_type(reader);
    body->name = boss_read_text(boss_field(reader, "name"), BODY_NAME_MAX_BYTES);
    body->damage_multiplier =
        lw_yaml_number(boss_field(reader, "damageMultiplier"), "", 1, 0, MULTIPLIER_MAX);
    body->equipment = read_equipment(reader);
    body->disguise = LW_BORROW(lw_yaml_word(boss_field(reader, "disguise"), "", ""));
    body->mount = read_line(reader, "mountedEntity");
    LW_YAML_EACH (entry, lw_yaml_list(boss_field(reader, "powers"), ""))
        LW_APPEND(reader->arena, body->powers, body->n_powers, read_power(reader->arena, entry));
    body->settings_json = LW_BORROW(boss_source_json(reader->arena, reader->source, read_here));

    size_t size = protobuf_c_message_get_packed_size(&body->base);
    if (size > BODY_MAX_BYTES)
        boss_reader_fail(reader, reader->file->place,
                         "The powers, scripts and looks of this boss take %zu bytes, and the "
                         "limit is %d.",
                         size, BODY_MAX_BYTES);
    return body;
}

static void read_messages(const struct boss_reader *reader, EncounterPhaseRow *phase)
{
    phase->announcement_priority =
        lw_yaml_u32(boss_field(reader, "announcementPriority"), "", 0, 0, INT32_MAX);
    phase->spawn_message = read_line(reader, "spawnMessage");
    phase->escape_message = read_line(reader, "escapeMessage");

    const struct lw_yaml *single = boss_field(reader, "deathMessage");
    const struct lw_yaml *lines = lw_yaml_list(boss_field(reader, "deathMessages"), "");
    if (lines == NULL || lines->count == 0)
        lines = lw_yaml_list(single, "");
    else if (reader->config->death_messages)
        phase->participation_message = LW_BORROW(reader->config->participation_message);
    if (!reader->config->death_messages)
        return;
    LW_YAML_EACH (entry, lines) {
        /* Not trimmed: authors centre these lines with spaces. */
        const char *line = lw_yaml_text(entry, "", "");
        if (phase->n_death_messages == BOSS_LINES_MAX || strlen(line) > BOSS_LINE_MAX_BYTES)
            lw_yaml_warn(entry, "This line is ignored. The limit is %d lines of %d bytes.",
                         BOSS_LINES_MAX, BOSS_LINE_MAX_BYTES);
        else
            LW_APPEND(reader->arena, phase->death_messages, phase->n_death_messages,
                      LW_BORROW(line));
    }
}

static EncounterPhaseRow *read_phase(const struct boss_reader *reader)
{
    EncounterPhaseRow *phase = LW_NEW(reader->arena, EncounterPhaseRow);
    phase->body = read_body(reader);
    phase->destination =
        boss_read_location(reader->arena, boss_field(reader, "phaseSpawnLocation"));
    phase->song = boss_read_text(boss_field(reader, "song"), BODY_NAME_MAX_BYTES);
    phase->cull_reinforcements = lw_yaml_bool(boss_field(reader, "cullReinforcements"), "", true);
    phase->spawn_commands = boss_read_commands(reader->arena, boss_field(reader, "onSpawnCommands"),
                                               &phase->n_spawn_commands);
    read_messages(reader, phase);
    reader->file->stored_bytes += protobuf_c_message_get_packed_size(&phase->base);
    return phase;
}

/* In runs that each fit a row and a notice, since one list can be most of a megabyte. */
static struct boss_block_runs read_blocks(const struct boss_reader *reader, const char *key,
                                          bool removal)
{
    struct boss_block_runs runs = {0};
    size_t run_bytes = BOSS_BLOCK_RUN_MAX_BYTES;
    LW_YAML_EACH (entry, lw_yaml_list(boss_field(reader, key), "")) {
        /* The plugin saves some empty lists as a list that holds one. */
        if (entry->kind == LW_YAML_LIST && entry->count == 0)
            continue;
        char *state = boss_read_text(entry, BLOCK_STATE_MAX_BYTES);
        if (*state == '\0')
            continue;
        size_t size = strlen(state) + 4;
        if (run_bytes + size > BOSS_BLOCK_RUN_MAX_BYTES) {
            LW_APPEND(reader->arena, runs.items, runs.count, LW_NEW(reader->arena, BossBlocks));
            run_bytes = 0;
        }
        BossBlocks *run = runs.items[runs.count - 1];
        run->removal = removal;
        LW_APPEND(reader->arena, run->states, run->n_states, state);
        run_bytes += size;
        reader->file->stored_bytes += size;
    }
    return runs;
}

static void read_spawn_locations(const struct boss_reader *reader, const char *key)
{
    struct boss_file *file = reader->file;
    LW_YAML_EACH (entry, lw_yaml_list(boss_field(reader, key), "")) {
        if (file->spawn_location_count == SPAWN_LOCATIONS_MAX) {
            lw_yaml_warn(entry, "Locations past the first %d are ignored.", SPAWN_LOCATIONS_MAX);
            return;
        }
        BossLocation *location = boss_read_location(reader->arena, entry);
        if (location != NULL)
            LW_APPEND(reader->arena, file->spawn_locations, file->spawn_location_count, location);
    }
}

static int64_t read_minutes_as_ms(const struct boss_reader *reader, const char *key)
{
    double minutes = lw_yaml_number(boss_field(reader, key), "", 0, -MINUTES_MAX, MINUTES_MAX);
    return minutes < 0 ? -1 : llround(minutes * MINUTE_MS);
}

/* This key is Lootworks' own, so a slip in it disables the boss and does not widen its realms. */
static void read_realms(const struct boss_reader *reader)
{
    const struct lw_yaml *node = boss_source_get(reader->source, "realms");
    const struct lw_yaml *slip = boss_source_get(reader->source, "realm");
    if (slip != NULL) {
        lw_yaml_error(slip, "Write 'realms', with a list of names.");
        reader->file->chain_fault = "It has 'realm' in place of 'realms'.";
    }
    if (node == NULL)
        return;
    reader->file->realms = lw_realm_limit_read(reader->loader, node->parent);
    if (lw_yaml_error_count(node) > 0)
        reader->file->chain_fault = "Its 'realms' list has an error.";
}

static void read_encounter(const struct boss_reader *reader)
{
    struct boss_file *file = reader->file;
    file->regional = lw_yaml_bool(boss_field(reader, "isRegionalBoss"), "", false);
    file->instanced = lw_yaml_bool(boss_field(reader, "instanced"), "", false);
    file->persistent = lw_yaml_bool(boss_field(reader, "isPersistent"), "", false);
    file->normalized_combat = lw_yaml_bool(boss_field(reader, "normalizedCombat"), "", false);
    file->leash_radius = fmax(0, lw_yaml_number(boss_field(reader, "leashRadius"), "", 0,
                                                -MULTIPLIER_MAX, MULTIPLIER_MAX));
    int64_t timeout_ms = read_minutes_as_ms(reader, "timeout");
    file->timeout_ms = timeout_ms > 0 ? timeout_ms : 0;
    file->respawn_cooldown_ms = read_minutes_as_ms(reader, "spawnCooldown");
    if (lw_yaml_bool(boss_field(reader, "removeAfterDeath"), "", false))
        file->respawn_cooldown_ms = -1;
    read_spawn_locations(reader, "spawnLocations");
    read_spawn_locations(reader, "spawnLocation");
}

void boss_read_file(const struct boss_reader *reader)
{
    struct boss_file *file = reader->file;
    file->level = read_level(boss_field(reader, "level"));
    file->health_multiplier =
        lw_yaml_number(boss_field(reader, "healthMultiplier"), "", 1, 0, MULTIPLIER_MAX);
    file->as_phase = read_phase(reader);
    file->spawn_blocks = read_blocks(reader, "onSpawnBlockStates", false);
    file->removal_blocks = read_blocks(reader, "onRemoveBlockStates", true);
    file->death_commands = boss_read_commands(reader->arena, boss_field(reader, "onDeathCommands"),
                                              &file->death_command_count);
    read_encounter(reader);
    read_realms(reader);
    boss_read_loot(reader);
    /* The server needs both too, so they are also passed on. */
    bool elite_loot = lw_yaml_bool(boss_field(reader, "dropsEliteMobsLoot"), "", true);
    bool random_loot = lw_yaml_bool(boss_field(reader, "dropsRandomLoot"), "", true);
    file->drops_special_loot = elite_loot && random_loot;
    lw_yaml_warn_misspelt(reader->source->document->root, passed_on);
}
