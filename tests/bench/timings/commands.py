"""The cost of each command in its worker, from deciding all that the other parts sent again."""

import json
from collections import defaultdict

from stack import SUITES, Failure, Json, Stack

# Of the workers that share a command, those with the most telling input count.
INPUTS = ["applied", "refused", "empty"]


def run(stack: Stack) -> None:
    eras = [each for era in stack.eras for each in era]
    output, _ = stack.measure([SUITES / "bench_replay", *eras])
    by_name: dict[str, list[Json]] = defaultdict(list)
    for row in map(json.loads, output.read_text().splitlines()):
        by_name[f"{row['worker']} `{row['command']}`"].append(row)
    missing = []
    for name, all_rows in sorted(by_name.items()):
        best = min(INPUTS.index(row["input"]) for row in all_rows)
        rows = [row for row in all_rows if row["input"] == INPUTS[best]]
        count = sum(row["count"] for row in rows)
        if count == 0:
            missing.append(name)
            continue
        stack.record(
            name,
            {
                "count": count,
                "refused": INPUTS[best] == "refused",
                "empty": INPUTS[best] == "empty",
                "mean_us": sum(row["total_us"] for row in rows) / count,
                "most_us": max(row["most_us"] for row in rows),
                "kib": max(row["most_bytes"] for row in rows) / 1024,
                "rows": max(row["most_rows"] for row in rows),
                "audit_bytes": sum(row["audit_bytes"] for row in rows) / count,
            },
        )
    if missing:
        raise Failure(f"These commands were not timed: {', '.join(missing)}")
