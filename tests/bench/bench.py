"""The benchmark, on a broker that tests/bench/run has started."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path

import chart
import report
from network import BUILDS, PARTITIONS, Json, Servers
from parts import FULL, PARTS, QUICK, Bench
from process import Trouble


def list_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return list(dict.fromkeys(text.split(",")))

    return parse


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench/run", usage="see --help", allow_abbrev=False)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", type=list_of(PARTS), default=list(PARTS))
    parser.add_argument("--librdkafka", type=list_of(BUILDS), default=["system"])
    parser.add_argument("--chart", type=Path)
    parser.add_argument("--list-builds", action="store_true")
    parser.add_argument("--brokers")
    parser.add_argument("--broker-pid", type=int)
    parser.add_argument("--folder", type=Path)
    arguments = parser.parse_args()
    if arguments.chart is not None and not arguments.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {arguments.chart.parent}")
    return arguments


def measure(arguments: argparse.Namespace) -> Json:
    size = QUICK if arguments.quick else FULL
    began, load = time.monotonic(), os.getloadavg()[0]
    servers = Servers(
        arguments.folder, arguments.brokers, arguments.broker_pid, arguments.librdkafka[-1]
    )
    bench = Bench(servers, arguments.librdkafka, size)
    try:
        for name in arguments.only:
            print(f"== {name}, at {time.monotonic() - began:.0f} s", file=sys.stderr)
            PARTS[name](bench)
    finally:
        servers.redis.kill()
    return report.summarise(bench.samples, bench.builds) | {
        "same_records_as_streams": bench.compared,
        "size": asdict(size) | {"partitions": int(PARTITIONS)},
        "machine": {"cores": os.cpu_count(), "load_before": round(load, 2)},
        "seconds": round(time.monotonic() - began),
    }


def main() -> int:
    arguments = parse_arguments()
    if arguments.list_builds:
        print(*arguments.librdkafka)
        return 0
    try:
        summary = measure(arguments)
    except Trouble as trouble:
        print(f"error: {trouble}", file=sys.stderr)
        return 1
    print(json.dumps(summary) if arguments.json else report.as_text(summary))
    if arguments.chart is not None:
        arguments.chart.write_text(chart.draw(summary))
    return 0


if __name__ == "__main__":
    sys.exit(main())
