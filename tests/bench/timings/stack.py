"""A local cluster of one size, and the clock that times whatever is done to it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import inputs
from inputs import ROOT, Size

SUITES = ROOT / "build/suites"
STEP_MAX_S = 600

Figures = dict[str, float]
Json = Any


class Failure(Exception):
    """A step did not do what it should, so its time means nothing."""


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Stack:
    def __init__(self, work: Path, programs: Path, size: Size, prefix: str) -> None:
        self.size = size
        self.prefix = prefix
        self.programs = programs
        self.state = work / "stack"
        self.folder = work / prefix
        self.config = inputs.config(self.folder / "config", size)
        secret = inputs.write(self.folder / "tebex-secret", "a secret for the benchmark")
        self.environment = {
            k: v for k, v in os.environ.items() if not k.startswith("LOOTWORKS_")
        } | {
            "LOOTWORKS_LOCAL_DIR": str(self.state),
            "LOOTWORKS_DESK_PUBLIC_ODDS": "on",
            "LOOTWORKS_DESK_TEBEX_SECRET_FILE": str(secret),
        }
        self.figures: dict[str, dict[str, Figures]] = {}
        self.part = ""
        self.verbs_run: set[str] = set()
        self.failures: list[str] = []
        # Each version of the config, and when it began to apply.
        self.eras: list[tuple[int, Path]] = []
        self.note_config()
        self.requests = 0

    def local(self, *arguments: object) -> str:
        done = subprocess.run(
            [ROOT / "deploy/local", *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout

    def start(self, *flags: str) -> None:
        self.local(
            "up",
            "--bin",
            self.programs,
            "--config",
            self.config,
            "--prefix",
            self.prefix,
            "--port",
            "auto",
            *flags,
        )
        self.environment |= dict(line.split("=", 1) for line in self.local("env").splitlines())

    def note_config(self) -> None:
        copy = shutil.copytree(self.config, self.folder / f"era{len(self.eras)}")
        self.eras.append((now_ms(), copy))

    def pids(self, pattern: str) -> list[int]:
        return [int(path.read_text().split()[0]) for path in self.state.glob(f"run/{pattern}.pid")]

    def cpu_ms(self, *patterns: str) -> float:
        """Of those of our servers, over all their threads."""
        pids = [pid for pattern in patterns for pid in self.pids(pattern)]
        # This is the id that clock_getcpuclockid gives on Linux.
        return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids) * 1000

    def forget_peak(self, pattern: str) -> None:
        for pid in self.pids(pattern):
            Path(f"/proc/{pid}/clear_refs").write_text("5")

    def peak_mib(self, pattern: str) -> float:
        """Of the largest of those servers, since forget_peak."""
        texts = [Path(f"/proc/{pid}/status").read_text() for pid in self.pids(pattern)]
        return max(int(re.findall(r"VmHWM:\s*(\d+)", text)[0]) for text in texts) / 1024

    def record(self, name: str, figures: Figures) -> None:
        self.figures.setdefault(self.part, {})[name] = figures

    def attempt(self, step: Callable[..., object], *arguments: object) -> None:
        """A step that fails is reported, and the others still run."""
        try:
            step(self, *arguments)
        except Failure as failure:
            self.failures.append(str(failure))
            print(f"Failed: {failure}", file=sys.stderr)

    def measure(
        self, command: list[object], statuses: Iterable[int] = (0,)
    ) -> tuple[Path, Figures]:
        """Returns the file that has its output. Its CPU includes the workers' and Redis's."""
        usage, output = self.folder / "usage", self.folder / "output"
        cpu_before, before = self.cpu_ms("worker-*", "redis"), time.monotonic()
        with output.open("w") as out:
            done = subprocess.run(
                [
                    SUITES / "bench_measure",
                    usage,
                    "timeout",
                    "--foreground",
                    str(STEP_MAX_S),
                    *map(str, command),
                ],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=subprocess.PIPE,
                text=True,
                check=False,
            )
        took_ms = (time.monotonic() - before) * 1000
        if done.returncode not in statuses:
            said = done.stderr[-600:] + output.read_text()[-600:]
            raise Failure(f"`{shlex.join(map(str, command))}` gave {done.returncode}: {said}")
        cpu_ms, kib = map(float, usage.read_text().split())
        cpu_ms += self.cpu_ms("worker-*", "redis") - cpu_before
        return output, {"ms": took_ms, "cpu_ms": cpu_ms, "mib": kib / 1024}

    def verb(
        self, words: str, arguments: str = "", note: str | None = "", statuses: Iterable[int] = (0,)
    ) -> Path:
        """Runs it and records it under its words and the note, unless the note is None."""
        command = [self.programs / "lootworks", *shlex.split(f"{words} {arguments}")]
        output, figures = self.measure([*command], statuses)
        if note is not None:
            self.verbs_run.add(words)
            self.record(f"`{words}`{', ' if note else ''}{note}", figures)
        return output

    def ask(self, words: str, arguments: str = "", note: str | None = "") -> Json:
        return json.loads(self.verb(words, f"{arguments} --json", note).read_text())

    def command(self, subject: str, name: str, body: Json, **header: object) -> Json:
        self.requests += 1
        usual = {"subject": subject, "requestId": f"step-{self.requests}", "serverId": "bench"}
        return {"header": usual | header, name: body}

    def write_commands(self, name: str, commands: Iterable[Json]) -> None:
        inputs.write(self.folder / name, "".join(json.dumps(each) + "\n" for each in commands))

    def send(
        self,
        worker: str,
        commands: Iterable[Json],
        note: str | None = None,
        may_refuse: bool = False,
    ) -> list[Json]:
        """Sends one at a time, and returns their results."""
        self.write_commands("commands", commands)
        output = self.verb(
            "send", f"{worker} commands --wait", note, (0, 1) if may_refuse else (0,)
        )
        return [json.loads(line) for line in output.read_text().splitlines()]

    def flood(
        self, worker: str, commands: list[Json], name: str | None = None, may_refuse: bool = False
    ) -> None:
        """Sends all at once, and waits until each partition has decided them.

        It then repeats the last, whose receipt shows whether they were applied.
        """
        self.write_commands("flood", commands)
        partitions = range(int(self.environment["LOOTWORKS_TOPICS_PARTITIONS"]))
        barriers = [self.command(f"$p{i}", "getPartition", {}) for i in partitions]
        self.write_commands("barriers", barriers if may_refuse else [*barriers, commands[-1]])
        script = '"$0" send "$1" flood && "$0" send "$1" barriers --wait'
        _, figures = self.measure(["sh", "-c", script, self.programs / "lootworks", worker])
        if name is not None:
            self.record(name, figures)


def find(value: Json, key: str) -> str:
    """The first text under that key, at any depth."""
    found = re.search(rf'"{key}": "([^"]+)"', json.dumps(value))
    if found is None:
        raise Failure(f"There is no '{key}' in {json.dumps(value)[:400]}")
    return found[1]


def wait_until(what: str, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + STEP_MAX_S
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"It did not happen that {what}.")
        time.sleep(0.1)
