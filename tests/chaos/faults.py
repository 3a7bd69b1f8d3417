"""The faults. Each is a context: entering breaks something, and leaving ends the fault."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from random import Random

from process import Process, Trouble, wait_for
from stack import Stack, redis, redis_info

# The workers run with their default time-outs: 10 s for a session, and 20 s for a transaction.
PAST_SESSION_S = 13
PAST_TIMEOUTS_S = 23
STOP_S = 60


@dataclass
class Target:
    stack: Stack
    random: Random
    worker: str  # No other fault of the round has this one.
    kafka_is_faulty: bool
    afterwards: ExitStack  # What is put here lasts until the round's stall has been measured.

    def instance(self) -> Process:
        return self.random.choice(self.stack.workers[self.worker])

    def replace(self, old: Process) -> Process:
        instances = self.stack.workers[self.worker]
        new = instances[instances.index(old)] = self.stack.new_worker(self.worker)
        return new


@dataclass(frozen=True)
class Fault:
    name: str
    part: str  # A round has at most one fault of Kafka, and one of Redis.
    least_s: float
    inject: Callable[[Target], AbstractContextManager[str]]


FAULTS: list[Fault] = []
Injection = Callable[[Target], Iterator[str]]


def fault(part: str, least_s: float = 0) -> Callable[[Injection], None]:
    def register(function: Injection) -> None:
        name = function.__name__.replace("_", "-")
        FAULTS.append(Fault(name, part, least_s, contextmanager(function)))

    return register


@contextmanager
def killed(*processes: Process) -> Iterator[None]:
    for process in processes:
        process.require_alive()
        process.kill()
    yield
    for process in processes:
        process.start()


@contextmanager
def frozen(process: Process) -> Iterator[None]:
    process.send(signal.SIGSTOP)
    yield
    process.send(signal.SIGCONT)


def await_clean_exit(target: Target, process: Process) -> None:
    """A worker that cannot reach Kafka to say goodbye gives up at its deadline, with status 1."""
    status = process.wait(STOP_S)
    gave_up = status == 1 and target.kafka_is_faulty and process.has_logged("Not stopped after")
    if status != 0 and not gave_up:
        raise Trouble(f"{process.name} answered SIGTERM with status {status}: see {process.log}")


def order(port: int, *words: object) -> None:
    """A fault that did not happen must not count."""
    reply = redis(port, *words)
    if reply != "OK" and not reply.isdigit():
        raise Trouble(f"Redis on port {port} answered {words[0]} with '{reply}'.")


@fault("worker")
def kill_worker(target: Target) -> Iterator[str]:
    process = target.instance()
    with killed(process):
        yield process.name


@fault("worker")
def kill_all_instances(target: Target) -> Iterator[str]:
    with killed(*target.stack.workers[target.worker]):
        yield target.worker


@fault("worker")
def replace_worker(target: Target) -> Iterator[str]:
    """Under a new name, so that only the broker's time-out ends the old one's transaction."""
    process = target.instance()
    process.require_alive()
    process.kill()
    yield process.name
    target.replace(process).start()


@fault("worker", PAST_TIMEOUTS_S)
def freeze_worker(target: Target) -> Iterator[str]:
    process = target.instance()
    with frozen(process):
        yield process.name


@fault("worker", 3)
def scale_up(target: Target) -> Iterator[str]:
    process = target.stack.new_worker(target.worker)
    process.start()
    yield process.name
    process.send(signal.SIGTERM)
    await_clean_exit(target, process)


@fault("worker", 3)
def scale_down(target: Target) -> Iterator[str]:
    process = target.instance()
    process.send(signal.SIGTERM)
    yield process.name
    await_clean_exit(target, process)
    process.start()


@fault("kafka")
def kill_broker(target: Target) -> Iterator[str]:
    broker = target.random.choice(target.stack.brokers)
    with killed(broker):
        yield broker.name


@fault("kafka", PAST_SESSION_S)
def lose_broker(target: Target) -> Iterator[str]:
    """The other two must serve by themselves, as they do while a slow machine starts a broker."""
    broker = target.random.choice(target.stack.brokers)
    target.afterwards.enter_context(killed(broker))
    yield broker.name


@fault("kafka", PAST_TIMEOUTS_S)
def freeze_broker(target: Target) -> Iterator[str]:
    broker = target.random.choice(target.stack.brokers)
    with frozen(broker):
        yield broker.name


@fault("kafka")
def cut_kafka(target: Target) -> Iterator[str]:
    proxies = target.random.sample(target.stack.proxies, target.random.randint(1, 3))
    with killed(*proxies):
        yield " ".join(proxy.name for proxy in proxies)


@fault("kafka", PAST_TIMEOUTS_S)
def delay_kafka(target: Target) -> Iterator[str]:
    """What clients send arrives after they have given up on it, as in KAFKA-17754."""
    proxy = target.random.choice(target.stack.proxies)
    with frozen(proxy):
        yield proxy.name


def partitions_led(stack: Stack, node: int, asked: int) -> int:
    """How many partitions a node leads, in the opinion of the one that is asked."""
    topics = stack.kafka_view(asked)["topics"]
    return sum(part["leader"] == node for topic in topics for part in topic["partitions"])


@fault("kafka", 5)
def isolate_broker(target: Target) -> Iterator[str]:
    """Cut off from the controller, it tells clients that it still leads, and reports old ends."""
    stack = target.stack
    node = max(target.random.sample((1, 2, 3), 3), key=lambda n: partitions_led(stack, n, n))
    other = node % 3 + 1

    def is_replaced() -> bool:
        known = [broker["id"] for broker in stack.kafka_view(other)["brokers"]]
        return bool(known) and node not in known

    with killed(*(relay for ends, relay in stack.relays.items() if node in ends)):
        wait_for(f"kafka-{node} had lost its partitions", STOP_S, is_replaced)
        time.sleep(2)
        stale = partitions_led(stack, node, node)
        if stale == 0:
            raise Trouble(f"kafka-{node} noticed that it was replaced, so there was no fault.")
        # A process that starts now may meet the old leader first.
        with killed(*stack.workers[target.worker]):
            pass
        yield f"kafka-{node}, which still claims {stale} partitions; {target.worker} restarts"


@fault("redis")
def kill_redis(target: Target) -> Iterator[str]:
    master = target.stack.redises[target.stack.master_port()]
    with killed(master):
        yield master.name


@fault("redis")
def flush_redis(target: Target) -> Iterator[str]:
    order(target.stack.master_port(), "FLUSHALL")
    yield ""


@fault("redis")
def stale_failover(target: Target) -> Iterator[str]:
    stack = target.stack
    master, replica = stack.master_port(), stack.replica_port()

    def behind_bytes() -> int:
        offsets = [int(redis_info(port)["master_repl_offset"]) for port in (master, replica)]
        return offsets[0] - offsets[1]

    order(replica, "CONFIG", "SET", "masterauth", "keeps-it-from-reconnecting")
    order(master, "CLIENT", "KILL", "TYPE", "replica")
    time.sleep(target.random.uniform(1, 3))
    lost = behind_bytes()
    with killed(stack.redises[master]):
        order(replica, "CONFIG", "SET", "masterauth", "")
        yield f"{lost:,} bytes behind"
        wait_for("Sentinel had failed over", STOP_S, lambda: stack.master_port() == replica)


@fault("redis", 3)
def fill_redis(target: Target) -> Iterator[str]:
    master = target.stack.master_port()
    order(master, "CONFIG", "SET", "maxmemory", 1)
    yield ""
    order(master, "CONFIG", "SET", "maxmemory", 0)


@fault("redis")
def cut_redis(target: Target) -> Iterator[str]:
    for _ in range(5):
        order(target.stack.master_port(), "CLIENT", "KILL", "TYPE", "normal")
        time.sleep(target.random.uniform(0, 0.3))
    yield ""


def rounds(random: Random, kinds: list[Fault]) -> Iterator[list[Fault]]:
    """Deals from a shuffled deck, so that every kind comes once before any comes again."""
    room = {"kafka": 1, "redis": 1, "worker": 2}
    while True:
        deck = random.sample(kinds, len(kinds))
        while deck:
            hand: list[Fault] = []
            for card in deck:
                if sum(held.part == card.part for held in hand) < room[card.part]:
                    hand.append(card)
            deck = [card for card in deck if card not in hand]
            # Redis goes first, while the workers still write, so that a replica can fall behind.
            yield sorted(hand, key=lambda card: card.part != "redis")
