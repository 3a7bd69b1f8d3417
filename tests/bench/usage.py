"""What a process or a folder uses of the machine, as the kernel counts it."""

import ctypes
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from process import Process, Trouble


def cpu_seconds(process: Process) -> float:
    """Over all its threads. It can still be read after the process ends, until it is reaped."""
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


def file_sizes(files: Iterable[Path]) -> dict[Path, int]:
    """Kafka's indexes are sparse files, so only the blocks in use count."""
    sizes = {}
    for file in files:
        with suppress(FileNotFoundError):
            status = file.stat()
            sizes[file] = min(status.st_size, status.st_blocks * 512)
    return sizes


def bytes_added(before: dict[Path, int], after: dict[Path, int]) -> int:
    """A file that compaction has shrunk or deleted meanwhile takes nothing off."""
    return sum(max(0, size - before.get(file, 0)) for file, size in after.items())
