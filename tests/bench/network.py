"""One side's topics and Redis, under a prefix of their own on the one broker."""

import json
import os
import secrets
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from process import Process, Trouble, free_ports
from usage import bytes_added, file_sizes

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
DRIVER = ROOT / "build/suites/bench_driver"
WORKERS = ("mailbox", "enchant", "workshop", "crates", "boss", "fragments", "skills")
PARTITIONS = int(os.environ.get("LOOTWORKS_TOPICS_PARTITIONS", "4"))
# It guards nothing, and makes every run roll the same.
DICE_SECRET = "the-dice-of-the-benchmark"


def output_of(arguments: Sequence[object], environment: dict[str, str] | None = None) -> str:
    words = [str(word) for word in arguments]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Trouble(f"{' '.join(words)} failed: {done.stderr or done.stdout}")
    return done.stdout


def as_words(options: dict[str, object]) -> list[str]:
    return [f"{name}={value}" for name, value in options.items()]


@dataclass(frozen=True)
class Site:
    """What tests/bench/run has set up."""

    folder: Path
    brokers: str
    broker_pid: int
    build: Path  # It has the workers under test, and the CLI that creates their topics.


class Network:
    def __init__(self, site: Site, config: str) -> None:
        self.site = site
        self.prefix = f"bench-{secrets.token_hex(4)}"
        self.sent: dict[str, int] = {}  # Commands, by workload.
        self._redis_port = free_ports(1)[0]
        dice = site.folder / "dice"
        dice.touch(mode=0o600)
        dice.write_text(f"1 {DICE_SECRET}\n")
        self.environment = dict(os.environ) | {
            "LOOTWORKS_BROKERS": site.brokers,
            "LOOTWORKS_REDIS_ADDRESS": f"127.0.0.1:{self._redis_port}",
            "LOOTWORKS_PREFIX": self.prefix,
            "LOOTWORKS_CONFIG": str(ROOT / config),
            "LOOTWORKS_DICE_FILE": str(dice),
            "LOOTWORKS_LOCAL_DIR": str(site.folder),
            "LOOTWORKS_LOG_FORMAT": "json",
            "LOOTWORKS_TOPICS_PARTITIONS": str(PARTITIONS),
        }
        flags = ["--bind", "127.0.0.1", "--port", self._redis_port, "--dir", site.folder]
        self.redis = self.process("redis", ["redis-server", *flags, "--save", ""])

    def process(self, name: str, arguments: Sequence[object]) -> Process:
        logs = self.site.folder / "log"
        return Process(f"{self.prefix}-{name}", logs, arguments, self.environment)

    def cli(self, *arguments: object) -> Json:
        command = [self.site.build / "bin/lootworks", *arguments, "--json"]
        return dict(json.loads(output_of(command, self.environment)))

    def ask_redis(self, *words: str) -> str:
        return output_of(["redis-cli", "-h", "127.0.0.1", "-p", self._redis_port, *words])

    def redis_bytes(self) -> int:
        """What the keys take, without the buffers of Redis's connections."""
        keys = self.ask_redis("KEYS", "*").split()
        sizes = (self.ask_redis("MEMORY", "USAGE", key, "SAMPLES", "0").strip() for key in keys)
        return sum(int(size) for size in sizes if size)

    def topic_files(self) -> dict[Path, int]:
        """The sizes of its topics' files, and of the broker's logs of offsets and transactions."""
        data = self.site.folder / "kafka-1/data"
        patterns = (f"{self.prefix}.*/*", "__consumer_offsets-*/*", "__transaction_state-*/*")
        return file_sizes(file for pattern in patterns for file in data.glob(pattern))

    def drive(self, job: str, **options: object) -> Json:
        return dict(json.loads(output_of([DRIVER, job, *as_words(options)], self.environment)))

    def load(self, job: str, workload: str, programs: Sequence[Process], **options: int) -> Json:
        """Sends the workload's next commands, and returns what the programs took to decide them."""
        first = self.sent.get(workload, 0)
        pids = [self.site.broker_pid, self.redis.pid, *(program.pid for program in programs)]
        files = self.topic_files()
        run = self.drive(
            job, workload=workload, first=first, pids=",".join(map(str, pids)), **options
        )
        events = run.get("events") or options["events"]
        self.sent[workload] = first + events
        broker, redis, *own = run["cpu_seconds"]
        return run | {
            "events": events,
            "cpu_seconds": sum(own),
            "redis_cpu_seconds": redis,
            "broker_cpu_seconds": broker,
            "disk_bytes": bytes_added(files, self.topic_files()),
        }
