"""The programs under test, each set under a prefix of its own on the one broker and Redis."""

import ctypes
import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from process import Process, Trouble, free_ports, is_listening, wait_for

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
WORKERS = ("mailbox", "enchant", "workshop", "crates", "boss", "fragments", "skills")
BUILDS = {"system": ROOT / "build", "current": ROOT / "build/current"}
PARTITIONS = os.environ.get("LOOTWORKS_TOPICS_PARTITIONS", "4")
# It guards nothing, and makes every run roll the same.
DICE_SECRET = "the-dice-of-the-benchmark"
START_S = 180


def output_of(arguments: Sequence[object], environment: dict[str, str] | None = None) -> str:
    words = [str(word) for word in arguments]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Trouble(f"{' '.join(words)} failed: {done.stderr or done.stdout}")
    return done.stdout


def cpu_seconds(process: Process) -> float:
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)) != 0:
        raise Trouble(f"{process.name} has ended: see {process.log}")
    return time.clock_gettime(clock.value)


def compiling_seconds(pid: int) -> float:
    """The CPU time that a JVM's compilers have had. It is 0 for any other program."""
    ticks = 0
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            name, _, fields = (thread / "stat").read_text().rpartition(")")
            if "CompilerThre" in name:
                ticks += sum(map(int, fields.split()[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK")


def peak_rss_mib(process: Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def logged_at_ms(process: Process, text: str) -> float:
    """The time of the first line with that text."""
    line = next(line for line in process.logged().splitlines() if text in line)
    stamp = re.search(r"\d{4}-\d\d-\d\dT[\d:.]+", line)
    assert stamp is not None
    return datetime.fromisoformat(stamp.group() + "+00:00").timestamp() * 1000


@dataclass(frozen=True)
class Program:
    """A process, and what it logs when it is given its partitions."""

    process: Process
    assigned: str


class Servers:
    """The broker, which the caller runs, and a Redis."""

    def __init__(self, folder: Path, brokers: str, broker_pid: int, driver_build: str) -> None:
        self.folder = folder
        self.logs = folder / "log"
        self.logs.mkdir(exist_ok=True)
        self.brokers = brokers
        self.broker_pid = broker_pid
        self.driver = BUILDS[driver_build] / "suites/bench_driver"
        self.dice = folder / "dice"
        self.dice.touch(mode=0o600)
        self.dice.write_text(f"1 {DICE_SECRET}\n")
        self.redis_port = free_ports(1)[0]
        flags = ["--bind", "127.0.0.1", "--port", self.redis_port, "--dir", folder, "--save", ""]
        self.redis = Process("redis", self.logs, ["redis-server", *flags], os.environ)
        self.redis.start()
        wait_for("Redis listened", START_S, lambda: is_listening(self.redis_port))

    def ask_redis(self, *words: str) -> str:
        return output_of(["redis-cli", "-h", "127.0.0.1", "-p", self.redis_port, *words])

    def redis_bytes(self) -> int:
        return int(self.ask_redis("INFO", "memory").split("used_memory:")[1].split()[0])


class Network:
    """Fresh topics, the programs that serve them, and the driver that loads them."""

    def __init__(
        self,
        servers: Servers,
        build: str,
        workers: Sequence[str],
        config: str = "tests/bench/config",
    ) -> None:
        self.servers = servers
        self.build = BUILDS[build]
        self.prefix = f"bench-{secrets.token_hex(4)}"
        self.environment = dict(os.environ) | {
            "LOOTWORKS_BROKERS": servers.brokers,
            "LOOTWORKS_REDIS_ADDRESS": f"127.0.0.1:{servers.redis_port}",
            "LOOTWORKS_PREFIX": self.prefix,
            "LOOTWORKS_CONFIG": str(ROOT / config),
            "LOOTWORKS_DICE_FILE": str(servers.dice),
            "LOOTWORKS_LOCAL_DIR": str(servers.folder),
            "LOOTWORKS_LOG_FORMAT": "json",
            "LOOTWORKS_TOPICS_PARTITIONS": PARTITIONS,
        }
        self._sent: dict[str, int] = {}
        self.cli("topics", "create", *workers)

    def cli(self, *arguments: object) -> Json:
        command = [self.build / "bin/lootworks", *arguments, "--json"]
        return dict(json.loads(output_of(command, self.environment)))

    def _process(self, name: str, arguments: Sequence[object]) -> Process:
        return Process(f"{self.prefix}-{name}", self.servers.logs, arguments, self.environment)

    def worker(self, name: str, *flags: str) -> Program:
        arguments = [self.build / f"bin/lootworks-{name}", "--instance", "bench", *flags]
        return Program(self._process(name, arguments), "Assigned")

    def bare_loop(self, written: Json) -> Program:
        """It writes as many records as that digest of a worker's has, of the same mean sizes."""
        sizes = {
            f"{name}-bytes": round(written[topic]["value_bytes"] / written[topic]["records"])
            for name, topic in (("result", "results"), ("audit", "audit"), ("state", "state"))
        }
        share = round(1000 * written["state"]["records"] / written["results"]["records"])
        options = [
            f"{name}={value}" for name, value in (sizes | {"states-per-mille": share}).items()
        ]
        arguments = [self.build / "suites/bench_driver", "bare-loop", *options]
        return Program(self._process("bare", arguments), "Assigned")

    def peer(self, worker: str, config_version: str, commit_ms: int) -> Program:
        """It starts on an empty disk."""
        output_of([ROOT / "tests/bench/peer/build"])
        disk = self.servers.folder / f"streams-{self.prefix}"
        shutil.rmtree(disk, ignore_errors=True)
        settings = {
            "peer.worker": worker,
            "peer.prefix": self.prefix,
            "peer.brokers": self.servers.brokers,
            "peer.state-dir": disk,
            "peer.commit-ms": commit_ms,
            "peer.config-version": config_version,
            "peer.dice-secret": DICE_SECRET,
            "java.io.tmpdir": self.servers.folder,
            "user.timezone": "UTC",
            "org.slf4j.simpleLogger.showDateTime": "true",
            "org.slf4j.simpleLogger.dateTimeFormat": "yyyy-MM-dd'T'HH:mm:ss.SSS",
        }
        arguments = ["java", "-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"]
        arguments += [f"-D{name}={value}" for name, value in settings.items()]
        arguments += ["-cp", f"{ROOT}/build/peer/classes:{ROOT}/build/peer/lib/*", "Peer"]
        return Program(self._process("peer", arguments), "to PARTITIONS_ASSIGNED")

    def probe(self) -> Process:
        probe = self._process("probe", [self.servers.driver, "probe"])
        probe.output = probe.log.with_suffix(".json")
        probe.output.unlink(missing_ok=True)
        return probe

    def drive(self, job: str, **options: object) -> Json:
        words = [f"{name}={value}" for name, value in options.items()]
        return dict(json.loads(output_of([self.servers.driver, job, *words], self.environment)))

    def load(self, job: str, workload: str, programs: Sequence[Program], **options: int) -> Json:
        """Sends the workload's next commands. `cpu_seconds` is the programs', less Redis's."""
        first = self._sent.get(workload, 0)
        pids = [self.servers.redis.pid, *(program.process.pid for program in programs)]
        run = self.drive(
            job, workload=workload, first=first, pids=",".join(map(str, pids)), **options
        )
        events = run.get("events") or options["events"]
        self._sent[workload] = first + events
        redis, *own = run["cpu_seconds"]
        return run | {"events": events, "cpu_seconds": sum(own), "redis_cpu_seconds": redis}


def config_version(worker: Program) -> str:
    address = re.search(r"HTTP: (127\.0\.0\.1:\d+)", worker.process.logged())
    assert address is not None
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address.group(1)}/metrics") as page:
        version = re.search(r'lootworks_config_info\{.*version="(\w+)"', page.read().decode())
    assert version is not None
    return version.group(1)


@contextmanager
def running(*programs: Program) -> Iterator[Sequence[Program]]:
    """From when each has its partitions. They end in good order, which frees their groups."""
    try:
        for program in programs:
            program.process.start()
        for program in programs:
            assigned = partial(program.process.has_logged, program.assigned)
            wait_for(f"{program.process.name} had partitions", START_S, assigned)
        yield programs
        for program in programs:
            program.process.require_alive()
            program.process.send(signal.SIGTERM)
        for program in programs:
            program.process.wait(START_S)
    finally:
        for program in programs:
            program.process.kill()
