#!/usr/bin/env python3
"""Rewrites each list of workers that is outside the C code, from lib/game/contracts.h.

Run it after adding a worker. With --check it changes nothing, and fails if a list is out of date.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_PORT = 9701  # As deploy/debian/postinst numbers them.


def worker_names() -> list[str]:
    return re.findall(r"^ +X\((\w+)\)", (ROOT / "lib/game/contracts.h").read_text(), re.MULTILINE)


def lists(names: list[str]) -> Iterator[tuple[str, str, str]]:
    """Yields a file, a pattern that matches the list in it, and what the list should be."""

    def each(line: str, but: str = "") -> str:
        return "".join(
            line.replace("NAME", name).replace("PORT", str(port)) + "\n"
            for port, name in enumerate(names, FIRST_PORT)
            if name != but
        )

    yield "deploy/lib/workers.sh", r"(?<=all_workers=\().*(?=\))", " ".join(names)
    yield "deploy/debian/postinst", r"(?<=for worker in ).*(?= desk; do)", " ".join(names)
    yield "deploy/container/prometheus.yml", r"(?<=names: \[).*(?=, desk\])", ", ".join(names)
    for script in ("tests/bench/network.py", "tests/chaos/stack.py"):
        yield script, r"(?<=\nWORKERS = \()[^)]*", ", ".join(f'"{name}"' for name in names)
    yield (
        "deploy/container/compose.yml",
        r"(  \w+: \{<<: \*worker, .*\n)+",
        each("  NAME: {<<: *worker, command: lootworks-NAME}"),
    )
    yield (
        "deploy/kubernetes/kustomization.yaml",
        r"(?<=  - desk.yaml\n)(  - \w+\n)+",
        each("  - NAME"),
    )
    yield (
        "deploy/monitoring/prometheus.yml",
        r"( +- 127.0.0.1:\d+ # (?!desk)\w+\n)+",
        each("          - 127.0.0.1:PORT # NAME"),
    )
    yield (
        "deploy/monitoring/alerts.yml",
        r"( +(or )?absent\(lootworks_ready.*\n)+",
        each('          or absent(lootworks_ready{worker="NAME"})').replace("or ", "", 1),
    )
    yield (
        "tests/deploy/alerts.yml",
        r"( +- \{series: 'lootworks_ready\{worker=.*\n)+",
        each("""      - {series: 'lootworks_ready{worker="NAME"}', values: 1+0x60}""", "crates"),
    )


def wanted_files(names: list[str]) -> Iterator[tuple[Path, str]]:
    for name, pattern, wanted in lists(names):
        text, found = re.subn(pattern, wanted, (ROOT / name).read_text(), count=1)
        if not found:
            sys.exit(f"Cannot find the list of workers in {name}. Update {__file__}.")
        yield ROOT / name, text
    # An overlay holds its worker's own limits, so only a missing one is written.
    model = (ROOT / "deploy/kubernetes/workshop/kustomization.yaml").read_text()
    for name in names:
        overlay = ROOT / "deploy/kubernetes" / name / "kustomization.yaml"
        if not overlay.exists():
            yield overlay, model.replace("workshop", name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    status = 0
    for path, text in wanted_files(worker_names()):
        if path.exists() and path.read_text() == text:
            continue
        if check:
            print(f"{path.relative_to(ROOT)} is out of date. Run deploy/sync_workers.py.")
            status = 1
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
            print(f"Wrote {path.relative_to(ROOT)}")
    return status


if __name__ == "__main__":
    sys.exit(main())
