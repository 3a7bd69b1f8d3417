"""Three Kafka nodes behind proxies, Redis with a replica and three Sentinels, and the workers."""

import json
import os
import secrets
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from process import Process, Trouble, free_ports, is_listening, wait_for

WORKERS = ("mailbox", "enchant", "workshop", "crates", "boss", "fragments", "skills")
# One for each instance. A broker's work for each fetch grows with them, and three share a machine.
PARTITIONS = 2
MASTER = "lootworks"
START_S = 180
ROOT = Path(__file__).resolve().parents[2]


def redis(port: int, *words: object) -> str:
    """The reply as text, or nothing if the server is down."""
    arguments = ["redis-cli", "-h", "127.0.0.1", "-p", str(port), *map(str, words)]
    return subprocess.run(arguments, capture_output=True, text=True, check=False).stdout.strip()


def redis_info(port: int) -> dict[str, str]:
    lines = redis(port, "INFO", "replication").splitlines()
    return {name: value for name, _, value in (line.partition(":") for line in lines)}


def addresses(ports: Sequence[int]) -> str:
    return ",".join(f"127.0.0.1:{port}" for port in ports)


class Stack:
    def __init__(self, folder: Path, binaries: Path) -> None:
        self.folder = folder
        self.binaries = binaries
        self.processes: list[Process] = []
        (folder / "log").mkdir()

        ports = free_ports(17)
        listen_ports, self.proxy_ports = ports[6:9], ports[9:12]
        self.redis_ports, self.sentinel_ports = ports[12:14], ports[14:17]
        self.environment = self._settings()
        script = ROOT / "tests/chaos/broker"
        self.brokers = [
            self.add(f"kafka-{node}", [script, folder, node, ports[0], listen, proxy])
            for node, listen, proxy in zip((1, 2, 3), listen_ports, self.proxy_ports)
        ]
        self.proxies = [
            self._relay(f"proxy-{node}", "127.0.0.1", proxy, listen)
            for node, listen, proxy in zip((1, 2, 3), listen_ports, self.proxy_ports)
        ]
        # By the node that calls, and the controller that it calls. See the script `broker`.
        self.relays = {
            (node, peer): self._relay(f"relay-{node}-{peer}", f"127.0.{node}.{peer}", port, port)
            for node in (1, 2, 3)
            for peer, port in zip((1, 2, 3), ports[1:6:2])
            if node != peer
        }
        self.redises = {port: self._redis(port) for port in self.redis_ports}
        self.sentinels = [self._sentinel(port) for port in self.sentinel_ports]
        self.workers = {name: [self.new_worker(name) for _ in range(2)] for name in WORKERS}

    def _settings(self) -> dict[str, str]:
        dice = self.folder / "dice"
        dice.touch(mode=0o600)
        dice.write_text(f"1 {secrets.token_hex(32)}\n")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("LOOTWORKS_")}
        return inherited | {
            "LOOTWORKS_BROKERS": addresses(self.proxy_ports),
            "LOOTWORKS_REDIS_ADDRESS": f"sentinel:{MASTER}",
            "LOOTWORKS_REDIS_SENTINELS": addresses(self.sentinel_ports),
            "LOOTWORKS_CONFIG": str(ROOT / "config"),
            "LOOTWORKS_DICE_FILE": str(dice),
            "LOOTWORKS_LOCAL_DIR": str(self.folder),
            "LOOTWORKS_LOG_FORMAT": "text",
            "LOOTWORKS_TOPICS_PARTITIONS": str(PARTITIONS),
            "LOOTWORKS_TOPICS_RESULTS_PARTITIONS": str(PARTITIONS),
            "LOOTWORKS_TOPICS_AUDIT_PARTITIONS": str(PARTITIONS),
            # Small, so that rows are read from Redis and its faults matter.
            "LOOTWORKS_CACHE_BYTES": "1MiB",
        }

    def add(self, name: str, arguments: Sequence[object]) -> Process:
        process = Process(name, self.folder / "log", arguments, self.environment)
        self.processes.append(process)
        return process

    def new_worker(self, worker: str) -> Process:
        """An instance with a name that none has had. It is not started."""
        number = 1 + sum(process.name.startswith(f"{worker}-") for process in self.processes)
        name = f"{worker}-{number}"
        return self.add(name, [self.binaries / f"lootworks-{worker}", "--instance", name])

    def _relay(self, name: str, address: str, port: int, target: int) -> Process:
        listen = f"TCP4-LISTEN:{port},bind={address},reuseaddr,fork,nodelay,backlog=512"
        forward = f"TCP4:127.0.0.1:{target},nodelay"
        return self.add(name, ["socat", "-b", 65536, listen, forward])

    def _redis_server(self, name: str, port: int, lines: Sequence[str], *flags: str) -> Process:
        folder = self.folder / name
        folder.mkdir()
        common = ["bind 127.0.0.1", f"port {port}", f"dir {json.dumps(str(folder))}"]
        (folder / "redis.conf").write_text("\n".join([*common, *lines, ""]))
        return self.add(name, ["redis-server", folder / "redis.conf", *flags])

    def _redis(self, port: int) -> Process:
        lines = ['save ""', "repl-diskless-sync-delay 0"]
        if port != self.redis_ports[0]:
            lines.append(f"replicaof 127.0.0.1 {self.redis_ports[0]}")
        return self._redis_server(f"redis-{port}", port, lines)

    def _sentinel(self, port: int) -> Process:
        lines = [
            f"sentinel monitor {MASTER} 127.0.0.1 {self.redis_ports[0]} 2",
            f"sentinel down-after-milliseconds {MASTER} 2000",
            f"sentinel failover-timeout {MASTER} 5000",
        ]
        return self._redis_server(f"sentinel-{port}", port, lines, "--sentinel")

    def start(self) -> None:
        self.brokers[0].start()
        cluster_id = self.folder / "cluster-id"
        wait_for(
            "Kafka had an id", START_S, lambda: cluster_id.exists() and bool(cluster_id.read_text())
        )
        for process in [
            *self.brokers[1:],
            *self.proxies,
            *self.relays.values(),
            *self.redises.values(),
        ]:
            process.start()
        # Sentinel looks for replicas at its start, and then only every ten seconds.
        replica = self.redis_ports[1]
        wait_for("Redis had a replica", START_S, lambda: self._replicates(replica))
        for process in self.sentinels:
            process.start()
        self.await_whole()
        created = self.cli("topics", "create")
        if created.returncode != 0:
            raise Trouble(created.stderr)
        for instances in self.workers.values():
            for process in instances:
                process.start()

    def cli(self, *arguments: object, lines: str = "") -> subprocess.CompletedProcess[str]:
        command = [str(word) for word in (self.binaries / "lootworks", *arguments)]
        return subprocess.run(
            command, env=self.environment, input=lines, capture_output=True, text=True, check=False
        )

    def master_port(self) -> int:
        reply = redis(self.sentinel_ports[0], "SENTINEL", "get-master-addr-by-name", MASTER)
        if not reply:
            raise Trouble("The first Sentinel does not answer.")
        return int(reply.split()[-1])

    def replica_port(self) -> int:
        return sum(self.redis_ports) - self.master_port()

    @staticmethod
    def _replicates(port: int) -> bool:
        return redis_info(port).get("master_link_status") == "up"

    def _redis_is_whole(self) -> bool:
        if not all(is_listening(port) for port in self.sentinel_ports):
            return False
        views = [redis(port, "SENTINEL", "replicas", MASTER) for port in self.sentinel_ports]
        return self._replicates(self.replica_port()) and all(
            "\nflags\nslave\n" in view and "\nmaster-link-status\nok\n" in view for view in views
        )

    def kafka_view(self, *nodes: int) -> dict[str, Any]:
        """The brokers and topics as one of these nodes knows them. Empty if none answers."""
        ports = [self.proxy_ports[node - 1] for node in nodes]
        arguments = ["kcat", "-L", "-J", "-b", addresses(ports)]
        listing = subprocess.run(arguments, capture_output=True, check=False)
        view: dict[str, Any] = {"brokers": [], "topics": []}
        return json.loads(listing.stdout) if listing.returncode == 0 else view

    def _kafka_is_whole(self) -> bool:
        if not all(broker.has_logged("Kafka Server started") for broker in self.brokers):
            return False
        return all(self._is_in_sync(self.kafka_view(node)) for node in (1, 2, 3))

    @staticmethod
    def _is_in_sync(cluster: dict[str, Any]) -> bool:
        return len(cluster["brokers"]) == 3 and all(
            len(partition["isrs"]) == 3
            for topic in cluster["topics"]
            for partition in topic["partitions"]
        )

    def await_whole(self) -> None:
        """Each round starts with full redundancy, as no cluster outlives losing all its copies."""
        wait_for("every Kafka replica was in sync", START_S, self._kafka_is_whole)
        wait_for("Sentinel knew of a replica in sync", START_S, self._redis_is_whole)

    def require_alive(self) -> None:
        for process in self.processes:
            process.require_alive()

    def stop(self) -> None:
        for process in reversed(self.processes):
            process.kill()
