"""Runs the benchmark's parts on a broker that tests/bench/run has started."""

import argparse
import json
import os
import re
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import report
from agreement import DiceChanged
from network import PARTITIONS, ROOT, Json, Site
from part_clients import miners, queries, receipts
from part_growth import growth
from part_latency import latency
from part_race import blocks, grants
from part_recovery import rebuild, takeover
from part_workers import boss, crates, idle, mix
from samples import Samples
from session import CHECK, FULL, QUICK, Session, Size

Part = Callable[[Session], None]

# Those that write gigabytes come last, so that the disk is quiet for the latencies.
DEFAULT_PARTS = (idle, miners, receipts, latency, queries, rebuild, growth, blocks)
PARTS = {part.__name__: part for part in (*DEFAULT_PARTS, takeover, grants, crates, boss, mix)}
EXIT_FAILED, EXIT_MISSED = 1, 3


def parts_named(text: str) -> list[Part]:
    names = list(PARTS) if text == "all" else text.split(",")
    for name in names:
        if name not in PARTS:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(PARTS)}")
    return [PARTS[name] for name in dict.fromkeys(names)]


def build_folder(text: str) -> Path:
    if not Path(text, "bin/lootworks").is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a build folder: it has no bin/lootworks")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench/run", usage="see --help", allow_abbrev=False)
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument("--quick", dest="size", action="store_const", const=QUICK, default=FULL)
    sizes.add_argument("--check", dest="size", action="store_const", const=CHECK)
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", dest="form", action="store_const", const=json.dumps)
    forms.add_argument("--markdown", dest="form", action="store_const", const=report.as_markdown)
    parser.add_argument("--only", type=parts_named, default=DEFAULT_PARTS)
    parser.add_argument("--build", type=build_folder, default=ROOT / "build")
    # tests/bench/run adds these once it has a broker. Without them, only the flags are checked.
    parser.add_argument("--brokers")
    parser.add_argument("--broker-pid", type=int)
    parser.add_argument("--folder", type=Path)
    return parser.parse_args()


def run_part(part: Part, site: Site, size: Size) -> Samples:
    if size is not CHECK:
        os.sync()  # Otherwise the last part's writes would reach the disk during this one.
    try:
        with ExitStack() as stack:
            session = Session(site, size, stack)
            part(session)
            return session.samples
    except DiceChanged as change:
        print(f"{change} Starting the part again.", file=sys.stderr)
        return run_part(part, site, size)


def machine() -> Json:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "cores": os.cpu_count(),
        "cpu": model.group(1) if model else os.uname().machine,
        "load_before": round(os.getloadavg()[0], 2),
    }


def measure(parts: Sequence[Part], site: Site, size: Size, saved: Path) -> Json:
    """It saves the summary after each part, so that an interrupted run keeps its figures."""
    conditions = {"size": asdict(size) | {"partitions": PARTITIONS}, "machine": machine()}
    began = time.monotonic()
    finished: dict[str, Samples] = {}
    failed: dict[str, str] = {}
    for part in parts:
        print(f"== {part.__name__}, at {time.monotonic() - began:.0f} s", file=sys.stderr)
        try:
            finished[part.__name__] = run_part(part, site, size)
        except Exception as failure:
            traceback.print_exc()
            failed[part.__name__] = str(failure)
        seconds = round(time.monotonic() - began)
        summary = report.summarise(finished, failed) | conditions | {"seconds": seconds}
        (saved / "bench.json").write_text(json.dumps(summary) + "\n")
        (saved / "bench.md").write_text(report.as_markdown(summary) + "\n")
    return summary


def exit_status(summary: Json, size: Size) -> int:
    if summary["failed"]:
        return EXIT_FAILED
    return EXIT_MISSED if summary["missed"] and size is not CHECK else 0


def main() -> int:
    arguments = parse_arguments()
    if arguments.brokers is None:
        return 0
    site = Site(arguments.folder, arguments.brokers, arguments.broker_pid, arguments.build)
    summary = measure(arguments.only, site, arguments.size, ROOT / "build")
    print((arguments.form or report.as_text)(summary))
    return exit_status(summary, arguments.size)


if __name__ == "__main__":
    sys.exit(main())
