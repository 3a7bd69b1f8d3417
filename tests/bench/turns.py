"""Lets sides drain backlogs in turn, so that a change in the machine's speed reaches them all."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass, field

from network import Json, Network
from process import Process
from programs import await_end
from samples import OURS
from session import Session
from usage import compiling_seconds, cpu_seconds

# Turns are sized from the last one's speed, which varies.
SPARE = 1.05


@dataclass
class Side:
    who: str
    name: str  # Of its measures.
    network: Network
    program: Process
    workload: str
    players: int
    per_second: float = 0
    turns: list[Json] = field(default_factory=list)

    def drain(self, events: int) -> Json:
        """A JVM is not charged for compiling, which a program that runs for weeks seldom does."""
        before = self._running_seconds()
        run = self.network.load(
            "backlog", self.workload, [self.program], players=self.players, events=events
        )
        self.per_second = events / run["seconds"]
        return run | {"cpu_seconds": min(run["cpu_seconds"], self._running_seconds() - before)}

    def _running_seconds(self) -> float:
        return cpu_seconds(self.program) - compiling_seconds(self.program.pid)

    def cpu_so_far(self) -> dict[str, float]:
        return {
            "cpu_seconds": cpu_seconds(self.program),
            "redis_cpu_seconds": cpu_seconds(self.network.redis),
        }


def note_cost(session: Session, who: str, name: str, run: Json) -> None:
    events, own = run["events"], run["cpu_seconds"]
    session.note(who, f"{name}_per_second", events, per=run["seconds"])
    session.note(who, f"{name}_per_cpu_second", events, per=own)
    if who == OURS:
        both = own + run["redis_cpu_seconds"]
        session.note(who, f"{name}_per_cpu_second_with_redis", events, per=both)


def charge_until_next_turn(side: Side) -> None:
    """
    A worker may write to Redis after its backlog is answered. So each of its turns costs all the
    CPU time that it and Redis use until the next turn begins, and the last turn until it has ended.
    """
    side.program.require_alive()
    side.program.send(signal.SIGTERM)
    await_end(side.program)
    ends = [*(turn["before"] for turn in side.turns[1:]), side.cpu_so_far()]
    for turn, end in zip(side.turns, ends):
        turn |= {name: end[name] - began for name, began in turn["before"].items()}


def take_turns(session: Session, sides: Sequence[Side]) -> None:
    """The sides must be warm. Each drains for at least the size's turns times its seconds."""
    size = session.size

    def seconds_left(side: Side) -> float:
        return float(size.turns * size.turn_seconds - sum(turn["seconds"] for turn in side.turns))

    while late := [
        side for side in sides if len(side.turns) < size.turns or seconds_left(side) > 0
    ]:
        for side in late:
            share = seconds_left(side) / max(1, size.turns - len(side.turns))
            events = 1 + round(SPARE * side.per_second * max(share, size.turn_seconds / 2))
            side.turns.append({"before": side.cpu_so_far()} | side.drain(events))
    for side in sides:
        if side.who == OURS:
            charge_until_next_turn(side)
        for turn in side.turns:
            note_cost(session, side.who, side.name, turn)
            events = turn["events"]
            broker_us = 1e6 * turn["broker_cpu_seconds"]
            session.note(side.who, f"{side.name}_broker_cpu_us", broker_us, per=events)
            session.note(side.who, f"{side.name}_disk_bytes", turn["disk_bytes"], per=events)
        session.note(side.who, f"{side.name}_seconds", sum(turn["seconds"] for turn in side.turns))
