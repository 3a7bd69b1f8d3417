"""Programs that the run starts. None outlives it, however it ends."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path


class Trouble(Exception):
    """The run cannot go on."""


def wait_for(what: str, seconds: float, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise Trouble(f"After {seconds:.0f} s it was not so that {what}.")
        time.sleep(0.2)


def free_ports(count: int) -> range:
    """Ports in a row, below those that connections are given, since servers come and go."""
    for attempt in range(100):
        first = 20000 + (os.getpid() + attempt) % 120 * 100
        if not any(is_listening(port) for port in range(first, first + count)):
            return range(first, first + count)
    raise Trouble(f"There are no {count} free ports in a row.")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    """A program that can be started again. Signals reach its whole process group."""

    def __init__(
        self, name: str, logs: Path, arguments: Sequence[object], environment: Mapping[str, str]
    ) -> None:
        self.name = name
        self.arguments = [str(argument) for argument in arguments]
        self.environment = dict(environment)
        self.log = logs / f"{name}.log"
        self.output = self.log
        self.has_console = False
        self._log_start = 0
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def started(self) -> bool:
        """It was started, and not ended by us."""
        return self._child is not None

    @property
    def pid(self) -> int:
        assert self._child is not None
        return self._child.pid

    @property
    def crashed(self) -> bool:
        return self._child is not None and self._child.poll() is not None

    def start(self) -> None:
        assert self._child is None
        with self.log.open("ab") as log, self.output.open("ab") as output:
            self._log_start = log.tell()
            self._child = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *self.arguments],
                env=self.environment,
                stdin=subprocess.PIPE if self.has_console else subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                start_new_session=True,
            )

    def type(self, line: str) -> None:
        assert self._child is not None
        assert self._child.stdin is not None
        self._child.stdin.write(f"{line}\n".encode())
        self._child.stdin.flush()

    def has_logged(self, text: str) -> bool:
        return text in self.logged()

    def logged(self) -> str:
        """Since it last started."""
        self.require_alive()
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def require_alive(self) -> None:
        if self._child is not None and self.crashed:
            raise Trouble(f"{self.name} ended with status {self._child.returncode}: see {self.log}")

    def send(self, number: signal.Signals) -> None:
        # Once it is reaped, its id may be another's.
        if self._child is not None and self._child.returncode is None:
            os.killpg(self._child.pid, number)

    def wait(self, seconds: float) -> int:
        assert self._child is not None
        try:
            status = self._child.wait(seconds)
        except subprocess.TimeoutExpired:
            raise Trouble(f"{self.name} did not end in {seconds:.0f} s: see {self.log}") from None
        self._child = None
        return status

    def kill(self) -> None:
        if self._child is not None:
            self.send(signal.SIGKILL)
            self.wait(60)
