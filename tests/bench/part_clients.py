"""What is measured through the Java client: reads, a miner's disk use, and what openings leave."""

import time
from pathlib import Path

from network import Network
from process import Process
from programs import ask
from samples import OURS
from session import Session
from usage import bytes_added

PLAYERS = 100
CALLS_PER_SECOND = 200


def game_server(session: Session, *workers: str) -> tuple[Network, Process]:
    network = session.network("mailbox", *workers)
    for worker in ("mailbox", *workers):
        session.worker(network, worker)
    server = session.java(network, "Server")
    journal = session.site.folder / f"{network.prefix}.journal"
    settings = {"brokers": session.site.brokers, "prefix": network.prefix, "journal": journal}
    ask(server, "join", players=PLAYERS, **settings)
    return network, server


def queries(session: Session) -> None:
    """The first turn warms the client up."""
    _, server = game_server(session, "fragments")
    for turn in range(1 + session.size.turns):
        run = ask(server, "query", rate=CALLS_PER_SECOND, seconds=session.size.turn_seconds)
        if turn > 0:
            for name, value in run.items():
                session.note(OURS, name, value)


def note_disk(
    session: Session, unit: str, count: int, before: dict[Path, int], after: dict[Path, int]
) -> None:
    """The audit log's part is also given alone, since it is kept the longest."""
    audit = {file: size for file, size in after.items() if ".audit-" in file.parent.name}
    session.note(OURS, f"disk_bytes_per_{unit}", bytes_added(before, after) / count)
    session.note(OURS, f"audit_disk_bytes_per_{unit}", bytes_added(before, audit) / count)


def miners(session: Session) -> None:
    network, server = game_server(session, "fragments")
    before = network.topic_files()
    run = ask(server, "mine", seconds=session.size.turns * session.size.turn_seconds)
    note_disk(session, "block", run["blocks"], before, network.topic_files())


def settled_redis_bytes(network: Network, quiet_seconds: int) -> int:
    """Waits until Redis has not shrunk for that long."""
    least, since = network.redis_bytes(), time.monotonic()
    while time.monotonic() - since < quiet_seconds:
        time.sleep(1)
        if (now := network.redis_bytes()) < least:
            least, since = now, time.monotonic()
    return network.redis_bytes()


def receipts(session: Session) -> None:
    """A first opening makes the rows that each player has only once, so it does not count."""
    network, server = game_server(session, "crates")
    ask(server, "open", each=1)
    bytes_before = settled_redis_bytes(network, session.size.quiet_seconds)
    files_before = network.topic_files()
    openings = ask(server, "open", each=session.size.openings_each)["openings"]
    left = settled_redis_bytes(network, session.size.quiet_seconds) - bytes_before
    session.note(OURS, "redis_bytes_per_opening", left / openings)
    note_disk(session, "opening", openings, files_before, network.topic_files())
