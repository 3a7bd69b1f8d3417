"""Backlogs of block breaks and of key grants, against the peer and the bare loop."""

from functools import partial

from agreement import require_agreement, require_all_decided, stored
from network import Json
from peer import Variant, cheapest, open_peer, search
from process import Process
from programs import config_version
from samples import BARE_LOOP, OURS
from session import Session
from turns import Side, note_cost, take_turns

CHOICES: dict[str, list[object]] = {
    "compression": ["lz4"],
    "store": ["rocksdb"],
    "batch_bytes": [1_000_000],  # As librdkafka has.
    "commit_ms": [500],
    "threads": [2],
}


def cpu_cost(run: Json) -> float:
    return float(run["cpu_seconds"] / run["events"])


def clock_cost(run: Json) -> float:
    return float(run["seconds"] / run["events"])


class Race:
    def __init__(self, session: Session, worker: str, workload: str, events: int) -> None:
        self.session = session
        self.worker = worker
        self.events = events
        network = session.network(worker)
        program = session.worker(network, worker)
        self.ours = Side(OURS, workload, network, program, workload, session.size.players)
        self.config_version = config_version(program)

    def warm(self, side: Side) -> Json:
        return self.session.warm([side.program], partial(side.drain, self.events))

    def trial(self, side: Side) -> Json:
        """The first backlog meets mostly new players, so it does not count."""
        side.drain(side.players)
        run = self.warm(side)
        who = f"{side.who} (trial)"
        note_cost(self.session, who, f"trial_{side.name}", run)
        # The variant that writes the least is seldom a finalist, and one trial measures that well.
        self.session.note(who, f"{side.name}_disk_bytes", run["disk_bytes"], per=run["events"])
        return run

    def peer(self, variant: Variant, jvm: Process | None = None) -> Side:
        network = self.session.network(self.worker)
        jvm = jvm or self.session.java(network, "Peer")
        open_peer(jvm, network, variant, self.worker, self.config_version)
        ours = self.ours
        return Side(str(variant), ours.name, network, jvm, ours.workload, ours.players)

    def best_variants(self) -> list[Variant]:
        """The one that takes the least CPU, and the quickest by the clock if that is another."""
        if not self.session.size.searches:
            return [Variant(), Variant("rocksdb", "lz4")]
        jvm = self.session.java(self.ours.network, "Peer")
        tried = search(Variant(), CHOICES, lambda one: self.trial(self.peer(one, jvm)), cpu_cost)
        jvm.kill()
        return list(dict.fromkeys(cheapest(tried, cost) for cost in (cpu_cost, clock_cost)))

    def enter_peers(self) -> list[Side]:
        """Each gets a new JVM, whose compiled code no other variant has shaped."""
        peers = [self.peer(variant) for variant in self.best_variants()]
        require_agreement(self.ours, peers, self.worker, self.events)
        for side in (self.ours, *peers):
            self.warm(side)
        return peers

    def enter_bare_loop(self) -> Side:
        """With lz4 or with no compression, whichever costs it less CPU."""
        like = self.ours.network
        state = stored(self.ours, self.worker)
        share = round(1000 * state["records"] / state["decisions"])
        loops = []
        for compression in ("none", "lz4"):
            network = self.session.network(self.worker)
            options = {"like": like.prefix, "states-per-mille": share, "compression": compression}
            loop = self.session.driver(network, "bare-loop", "Assigned", options)
            who = f"{BARE_LOOP}: {compression}"
            loops.append(Side(who, "blocks", network, loop, "blocks", self.ours.players))
        best, other = sorted(loops, key=lambda side: cpu_cost(self.trial(side)))
        other.program.kill()
        return best


def blocks(session: Session) -> None:
    race = Race(session, "fragments", "blocks", session.size.events)
    deciders = [race.ours, *race.enter_peers()]
    take_turns(session, [*deciders, race.enter_bare_loop()])
    for side in deciders:
        require_all_decided(side)


def grants(session: Session) -> None:
    race = Race(session, "crates", "grants", session.size.events // 4)
    take_turns(session, [race.ours, *race.enter_peers()])
