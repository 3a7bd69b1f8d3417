"""From a command to its result, at a steady rate of block breaks."""

from collections.abc import Callable
from functools import partial

from network import Json, Network
from peer import Variant, cheapest, open_peer, search
from process import Process
from samples import OURS
from session import Session

BLOCKS_PER_SECOND = 5000
FIRST = Variant(commit_ms=5)
CHOICES: dict[str, list[object]] = {
    "commit_ms": [1, 2, 10],
    "compression": ["lz4"],
    "store": ["rocksdb"],
}


def note_latency(session: Session, who: str, name: str, run: Json) -> None:
    for figure in ("p50_ms", "p99_ms", "max_ms"):
        session.note(who, f"{name}_{figure}", run[figure])
    session.note(who, f"{name}_cpu_percent", 100 * run["cpu_seconds"], per=run["seconds"])


def p99_ms(run: Json) -> float:
    return float(run["p99_ms"])


def paced_load(session: Session, network: Network, program: Process) -> Callable[[], Json]:
    """Gives every player a balance first. Each call of the result is one turn."""
    size = session.size
    load = partial(network.load, programs=[program], players=size.players)
    load("backlog", "first-blocks", events=size.players)
    return partial(
        load, "paced", "blocks", rate=BLOCKS_PER_SECOND, seconds=size.turn_seconds, stop=0
    )


def peer_load(session: Session, jvm: Process, variant: Variant) -> Callable[[], Json]:
    network = session.network("fragments")
    open_peer(jvm, network, variant)
    return paced_load(session, network, jvm)


def best_variant(session: Session, jvm: Process) -> Variant:
    def trial(variant: Variant) -> Json:
        run = session.warm([jvm], peer_load(session, jvm, variant))
        note_latency(session, str(variant), "trial_paced", run)
        return run

    return cheapest(search(FIRST, CHOICES, trial, p99_ms), p99_ms)


def latency(session: Session) -> None:
    """The peer keeps the JVM of its trials, since at this rate it takes a minute to compile."""
    network = session.network("fragments")
    jvm = session.java(network, "Peer")
    variant = best_variant(session, jvm) if session.size.searches else FIRST
    worker = session.worker(network, "fragments")
    loads = {
        OURS: paced_load(session, network, worker),
        str(variant): peer_load(session, jvm, variant),
    }
    for load in loads.values():
        session.warm([jvm], load)
    for _ in range(session.size.turns):
        for who, load in loads.items():
            note_latency(session, who, "paced", load())
