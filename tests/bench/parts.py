"""What is measured. Each part adds samples under the name of a build, or of the peer."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from network import (
    START_S,
    WORKERS,
    Json,
    Network,
    Program,
    Servers,
    compiling_seconds,
    config_version,
    cpu_seconds,
    logged_at_ms,
    peak_rss_mib,
    running,
)
from process import Trouble, wait_for

STREAMS = "streams"
# The default with exactly_once_v2.
STREAMS_COMMIT_MS = 100
BLOCKS_PER_SECOND = 5000
OPENINGS_PER_SECOND = 500
FIGHTERS = 1000
# A JVM is warm once its compilers take less than this share of a core.
WARM_COMPILING_SHARE = 0.05
SMALL_CACHE = ("--cache-bytes", "512KiB")


@dataclass(frozen=True)
class Size:
    runs: int
    short_runs: int  # For what is both noisy and quick.
    players: int
    many_players: int
    events: int
    warm_backlogs: int
    most_warm_runs: int
    seconds: int
    commit_intervals_ms: tuple[int, ...]


FULL = Size(3, 5, 100_000, 1_000_000, 300_000, 3, 25, 5, (2, 5, 10, 25))
QUICK = Size(1, 3, 10_000, 100_000, 100_000, 5, 15, 3, (10,))


@dataclass(frozen=True)
class Runner:
    """One side of a race, and the name of its samples."""

    who: str
    name: str
    network: Network
    program: Program


class Bench:
    def __init__(self, servers: Servers, builds: Sequence[str], size: Size) -> None:
        self.servers = servers
        self.builds = builds
        self.size = size
        self.samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self.compared: list[str] = []

    def note(self, who: str, name: str, value: float) -> None:
        self.samples[who][name].append(value)
        print(f"{who:8} {name:44} {value:12,.2f}", file=sys.stderr)

    def note_cost(self, who: str, name: str, run: Json, with_redis: bool) -> None:
        self.note(who, f"{name}_per_second", run["events"] / run["seconds"])
        self.note(who, f"{name}_per_cpu_second", run["events"] / run["cpu_seconds"])
        if with_redis:
            both = run["cpu_seconds"] + run["redis_cpu_seconds"]
            self.note(who, f"{name}_per_cpu_second_with_redis", run["events"] / both)

    def network(self, who: str, *workers: str) -> Network:
        self.servers.ask_redis("FLUSHALL")
        return Network(self.servers, self.builds[-1] if who == STREAMS else who, workers)

    def drain(self, runner: Runner, workload: str, events: int) -> Json:
        return runner.network.load(
            "backlog", workload, [runner.program], players=self.size.players, events=events
        )

    def when_warm(self, programs: Sequence[Program], load: Callable[[], Json]) -> list[Json]:
        """Runs the load until the broker and the programs have compiled its code, then measures."""
        pids = [self.servers.broker_pid, *(program.process.pid for program in programs)]
        for _ in range(self.size.most_warm_runs):
            before = sum(map(compiling_seconds, pids))
            seconds = load()["seconds"]
            if sum(map(compiling_seconds, pids)) - before < WARM_COMPILING_SHARE * seconds:
                break
        else:
            print("A JVM is still compiling, so these latencies run high.", file=sys.stderr)
        return [load() for _ in range(self.size.short_runs)]

    def note_latency(self, who: str, name: str, runs: Sequence[Json]) -> None:
        for run in runs:
            for figure in ("p50_ms", "p99_ms", "max_ms"):
                self.note(who, f"{name}_{figure}", run[figure])
            self.note(who, f"{name}_cpu_percent", 100 * run["cpu_seconds"] / run["seconds"])

    def compare(self, workload: str, digests: dict[str, Json]) -> None:
        for build in self.builds:
            for part in ("balances", "results", "audit"):
                ours, theirs = digests[build][part], digests[STREAMS][part]
                if ours["hash"] != theirs["hash"]:
                    raise Trouble(
                        f"After the {workload}, the {part} differ: {ours} and the peer's {theirs}."
                    )
        self.compared.append(workload)

    def enter(self, stack: ExitStack, worker: str, workload: str) -> list[Runner]:
        """Starts our builds, and last the peer."""
        self.servers.ask_redis("FLUSHALL")
        runners = []
        for build in self.builds:
            network = Network(self.servers, build, [worker])
            (program,) = stack.enter_context(running(network.worker(worker)))
            runners.append(Runner(build, workload, network, program))
        network = Network(self.servers, self.builds[-1], [worker])
        peer = network.peer(worker, config_version(program), STREAMS_COMMIT_MS)
        stack.enter_context(running(peer))
        return [*runners, Runner(STREAMS, workload, network, peer)]

    def bare_loop(self, stack: ExitStack, like: Runner, events: int) -> Runner:
        written = like.network.drive("digest", worker="fragments")
        network = Network(self.servers, like.who, ["fragments"])
        (loop,) = stack.enter_context(running(network.bare_loop(written)))
        runner = Runner(like.who, "bare_loop", network, loop)
        self.drain(runner, "blocks", events)
        return runner

    def race(self, worker: str, workload: str, events: int) -> dict[str, Json]:
        """
        Gives our builds and the peer the same commands, and requires the same records back. They
        take turns, so that a change in the machine's speed reaches all of them.
        """
        with ExitStack() as stack:
            runners = self.enter(stack, worker, workload)
            for runner in runners * self.size.warm_backlogs:
                self.drain(runner, workload, events)
            ours = runners[:-1]
            loops = [self.bare_loop(stack, like, events) for like in ours if workload == "blocks"]
            for runner in (runners + loops) * self.size.short_runs:
                cost = self.drain(runner, workload, events)
                self.note_cost(runner.who, runner.name, cost, with_redis=runner in ours)
            for runner in runners:
                self.note(runner.who, f"{workload}_rss_mib", peak_rss_mib(runner.program.process))
        digests = {runner.who: runner.network.drive("digest", worker=worker) for runner in runners}
        for who, digest in digests.items():
            audit = digest["audit"]
            audit_bytes = (audit["key_bytes"] + audit["value_bytes"]) / audit["records"]
            self.note(who, f"{workload}_audit_bytes_per_event", audit_bytes)
        self.compare(workload, digests)
        return digests


def blocks(bench: Bench) -> None:
    bench.race("fragments", "blocks", bench.size.events)


def grants(bench: Bench) -> None:
    digests = bench.race("crates", "grants", bench.size.events // 3)
    count = sum(digests[build]["audit"]["records"] for build in bench.builds)
    bench.note(bench.builds[-1], "redis_bytes_per_grant", bench.servers.redis_bytes() / count)


def pace(bench: Bench, who: str, name: str, network: Network, program: Program) -> None:
    size = bench.size
    load = partial(network.load, workload="blocks", programs=[program], players=size.players)
    load("backlog", events=size.events)
    paced = partial(load, "paced", rate=BLOCKS_PER_SECOND, seconds=size.seconds)
    bench.note_latency(who, name, bench.when_warm([program], paced))


def latency(bench: Bench) -> None:
    for build in bench.builds:
        network = bench.network(build, "fragments")
        with running(network.worker("fragments")) as (worker,):
            pace(bench, build, "paced", network, worker)
    for commit_ms in bench.size.commit_intervals_ms:
        network = bench.network(STREAMS, "fragments")
        with running(network.peer("fragments", "0" * 12, commit_ms)) as (peer,):
            pace(bench, STREAMS, f"commit_{commit_ms}", network, peer)


def crates(bench: Bench) -> None:
    size = bench.size
    players = 10_000
    for build in bench.builds:
        network = bench.network(build, "crates", "mailbox")
        with running(network.worker("crates"), network.worker("mailbox")) as both:
            for workload in ("stock", "claims"):
                network.load("backlog", workload, both, players=players, events=players)
            load = partial(network.load, "openings", "openings", both, players=players)
            for run in range(-1, size.runs):
                full = load(rate=0, events=size.events // 15)
                if run >= 0:
                    bench.note_cost(build, "openings", full, with_redis=True)
            events = OPENINGS_PER_SECOND * (size.seconds + 1)
            paced = partial(load, rate=OPENINGS_PER_SECOND, events=events)
            bench.note_latency(build, "delivery", bench.when_warm(both, paced))


def boss(bench: Bench) -> None:
    for build in bench.builds:
        network = bench.network(build, "boss")
        with running(network.worker("boss")) as worker:
            network.load("backlog", "spawn", worker, players=1, events=1)
            sent = 1
            for run in range(-1, bench.size.runs):
                cost = network.load(
                    "backlog", "hits", worker, players=FIGHTERS, events=bench.size.events // 15
                )
                sent += cost["events"]
                if run >= 0:
                    bench.note_cost(build, "hits", cost, with_redis=True)
        written = network.drive("digest", worker="boss")
        if written["audit"]["records"] < sent:
            raise Trouble(f"Of {sent} commands to the boss, {written['audit']['records']} counted.")
        bench.note(build, "results_per_hit", written["results"]["records"] / sent)


def play(bench: Bench, build: str, network: Network, workers: Sequence[Program], seed: int) -> None:
    processes = [bench.servers.redis, *(worker.process for worker in workers)]
    before = [cpu_seconds(process) for process in processes]
    flags = [
        "--servers",
        10,
        "--players",
        bench.size.players // 100,
        "--pause-ms",
        100,
        "--seed",
        seed,
    ]
    played = network.cli("simulate", *flags)
    redis, *own = [cpu_seconds(process) - was for process, was in zip(processes, before)]
    cost = {"events": played["commands"], "cpu_seconds": sum(own), "redis_cpu_seconds": redis}
    bench.note_cost(build, "mix", cost | {"seconds": played["seconds"]}, with_redis=True)


def idle(bench: Bench, build: str, workers: Sequence[Program]) -> None:
    """The busiest worker counts. The first spell, in which they restore, does not."""
    for run in range(-1, bench.size.runs):
        began, before = time.monotonic(), [cpu_seconds(worker.process) for worker in workers]
        time.sleep(2)
        used = max(cpu_seconds(worker.process) - was for worker, was in zip(workers, before))
        if run >= 0:
            bench.note(build, "idle_cpu_percent", 100 * used / (time.monotonic() - began))


def mix(bench: Bench) -> None:
    """Idleness comes first, since a play leaves wake-ups that go on after it."""
    for build in bench.builds:
        network = Network(bench.servers, build, WORKERS, "config")
        with running(*(network.worker(name) for name in WORKERS)) as workers:
            idle(bench, build, workers)
            for run in range(bench.size.runs):
                play(bench, build, network, workers, run + 1)


def take_over(network: Network, program: Program) -> tuple[float, float]:
    """Milliseconds from its assignment to its first result, and to one from every partition."""
    probe = network.probe()
    probe.start()
    try:
        wait_for("the probe was sent", START_S, lambda: probe.has_logged("Sent."))
        with running(program):
            if probe.wait(2 * START_S) != 0:
                raise Trouble(f"The probe failed: see {probe.log}")
            assigned_at_ms = logged_at_ms(program.process, program.assigned)
    finally:
        probe.kill()
    answers = json.loads(probe.output.read_text())
    return answers["first_at_ms"] - assigned_at_ms, answers["last_at_ms"] - assigned_at_ms


def populate(network: Network, program: Program, players: int) -> Json:
    with running(program):
        run = network.load("backlog", "first-blocks", [program], players=players, events=players)
        return run | {"rss_mib": peak_rss_mib(program.process)}


def growth(bench: Bench, build: str, many: Network) -> None:
    """The two take turns, so that a change in the machine's load reaches both."""
    size = bench.size
    few = Network(bench.servers, build, ["fragments"])
    populate(few, few.worker("fragments"), size.players)
    sides = [("few", few, size.players), ("many", many, size.many_players)]
    with running(
        *(network.worker("fragments", *SMALL_CACHE) for _, network, _ in sides)
    ) as workers:
        for _ in range(size.runs):
            for (name, network, players), worker in zip(sides, workers):
                cost = network.load(
                    "backlog", "blocks", [worker], players=players, events=size.events // 2
                )
                bench.note_cost(build, f"uncached_{name}", cost, with_redis=True)


def scale(bench: Bench) -> None:
    players = bench.size.many_players
    build = bench.builds[-1]
    network = bench.network(build, "fragments")
    empty_bytes = bench.servers.redis_bytes()
    filling = populate(network, network.worker("fragments"), players)
    bench.note(
        build, "redis_bytes_per_player", (bench.servers.redis_bytes() - empty_bytes) / players
    )
    for _ in range(bench.size.runs):
        bench.note(build, "takeover_ms", take_over(network, network.worker("fragments"))[0])
    for _ in range(bench.size.runs):
        bench.servers.ask_redis("FLUSHALL")
        bench.note(
            build, "rebuild_seconds", take_over(network, network.worker("fragments"))[1] / 1000
        )
    with running(network.worker("fragments")) as (worker,):
        network.load("backlog", "blocks", [worker], players=players, events=players // 2)
        bench.note(build, "rss_mib", max(filling["rss_mib"], peak_rss_mib(worker.process)))
    growth(bench, build, network)

    network = bench.network(STREAMS, "fragments")
    filling = populate(network, network.peer("fragments", "0" * 12, STREAMS_COMMIT_MS), players)
    bench.note(STREAMS, "rss_mib", filling["rss_mib"])
    for _ in range(bench.size.runs):
        peer = network.peer("fragments", "0" * 12, STREAMS_COMMIT_MS)
        bench.note(STREAMS, "takeover_ms", take_over(network, peer)[0])


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (blocks, grants, latency, crates, boss, mix, scale)
}
