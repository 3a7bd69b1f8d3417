"""What a part of the benchmark works with: its size, its processes and its samples."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from network import DRIVER, Json, Network, Site, as_words
from process import Process
from programs import await_logged, java
from samples import Samples, Series
from usage import compiling_seconds

# A JVM is warm once its compilers take less than this share of a core.
WARM_COMPILING_SHARE = 0.05


@dataclass(frozen=True)
class Size:
    turns: int = 5
    turn_seconds: int = 6
    restarts: int = 3  # Of what is timed from a start: a rebuild or a takeover.
    players: int = 100_000
    many_players: int = 1_000_000
    events: int = 300_000  # In a backlog that warms a side up or tries a variant.
    most_warm_runs: int = 10
    searches: bool = True  # For the peer's best variant.
    openings_each: int = 100
    quiet_seconds: int = 12  # Openings have settled when Redis stays the same for this long.


FULL = Size()
QUICK = Size(turns=3, turn_seconds=2, restarts=1, events=200_000, most_warm_runs=6)
CHECK = Size(
    turns=1,
    turn_seconds=1,
    restarts=1,
    players=10_000,
    many_players=20_000,
    events=20_000,
    most_warm_runs=0,
    searches=False,
    openings_each=2,
    quiet_seconds=0,
)


class Session:
    """Closing the stack kills every process that it started."""

    def __init__(self, site: Site, size: Size, stack: ExitStack) -> None:
        self.site = site
        self.size = size
        self.samples: Samples = {}
        self._stack = stack

    def note(self, who: str, name: str, value: float, per: float | None = None) -> None:
        series = self.samples.setdefault(who, {}).setdefault(name, Series())
        series.turns.append(value if per is None else value / per)
        if per is not None:
            series.divisors.append(per)
        print(f"{series.turns[-1]:14,.2f}  {name:38} {who}", file=sys.stderr)

    def start(self, process: Process, until: str = "") -> Process:
        """Returns once it has logged that text."""
        self._stack.callback(process.kill)
        process.start()
        await_logged(process, until)
        return process

    def network(self, *workers: str, config: str = "tests/bench/config") -> Network:
        network = Network(self.site, config)
        self.start(network.redis, "Ready to accept connections")
        network.cli("topics", "create", *workers)
        return network

    def worker(self, network: Network, name: str, instance: str = "first") -> Process:
        arguments = [self.site.build / f"bin/lootworks-{name}", "--instance", instance]
        return self.start(network.process(f"{name}-{instance}", arguments), "Assigned")

    def java(self, network: Network, main: str, instance: str = "first") -> Process:
        return self.start(java(network, main, f"{main.lower()}-{instance}"))

    def driver(self, network: Network, job: str, until: str, options: dict[str, object]) -> Process:
        """A job of the driver that runs in the background."""
        process = network.process(job, [DRIVER, job, *as_words(options)])
        process.output = process.log.with_suffix(".json")
        process.output.unlink(missing_ok=True)
        return self.start(process, until)

    def warm(self, programs: Sequence[Process], load: Callable[[], Json]) -> Json:
        """Repeats the load until the broker and the programs have compiled it. Returns the last."""
        pids = [self.site.broker_pid, *(program.pid for program in programs)]
        for _ in range(self.size.most_warm_runs):
            before = sum(map(compiling_seconds, pids))
            run = load()
            if sum(map(compiling_seconds, pids)) - before < WARM_COMPILING_SHARE * run["seconds"]:
                return run
        if self.size.most_warm_runs > 0:
            print("A JVM is still compiling, so the next figures may be low.", file=sys.stderr)
        return load()
