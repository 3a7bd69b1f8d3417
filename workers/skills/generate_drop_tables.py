"""Writes drop_tables.c from the game's own loot tables, as Minestom's data artifact has them.

    mvn dependency:copy -Dartifact=net.minestom:data:26.1.2-rv1 -DoutputDirectory=.
    python3 workers/skills/generate_drop_tables.py data-26.1.2-rv1.jar >workers/skills/drop_tables.c
    clang-format -i workers/skills/drop_tables.c

Each amount is the most that one kill, block or catch can give, with Looting III or Fortune III.
"""

import json
import sys
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

ENCHANTMENT_LEVEL = 3

ANIMALS = """
armadillo axolotl bee camel camel_husk cat chicken cod cow dolphin donkey fox frog glow_squid goat
happy_ghast hoglin horse llama mooshroom mule nautilus ocelot panda parrot pig polar_bear pufferfish
rabbit salmon sheep skeleton_horse sniffer squid strider trader_llama tropical_fish turtle wolf
zombie_horse zombie_nautilus
"""

BLOCKS_BESIDES_ORE = """
ancient_debris beetroots carrots cocoa melon nether_wart potatoes pumpkin sweet_berry_bush wheat
"""

# The game keeps its furnace and brewing recipes apart from its loot tables.
COOKED = {"beef", "chicken", "cod", "mutton", "porkchop", "rabbit", "salmon"}
INGREDIENTS = """
blaze_powder breeze_rod cobweb dragon_breath fermented_spider_eye ghast_tear glistering_melon_slice
glowstone_dust golden_carrot gunpowder magma_cream nether_wart phantom_membrane pufferfish
rabbit_foot redstone slime_block spider_eye stone sugar turtle_helmet
"""

Json = dict[str, Any]


def plain(name: str) -> str:
    return name.removeprefix("minecraft:")


def highest(number: float | Json) -> int:
    return int(number["max"] if isinstance(number, dict) else number)


def count_after(count: int, function: Json) -> int:
    kind = plain(function["formula" if "formula" in function else "function"])
    parameters = function.get("parameters", {})
    if kind == "set_count":
        return highest(function["count"]) + (count if function.get("add") else 0)
    if kind == "enchanted_count_increase":
        return count + highest(function["count"]) * ENCHANTMENT_LEVEL
    if kind == "ore_drops":
        return count * (ENCHANTMENT_LEVEL + 1)
    if kind == "uniform_bonus_count":
        return count + int(parameters["bonusMultiplier"]) * ENCHANTMENT_LEVEL
    if kind == "binomial_with_bonus_count":
        return count + int(parameters["extra"]) + ENCHANTMENT_LEVEL
    if kind == "limit_count":
        return min(count, int(function["limit"].get("max", count)))
    return count


def drops_of_entry(entry: Json, tables: dict[str, Json]) -> Counter[str]:
    """An entry gives one of its children, so each item's amount is the highest among them."""
    drops: Counter[str] = Counter()
    for child in entry.get("children", []):
        drops |= drops_of_entry(child, tables)
    if plain(entry["type"]) == "loot_table":
        drops |= drops_of_table(plain(entry["value"]), tables)
    if plain(entry["type"]) == "item":
        item, count = plain(entry["name"]), 1
        kinds = {plain(function["function"]) for function in entry.get("functions", [])}
        for function in entry.get("functions", []):
            count = count_after(count, function)
        if item == "book" and "enchant_with_levels" in kinds:
            item = "enchanted_book"
        if "furnace_smelt" in kinds and item in COOKED:
            drops["cooked_" + item] = count
        # A potion's contents are custom data, which is never copied.
        if "set_potion" not in kinds:
            drops[item] = count
    return drops


def drops_of_table(name: str, tables: dict[str, Json]) -> Counter[str]:
    drops: Counter[str] = Counter()
    for pool in tables[name].get("pools", []):
        drawn = drops_of_entry({"type": "group", "children": pool["entries"]}, tables)
        for _ in range(highest(pool["rolls"])):
            drops += drawn
    return drops


def read_tables(jar: Path) -> dict[str, Json]:
    tables = {}
    with zipfile.ZipFile(jar) as archive:
        for file, folder in ("entity", "entities"), ("block", "blocks"), ("gameplay", "gameplay"):
            text = archive.read(f"net/minestom/data/loot_tables/{file}_loot_tables.json")
            for name, table in json.loads(text).items():
                tables[f"{folder}/{plain(name)}"] = table
    return tables


def row(source: str, drops: Counter[str]) -> str:
    limits = "".join(f'{{"{item.upper()}", {most}}}, ' for item, most in sorted(drops.items()))
    return f'{{"{source.upper()}", (const struct drop_limit[]){{{limits}{{0}}}}}}'


def print_list(name: str, folder: str, sources: list[str], tables: dict[str, Json]) -> None:
    print(f"\nconst struct drop_table {name}[] = {{")
    for source in sorted(sources):
        print(row(source, drops_of_table(f"{folder}/{source}", tables)) + ",")
    print("{0},\n};")


def main() -> None:
    jar = Path(sys.argv[1])
    tables = read_tables(jar)
    ores = [name.removeprefix("blocks/") for name in tables if name.endswith("_ore")]
    print(f"/* Written by generate_drop_tables.py, from {jar.name} of net.minestom. */")
    print('#include "workers/skills/drop_tables.h"')
    print_list("drops_of_animals", "entities", ANIMALS.split(), tables)
    print_list("drops_of_blocks", "blocks", ores + BLOCKS_BESIDES_ORE.split(), tables)
    for source, drops in (
        ("fish", drops_of_table("gameplay/fishing/fish", tables)),
        ("fishing", drops_of_table("gameplay/fishing", tables)),
        ("brewing", Counter(INGREDIENTS.split())),
    ):
        print(f"\nconst struct drop_table drops_of_{source} = {row(source, drops)};")


if __name__ == "__main__":
    main()
