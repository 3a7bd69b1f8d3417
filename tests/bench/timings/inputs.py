"""The network that is timed: its size, its config folder, and the files that verbs read."""

import json
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MATERIALS = ["BREAD", "DIAMOND", "EMERALD", "ARROW", "TORCH", "IRON_INGOT", "GOLDEN_APPLE"]
RARITIES = ["Common"] * 6 + ["Rare"] * 3 + ["Epic"]


@dataclass(frozen=True)
class Size:
    """Each count is that of the usual size, times the scale."""

    scale: float

    def of(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    @property
    def stored(self) -> int:
        return self.of(5000)

    @property
    def online(self) -> int:
        return self.of(100)

    @property
    def rewards(self) -> int:
        return min(self.of(100), 1000)

    @property
    def attackers(self) -> int:
        return self.of(200)

    @property
    def openings(self) -> int:
        return self.of(500)

    @property
    def backlog(self) -> int:
        """The orders, deliveries and openings of one busy player."""
        return self.of(200)


def player(number: int) -> str:
    """Players below 100 have parts to play in single steps."""
    return f"00000000-0000-4000-8000-{number:012d}"


def write(path: Path, content: object) -> Path:
    """JSON is also YAML, so one writer serves for config files too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
    return path


def rewards(count: int, dice: random.Random) -> list[dict[str, object]]:
    return [
        {
            "id": f"prize-{i}",
            "item": dice.choice(MATERIALS),
            "amount": dice.randint(1, 16),
            "rarity": RARITIES[i % len(RARITIES)],
            "weight": dice.randint(1, 100),
        }
        for i in range(count)
    ]


def config(folder: Path, size: Size) -> Path:
    """The default config, with more crates, items and bosses."""
    dice = random.Random(1)
    shutil.copytree(ROOT / "config", folder)
    write(folder / "realms.yml", {"realms": ["survival", "skyblock", "prison"], "separate": []})
    write(folder / "daily/login.yml", {"timeZone": "UTC", "rewards": [{"action": [{"coins": 5}]}]})
    write(folder / "tebex.yml", {"packages": {"1": [{"coins": 500}]}})
    slots = {"rewardSlots": "10-16, 19-25"}
    pity = {"after": 20, "rarities": ["Epic"]}
    write(
        folder / "crates/grand.yml",
        slots | {"pity": pity, "rewards": rewards(size.rewards, dice)},
    )
    write(
        folder / "crates/quick.yml",
        slots
        | {
            "keysPerOpening": 0,
            "openingLimit": 100,
            "timeoutSeconds": 2,
            "rewards": rewards(10, dice),
        },
    )
    crown = {
        "id": "crown",
        "item": "GOLDEN_HELMET",
        "weight": 100000,
        "globalWinLimit": size.online,
    }
    write(
        folder / "crates/launch.yml",
        slots | {"openCost": {"coins": 10, "fragments": 1}, "rewards": [crown, *rewards(5, dice)]},
    )
    for i in range(size.of(5)):
        write(folder / f"crates/extra{i}.yml", slots | {"rewards": rewards(20, dice)})
    for i in range(size.of(50)):
        item = {"material": "IRON_SWORD", "name": f"Sword {i}", "enchantments": ["SHARPNESS,2"]}
        write(folder / f"EliteMobs/customitems/sword{i}.yml", item)
    for i in range(size.of(10)):
        boss = {"entityType": "ZOMBIE", "level": 10, "uniqueLootList": [f"sword{i}.yml:0.5"]}
        write(folder / f"EliteMobs/custombosses/zombie{i}.yml", boss)
    return folder


def balances(path: Path, size: Size) -> Path:
    dice = random.Random(2)
    rows = ["player,ledger,id,value"]
    for number in range(size.stored):
        rows.append(f"{player(number)},coins,,{dice.randint(2000, 900000)}")
        rows.append(f"{player(number)},fragments,,{dice.randint(100, 90000)}")
        rows.append(f"{player(number)},keys,grand,{dice.randint(5, 20)}")
    return write(path, "\n".join(rows) + "\n")


def crazy_crates(folder: Path, size: Size) -> Path:
    dice = random.Random(3)
    for crate in range(10):
        prizes = {
            str(i): {"Chance": dice.randint(1, 90), "Commands": [f"say prize {i}"]}
            for i in range(size.rewards)
        }
        write(folder / f"crates/Crate{crate}.yml", {"Crate": {"Prizes": prizes}})
    return folder


def excellent_crates(folder: Path, size: Size) -> Path:
    dice = random.Random(4)
    write(folder / "config.yml", {"Rewards": {"Rarities": {"common": {"Weight": 70}}}})
    write(folder / "keys/key.yml", {"Name": "A key"})
    for crate in range(10):
        prizes = {
            f"prize{i}": {
                "Type": "COMMAND",
                "Commands": [f"say prize {i}"],
                "Rarity": "common",
                "Weight": dice.randint(1, 90),
            }
            for i in range(size.rewards)
        }
        write(folder / f"crates/crate{crate}.yml", {"Rewards": {"List": prizes}})
    return folder
