"""The cost of a block break among players who fit the cache, and among a hundred times as many."""

from samples import OURS
from session import Session
from turns import Side, take_turns


def populated(session: Session, name: str, players: int) -> Side:
    network = session.network("fragments")
    worker = session.worker(network, "fragments")
    network.load("backlog", "first-blocks", [worker], players=players, events=players)
    return Side(OURS, name, network, worker, "blocks", players)


def growth(session: Session) -> None:
    many = session.size.many_players
    sides = [populated(session, "many", many), populated(session, "few", many // 100)]
    for side in sides:
        side.drain(session.size.events)
    take_turns(session, sides)
