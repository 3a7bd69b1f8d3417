"""Starts and stops the programs under test, and reads what they log."""

import json
import os
import re
import signal
import urllib.request
from datetime import datetime

from network import ROOT, Json, Network, as_words
from process import Process, wait_for

PATIENCE_S = 180


def await_logged(process: Process, text: str) -> None:
    wait_for(f"{process.name} logged '{text}'", PATIENCE_S, lambda: process.has_logged(text))


def logged_at_ms(process: Process, text: str) -> float:
    """The time of the first line with that text."""
    line = next(line for line in process.logged().splitlines() if text in line)
    stamp = re.search(r"\d{4}-\d\d-\d\dT[\d:.]+", line)
    assert stamp is not None
    return datetime.fromisoformat(stamp.group() + "+00:00").timestamp() * 1000


def await_end(process: Process) -> None:
    """It does not reap the process, so its CPU time can still be read."""
    flags = os.WEXITED | os.WNOHANG | os.WNOWAIT
    wait_for(
        f"{process.name} ended",
        PATIENCE_S,
        lambda: os.waitid(os.P_PID, process.pid, flags) is not None,
    )


def stop(process: Process) -> None:
    """Ends it in good order, so that it leaves its consumer group."""
    process.require_alive()
    process.send(signal.SIGTERM)
    process.wait(PATIENCE_S)


def config_version(worker: Process) -> str:
    address = re.search(r"HTTP: (127\.0\.0\.1:\d+)", worker.logged())
    assert address is not None
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address.group(1)}/metrics") as page:
        version = re.search(r'lootworks_config_info\{.*version="(\w+)"', page.read().decode())
    assert version is not None
    return version.group(1)


def java(network: Network, main: str, name: str) -> Process:
    """A program of tests/bench/java. It takes its jobs through `ask`."""
    built = ROOT / "build/bench-java"
    properties: dict[str, object] = {
        "java.io.tmpdir": network.site.folder,
        "user.timezone": "UTC",
        "org.slf4j.simpleLogger.showDateTime": "true",
        "org.slf4j.simpleLogger.dateTimeFormat": "yyyy-MM-dd'T'HH:mm:ss.SSS",
    }
    flags = ["-Xmx1g", "-XX:+UseParallelGC", *(f"-D{word}" for word in as_words(properties))]
    classes = f"{built}/classes:{built}/protocol:{built}/lib/*"
    process = network.process(name, ["java", *flags, "-cp", classes, main])
    process.has_console = True
    process.output = process.log.with_suffix(".json")
    return process


def ask(process: Process, job: str, **options: object) -> Json:
    """Gives a Java program a job, and waits for its answer."""
    start = process.output.stat().st_size
    process.type("\t".join([job, *as_words(options)]))

    def answer() -> bytes:
        process.require_alive()
        return process.output.read_bytes()[start:]

    wait_for(f"{process.name} did '{job}'", 3 * PATIENCE_S, lambda: answer().endswith(b"\n"))
    return dict(json.loads(answer()))
