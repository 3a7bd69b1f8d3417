"""Runs the parts at each size. Start it with tests/bench/features."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import commands
import desk
import play
import sweeps
import tables
import verbs
from inputs import ROOT, Size
from stack import Figures, Stack

STEPS: dict[str, Sequence[Callable[[Stack], None]]] = {
    "config": [verbs.offline],
    "clients": [play.import_players, *play.STEPS],
    "java": [play.java_client],
    "verbs": verbs.STEPS,
    "desk": [desk.run],
    "sweeps": sweeps.STEPS,
    "commands": [commands.run],
    "backup": [verbs.backup, verbs.mend, verbs.grow],
}


def needed_for(wanted: set[str]) -> set[str]:
    """Playing fills the network for the other parts, and the commands come from all of them."""
    needed = set(wanted)
    if "commands" in wanted:
        needed |= {"verbs", "desk", "sweeps"}
    return needed | {"clients"} if needed - {"config"} else needed


def run_size(stack: Stack, needed: set[str]) -> None:
    for part, steps in STEPS.items():
        if part not in needed:
            continue
        before = time.monotonic()
        if part == "clients":
            stack.start()
        stack.part = part
        for step in steps:
            stack.attempt(step)
        print(
            f"At scale {stack.size.scale:g}, {part} took {time.monotonic() - before:.0f} s.",
            file=sys.stderr,
        )
    if needed >= STEPS.keys() - {"java", "commands"}:
        stack.failures += [
            f"`{verb}` was not timed." for verb in sorted(verbs.listed(stack) - stack.verbs_run)
        ]
    if "clients" in needed:
        stack.start("--workers", "none")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench/features", add_help=False)
    parser.add_argument("work", type=Path)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", type=lambda text: set(text.split(",")), default=set(STEPS))
    parser.add_argument(
        "--scales", type=lambda text: [float(n) for n in text.split(",")], default=[1, 10]
    )
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    options = parser.parse_args()
    if not options.only <= STEPS.keys():
        parser.error(f"--only takes any of: {', '.join(STEPS)}")
    if not all(0.1 <= scale <= 1000 for scale in options.scales):
        parser.error("--scales takes numbers from 0.1 to 1000")
    return options


def main() -> int:
    options = parse()
    if "java" in options.only:
        play.build_java()
    parts: dict[str, dict[str, list[Figures | None]]] = {}
    failures = []
    for position, scale in enumerate(options.scales):
        stack = Stack(options.work, options.bin.resolve(), Size(scale), f"size{position}")
        run_size(stack, needed_for(options.only))
        failures += stack.failures
        for part, rows in stack.figures.items():
            for name, figures in rows.items() if part in options.only else ():
                sizes = parts.setdefault(part, {}).setdefault(name, [None] * len(options.scales))
                sizes[position] = figures
    if options.json:
        print(json.dumps({"scales": options.scales, "parts": parts, "failures": failures}))
    else:
        print(tables.markdown(parts))
    for failure in failures:
        print(f"error: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
