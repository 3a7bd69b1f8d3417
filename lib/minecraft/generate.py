"""Writes tables.c from the npm package minecraft-data, by PrismarineJS, under the MIT licence.

    npm pack minecraft-data@3.117.0 && tar xf minecraft-data-3.117.0.tgz
    python3 lib/minecraft/generate.py package 26.1 >lib/minecraft/tables.c

The package has the game's own names. Bukkit's spellings, and what became of a name that the game
dropped, are listed here.
"""

import json
import re
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# Bukkit's Material for each id of Minecraft 1.12 that the game itself called something else.
BUKKIT_NAMES = """
5=WOOD 8=WATER 9=STATIONARY_WATER 10=LAVA 11=STATIONARY_LAVA 25=NOTE_BLOCK 26=BED_BLOCK
27=POWERED_RAIL 29=PISTON_STICKY_BASE 31=LONG_GRASS 32=DEAD_BUSH 33=PISTON_BASE
34=PISTON_EXTENSION 36=PISTON_MOVING_PIECE 38=RED_ROSE 43=DOUBLE_STEP 44=STEP 45=BRICK
53=WOOD_STAIRS 58=WORKBENCH 59=CROPS 60=SOIL 62=BURNING_FURNACE 63=SIGN_POST 66=RAILS
67=COBBLESTONE_STAIRS 70=STONE_PLATE 71=IRON_DOOR_BLOCK 72=WOOD_PLATE 74=GLOWING_REDSTONE_ORE
75=REDSTONE_TORCH_OFF 76=REDSTONE_TORCH_ON 78=SNOW 80=SNOW_BLOCK 83=SUGAR_CANE_BLOCK
91=JACK_O_LANTERN 92=CAKE_BLOCK 93=DIODE_BLOCK_OFF 94=DIODE_BLOCK_ON 96=TRAP_DOOR
97=MONSTER_EGGS 98=SMOOTH_BRICK 99=HUGE_MUSHROOM_1 100=HUGE_MUSHROOM_2 101=IRON_FENCE
102=THIN_GLASS 109=SMOOTH_STAIRS 110=MYCEL 111=WATER_LILY 113=NETHER_FENCE 115=NETHER_WARTS
116=ENCHANTMENT_TABLE 119=ENDER_PORTAL 120=ENDER_PORTAL_FRAME 121=ENDER_STONE
123=REDSTONE_LAMP_OFF 124=REDSTONE_LAMP_ON 125=WOOD_DOUBLE_STEP 126=WOOD_STEP
134=SPRUCE_WOOD_STAIRS 135=BIRCH_WOOD_STAIRS 136=JUNGLE_WOOD_STAIRS 137=COMMAND 139=COBBLE_WALL
141=CARROT 142=POTATO 143=WOOD_BUTTON 147=GOLD_PLATE 148=IRON_PLATE 149=REDSTONE_COMPARATOR_OFF
150=REDSTONE_COMPARATOR_ON 159=STAINED_CLAY 161=LEAVES_2 162=LOG_2 165=SLIME_BLOCK 172=HARD_CLAY
207=BEETROOT_BLOCK 210=COMMAND_REPEATING 211=COMMAND_CHAIN 227=SILVER_SHULKER_BOX
243=SILVER_GLAZED_TERRACOTTA 256=IRON_SPADE 268=WOOD_SWORD 269=WOOD_SPADE 270=WOOD_PICKAXE
271=WOOD_AXE 273=STONE_SPADE 277=DIAMOND_SPADE 282=MUSHROOM_SOUP 283=GOLD_SWORD 284=GOLD_SPADE
285=GOLD_PICKAXE 286=GOLD_AXE 289=SULPHUR 290=WOOD_HOE 294=GOLD_HOE 295=SEEDS 314=GOLD_HELMET
315=GOLD_CHESTPLATE 316=GOLD_LEGGINGS 317=GOLD_BOOTS 319=PORK 320=GRILLED_PORK 324=WOOD_DOOR
332=SNOW_BALL 336=CLAY_BRICK 338=SUGAR_CANE 342=STORAGE_MINECART 343=POWERED_MINECART 347=WATCH
349=RAW_FISH 351=INK_SACK 356=DIODE 358=MAP 363=RAW_BEEF 365=RAW_CHICKEN 372=NETHER_STALK
379=BREWING_STAND_ITEM 380=CAULDRON_ITEM 381=EYE_OF_ENDER 383=MONSTER_EGG 384=EXP_BOTTLE
385=FIREBALL 386=BOOK_AND_QUILL 390=FLOWER_POT_ITEM 391=CARROT_ITEM 392=POTATO_ITEM
395=EMPTY_MAP 397=SKULL_ITEM 398=CARROT_STICK 401=FIREWORK 404=REDSTONE_COMPARATOR
405=NETHER_BRICK_ITEM 407=EXPLOSIVE_MINECART 417=IRON_BARDING 418=GOLD_BARDING
419=DIAMOND_BARDING 420=LEASH 422=COMMAND_MINECART 427=SPRUCE_DOOR_ITEM 428=BIRCH_DOOR_ITEM
429=JUNGLE_DOOR_ITEM 430=ACACIA_DOOR_ITEM 431=DARK_OAK_DOOR_ITEM 437=DRAGONS_BREATH
444=BOAT_SPRUCE 445=BOAT_BIRCH 446=BOAT_JUNGLE 447=BOAT_ACACIA 448=BOAT_DARK_OAK 449=TOTEM
2256=GOLD_RECORD 2257=GREEN_RECORD 2258=RECORD_3 2259=RECORD_4 2260=RECORD_5 2261=RECORD_6
2262=RECORD_7 2263=RECORD_8 2264=RECORD_9 2265=RECORD_10 2267=RECORD_12
"""

# OLD=TODAY, for materials that were renamed after 1.13.
RENAMED_MATERIALS = """
CACTUS_GREEN=GREEN_DYE CHAIN=IRON_CHAIN DANDELION_YELLOW=YELLOW_DYE GRASS=SHORT_GRASS
GRASS_PATH=DIRT_PATH ROSE_RED=RED_DYE SCUTE=TURTLE_SCUTE SIGN=OAK_SIGN WALL_SIGN=OAK_WALL_SIGN
ZOMBIE_PIGMAN_SPAWN_EGG=ZOMBIFIED_PIGLIN_SPAWN_EGG
"""

RENAMED_ENTITIES = """
PIG_ZOMBIE=ZOMBIFIED_PIGLIN ZOMBIE_PIGMAN=ZOMBIFIED_PIGLIN MUSHROOM_COW=MOOSHROOM
SNOWMAN=SNOW_GOLEM VILLAGER_GOLEM=IRON_GOLEM LAVA_SLIME=MAGMA_CUBE WITHER_BOSS=WITHER
OZELOT=OCELOT ENTITY_HORSE=HORSE EVOCATION_ILLAGER=EVOKER VINDICATION_ILLAGER=VINDICATOR
ILLUSION_ILLAGER=ILLUSIONER ENDER_CRYSTAL=END_CRYSTAL PRIMED_TNT=TNT FIREWORK=FIREWORK_ROCKET
LIGHTNING=LIGHTNING_BOLT BOAT=OAK_BOAT
"""

RENAMED_ENCHANTMENTS = """
ARROW_DAMAGE=POWER ARROW_FIRE=FLAME ARROW_INFINITE=INFINITY ARROW_KNOCKBACK=PUNCH
DAMAGE_ALL=SHARPNESS DAMAGE_ARTHROPODS=BANE_OF_ARTHROPODS DAMAGE_UNDEAD=SMITE DIG_SPEED=EFFICIENCY
DURABILITY=UNBREAKING LOOT_BONUS_BLOCKS=FORTUNE LOOT_BONUS_MOBS=LOOTING LUCK=LUCK_OF_THE_SEA
OXYGEN=RESPIRATION PROTECTION_ENVIRONMENTAL=PROTECTION PROTECTION_EXPLOSIONS=BLAST_PROTECTION
PROTECTION_FALL=FEATHER_FALLING PROTECTION_FIRE=FIRE_PROTECTION
PROTECTION_PROJECTILE=PROJECTILE_PROTECTION SWEEPING=SWEEPING_EDGE WATER_WORKER=AQUA_AFFINITY
"""

RENAMED_EFFECTS = """
BAD_LUCK=UNLUCK CONFUSION=NAUSEA DAMAGE_RESISTANCE=RESISTANCE FAST_DIGGING=HASTE
HARM=INSTANT_DAMAGE HEAL=INSTANT_HEALTH INCREASE_DAMAGE=STRENGTH JUMP=JUMP_BOOST SLOW=SLOWNESS
SLOW_DIGGING=MINING_FATIGUE
"""

# The package gives old ids the names of 1.13, in which these meant something else.
SINCE_1_13 = {"STONE_SLAB": "SMOOTH_STONE_SLAB", "MELON_BLOCK": "MELON"}

DATA_VALUES = 16
WIDTH = 100


def pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


class Source:
    def __init__(self, package: Path) -> None:
        self.version: str = json.loads((package / "package.json").read_text())["version"]
        self.data = package / "minecraft-data" / "data"

    def text(self, path: str) -> str:
        return (self.data / path).read_text(encoding="utf-8")

    def rows(self, game: str, kind: str) -> list[dict[str, Any]]:
        folder = json.loads(self.text("dataPaths.json"))["pc"][game][kind]
        return list(json.loads(self.text(f"{folder}/{kind}.json")))

    def names(self, game: str, kind: str) -> list[str]:
        """In upper case and sorted. The package writes effects as in "JumpBoost"."""
        names = (re.sub("(?<=[a-z])(?=[A-Z])", "_", row["name"]) for row in self.rows(game, kind))
        return sorted(name.upper() for name in names)


def variants(source: Source, kind: str, known: Iterable[str]) -> dict[int, str]:
    """For each old id, today's name for each data value, with "-" where there is none."""
    renamed = pairs(RENAMED_MATERIALS) | SINCE_1_13
    today = set(known)
    by_id: dict[int, list[str]] = {}
    for key, state in json.loads(source.text("pc/common/legacy.json"))[kind].items():
        number, data = map(int, key.split(":"))
        name = state.removeprefix("minecraft:").split("[")[0].upper()
        name = renamed.get(name, name)
        if name not in today:
            sys.exit(f"The game no longer has {name}. Add it to RENAMED_MATERIALS.")
        by_id.setdefault(number, ["-"] * DATA_VALUES)[data] = name
    for names in by_id.values():
        # The data value of such a block is only its facing or its age.
        if kind == "blocks" and len(set(names) - {"-"}) == 1:
            names[:] = set(names) - {"-"}
        # A torch has no value 0, and its last value is the one that stands upright.
        elif kind == "blocks" and names[0] == "-":
            names[0] = [name for name in names if name != "-"][-1]
    return {number: " ".join(names).rstrip(" -") for number, names in by_id.items()}


def literal(text: str | None) -> str:
    if text is None:
        return "NULL"
    lines = textwrap.wrap(text, WIDTH - 12, drop_whitespace=False, break_on_hyphens=False)
    return "\n     ".join(f'"{line}"' for line in lines)


def print_table(declaration: str, cells: Iterable[str]) -> None:
    print(f"\n{declaration}[] = {{")
    line = "   "
    for cell in cells:
        if len(line) + len(cell) + 2 > WIDTH and line.strip():
            print(line)
            line = "   "
        line += f" {cell},"
    print(f"{line}\n}};")


def print_kind(kind: str, names: list[str], renamed: dict[str, str], lower: bool = False) -> None:
    def spell(name: str) -> str:
        return literal(name.lower() if lower else name)

    # An underscore sorts after the capitals and before the small letters.
    print_table(f"static const char *const {kind}", sorted(map(spell, names)))
    print_table(
        f"static const struct lw_mc_renamed renamed_{kind}",
        (f"{{{spell(old)}, {spell(new)}}}" for old, new in renamed.items() if new in names),
    )
    print(f"\nconst struct lw_mc_table lw_mc_{kind} = LW_MC_TABLE({kind});")


def print_legacy(source: Source, game: str) -> None:
    blocks = variants(source, "blocks", source.names(game, "blocks"))
    items = variants(source, "items", source.names(game, "items"))
    old = {row["id"]: row["name"].upper() for row in source.rows("1.12", "items")}
    old |= {row["id"]: row["name"].upper() for row in source.rows("1.12", "blocks")}
    bukkit = pairs(BUKKIT_NAMES)
    rows = []
    for number in sorted(blocks.keys() | items.keys()):
        cells = [bukkit.get(str(number), old[number]), old[number]]
        parts = [literal(cell) for cell in [*cells, blocks.get(number), items.get(number)]]
        row = f"{{{number}, {', '.join(parts)}}}"
        if len(row) + len("    ,") > WIDTH:
            row = f"{{{number}, {parts[0]}, " + ",\n     ".join(parts[1:]) + "}"
        rows.append(row)
    print_table("const struct lw_mc_legacy lw_mc_legacy", rows)
    print("\nconst size_t lw_mc_legacy_count = LW_COUNT(lw_mc_legacy);")


def main() -> None:
    _, package, game = sys.argv
    source = Source(Path(package))
    print(f"/* Written by generate.py from minecraft-data {source.version} (MIT licence). */")
    print('#include "minecraft/tables.h"\n\n// clang-format off')
    print(f'const char lw_mc_version[] = "{game}";')

    sizes = {row["name"].upper(): row["stackSize"] for row in source.rows(game, "items")}
    print_kind("items", sorted(sizes), pairs(RENAMED_MATERIALS))
    print_table("const uint8_t lw_mc_stack_sizes", (str(sizes[name]) for name in sorted(sizes)))
    print_kind("blocks", source.names(game, "blocks"), pairs(RENAMED_MATERIALS))
    print_kind("entities", source.names(game, "entities"), pairs(RENAMED_ENTITIES))
    enchantments = source.names(game, "enchantments")
    print_kind("enchantments", enchantments, pairs(RENAMED_ENCHANTMENTS), lower=True)
    old_effects = pairs(RENAMED_EFFECTS)
    effects = [old_effects.get(name, name) for name in source.names(game, "effects")]
    print_kind("effects", effects, old_effects, lower=True)
    print_legacy(source, game)
    print("// clang-format on")


if __name__ == "__main__":
    main()
