"""With many players: memory, a rebuild from Kafka alone, and a takeover by a second instance."""

import json
from collections.abc import Callable
from functools import partial
from itertools import count

from network import PARTITIONS, Network
from peer import ASSIGNED, Variant, open_peer
from process import Process, Trouble, wait_for
from programs import PATIENCE_S, ask, logged_at_ms, stop
from samples import OURS
from session import Session
from usage import cpu_seconds, peak_rss_mib

STORES = ("memory", "rocksdb")
TAKEOVER_BLOCKS_PER_SECOND = 500
TAKEOVER_SECONDS = 3
# Between two looks, a fifth of a second apart.
IDLE_CPU_SECONDS = 0.005

Start = Callable[[], Process]
# A peer with a new number has an empty disk.
_peer_numbers = count(1)


def start_peer(session: Session, network: Network, variant: Variant, standbys: int = 0) -> Process:
    jvm = session.java(network, "Peer", str(next(_peer_numbers)))
    open_peer(jvm, network, variant, standbys=standbys)
    return jvm


def populate(session: Session, network: Network, program: Process) -> None:
    """It leaves one record for each player in the state topic or the changelog."""
    players = session.size.many_players
    network.load("backlog", "first-blocks", [program], players=players, events=players)


def time_rebuild(
    session: Session, who: str, network: Network, start: Start, assigned: str
) -> Process:
    """From the logged assignment until every partition has answered."""
    probe = session.driver(network, "probe", "Sent.", {})
    program = start()
    if probe.wait(2 * PATIENCE_S) != 0:
        raise Trouble(f"The probe failed: see {probe.log}")
    answered_at_ms = json.loads(probe.output.read_text())["last_at_ms"]
    session.note(who, "rebuild_seconds", (answered_at_ms - logged_at_ms(program, assigned)) / 1000)
    return program


def populated_peers(session: Session) -> dict[Variant, Network]:
    """Both stores read the same changelog, so two networks serve four variants."""
    networks: dict[Variant, Network] = {}
    for filler in (Variant("memory", "none"), Variant("rocksdb", "lz4")):
        network = session.network("fragments")
        jvm = start_peer(session, network, filler)
        populate(session, network, jvm)
        session.note(str(filler), "memory_mib", peak_rss_mib(jvm))
        stop(jvm)
        stores = STORES if session.size.searches else [filler.store]
        networks |= {Variant(store, filler.compression): network for store in stores}
    return networks


def rebuild(session: Session) -> None:
    """All of the peer's variants run once, and the quickest runs again."""
    players = session.size.many_players
    ours = session.network("fragments")
    start = partial(session.worker, ours, "fragments")
    worker = start()
    populate(session, ours, worker)
    peers = populated_peers(session)
    session.note(OURS, "memory_mib", peak_rss_mib(worker) + peak_rss_mib(ours.redis))
    session.note(OURS, "redis_bytes_per_player", ours.redis_bytes() / players)
    peaks = []
    for _ in range(session.size.restarts):
        peaks.append(peak_rss_mib(worker))
        stop(worker)
        for variant, network in peers.items():
            start_theirs = partial(start_peer, session, network, variant)
            stop(time_rebuild(session, str(variant), network, start_theirs, ASSIGNED))
        best = min(peers, key=lambda one: session.samples[str(one)]["rebuild_seconds"].value)
        peers = {best: peers[best]}
        ours.ask_redis("FLUSHALL")
        worker = time_rebuild(session, OURS, ours, start, "Assigned")
        # Whatever it does after serving starts must not slow the peer's next turn.
        await_idle(worker)
    ours.load("backlog", "blocks", [worker], players=players, events=players // 2)
    session.note(OURS, "worker_rss_mib", max(*peaks, peak_rss_mib(worker)))


def await_idle(worker: Process) -> None:
    readings = [-1.0]

    def rested() -> bool:
        readings.append(cpu_seconds(worker))
        return readings[-1] - readings[-2] < IDLE_CPU_SECONDS

    wait_for(f"{worker.name} was idle", PATIENCE_S, rested)


def time_takeover(session: Session, who: str, network: Network, join: Start) -> None:
    """The longest wait for an answer while an instance with half of the partitions stops."""
    leaver = join()
    load = partial(
        network.load,
        "paced",
        "blocks",
        [],
        players=session.size.many_players,
        rate=TAKEOVER_BLOCKS_PER_SECOND,
        seconds=TAKEOVER_SECONDS,
    )
    load(stop=0)
    session.note(who, "takeover_ms", load(stop=leaver.pid)["max_ms"])
    leaver.wait(PATIENCE_S)


def join_peer(session: Session, network: Network, variant: Variant, first: Process) -> Process:
    """Returns once each instance has an up-to-date standby of the other's tasks."""
    second = start_peer(session, network, variant, PARTITIONS // 2)
    ask(first, "await", standbys=PARTITIONS // 2)
    return second


def takeover(session: Session) -> None:
    if PARTITIONS % 2 != 0:
        raise Trouble("The takeover needs an even number of partitions.")
    ours = session.network("fragments")
    populate(session, ours, session.worker(ours, "fragments"))
    sides = {OURS: (ours, partial(session.worker, ours, "fragments", "second"))}
    for variant in (Variant(store, commit_ms=10) for store in STORES):
        network = session.network("fragments")
        first = start_peer(session, network, variant)
        populate(session, network, first)
        sides[str(variant)] = (network, partial(join_peer, session, network, variant, first))
    for _ in range(session.size.restarts):
        for who, (network, join) in sides.items():
            time_takeover(session, who, network, join)
