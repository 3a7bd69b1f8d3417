"""Checks that the peer does the workers' job, and that no side skips commands."""

from collections.abc import Sequence
from datetime import UTC, date, datetime

from network import Json
from process import Trouble
from samples import OURS
from turns import Side


class DiceChanged(Trouble):
    """The dice's keys change at 00:00 UTC, so sides that ran on different days rolled apart."""


def today() -> date:
    return datetime.now(UTC).date()


def stored(side: Side, worker: str) -> Json:
    """The balances in our state topic, or in the peer's changelog."""
    ours = side.who == OURS
    topic = f"{side.network.prefix}.{worker}{'.state' if ours else '-heads-changelog'}"
    return side.network.drive("balances", topic=topic, rows=int(ours))


def written(side: Side, worker: str) -> Json:
    state = stored(side, worker)
    balances = {name: state[name] for name in ("players", "decisions", "hash")}
    return side.network.drive("digest", worker=worker) | {"balances": balances}


def require_agreement(ours: Side, peers: Sequence[Side], worker: str, events: int) -> None:
    """Gives each side the same commands. All must then have the same records and balances."""
    day = today()
    for side in (ours, *peers):
        side.drain(events)
    if today() != day:
        raise DiceChanged("The comparison ran across 00:00 UTC.")
    expected = written(ours, worker)
    if expected["results"]["records"] != events or expected["balances"]["players"] == 0:
        raise Trouble(f"For {events} commands, the worker wrote {expected}.")
    for peer in peers:
        if (found := written(peer, worker)) != expected:
            raise Trouble(f"The worker wrote {expected}, but {peer.who} wrote {found}.")


def require_all_decided(side: Side) -> None:
    """Each block break raises its player's sequence number by one."""
    sent = sum(side.network.sent.values())
    decided = stored(side, "fragments")["decisions"]
    if decided != sent:
        raise Trouble(f"{side.who} was sent {sent} block breaks, but its state has {decided}.")
