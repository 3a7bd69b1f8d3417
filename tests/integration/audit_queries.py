"""Runs the SQL of docs/audit.md on an export, and checks each answer against another source.

audit_queries.py MANUAL FOLDER

FOLDER holds one log as audit.jsonl, audit.csv and events.jsonl (from `lootworks tail`), with
verify.json, and coins.txt from the Python example.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import duckdb

Rows = list[tuple[Any, ...]]
Event = dict[str, Any]


def answers(manual: str, export: Path) -> dict[str, Rows]:
    """Each query's rows, by its heading."""
    blocks = re.findall(r"^#+ ([^\n]+)\n(?:(?!^#).)*?^```sql\n(.*?)^```", manual, re.M | re.S)
    assert len(blocks) == manual.count("```sql")
    database = duckdb.connect()
    database.execute(blocks[0][1].replace("audit.jsonl", str(export)))
    return {heading: database.execute(sql).fetchall() for heading, sql in blocks[1:]}


def totals(rows: Rows, keys: slice, value: int) -> Counter[tuple[Any, ...]]:
    sums: Counter[tuple[Any, ...]] = Counter()
    for row in rows:
        sums[row[keys]] += row[value]
    return sums


def check_coins(found: dict[str, Rows], events: list[Event], example: str) -> None:
    lines = (line.split(maxsplit=1) for line in example.splitlines())
    by_reason = totals(found.pop("Where do coins come from, and where do they go?"), slice(1, 2), 2)
    assert dict(by_reason) == {(reason,): int(total) for total, reason in lines}

    balances: dict[str, int] = {}
    granted = 0
    for event in events:
        for movement in event.get("movements", []):
            if movement["ledger"] == "coins":
                balances[event["subject"]] = int(movement.get("balance", 0))
            if event["command"].startswith("give") and "origin" not in event:
                granted += int(movement["delta"])
    richest = sorted(balances.items(), key=lambda pair: (-pair[1], pair[0]))[:10]
    assert found.pop("Who is richest?") == richest
    assert sum(row[4] for row in found.pop("Who grants value?")) == granted


def check_odds(found: dict[str, Rows], events: list[Event]) -> None:
    hits = Counter(
        (roll["purpose"], roll["labels"][pick])
        for event in events
        for roll in event.get("rolls", [])
        for pick in roll["picks"]
        if event["worker"] == "crates" and "labels" in roll
    )
    rows = found.pop("Do the crates pay what they promise?")
    observed = {row[:2]: round(row[2] * row[4]) for row in rows}
    assert hits and all(observed[outcome] == count for outcome, count in hits.items())


def check_play(found: dict[str, Rows], events: list[Event]) -> None:
    refusals = Counter(
        (event["worker"], event["refusal"]["code"]) for event in events if "refusal" in event
    )
    assert totals(found.pop("What is refused, and on which server?"), slice(1, 3), 3) == refusals

    items: Counter[tuple[Any, ...]] = Counter()
    for event in events:
        for flow in event.get("flows", []) if event["worker"] == "boss" else []:
            if flow["kind"] == "FLOW_KIND_DELIVERED" and "item" in flow["good"]:
                items[(flow["good"]["item"]["material"],)] += flow["good"]["item"]["amount"]
    dropped = totals(found.pop("What do bosses drop?"), slice(1, 2), 2)
    assert items and all(dropped[material] == amount for material, amount in items.items())


def main() -> None:
    manual, folder = Path(sys.argv[1]).read_text(), Path(sys.argv[2])
    found = answers(manual, folder / "audit.jsonl")
    assert all(found.values()), [heading for heading, rows in found.items() if not rows]
    assert answers(manual, folder / "audit.csv") == found

    events = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    verified = json.loads((folder / "verify.json").read_text())
    check_coins(found, events, (folder / "coins.txt").read_text())
    check_odds(found, events)
    check_play(found, events)
    assert len(found.pop("Which deliveries have not arrived?")) == verified["deliveries_open"]
    assert [row[1] for row in found.pop("Which cases are open?")] == ["a-subject-with-a-case"]
    assert not found, f"These queries have no check: {list(found)}"


if __name__ == "__main__":
    main()
