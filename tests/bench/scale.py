"""The measurements of tests/bench/scale, which starts Kafka and Redis and sets their addresses."""

import argparse
import json
import os
import re
import signal
import statistics
import sys
import urllib.request
from collections.abc import Callable
from pathlib import Path

from process import Process, Trouble, wait_for

WORKER = "fragments"
PARTITIONS = 4
PLAYERS = 100_000
BACKLOG_EVENTS = 200_000
WARM_BACKLOGS = 3
MEASURED_BACKLOGS = 3
PACED_PER_SECOND = 2000
PACED_SECONDS = 5
PAUSE_TARGET_MS = 1000
WAIT_S = 60


def metric(instance: Process, pattern: str) -> float:
    """The sum of the series that match. It is 0 until the instance has started."""
    address = re.search(r"HTTP: (127\.0\.0\.1:\d+)", instance.logged())
    if address is None:
        return 0
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address.group(1)}/metrics") as page:
        return sum(
            map(float, re.findall(rf"^{pattern} (\S+)$", page.read().decode(), re.MULTILINE))
        )


class Fleet:
    """The instances of one worker, set up as the systemd unit sets them up, and their load."""

    def __init__(self, build: Path, logs: Path) -> None:
        self.build = build
        self.logs = logs
        self.environment = dict(os.environ) | {"LOOTWORKS_TOPICS_PARTITIONS": str(PARTITIONS)}
        self.instances: list[Process] = []
        self.sent = 0
        self.finish(self.start("topics", build / "bin/lootworks", "topics", "create", WORKER))

    def start(self, name: str, *arguments: object) -> Process:
        process = Process(name, self.logs, arguments, self.environment)
        process.output = self.logs / f"{name}.out"
        process.output.unlink(missing_ok=True)
        process.start()
        return process

    @staticmethod
    def finish(process: Process) -> str:
        if process.wait(WAIT_S) != 0:
            raise Trouble(f"{process.name} failed: see {process.log}")
        return process.output.read_text()

    def is_settled(self) -> bool:
        serving = [metric(one, r'lootworks_partitions\{.*"serving"\}') for one in self.instances]
        return sum(serving) == PARTITIONS and min(serving) > 0

    def add(self) -> None:
        name = f"instance-{len(self.instances)}"
        program = self.build / f"bin/lootworks-{WORKER}"
        self.instances.append(
            self.start(name, program, "--instance", name, "--static-member", "on")
        )

    def remove(self) -> None:
        instance = self.instances.pop()
        instance.send(signal.SIGTERM)
        self.finish(instance)

    def restart(self) -> None:
        self.remove()
        self.add()

    def resize(self, count: int) -> None:
        while len(self.instances) != count:
            (self.add if len(self.instances) < count else self.remove)()
        wait_for("the instances shared the partitions", WAIT_S, self.is_settled)

    def drive(self, job: str, **options: int) -> Process:
        options |= {"players": PLAYERS, "first": self.sent, "pids": os.getpid()}
        words = [f"{name}={value}" for name, value in options.items()]
        return self.start(
            "driver", self.build / "suites/bench_driver", job, "workload=blocks", *words
        )

    def events_per_second(self) -> float:
        run = json.loads(self.finish(self.drive("backlog", events=BACKLOG_EVENTS)))
        self.sent += BACKLOG_EVENTS
        return BACKLOG_EVENTS / float(run["seconds"])

    def decided(self) -> float:
        return sum(metric(one, r"lootworks_commands_total\{.*\}") for one in self.instances)

    def longest_wait_ms(self, change: Callable[[], None]) -> float:
        """The longest time from when a command was due until its result, around the change."""
        # The driver leaves its first second out.
        measured_from = self.decided() + PACED_PER_SECOND
        driver = self.drive("paced", rate=PACED_PER_SECOND, seconds=PACED_SECONDS, stop=0)
        wait_for("the load had begun", WAIT_S, lambda: self.decided() > measured_from)
        change()
        self.resize(len(self.instances))
        if driver.crashed:
            raise Trouble(f"The load ended before the change did: see {driver.log}")
        run = json.loads(self.finish(driver))
        self.sent += run["events"]
        return float(run["max_ms"])


def measure(fleet: Fleet) -> tuple[dict[str, int], dict[str, int]]:
    """Events a second by the number of instances, and the longest wait by change."""
    changes: dict[int, dict[str, Callable[[], None]]] = {
        1: {"none": lambda: None, "restart_1_of_1": fleet.restart, "add_to_1": fleet.add},
        2: {"restart_1_of_2": fleet.restart, "remove_from_2": fleet.remove},
        4: {"restart_1_of_4": fleet.restart, "remove_from_4": fleet.remove, "add_to_3": fleet.add},
    }
    throughput, waits = {}, {}
    for count, named in changes.items():
        fleet.resize(count)
        for _ in range(WARM_BACKLOGS if count == 1 else 1):
            fleet.events_per_second()
        runs = [fleet.events_per_second() for _ in range(MEASURED_BACKLOGS)]
        throughput[str(count)] = round(statistics.median(runs))
        for name, change in named.items():
            waits[name] = round(fleet.longest_wait_ms(change))
    return throughput, waits


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--logs", type=Path, required=True)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    throughput, waits = measure(Fleet(options.build, options.logs))
    longest = max(waits.values())
    met = longest <= PAUSE_TARGET_MS
    if options.json:
        figures = {"events_per_second": throughput, "pause_ms": waits}
        print(json.dumps(figures | {"longest_pause_ms": longest, "targets_met": met}))
    else:
        for count, rate in throughput.items():
            print(f"Instances: {count:15} {rate:9,} events a second")
        for name, wait in waits.items():
            print(f"Change: {name.replace('_', ' '):18} {wait:9,} ms at the longest")
        print(f"The target of {PAUSE_TARGET_MS:,} ms was {'met' if met else 'missed'}.")
    return 0 if met else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Trouble as trouble:
        sys.exit(str(trouble))
