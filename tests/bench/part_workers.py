"""What only our side runs: idle workers, openings, boss hits and the simulator's mix."""

import time
from functools import partial

from network import WORKERS, Network
from part_latency import note_latency
from process import Process, Trouble
from samples import OURS
from session import Session
from turns import Side, note_cost, take_turns
from usage import cpu_seconds

OPENERS = 10_000
OPENINGS_PER_SECOND = 500
FIGHTERS = 1000


def all_workers(session: Session) -> tuple[Network, list[Process]]:
    network = session.network(*WORKERS, config="config")
    return network, [session.worker(network, name) for name in WORKERS]


def idle(session: Session) -> None:
    """The busiest worker counts. The first spell, in which they restore, does not."""
    _, workers = all_workers(session)
    for turn in range(1 + session.size.turns):
        began, before = time.monotonic(), [cpu_seconds(worker) for worker in workers]
        time.sleep(session.size.turn_seconds / 2)
        used = max(cpu_seconds(worker) - was for worker, was in zip(workers, before))
        if turn > 0:
            session.note(OURS, "idle_cpu_percent", 100 * used, per=time.monotonic() - began)


def crates(session: Session) -> None:
    size = session.size
    network = session.network("crates", "mailbox")
    both = [session.worker(network, name) for name in ("crates", "mailbox")]
    for workload in ("stock", "claims"):
        network.load("backlog", workload, both, players=OPENERS, events=OPENERS)
    load = partial(network.load, "openings", "openings", both, players=OPENERS)
    for turn in range(1 + size.turns):
        run = load(rate=0, events=size.events // 20)
        if turn > 0:
            note_cost(session, OURS, "openings", run)
    events = OPENINGS_PER_SECOND * (size.turn_seconds + 1)
    paced = partial(load, rate=OPENINGS_PER_SECOND, events=events)
    session.warm(both, paced)
    for _ in range(size.turns):
        note_latency(session, OURS, "delivery", paced())


def boss(session: Session) -> None:
    network = session.network("boss")
    side = Side(OURS, "hits", network, session.worker(network, "boss"), "hits", FIGHTERS)
    network.load("backlog", "spawn", [side.program], players=1, events=1)
    side.drain(session.size.events // 20)
    take_turns(session, [side])
    sent = sum(network.sent.values())
    written = network.drive("digest", worker="boss")
    if written["audit"]["records"] < sent:
        raise Trouble(f"Of {sent} commands to the boss, {written['audit']['records']} counted.")
    session.note(OURS, "results_per_hit", written["results"]["records"] / sent)


def mix(session: Session) -> None:
    network, workers = all_workers(session)
    processes = [network.redis, *workers]
    flags = ["--servers", 10, "--players", session.size.players // 100, "--pause-ms", 100]
    for seed in range(1, 1 + session.size.restarts):
        before = [cpu_seconds(process) for process in processes]
        played = network.cli("simulate", *flags, "--seed", seed)
        redis, *own = [cpu_seconds(process) - was for process, was in zip(processes, before)]
        run = {"events": played["commands"], "cpu_seconds": sum(own), "redis_cpu_seconds": redis}
        note_cost(session, OURS, "mix", run | {"seconds": played["seconds"]})
