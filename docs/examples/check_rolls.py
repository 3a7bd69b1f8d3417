"""Recomputes rolls from public data, by the formulas of docs/fairness.md alone.

usage: check_rolls.py EVENTS.jsonl FAIRNESS.json
"""

import base64
import hashlib
import io
import json
import struct
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

WORKER, SUBJECT, KEY_ID, ROLLS = 1, 2, 14, 15
FIRST_COUNTER, PICKS, CHANCES, SIDES, TABLE_DRAW = 2, 4, 5, 7, 8
OUTCOMES, OUTCOME_CHANCE, OUTCOME_START = 5, 3, 4
WORD = 0xFFFFFFFF
COLUMNS = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
DIAGONALS = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]


def chacha20_block(key: bytes, number: int) -> bytes:
    start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<QQ", number, 0))
    x = list(start)
    for a, b, c, d in (COLUMNS + DIAGONALS) * 10:
        for to, add, mix, bits in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
            x[to] = (x[to] + x[add]) & WORD
            x[mix] ^= x[to]
            x[mix] = (x[mix] << bits | x[mix] >> (32 - bits)) & WORD
    return struct.pack("<16I", *((p + q) & WORD for p, q in zip(x, start, strict=True)))


def revealed_keys(periods: list[dict[str, Any]]) -> dict[tuple[str, str], bytes]:
    """Each revealed key that matches its commitment, by worker and key id."""
    keys = {}
    for period in periods:
        key = bytes.fromhex(period["key"])
        for part in reversed(range(period["revealed_parts"])):
            keys[period["worker"], f"{period['secret']}/{period['day']}/{part}"] = key
            key = hashlib.sha256(key).digest()
        if period["revealed_parts"] > 0 and key.hex() != period["commitment"]:
            sys.exit(f"The key of {period['worker']} for {period['day']} is not the committed one.")
    return keys


def varints(data: io.BytesIO) -> Iterator[int]:
    value = shift = 0
    while byte := data.read(1):
        value |= (byte[0] & 0x7F) << shift
        shift += 7
        if byte[0] < 0x80:
            yield value
            value = shift = 0


def fields(message: bytes) -> dict[int, list[Any]]:
    """A Protobuf message's numbers and byte strings, by field number. See audit.proto."""
    found: dict[int, list[Any]] = {}
    data = io.BytesIO(message)
    for tag in (numbers := varints(data)):
        value = struct.unpack("<d", data.read(8))[0] if tag & 7 == 1 else next(numbers)
        found.setdefault(tag >> 3, []).append(data.read(value) if tag & 7 == 2 else value)
    return found


def outcome(roll: dict[int, list[Any]], value: float) -> int:
    if SIDES in roll:
        return int(value * roll[SIDES][0])
    chances = [chance for (chance,) in struct.iter_unpack("<d", roll[CHANCES][0])]
    possible = [i for i, chance in enumerate(chances) if chance > 0]
    sums = list(accumulate(chances))
    return next((i for i in possible if sums[i] > value), possible[-1])


def is_in_range(roll: dict[int, list[Any]], position: int, value: float) -> bool:
    """A roll on a long table gives the range of values that picks each of its outcomes."""
    if TABLE_DRAW not in roll:
        return True
    picked = fields(fields(roll[TABLE_DRAW][0])[OUTCOMES][position])
    start = picked.get(OUTCOME_START, [0.0])[0]
    return bool(start <= value < start + picked[OUTCOME_CHANCE][0])


def check(event: dict[int, list[Any]], keys: dict[tuple[str, str], bytes]) -> int:
    """Returns how many rolls the event has, or exits if one is not right."""
    count = 0
    for roll in map(fields, event.get(ROLLS, [])):
        worker, subject, key_id = (event[at][0].decode() for at in (WORKER, SUBJECT, KEY_ID))
        if (worker, key_id) not in keys:
            sys.exit(f"The key {key_id} is not revealed.")
        name = f"{worker}\0{subject}".encode()
        key = hashlib.blake2b(name, key=keys[worker, key_id], digest_size=32).digest()
        picks = varints(io.BytesIO(roll[PICKS][0]))
        for position, pick in enumerate(picks):
            counter = roll.get(FIRST_COUNTER, [0])[0] + position
            word = struct.unpack("<8Q", chacha20_block(key, counter // 8))[counter % 8]
            value = (word >> 11) / 2**53
            if outcome(roll, value) != pick or not is_in_range(roll, position, value):
                sys.exit(f"Roll {counter} of {subject} at the {worker} worker is wrong.")
            count += 1
    return count


def main() -> None:
    keys = revealed_keys(json.loads(Path(sys.argv[2]).read_bytes())["periods"])
    rows = map(json.loads, Path(sys.argv[1]).read_bytes().splitlines())
    events = (fields(base64.b64decode(row["record"])) for row in rows if "record" in row)
    count = sum(check(event, keys) for event in events)
    if count == 0:
        sys.exit("These events have no rolls.")
    print(f"{count} rolls are right.")


if __name__ == "__main__":
    main()
